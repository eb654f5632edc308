//! One runtime: the door into JavaScript, resources, options, limits, permissions, and the kit for
//! writing native functions. It knows no `node:` module, and reaches them through [`Hooks`].
//!
//! This crate is a part of `coiljs`, and has no stable API of its own.

pub mod clone;
pub mod codec;
pub mod context;
pub mod diagnostics;
pub mod door;
mod error;
pub mod files;
pub mod halt;
mod hooks;
pub mod instance;
pub mod library;
pub mod limits;
pub mod memory;
pub mod mutex;
pub mod native;
pub mod options;
pub mod panics;
pub mod permission;
pub mod process;
pub mod realm;
pub mod remote;
pub mod resource;
pub mod settings;
pub mod simulation;

pub use error::SetupError;
pub use hooks::Hooks;

/// The release of Node that Coil follows, and that scripts see in `process.version`.
pub const NODE_VERSION: &str = "24.16.0";
