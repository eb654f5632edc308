//! One instance of one addon, and the three ways in which its calls are admitted.

use std::cell::Cell;
use std::ffi::{CStr, CString, c_char};
use std::ptr;

use coil_core::native::{Context, JsValue};

use crate::abi::{Data, Id, Value};
use crate::addons::Addons;
use crate::status::{Outcome, Status};

/// The version of Node-API that Coil has.
pub const VERSION: i32 = 10;
/// What an addon asks for if it does not say.
pub const DEFAULT_VERSION: i32 = 8;
/// What an addon that was built with `NAPI_EXPERIMENTAL` asks for.
pub const EXPERIMENTAL_VERSION: i32 = i32::MAX;

/// `napi_extended_error_info`.
#[repr(C)]
pub struct ErrorInfo {
    message: Cell<*const c_char>,
    engine_reserved: Data,
    engine_code: u32,
    status: Cell<Status>,
}

/// What a `napi_env` points at. As with [`Addons`], it is never freed.
pub struct Env {
    pub addons: &'static Addons,
    /// The version that the addon was built for, on which some behaviour depends.
    pub version: i32,
    /// What diagnostics call it.
    pub name: &'static str,
    pub file_url: CString,
    /// With the id of its finalizer.
    pub instance_data: Cell<(Data, Id)>,
    last_error: ErrorInfo,
}

impl Env {
    pub fn new(name: String, file_url: CString, version: i32, context: &mut Context) -> &'static Self {
        Box::leak(Box::new(Self {
            addons: Addons::of(context),
            version,
            name: name.leak(),
            file_url,
            instance_data: (Data::NULL, 0).into(),
            last_error: ErrorInfo {
                message: Cell::new(ptr::null()),
                engine_reserved: Data::NULL,
                engine_code: 0,
                status: Status::Ok.into(),
            },
        }))
    }

    #[inline]
    pub fn pointer(&'static self) -> EnvPtr {
        EnvPtr(Some(self))
    }

    #[inline]
    pub fn keep(&self, value: impl Into<JsValue>) -> Value {
        self.addons.keep(value)
    }

    #[inline]
    pub fn clear_last_error(&self) {
        self.last_error.status.set(Status::Ok);
    }

    pub fn last_error(&self) -> &ErrorInfo {
        let error = &self.last_error;
        error.message.set(error.status.get().message().map_or(ptr::null(), CStr::as_ptr));
        error
    }
}

/// `napi_env`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct EnvPtr(pub Option<&'static Env>);

// SAFETY: an addon's pool work is given the pointer, and promises not to call anything with it.
unsafe impl Send for EnvPtr {}

impl EnvPtr {
    /// For a function that takes a `node_api_basic_env`, which any finalizer may call.
    #[inline(always)]
    pub fn basic(self, body: impl FnOnce(&'static Env) -> Outcome) -> Status {
        let Some(env) = self.0 else { return Status::InvalidArg };
        let status = env.addons.guard(|| body(env)).err().unwrap_or(Status::Ok);
        env.last_error.status.set(status);
        status
    }

    /// As [`basic`](Self::basic), for one that needs the runtime.
    pub fn basic_in_context(self, body: impl FnOnce(&'static Env, &mut Context) -> Outcome) -> Status {
        self.basic(|env| env.addons.with_context(|context| body(env, context)))
    }

    /// For a function that uses values, but runs no script.
    #[inline(always)]
    pub fn call(self, body: impl FnOnce(&'static Env, &mut Context) -> Outcome) -> Status {
        self.basic(|env| {
            env.addons.finalizers.refuse_in_basic();
            env.addons.with_context(|context| body(env, context))
        })
    }

    /// For a function that may run a script, which none can while an exception is pending.
    #[inline(always)]
    pub fn run(self, body: impl FnOnce(&'static Env, &mut Context) -> Outcome) -> Status {
        self.call(|env, context| {
            Status::PendingException.unless(env.addons.exception.borrow().is_none())?;
            let refusal = if env.version >= 10 { Status::CannotRunJs } else { Status::PendingException };
            refusal.unless(!context.is_terminating())?;
            body(env, context)
        })
    }
}
