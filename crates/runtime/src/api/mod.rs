//! The public API. No engine type appears in it.

mod builder;
mod error;
mod program;
mod runtime;

pub use builder::Builder;
pub use error::Error;
pub use runtime::Runtime;
