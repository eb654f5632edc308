//! The queue of the check phase.

use std::collections::VecDeque;

use crate::{Callback, Loop};

/// Names a queued immediate. It is safe to use after the immediate has run.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct ImmediateId(u64);

struct Immediate<C> {
    callback: Callback<C>,
    referenced: bool,
}

pub(crate) struct Immediates<C> {
    /// A cancelled immediate leaves a gap, so that an id stays an offset from `first`.
    queue: VecDeque<Option<Immediate<C>>>,
    first: u64,
    pub(crate) referenced: usize,
}

impl<C> Default for Immediates<C> {
    fn default() -> Self {
        Self { queue: VecDeque::new(), first: 0, referenced: 0 }
    }
}

impl<C> Immediates<C> {
    /// The id that the next immediate gets. A phase runs only those before it.
    pub(crate) fn end(&self) -> ImmediateId {
        ImmediateId(self.first + self.queue.len() as u64)
    }

    pub(crate) fn take_before(&mut self, end: ImmediateId) -> Option<Callback<C>> {
        while self.first < end.0 {
            self.first += 1;
            if let Some(immediate) = self.queue.pop_front()? {
                self.referenced -= usize::from(immediate.referenced);
                return Some(immediate.callback);
            }
        }
        None
    }

    fn find(&mut self, id: ImmediateId) -> Option<&mut Option<Immediate<C>>> {
        self.queue.get_mut(usize::try_from(id.0.checked_sub(self.first)?).ok()?)
    }
}

impl<C: 'static> Loop<C> {
    /// Runs `callback` in the next check phase. Until then the loop stays alive and does not sleep.
    pub fn set_immediate(&self, callback: impl FnOnce(&mut C) + 'static) -> ImmediateId {
        let mut immediates = self.0.immediates.borrow_mut();
        let id = immediates.end();
        immediates.queue.push_back(Some(Immediate { callback: Box::new(callback), referenced: true }));
        immediates.referenced += 1;
        id
    }

    /// Does nothing if the immediate has run or was cancelled.
    pub fn cancel_immediate(&self, id: ImmediateId) {
        self.set_immediate_ref(id, false);
        let cancelled = self.0.immediates.borrow_mut().find(id).and_then(Option::take);
        drop(cancelled);
    }

    /// Says whether the immediate keeps the loop alive and awake.
    pub fn set_immediate_ref(&self, id: ImmediateId, referenced: bool) {
        let mut immediates = self.0.immediates.borrow_mut();
        let Some(Some(immediate)) = immediates.find(id) else { return };
        let was_referenced = std::mem::replace(&mut immediate.referenced, referenced);
        immediates.referenced = immediates.referenced + usize::from(referenced) - usize::from(was_referenced);
    }
}
