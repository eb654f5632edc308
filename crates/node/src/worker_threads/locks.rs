//! Web Locks: who holds and who awaits each name, across a family's threads.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use coil_core::mutex::lock;
use coil_core::native::{Context, ContextExt, Function, IntoJs};
use coil_core::plain_native_value;
use coil_core::resource::{Kind, OpenResource, Resource};
use coil_loop::{Receiver, Sender};

use super::family::Family;

struct Claimant {
    id: u64,
    thread_id: u32,
    is_shared: bool,
    /// Takes `"granted"`, `"unavailable"` or `"stolen"`.
    news: Sender<&'static str>,
}

#[derive(Default)]
struct Queue {
    holding: Vec<Claimant>,
    waiting: VecDeque<Claimant>,
}

impl Queue {
    fn admits(&self, claimant: &Claimant) -> bool {
        self.holding.first().is_none_or(|holder| holder.is_shared && claimant.is_shared)
    }

    fn grant_in_order(&mut self) {
        while self.waiting.front().is_some_and(|next| self.admits(next)) {
            self.holding.extend(self.waiting.pop_front().inspect(|next| _ = next.news.send("granted")));
        }
    }

    /// Returns whether anybody is left.
    fn dismiss(&mut self, is_leaving: impl Fn(&Claimant) -> bool) -> bool {
        self.holding.retain(|claimant| !is_leaving(claimant));
        self.waiting.retain(|claimant| !is_leaving(claimant));
        self.grant_in_order();
        !self.holding.is_empty()
    }
}

#[derive(Default)]
pub(super) struct Locks {
    by_name: BTreeMap<String, Queue>,
    claims_made: u64,
}

impl Locks {
    pub(crate) fn forget_thread(&mut self, thread_id: u32) {
        self.by_name.retain(|_, queue| queue.dismiss(|claimant| claimant.thread_id == thread_id));
    }
}

/// One request, from when it is made until it is released.
pub(super) struct Claim {
    name: String,
    id: u64,
    news: RefCell<Option<Receiver<Context>>>,
}

plain_native_value!(Claim);

pub(super) fn request(
    name: String,
    is_shared: bool,
    if_available: bool,
    steals: bool,
    listener: Function,
    context: &mut Context,
) -> Rc<Claim> {
    let waiting = OpenResource::holding(Resource::new(Kind::Lock, context).announce(context), context);
    let (news, receiver) = context.event_loop().channel(move |news: &'static str, context| {
        waiting.set_active(false);
        waiting.call(&listener.0, context, |context| Ok(vec![news.into_js(context)?]));
    });
    let family = Family::of(context);
    let mut locks = lock(&family.locks);
    locks.claims_made += 1;
    let claimant =
        Claimant { id: locks.claims_made, thread_id: context.settings().thread_id, is_shared, news };
    let claim = Claim { name: name.clone(), id: claimant.id, news: RefCell::new(Some(receiver)) };
    let queue = locks.by_name.entry(name).or_default();
    if steals {
        queue.holding.drain(..).for_each(|holder| _ = holder.news.send("stolen"));
        queue.waiting.push_front(claimant);
    } else if if_available && !(queue.waiting.is_empty() && queue.admits(&claimant)) {
        claimant.news.send("unavailable");
    } else {
        queue.waiting.push_back(claimant);
    }
    queue.grant_in_order();
    Rc::new(claim)
}

/// Returns whether the claim held the lock, which it does not once that is stolen.
pub(super) fn release(claim: Rc<Claim>, context: &mut Context) -> bool {
    claim.news.take();
    let family = Family::of(context);
    let by_name = &mut lock(&family.locks).by_name;
    let Some(queue) = by_name.get_mut(&claim.name) else { return false };
    let was_held = queue.holding.iter().any(|holder| holder.id == claim.id);
    if !queue.dismiss(|claimant| claimant.id == claim.id) {
        by_name.remove(&claim.name);
    }
    was_held
}

/// For each claim: its name, whether it is shared, its thread, and whether it is held.
pub(super) fn query(context: &mut Context) -> Vec<(String, bool, u32, bool)> {
    let family = Family::of(context);
    let locks = lock(&family.locks);
    let claims = locks.by_name.iter().flat_map(|(name, queue)| {
        let all = queue
            .holding
            .iter()
            .map(|each| (each, true))
            .chain(queue.waiting.iter().map(|each| (each, false)));
        all.map(|(claimant, is_held)| (name.clone(), claimant.is_shared, claimant.thread_id, is_held))
    });
    claims.collect()
}
