//! What all bindings share, so that each function is only what is particular to it.
//!
//! A binding is a module of `bindings/` with a `define` function. JavaScript imports what it
//! exports from `native:<name>`.
//!
//! ```text
//! pub(crate) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
//!     exports.function("hostname", [], hostname);
//!     exports.job("fs.rename", ["oldPath", "newPath"], rename); // rename, renameSync, renamePromise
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
mod job;
mod lazy;
mod paths;
mod results;
mod signature;

pub(crate) use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsString, JsValue, js_string};

pub(crate) use crate::context::{ContextExt, EventLoop};
pub(crate) use crate::door::{Callback, Origin};
pub(crate) use crate::process::Descriptor;
pub(crate) use crate::sys::error::{SysContext, SysError, SysResult};
pub(crate) use arguments::{FromArg, Function, property};
pub(crate) use bytes::{Buffer, Bytes, array_buffer, new_buffer, with_bytes, with_bytes_mut};
pub(crate) use class::{Class, instance, native, new_object};
pub(crate) use errors::{CodedError, IntoError, invalid_arg_type, invalid_arg_value, out_of_range};
pub(crate) use exports::{Exports, RawFunction, define_method, function, raw_function};
pub(crate) use job::{Completion, Operation, pooled, size_pool, submit};
pub(crate) use lazy::{define_lazy, forwarder};
pub(crate) use paths::{PathArg, ReadLinkPath, ReadPath, WriteLinkPath, WritePath};
pub(crate) use results::{IntoJs, Nullable, object};
