//! The kit for writing native functions, so that each is only what is particular to it.
//!
//! A native module is a module of `coil-node`, or a crate below it, with a `define` function.
//! JavaScript imports what it exports from `native:<name>`.
//!
//! ```text
//! pub fn define(exports: &mut Exports<'_>) -> JsResult<()> {
//!     exports.function("hostname", [], hostname);
//!     exports.job(Kind::File, "fs.rename", ["oldPath", "newPath"], rename); // rename, renameSync, renamePromise
//!     exports.class("Hash", ["algorithm"], Hash::new).method("update", ["data"], Hash::update);
//!     Ok(())
//! }
//!
//! fn rename(from: WriteLinkPath, to: WriteLinkPath) -> SysResult<()> {
//!     std::fs::rename(&from, &to).syscall("rename").paths(&from, &to)
//! }
//! ```
//!
//! Parameters are any [`FromArg`], and may end in `&mut Context`. Results are any [`IntoJs`].
//! The names in the list appear in Node's errors for a wrong type.

mod arguments;
mod bytes;
mod class;
mod errors;
mod exports;
mod external;
mod job;
mod lazy;
mod paths;
mod results;
mod signature;
pub mod system_error;
mod view;

pub use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsString, JsValue, js_string};

pub use crate::context::{ContextExt, EventLoop};
pub use crate::process::Descriptor;
pub use arguments::{FromArg, Function, invoke, property};
pub use bytes::{
    Buffer, OwnedBytes, array_buffer, buffer_of, buffer_over, new_buffer, with_bytes, with_bytes_mut,
};
pub use class::{Class, NativeValue, instance, native, new_object, wrap};
pub use errors::{CodedError, IntoError, invalid_arg_type, invalid_arg_value, out_of_range};
pub use exports::{Define, Exports, RawFunction, call_typed, define_method, function, raw_function};
pub use external::External;
pub use job::{Completion, Operation, expect_job, pooled, size_pool, submit};
pub use lazy::{define_lazy, forwarder};
pub use paths::{PathArg, ReadLinkPath, ReadPath, WriteLinkPath, WritePath};
pub use results::{IntoJs, Nullable, object};
pub use system_error::{SysContext, SysError, SysResult};
pub use view::{VIEW_TYPES, View};
