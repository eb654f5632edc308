//! Run Node.js code and npm packages inside a Rust program, without V8.

mod api;
mod binding;
mod bindings;
mod builtins;
mod codec;
mod context;
mod door;
mod flags;
mod halt;
mod instance;
mod modules;
mod permission;
mod process;
mod settings;
mod sys;

pub use api::{Builder, Error, Runtime};
pub use flags::Flag;

/// The release of Node that Coil follows, and that scripts see in `process.version`.
pub const NODE_VERSION: &str = "24.16.0";
