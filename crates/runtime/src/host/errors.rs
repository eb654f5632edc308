//! The host's errors, as a script sees them.

use std::io::{self, ErrorKind};

use boa_engine::JsNativeError;
use coil_core::native::{Context, JsError, JsObject, JsResult, JsString, JsValue, define_method, js_string};
use coil_sys::errno::{ERRORS, describe};

use crate::error::MAX_CAUSES;
use crate::{Error, Exception};

/// The error of a host function. `?` and `.into()` make one from any error or string.
///
/// The script sees an `Error` with its text as the message, and its `source` as the `cause`.
/// An [`Exception`] keeps its name, code and cause. An [`io::Error`] has the `code` and `errno` of Node's own.
pub type HostError = Box<dyn std::error::Error + Send + Sync>;

type AnyError = dyn std::error::Error + 'static;

pub(super) fn throw(error: &HostError, context: &mut Context) -> JsError {
    to_object(&**error, MAX_CAUSES, context)
        .map_or_else(|failure| failure, |it| JsError::from_opaque(it.into()))
}

/// The exception that `error` is, or wraps.
pub(super) fn exception_in(error: &AnyError) -> Option<&Exception> {
    error.downcast_ref().or_else(|| error.downcast_ref::<Error>()?.exception())
}

fn io_error_in(error: &AnyError) -> Option<&io::Error> {
    match error.downcast_ref() {
        Some(Error::Io(error)) => Some(error),
        _ => error.downcast_ref(),
    }
}

fn to_object(error: &AnyError, causes_left: usize, context: &mut Context) -> JsResult<JsObject> {
    let object = match (exception_in(error), io_error_in(error)) {
        (Some(exception), _) => of_exception(exception, context)?,
        (_, Some(error)) => of_io_error(error, context)?,
        _ => JsNativeError::error().with_message(error.to_string()).into_opaque(context),
    };
    let source = exception_in(error).map_or_else(|| error.source(), std::error::Error::source);
    if let Some(source) = source.filter(|_| causes_left > 0) {
        define_method(&object, js_string!("cause"), to_object(source, causes_left - 1, context)?);
    }
    Ok(object)
}

fn of_exception(
    Exception { name, message, code, .. }: &Exception,
    context: &mut Context,
) -> JsResult<JsObject> {
    let standard = match &**name {
        "" | "Error" => Some(JsNativeError::error()),
        "EvalError" => Some(JsNativeError::eval()),
        "RangeError" => Some(JsNativeError::range()),
        "ReferenceError" => Some(JsNativeError::reference()),
        "SyntaxError" => Some(JsNativeError::syntax()),
        "TypeError" => Some(JsNativeError::typ()),
        "URIError" => Some(JsNativeError::uri()),
        _ => None,
    };
    let is_standard = standard.is_some();
    let error =
        standard.unwrap_or_else(JsNativeError::error).with_message(message.clone()).into_opaque(context);
    if !is_standard {
        let stack = error.get(js_string!("stack"), context)?.as_string().map(|it| it.to_std_string_lossy());
        if let Some(rest) = stack.as_deref().and_then(|stack| stack.strip_prefix("Error")) {
            error.set(js_string!("stack"), text(&format!("{name}{rest}")), false, context)?;
        }
        error.create_data_property(js_string!("name"), text(name), context)?;
    }
    if let Some(code) = code {
        error.create_data_property(js_string!("code"), text(code), context)?;
    }
    Ok(error)
}

fn of_io_error(error: &io::Error, context: &mut Context) -> JsResult<JsObject> {
    let of_kind = || ERRORS.iter().find(|known| Some(known.1) == code_of(error.kind())).map(|known| known.0);
    let Some(errno) = error.raw_os_error().or_else(of_kind) else {
        return Ok(JsNativeError::error().with_message(error.to_string()).into_opaque(context));
    };
    let (code, description) = describe(errno);
    let message = error.get_ref().map_or_else(|| format!("{code}: {description}"), ToString::to_string);
    let object = JsNativeError::error().with_message(message).into_opaque(context);
    object.create_data_property(js_string!("errno"), -errno.saturating_abs(), context)?;
    object.create_data_property(js_string!("code"), text(code), context)?;
    Ok(object)
}

/// For an error that has no number, as one that a library has wrapped to add a path.
fn code_of(kind: ErrorKind) -> Option<&'static str> {
    Some(match kind {
        ErrorKind::AddrInUse => "EADDRINUSE",
        ErrorKind::AddrNotAvailable => "EADDRNOTAVAIL",
        ErrorKind::AlreadyExists => "EEXIST",
        ErrorKind::BrokenPipe => "EPIPE",
        ErrorKind::ConnectionAborted => "ECONNABORTED",
        ErrorKind::ConnectionRefused => "ECONNREFUSED",
        ErrorKind::ConnectionReset => "ECONNRESET",
        ErrorKind::DirectoryNotEmpty => "ENOTEMPTY",
        ErrorKind::HostUnreachable => "EHOSTUNREACH",
        ErrorKind::Interrupted => "EINTR",
        ErrorKind::InvalidInput => "EINVAL",
        ErrorKind::IsADirectory => "EISDIR",
        ErrorKind::NetworkUnreachable => "ENETUNREACH",
        ErrorKind::NotADirectory => "ENOTDIR",
        ErrorKind::NotConnected => "ENOTCONN",
        ErrorKind::NotFound => "ENOENT",
        ErrorKind::OutOfMemory => "ENOMEM",
        ErrorKind::PermissionDenied => "EACCES",
        ErrorKind::ReadOnlyFilesystem => "EROFS",
        ErrorKind::StorageFull => "ENOSPC",
        ErrorKind::TimedOut => "ETIMEDOUT",
        ErrorKind::UnexpectedEof => "EOF",
        ErrorKind::Unsupported => "ENOTSUP",
        ErrorKind::WouldBlock => "EAGAIN",
        _ => return None,
    })
}

fn text(text: &str) -> JsValue {
    JsString::from(text).into()
}
