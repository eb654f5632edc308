//! The published `boa_string` crate, built with Coil's edits. See `docs/engine.md`.

include!(concat!(env!("OUT_DIR"), "/src/lib.rs"));

mod allowance;
mod anatomy;
mod hash;
mod intern;
mod number;
mod repr;
mod rope;
mod search;
mod text_buffer;
mod utf8;
pub mod vector;

pub use allowance::{Allowance, Enforced, Held, may_allocate};
pub use anatomy::Form;
pub use repr::StaticString;
pub use text_buffer::TextBuffer;

impl boa_gc::Finalize for JsString {}

// SAFETY: a string is a block, and holds no handles.
unsafe impl boa_gc::Trace for JsString {
    boa_gc::empty_trace!(this, {
        use boa_gc::inspect::{Part, STRING_TAG, show};
        show(Part::Foreign(STRING_TAG, this.ptr.cast()));
    });
}

/// The published builder leaves room for this before its units. It needs none, since its result is a copy.
type SequenceString<T> = PhantomData<T>;
