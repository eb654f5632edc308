//! Coil's JavaScript engine: the published `boa_engine` crate, around a core of our own. See `docs/engine.md`.

#![allow(unexpected_cfgs, reason = "the published source has features that are not staged")]

// Boa's macros name the crate.
extern crate self as boa_engine;

include!(concat!(env!("OUT_DIR"), "/src/lib.rs"));

mod counted;
pub mod host;
mod library;
pub mod module;
mod script;
mod vm;

pub use boa_gc::{self as gc, Finalize, Trace};
pub use boa_macros::{JsData, js_str};

pub use self::{
    bigint::JsBigInt,
    context::Context,
    error::{EngineError, JsError, JsNativeError, JsNativeErrorKind, RuntimeLimitError, js_error},
    host_defined::HostDefined,
    library::{
        date::zone::{TimeZone, ZoneName},
        define::replace as replace_builtin,
    },
    module::Module,
    native_function::NativeFunction,
    object::{JsData, JsObject, NativeObject},
    script::Script,
    string::{JsStr, JsString, js_string},
    symbol::JsSymbol,
    value::{JsValue, JsVariant, js_object, js_value},
};

/// A value, or what was thrown.
pub type JsResult<T> = Result<T, JsError>;

/// Reading the arguments of a call.
pub trait JsArgs {
    /// The argument at `index`, or `undefined` if there are not that many.
    fn get_or_undefined(&self, index: usize) -> &JsValue;
}

impl JsArgs for [JsValue] {
    #[inline]
    fn get_or_undefined(&self, index: usize) -> &JsValue {
        self.get(index).unwrap_or(const { &JsValue::undefined() })
    }
}

/// `expect`, which gives an error that no script can catch in place of a panic.
pub(crate) trait JsExpect<T> {
    fn js_expect(self, reason: impl Into<Box<str>>) -> JsResult<T>;
}

impl<T> JsExpect<T> for JsResult<T> {
    /// What the standard calls infallible can still be interrupted, so the error is passed on as it is.
    #[inline(always)]
    fn js_expect(self, _: impl Into<Box<str>>) -> JsResult<T> {
        self
    }
}

impl<T> JsExpect<T> for Option<T> {
    #[inline(always)]
    fn js_expect(self, reason: impl Into<Box<str>>) -> JsResult<T> {
        #[cold]
        #[inline(never)]
        fn failure(reason: impl Into<Box<str>>) -> JsError {
            error::PanicError::new(reason).into()
        }
        self.ok_or_else(|| failure(reason))
    }
}
