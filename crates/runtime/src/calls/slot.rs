//! Where a result waits for the thread or the task that asked for it.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::task::{Poll, Waker};

use coil_core::mutex::lock;

use crate::Error;

/// Holds one value at a time, until it is closed. The first to close it says why.
pub(super) struct Slot<T> {
    state: Mutex<State<T>>,
    changed: Condvar,
}

struct State<T> {
    value: Option<T>,
    error: Option<Error>,
    is_closed: bool,
    waker: Option<Waker>,
    /// Whether a thread waits for `changed`, which takes a system call to notify.
    is_awaited: bool,
}

impl<T> State<T> {
    fn take(&mut self) -> Poll<Option<Result<T, Error>>> {
        match self.value.take().map(Ok).or_else(|| self.error.take().map(Err)) {
            None if !self.is_closed => Poll::Pending,
            next => Poll::Ready(next),
        }
    }
}

impl<T> Default for Slot<T> {
    fn default() -> Self {
        let state = State { value: None, error: None, is_closed: false, waker: None, is_awaited: false };
        Self { state: Mutex::new(state), changed: Condvar::new() }
    }
}

impl<T> Slot<T> {
    pub(super) fn put(&self, value: T) {
        let mut state = lock(&self.state);
        if !state.is_closed {
            state.value = Some(value);
            self.wake(state);
        }
    }

    /// A value that is there is still taken first.
    pub(super) fn close(&self, error: Option<Error>) {
        let mut state = lock(&self.state);
        if !std::mem::replace(&mut state.is_closed, true) {
            state.error = error;
            self.wake(state);
        }
    }

    pub(super) fn is_closed(&self) -> bool {
        lock(&self.state).is_closed
    }

    fn wake(&self, mut state: MutexGuard<'_, State<T>>) {
        let (waker, is_awaited) = (state.waker.take(), std::mem::take(&mut state.is_awaited));
        drop(state);
        if is_awaited {
            self.changed.notify_one();
        }
        if let Some(waker) = waker {
            waker.wake();
        }
    }

    /// The value, then the error, and from then on `None`.
    pub(super) fn poll(&self, waker: &Waker) -> Poll<Option<Result<T, Error>>> {
        let mut state = lock(&self.state);
        let next = state.take();
        if next.is_pending() {
            state.waker = Some(waker.clone());
        }
        next
    }

    /// As [`poll`](Self::poll), blocking the thread.
    pub(super) fn wait(&self) -> Option<Result<T, Error>> {
        let mut state = lock(&self.state);
        loop {
            if let Poll::Ready(next) = state.take() {
                return next;
            }
            state.is_awaited = true;
            state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
    }
}
