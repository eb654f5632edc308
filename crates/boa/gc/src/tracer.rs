//! Marks values without recursion.

use crate::{GcErasedPointer, internals::GcHeader};

/// The values that are marked, and whose own handles are still to be followed.
#[derive(Debug)]
pub struct Tracer {
    pending: Vec<GcErasedPointer>,
    is_marking: bool,
}

impl Tracer {
    pub(crate) fn new() -> Self {
        Self { pending: Vec::new(), is_marking: true }
    }

    /// A tracer that follows nothing, for visiting one value.
    pub(crate) fn inert() -> Self {
        Self { pending: Vec::new(), is_marking: false }
    }

    /// Tells whether `header` was not marked before.
    #[inline]
    pub(crate) fn mark(&self, header: &GcHeader) -> bool {
        let is_new = self.is_marking && !header.is_marked();
        if is_new {
            header.mark();
        }
        is_new
    }

    /// # Safety
    ///
    /// `value` must stay alive until it has been traced.
    #[inline]
    pub(crate) unsafe fn enqueue(&mut self, value: GcErasedPointer) {
        // SAFETY: the caller vouches for the pointer.
        if self.mark(&unsafe { value.as_ref() }.header) {
            self.pending.push(value);
        }
    }

    pub(crate) fn trace_until_empty(&mut self) {
        while let Some(value) = self.pending.pop() {
            // SAFETY: whoever enqueued it vouched for it, and the function comes from its own table.
            unsafe { value.as_ref().trace_fn()(value, self) };
        }
    }
}
