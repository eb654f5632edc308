//! Locking that outlives a panic on another thread.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic elsewhere leaves plain data usable, so poisoning is ignored.
pub fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
