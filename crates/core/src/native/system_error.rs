//! A failed system call, in Node's shape.

use std::path::PathBuf;
use std::{fmt, io};

use boa_engine::JsNativeError;
use coil_sys::errno::{self, Errno};

use crate::native::{Context, IntoError, JsError, JsResult, JsString, JsValue, PathArg};

/// The result of a system call.
pub type SysResult<T> = Result<T, SysError>;

/// Becomes an `Error` with `errno`, `code`, `syscall`, `path` and `dest`, worded as `fs` words it.
#[derive(Clone, Debug)]
pub struct SysError {
    /// Negative.
    pub errno: i32,
    /// The call's name, as Node reports it.
    pub syscall: &'static str,
    /// The path as the script gave it.
    pub path: Option<PathBuf>,
    pub(crate) dest: Option<PathBuf>,
}

impl SysError {
    /// `errno` may have either sign.
    pub fn new(errno: i32, syscall: &'static str) -> Self {
        Self { errno: -errno.saturating_abs(), syscall, path: None, dest: None }
    }

    /// The negative number that Node would report for `error`.
    pub fn errno_of(error: &io::Error) -> i32 {
        let errno = Errno::from_io_error(error).unwrap_or(match error.kind() {
            io::ErrorKind::InvalidInput => Errno::INVAL,
            io::ErrorKind::OutOfMemory => Errno::NOMEM,
            io::ErrorKind::WouldBlock => Errno::AGAIN,
            _ => Errno::IO,
        });
        errno.negative()
    }
}

impl fmt::Display for SysError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (code, description) = errno::describe(self.errno);
        write!(formatter, "{code}: {description}, {}", self.syscall)?;
        self.path.iter().try_for_each(|path| write!(formatter, " '{}'", path.display()))?;
        self.dest.iter().try_for_each(|dest| write!(formatter, " -> '{}'", dest.display()))
    }
}

/// An `Error` with `errno`, `code`, `syscall` and then `details`.
pub fn system_error(
    message: String,
    errno: i32,
    syscall: &str,
    details: &[(&str, Option<&PathBuf>)],
    context: &mut Context,
) -> JsResult<JsValue> {
    let error = JsNativeError::error().with_message(message).into_opaque(context);
    let mut set =
        |name: &str, value: JsValue| error.create_data_property(JsString::from(name), value, context);
    set("errno", errno.into())?;
    set("code", JsString::from(errno::describe(errno).0).into())?;
    set("syscall", JsString::from(syscall).into())?;
    for (name, path) in details {
        if let Some(path) = path {
            set(name, JsString::from(&*path.to_string_lossy()).into())?;
        }
    }
    Ok(error.into())
}

impl IntoError for SysError {
    fn into_error(self, context: &mut Context) -> JsError {
        let details = [("path", self.path.as_ref()), ("dest", self.dest.as_ref())];
        system_error(self.to_string(), self.errno, self.syscall, &details, context)
            .map_or_else(|failure| failure, JsError::from_opaque)
    }
}

impl From<io::Error> for SysError {
    fn from(error: io::Error) -> Self {
        Self::new(Self::errno_of(&error), "")
    }
}

impl From<Errno> for SysError {
    fn from(errno: Errno) -> Self {
        Self::new(errno.negative(), "")
    }
}

/// Adds to a failure what Node reports about it.
pub trait SysContext<T>: Sized {
    /// Changes the error, if there is one.
    fn amend(self, change: impl FnOnce(&mut SysError)) -> SysResult<T>;

    /// Names the call.
    fn syscall(self, name: &'static str) -> SysResult<T> {
        self.amend(|error| error.syscall = name)
    }

    /// Names the path.
    fn path(self, path: &PathArg) -> SysResult<T> {
        self.amend(|error| error.path = Some(path.given().into()))
    }

    /// Names the source and the destination.
    fn paths(self, from: &PathArg, to: &PathArg) -> SysResult<T> {
        self.path(from).amend(|error| error.dest = Some(to.given().into()))
    }
}

impl<T, E: Into<SysError>> SysContext<T> for Result<T, E> {
    fn amend(self, change: impl FnOnce(&mut SysError)) -> SysResult<T> {
        self.map_err(|error| {
            let mut error = error.into();
            change(&mut error);
            error
        })
    }
}

/// An error worded as sockets and signals word it: `write EPIPE`.
pub fn short_error(number: i32, syscall: String, context: &mut Context) -> JsResult<JsValue> {
    let message = format!("{syscall} {}", errno::describe(number).0);
    system_error(message, -number.saturating_abs(), &syscall, &[], context)
}
