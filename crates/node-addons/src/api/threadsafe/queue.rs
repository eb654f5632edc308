//! The half of a thread-safe function that any thread may use.

use std::collections::{BTreeMap, VecDeque};
use std::panic::catch_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::{self, ThreadId};

use coil_core::mutex::lock;
use coil_loop::Sender;

use crate::abi::{Data, Id, Out};
use crate::status::Status;

/// `napi_tsfn_blocking`.
const BLOCKING: u32 = 1;
/// `napi_tsfn_abort`.
const ABORT: u32 = 1;

/// Those that have not been finalized, in any runtime. A thread that comes too late finds nothing here.
static QUEUES: Mutex<BTreeMap<Id, Arc<Queue>>> = Mutex::new(BTreeMap::new());
static NEXT_ID: AtomicUsize = AtomicUsize::new(1);

pub(super) struct Queue {
    pub(super) id: Id,
    pub(super) context: Data,
    /// Zero is no limit.
    capacity: usize,
    home: ThreadId,
    wake: Sender<Id>,
    state: Mutex<State>,
    has_room: Condvar,
}

#[derive(Default)]
struct State {
    calls: VecDeque<Data>,
    users: usize,
    is_closing: bool,
    /// The loop is coming to look.
    is_signalled: bool,
}

/// What the loop is to do.
pub(super) enum Step {
    Call(Data),
    Wait,
    Finalize,
}

impl Queue {
    pub(super) fn new(capacity: usize, users: usize, context: Data, wake: Sender<Id>) -> Arc<Self> {
        let (id, state) = (NEXT_ID.fetch_add(1, Ordering::Relaxed), State { users, ..State::default() });
        let home = thread::current().id();
        let queue = Arc::new(Self {
            id,
            context,
            capacity,
            home,
            wake,
            state: state.into(),
            has_room: Condvar::new(),
        });
        lock(&QUEUES).insert(id, queue.clone());
        queue
    }

    /// Takes the next call.
    pub(super) fn step(&self) -> Step {
        let mut state = lock(&self.state);
        if state.is_closing {
            return Step::Finalize;
        }
        if let Some(data) = state.calls.pop_front() {
            if self.capacity > 0 {
                self.has_room.notify_one();
            }
            return Step::Call(data);
        }
        state.is_signalled = false;
        if state.users == 0 { Step::Finalize } else { Step::Wait }
    }

    /// Has the loop come back for more.
    pub(super) fn resume_later(&self) {
        self.wake.send(self.id);
    }

    /// Refuses any more calls.
    pub(super) fn close(&self) {
        lock(&self.state).is_closing = true;
        self.has_room.notify_all();
    }

    pub(super) fn take_calls(&self) -> VecDeque<Data> {
        std::mem::take(&mut lock(&self.state).calls)
    }

    pub(super) fn unregister(&self) {
        lock(&QUEUES).remove(&self.id);
    }

    fn signal(&self, state: &mut State) {
        if !std::mem::replace(&mut state.is_signalled, true) {
            self.wake.send(self.id);
        }
    }

    fn push(&self, data: Data, may_wait: bool) -> Status {
        let mut state = lock(&self.state);
        while self.capacity > 0 && state.calls.len() >= self.capacity && !state.is_closing {
            if !may_wait {
                return Status::QueueFull;
            }
            if thread::current().id() == self.home {
                return Status::WouldDeadlock;
            }
            state = self.has_room.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        if state.is_closing {
            // A thread that is told so has released it.
            state.users = state.users.saturating_sub(1);
            return Status::Closing;
        }
        state.calls.push_back(data);
        self.signal(&mut state);
        Status::Ok
    }

    fn acquire(&self) -> Status {
        let mut state = lock(&self.state);
        if state.is_closing {
            return Status::Closing;
        }
        state.users += 1;
        Status::Ok
    }

    fn release(&self, aborts: bool) -> Status {
        let mut state = lock(&self.state);
        let Some(users) = state.users.checked_sub(1) else { return Status::InvalidArg };
        state.users = users;
        if aborts {
            state.is_closing = true;
            self.has_room.notify_all();
        }
        if aborts || users == 0 {
            self.signal(&mut state);
        }
        Status::Ok
    }
}

/// Gives `if_finalized` for a function that has gone.
fn with_queue(
    id: Id,
    if_finalized: Status,
    body: impl FnOnce(&Queue) -> Status + std::panic::UnwindSafe,
) -> Status {
    if id == 0 {
        return Status::InvalidArg;
    }
    let call = || {
        let queue = lock(&QUEUES).get(&id).cloned();
        queue.map_or(if_finalized, |queue| body(&queue))
    };
    catch_unwind(call).unwrap_or(Status::GenericFailure)
}

#[unsafe(no_mangle)]
extern "C" fn napi_call_threadsafe_function(id: Id, data: Data, mode: u32) -> Status {
    with_queue(id, Status::Closing, move |queue| queue.push(data, mode == BLOCKING))
}

#[unsafe(no_mangle)]
extern "C" fn napi_acquire_threadsafe_function(id: Id) -> Status {
    with_queue(id, Status::Closing, Queue::acquire)
}

#[unsafe(no_mangle)]
extern "C" fn napi_release_threadsafe_function(id: Id, mode: u32) -> Status {
    with_queue(id, Status::Ok, move |queue| queue.release(mode == ABORT))
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_threadsafe_function_context(id: Id, result: Out<Data>) -> Status {
    with_queue(id, Status::Closing, move |queue| {
        result.set(queue.context).map_or(Status::InvalidArg, |()| Status::Ok)
    })
}
