//! What a runtime shares with its workers, and theirs. On Node this is the state of the process.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, Weak};

use coil_core::clone::{Message, Parcel};
use coil_core::door;
use coil_core::library::call_export;
use coil_core::mutex::lock;
use coil_core::native::{Context, ContextExt, JsResult, JsValue};
use coil_core::resource::Resource;
use coil_loop::{Receiver, Sender};
use rustc_hash::FxHashMap;

use super::channel::{Endpoint, Group};
use super::locks::Locks;
use crate::inspector::Threads;

#[derive(Default)]
pub(super) struct Family {
    last_thread_id: AtomicU32,
    pub(crate) locks: Mutex<Locks>,
    inspected: Arc<Mutex<Threads>>,
    groups: Mutex<FxHashMap<String, Weak<Group>>>,
    /// Where `postMessageToThread` delivers, for each thread that has not ended.
    letterboxes: Mutex<FxHashMap<u32, Letterbox>>,
}

enum Letterbox {
    /// The thread has no loop yet.
    Starting(Vec<Message>),
    Open(Sender<Message>),
}

/// This runtime's place in its family.
#[derive(Default)]
struct Membership(OnceCell<(Arc<Family>, Receiver<Context>)>);

impl Family {
    /// The runtime's family. One that is not a worker founds its own.
    pub(crate) fn of(context: &mut Context) -> Arc<Self> {
        let membership = context.state::<Membership>();
        membership.0.get_or_init(|| Arc::<Self>::default().admit(context)).0.clone()
    }

    /// Makes a worker's runtime a member.
    pub(crate) fn adopt(self: Arc<Self>, context: &mut Context) {
        _ = context.state::<Membership>().0.set(self.admit(context));
    }

    fn admit(self: Arc<Self>, context: &mut Context) -> (Arc<Self>, Receiver<Context>) {
        Threads::admit(&self.inspected, context);
        let (sender, receiver) = context.event_loop().channel(deliver);
        let mut letterboxes = lock(&self.letterboxes);
        if let Some(Letterbox::Starting(early)) =
            letterboxes.insert(context.settings().thread_id, Letterbox::Open(sender.clone()))
        {
            early.into_iter().for_each(|message| _ = sender.send(message));
        }
        drop(letterboxes);
        (self, receiver)
    }

    pub(crate) fn reserve_thread_id(&self) -> u32 {
        let id = self.last_thread_id.fetch_add(1, Ordering::Relaxed) + 1;
        lock(&self.letterboxes).insert(id, Letterbox::Starting(Vec::new()));
        id
    }

    pub(crate) fn release_thread_id(&self, id: u32) {
        lock(&self.letterboxes).remove(&id);
        lock(&self.locks).forget_thread(id);
    }
}

/// How the inspectors of the runtime's family reach each other.
pub(crate) fn inspected_threads(context: &mut Context) -> Arc<Mutex<Threads>> {
    Family::of(context).inspected.clone()
}

fn deliver(message: Message, context: &mut Context) {
    door::enter(&Resource::root("workerMessage"), context, |context| {
        call_export("worker_threads/thread-messages.js", "deliver", &[message.unpack(context)?.0], context)
    });
}

/// The message is dropped if there is no such thread.
pub(super) fn post_to_thread(
    id: f64,
    value: JsValue,
    transfer_list: Vec<JsValue>,
    context: &mut Context,
) -> JsResult<()> {
    let message = Message::pack(&value, &transfer_list, context)?;
    let family = Family::of(context);
    match lock(&family.letterboxes).get_mut(&(id as u32)).filter(|_| f64::from(id as u32) == id) {
        Some(Letterbox::Starting(early)) => early.push(message),
        Some(Letterbox::Open(sender)) => _ = sender.send(message),
        None => {}
    }
    Ok(())
}

pub(super) fn join_broadcast(name: String, context: &mut Context) -> Rc<Parcel> {
    let family = Family::of(context);
    let mut groups = lock(&family.groups);
    // Clearing out only when the table would grow keeps the cost for each name constant.
    if groups.len() == groups.capacity() {
        groups.retain(|_, group| group.strong_count() > 0);
    }
    let group = groups.get(&name).and_then(Weak::upgrade).unwrap_or_default();
    groups.insert(name, Arc::downgrade(&group));
    Parcel::new(Endpoint::join(group))
}
