//! The functions of `js_native_api.h` and `node_api.h`, by subject. Node's documentation describes each.

mod async_context;
mod bigints;
mod buffers;
mod classes;
mod cleanup;
mod environment;
mod errors;
mod functions;
mod keys;
mod objects;
mod primitives;
mod promises;
mod references;
mod scopes;
mod strings;
pub mod threadsafe;
mod views;
mod work;
mod wrapping;

pub use buffers::detach;
pub use cleanup::CleanupHooks;
pub use errors::fatal_error;
pub use references::References;

use coil_core::native::JsObject;

use crate::abi::{Out, Value};
use crate::env::EnvPtr;
use crate::status::Status;

/// The body of a `napi_is_…` function.
#[inline]
fn is_object_that(env: EnvPtr, value: Value, result: &Out<bool>, test: fn(&JsObject) -> bool) -> Status {
    env.call(|_, _| result.set(value.get()?.as_object().as_ref().is_some_and(test)))
}
