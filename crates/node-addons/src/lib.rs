//! The Rust half of Node-API addons.
//!
//! `api` has the functions of `node_api.h`, and `uv` the few of libuv that addons use. Nothing calls them
//! from Rust: the program exports them, and the system's loader binds an addon to them by name. They take the
//! types of `abi`, whose validity is the addon's side of the contract, so they need little `unsafe` of their own.
//!
//! This crate is a part of `coiljs`, and has no stable API of its own.

mod abi;
mod addons;
mod api;
mod attachments;
mod env;
mod finalizers;
mod handles;
mod jobs;
mod load;
mod status;
mod symbols;
mod teardown;
mod uv;

use coil_core::native::{Exports, JsResult};

/// Defines `native:addons`.
pub fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("load", ["exports", "filename", "flags"], load::load);
    Ok(())
}
