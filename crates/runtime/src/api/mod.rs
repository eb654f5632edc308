//! The public API. No engine type appears in it.

mod builder;
mod convert;
mod error;
mod handle;
mod module;
mod program;
mod runtime;
mod value;

pub use builder::Builder;
pub use error::{Error, Exception};
pub use handle::{Handle, Pending};
pub use module::{HostError, Module};
pub use runtime::Runtime;
pub use value::{Bytes, Value};
