//! What a runtime needs from the engine beyond Boa's own API.

mod interrupt;
mod native_stack;

pub use interrupt::InterruptHandle;
pub(crate) use interrupt::Interrupts;
