//! Realms with a queue of promise jobs of their own, as `microtaskMode: 'afterEvaluate'` asks for.
//!
//! A job goes to the queue of the function that it will call. That queue runs only after code in its realm has.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use boa_engine::job::PromiseJob;
use boa_engine::realm::Realm;
use boa_engine::{Context, Finalize, JsData, Trace};
use rustc_hash::FxHashMap;

use super::Microtask;
use crate::context::ContextExt;

/// Marks a realm with the number of its queue.
#[derive(Finalize, JsData, Trace)]
struct OwnQueue(u64);

#[derive(Default)]
pub(super) struct Queues {
    made: Cell<u64>,
    /// The queues that are not empty.
    waiting: RefCell<FxHashMap<u64, VecDeque<PromiseJob>>>,
}

impl Queues {
    #[inline]
    pub(super) fn queue_of(&self, realm: &Realm) -> Option<u64> {
        if self.made.get() == 0 {
            return None;
        }
        realm.host_defined().get::<OwnQueue>().map(|queue| queue.0)
    }

    pub(super) fn push(&self, queue: u64, job: PromiseJob) {
        self.waiting.borrow_mut().entry(queue).or_default().push_back(job);
    }

    fn pop(&self, queue: u64) -> Option<PromiseJob> {
        self.waiting.borrow_mut().get_mut(&queue)?.pop_front()
    }

    pub(super) fn clear(&self) {
        drop(self.waiting.take());
    }
}

/// Gives `realm` a queue of its own.
pub fn separate(realm: &Realm, context: &mut Context) {
    context.queue_jobs_by_realm();
    let made = &context.core().door.realm_jobs.made;
    realm.host_defined_mut().insert(OwnQueue(made.replace(made.get() + 1)));
}

/// Empties the current realm's own queue, if it has one. A termination drops the jobs that are left.
pub fn run(context: &mut Context) {
    let core = context.core().clone();
    let queues = &core.door.realm_jobs;
    let Some(queue) = queues.queue_of(context.realm()) else { return };
    while !context.is_terminating()
        && let Some(job) = queues.pop(queue)
    {
        Microtask::Promise(job).run(&core, context);
    }
    let left = queues.waiting.borrow_mut().remove(&queue);
    drop(left);
}
