//! The published `boa_string` crate, built with Coil's edits. See `docs/engine.md`.

include!(concat!(env!("OUT_DIR"), "/src/lib.rs"));

mod allowance;
mod hash;
mod intern;
mod repr;
mod rope;
mod search;
mod text_buffer;
mod utf8;

pub use allowance::{Allowance, Enforced, may_allocate};
pub use repr::{StaticString, live_bytes};
pub use text_buffer::TextBuffer;

/// The published builder leaves room for this before its units. It needs none, since its result is a copy.
type SequenceString<T> = PhantomData<T>;
