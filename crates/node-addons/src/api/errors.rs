//! Making, throwing and catching errors.

use std::io::{Write, stderr};
use std::ptr;

use boa_engine::JsNativeError;
use boa_engine::host::{self, Kind};
use coil_core::door::uncaught;
use coil_core::native::{Context, JsError, JsObject, JsString, JsValue, js_string};

use super::is_object_that;
use crate::abi::{AUTO_LENGTH, Out, Text, Value};
use crate::env::{Env, EnvPtr, ErrorInfo};
use crate::status::{Failure, Outcome, Status};

fn make(
    base: JsNativeError,
    code: Option<JsString>,
    message: &JsString,
    context: &mut Context,
) -> Outcome<JsObject> {
    let error = base.with_message(message.to_std_string_lossy()).into_opaque(context);
    if let Some(code) = code {
        error.create_data_property(js_string!("code"), code, context)?;
    }
    Ok(error)
}

/// Fails with `status`, and throws an error that has a code.
pub(super) fn coded(
    status: Status,
    base: JsNativeError,
    code: &str,
    message: &str,
    context: &mut Context,
) -> Failure {
    match make(base, Some(code.into()), &message.into(), context) {
        Ok(error) => status.throwing(JsError::from_opaque(error.into())),
        Err(failure) => failure,
    }
}

fn create(env: EnvPtr, base: JsNativeError, code: Value, message: Value, result: &Out<Value>) -> Status {
    env.call(|env, context| {
        let code = code.optional().map(|_| code.string()).transpose()?;
        result.set(env.keep(make(base, code, &message.string()?, context)?))
    })
}

/// Unlike Node, this succeeds in a script that is being stopped. `node-addon-api` aborts if it cannot throw.
fn set_pending(env: &Env, error: JsValue) -> Outcome {
    Status::PendingException.unless(env.addons.exception.borrow().is_none())?;
    env.addons.exception.replace(Some(error));
    Ok(())
}

fn throw(env: EnvPtr, base: JsNativeError, code: &Text, message: &Text) -> Status {
    env.call(|env, context| {
        let code = code.is_given().then(|| code.utf8(AUTO_LENGTH)).transpose()?;
        set_pending(env, make(base, code, &message.utf8(AUTO_LENGTH)?, context)?.into())
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_error(env: EnvPtr, code: Value, message: Value, result: Out<Value>) -> Status {
    create(env, JsNativeError::error(), code, message, &result)
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_type_error(env: EnvPtr, code: Value, message: Value, result: Out<Value>) -> Status {
    create(env, JsNativeError::typ(), code, message, &result)
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_range_error(
    env: EnvPtr,
    code: Value,
    message: Value,
    result: Out<Value>,
) -> Status {
    create(env, JsNativeError::range(), code, message, &result)
}

#[unsafe(no_mangle)]
extern "C" fn node_api_create_syntax_error(
    env: EnvPtr,
    code: Value,
    message: Value,
    result: Out<Value>,
) -> Status {
    create(env, JsNativeError::syntax(), code, message, &result)
}

#[unsafe(no_mangle)]
extern "C" fn napi_throw(env: EnvPtr, error: Value) -> Status {
    env.call(|env, _| set_pending(env, error.get()?.clone()))
}

#[unsafe(no_mangle)]
extern "C" fn napi_throw_error(env: EnvPtr, code: Text, message: Text) -> Status {
    throw(env, JsNativeError::error(), &code, &message)
}

#[unsafe(no_mangle)]
extern "C" fn napi_throw_type_error(env: EnvPtr, code: Text, message: Text) -> Status {
    throw(env, JsNativeError::typ(), &code, &message)
}

#[unsafe(no_mangle)]
extern "C" fn napi_throw_range_error(env: EnvPtr, code: Text, message: Text) -> Status {
    throw(env, JsNativeError::range(), &code, &message)
}

#[unsafe(no_mangle)]
extern "C" fn node_api_throw_syntax_error(env: EnvPtr, code: Text, message: Text) -> Status {
    throw(env, JsNativeError::syntax(), &code, &message)
}

#[unsafe(no_mangle)]
extern "C" fn napi_is_error(env: EnvPtr, value: Value, result: Out<bool>) -> Status {
    is_object_that(env, value, &result, |object| host::kind(object) == Kind::Error)
}

#[unsafe(no_mangle)]
extern "C" fn napi_is_exception_pending(env: EnvPtr, result: Out<bool>) -> Status {
    env.call(|env, _| result.set(env.addons.exception.borrow().is_some()))
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_and_clear_last_exception(env: EnvPtr, result: Out<Value>) -> Status {
    env.call(|env, _| {
        result.require()?;
        result.set(env.keep(env.addons.exception.take().unwrap_or_default()))
    })
}

/// The one function whose success leaves the last status as it is.
#[unsafe(no_mangle)]
extern "C" fn napi_get_last_error_info(env: EnvPtr, result: Out<*const ErrorInfo>) -> Status {
    match env.0.map(|env| result.set(ptr::from_ref(env.last_error()))) {
        Some(Ok(())) => Status::Ok,
        _ => Status::InvalidArg,
    }
}

#[unsafe(no_mangle)]
extern "C" fn napi_fatal_exception(env: EnvPtr, error: Value) -> Status {
    env.run(|_, context| {
        uncaught::raise(error.get()?.clone(), "uncaughtException", context);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_fatal_error(
    location: Text,
    location_length: usize,
    message: Text,
    message_length: usize,
) -> ! {
    let [location, message] = [location.units(location_length), message.units(message_length)]
        .map(|bytes| String::from_utf8_lossy(bytes.unwrap_or_default()));
    fatal_error(format!("{location} {message}").trim_start())
}

/// The addon cannot go on, and its frames cannot be unwound.
#[cold]
pub fn fatal_error(message: &str) -> ! {
    _ = writeln!(stderr(), "FATAL ERROR: {message}");
    std::process::abort()
}
