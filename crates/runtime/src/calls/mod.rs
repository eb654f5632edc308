//! Using a runtime from other threads, with many calls in flight.
//!
//! A call has two halves. The caller's is a `Ticket`, inside a `Call` or a `CallStream`, and the
//! runtime's is a `Flight`. Messages go from the first to the second through the `Link`, and results come
//! back through a `Slot`. A flight waits as a reaction to the script's promise, so it holds no stack.

mod call;
mod flight;
mod function;
mod handle;
mod imports;
mod link;
mod posts;
mod signal;
mod slot;
mod source;
mod stream;
mod ticket;

pub use call::Call;
pub(crate) use flight::Flights;
pub use function::Function;
pub(crate) use handle::StopOnDrop;
pub use handle::{Handle, Pending};
pub(crate) use imports::unload;
pub(crate) use posts::Posts;
pub use signal::AbortSignal;
pub use stream::CallStream;
