//! What a value is made of, for tools that describe the heap.
//!
//! The collector's pass over a value sees only handles. This is a second pass, through
//! [`Trace::trace_non_roots`], so the first pays nothing for it.

use std::{cell::RefCell, mem, ptr::NonNull};

use crate::{
    AllocationId, GcErased, Trace, accounting,
    header::{KEY, LISTED, Raw},
    kind, memory, weak,
};

/// Something that a value holds.
#[derive(Debug)]
pub enum Part {
    /// A handle.
    Handle(GcErased),
    /// A weak reference, or a key of a weak map.
    Weak(GcErased),
    /// Memory outside the value, with its id if a [`Sampler`](crate::Sampler) chose it.
    Bytes(usize, Option<AllocationId>),
    /// What the heap does not know, such as a string. The layer that shows it says what the tag means.
    Foreign(u8, NonNull<()>),
}

/// The tag of a [`Part::Foreign`] that is a string.
pub const STRING_TAG: u8 = 1;

per_thread!(fn shown() -> RefCell<Vec<Part>> = RefCell::new(Vec::new()));

/// Adds a part of the value whose [`Trace::trace_non_roots`] is running.
pub fn show(part: Part) {
    shown().borrow_mut().push(part);
}

#[inline(never)]
pub(crate) fn show_handle(value: Raw) {
    show(Part::Handle(GcErased::hold(value)));
}

fn gather(pass: impl FnOnce()) -> Vec<Part> {
    let bytes = accounting::reported_during(pass);
    let mut parts = mem::take(&mut *shown().borrow_mut());
    parts.extend((bytes != 0).then_some(Part::Bytes(bytes, None)));
    parts
}

/// The parts of `value`, in the order of its fields.
#[must_use]
pub fn parts_of(value: &dyn Trace) -> Vec<Part> {
    // SAFETY: the pass only reads, and clones handles that the value owns.
    gather(|| unsafe { value.trace_non_roots() })
}

impl GcErased {
    /// As [`parts_of`].
    #[must_use]
    pub fn parts(&self) -> Vec<Part> {
        // SAFETY: this handle keeps the value whole, and the function is its own type's.
        gather(|| unsafe { (self.0.kind().show)(self.0) })
    }

    /// The parts of the values that weak maps have for this key.
    #[must_use]
    pub fn parts_as_key(&self) -> Vec<Part> {
        if self.0.has(KEY) { gather(|| weak::show_entries_of_key(self.0)) } else { Vec::new() }
    }

    /// The size of the value's own allocation.
    #[must_use]
    pub fn bytes(&self) -> usize {
        memory::bytes_of(self.0)
    }

    /// The name of the value's Rust type.
    #[must_use]
    pub fn type_name(&self) -> &'static str {
        (self.0.kind().name)()
    }

    /// Whether [`listed_values`](crate::listed_values) returns it.
    #[must_use]
    pub fn is_listed(&self) -> bool {
        self.0.has(LISTED)
    }

    /// The value's address.
    #[must_use]
    pub fn address(&self) -> NonNull<()> {
        self.0.cast()
    }

    /// A handle to the value at `address`.
    ///
    /// # Safety
    ///
    /// `address` must be [that](Self::address) of a value that is alive.
    #[must_use]
    pub unsafe fn at(address: NonNull<()>) -> Self {
        // SAFETY: the caller vouches for the header.
        Self::hold(unsafe { Raw::new(address) })
    }

    /// Marks the value, and tells whether it was marked before. That tells it from an earlier one at its address.
    pub fn mark_as_seen(&self) -> bool {
        let number = self.0.kind.get();
        self.0.kind.replace(kind::seen(number)) == kind::seen(number)
    }
}
