//! What the host gives to scripts: functions, futures and classes.

mod body;
mod class;
mod errors;
mod futures;
mod instance;
mod module;
mod scope;

pub use class::Class;
pub use errors::HostError;
pub use instance::Instance;
pub use module::Module;
pub use scope::Scope;
pub(crate) use scope::{add_state, state};
