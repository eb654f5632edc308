//! Run Node.js code and npm packages inside a Rust program, without V8.

mod api;
mod binding;
mod bindings;
mod builtins;
mod clone;
mod codec;
mod context;
mod diagnostics;
mod door;
mod explore;
mod flags;
mod halt;
mod instance;
mod limits;
mod modules;
mod permission;
mod process;
mod remote;
mod settings;
mod simulation;
mod sys;

pub use api::{Builder, Bytes, Error, Exception, Handle, HostError, Module, Pending, Runtime, Value};
pub use coil_diagnostics::Metrics;
pub use flags::Flag;

/// The release of Node that Coil follows, and that scripts see in `process.version`.
pub const NODE_VERSION: &str = "24.16.0";
