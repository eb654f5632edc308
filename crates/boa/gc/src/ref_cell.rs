//! Lets a host's value keep handles in an ordinary [`RefCell`].

use std::cell::RefCell;

use crate::{Finalize, Trace, custom_trace};

impl<T: Trace> Finalize for RefCell<T> {}

// SAFETY: no borrow begins or ends while the collector counts and marks. So a cell that is being written is
// skipped by both passes, and the handles in it count as roots.
unsafe impl<T: Trace> Trace for RefCell<T> {
    custom_trace!(this, mark, {
        if let Ok(value) = this.try_borrow() {
            mark(&*value);
        }
    });
}
