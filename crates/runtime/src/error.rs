//! The one error type.

use std::time::Duration;
use std::{fmt, io};

use boa_engine::{Context, JsString, JsValue};
use coil_core::SetupError;
use coil_core::halt::{Halt, after_halt};
use coil_core::limits::Deadline;

/// How long the getters of an uncaught error may take to describe it.
const TIME_TO_DESCRIBE: Duration = Duration::from_secs(1);

/// A chain of causes may have no end.
pub(crate) const MAX_CAUSES: usize = 8;

/// Why a call into a runtime gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// JavaScript threw, or a promise that was waited for was rejected. The runtime can go on.
    #[error("{0}")]
    Thrown(Exception),
    /// A callback threw or a promise was rejected, and nothing handled it. The runtime has ended.
    #[error("uncaught {0}")]
    Uncaught(Exception),
    /// The script exited with this code. The runtime has ended.
    #[error("the script exited with code {0}")]
    Exit(i32),
    /// Time ran out. The runtime can go on after the limit of one call, but not of the whole run.
    #[error("the time limit was reached")]
    TimeLimit,
    /// The script needed more memory than its limit. The runtime has ended.
    #[error("the memory limit was reached")]
    MemoryLimit,
    /// [`Handle::stop`](crate::Handle::stop) ended the runtime, or it is gone.
    #[error("the runtime was stopped")]
    Stopped,
    /// The loop ran out of work while the promise that was waited for was still pending.
    #[error("the promise can never settle, since nothing is left to run")]
    Unsettled,
    /// A value does not fit the type that it has to cross as, or its `serde` implementation panicked.
    #[error("{0}")]
    Conversion(String),
    /// A flag or a setting is wrong.
    #[error("{0}")]
    InvalidOption(String),
    /// A flaw in Coil. This runtime has ended, and others are unharmed.
    #[error("internal error: {0}")]
    Internal(String),
    /// The system refused something that the runtime itself needs.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Error {
    /// The JavaScript error behind [`Thrown`](Self::Thrown) and [`Uncaught`](Self::Uncaught).
    pub fn exception(&self) -> Option<&Exception> {
        match self {
            Self::Thrown(exception) | Self::Uncaught(exception) => Some(exception),
            _ => None,
        }
    }

    /// A copy, for when several callers are told of one failure.
    pub(crate) fn duplicate(&self) -> Self {
        match self {
            Self::Thrown(exception) => Self::Thrown(exception.clone()),
            Self::Uncaught(exception) => Self::Uncaught(exception.clone()),
            Self::Exit(code) => Self::Exit(*code),
            Self::TimeLimit => Self::TimeLimit,
            Self::MemoryLimit => Self::MemoryLimit,
            Self::Stopped => Self::Stopped,
            Self::Unsettled => Self::Unsettled,
            Self::Conversion(message) => Self::Conversion(message.clone()),
            Self::InvalidOption(message) => Self::InvalidOption(message.clone()),
            Self::Internal(message) => Self::Internal(message.clone()),
            Self::Io(error) => Self::Io(io::Error::new(error.kind(), error.to_string())),
        }
    }

    pub(crate) fn from_setup(error: SetupError) -> Self {
        match error {
            SetupError::InvalidOption(message) => Self::InvalidOption(message),
            SetupError::Io(error) => Self::Io(error),
        }
    }

    pub(super) fn from_halt(halt: Halt, context: &mut Context) -> Self {
        match halt {
            Halt::Exit(code) => Self::Exit(code),
            Halt::Uncaught { error, .. } => {
                let _deadline = Deadline::for_call(TIME_TO_DESCRIBE, context);
                Self::Uncaught(after_halt(context, |context| Exception::of(&error, context)))
            }
            Halt::Stopped => Self::Stopped,
            Halt::TimeLimit | Halt::CallTimeLimit => Self::TimeLimit,
            Halt::MemoryLimit => Self::MemoryLimit,
            Halt::Internal(why) => Self::Internal(why),
        }
    }
}

/// What JavaScript threw, or what a host function throws.
///
/// ```
/// use coiljs::{Exception, Module, Runtime};
///
/// let host = Module::new().function("spend", |(amount,): (u32,)| match amount {
///     ..=100 => Ok(100 - amount),
///     _ => Err(Exception::new("RangeError", "over the quota").with_code("ERR_QUOTA").into()),
/// });
/// let mut runtime = Runtime::builder().globals(host).build()?;
///
/// let script = "try { spend(101) } catch (error) { error instanceof RangeError && error.code }";
/// assert_eq!(runtime.eval::<String>(script)?, "ERR_QUOTA");
/// # Ok::<(), coiljs::Error>(())
/// ```
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Exception {
    /// Such as `TypeError`. It is empty if what was thrown is not an error.
    pub name: String,
    /// The error's message, or the thrown value as text.
    pub message: String,
    /// Node's code, such as `ENOENT`.
    pub code: Option<String>,
    /// The stack, in V8's format.
    pub stack: Option<String>,
    /// The error's `cause`, such as the reason why a `fetch` failed. A chain is cut after eight.
    pub cause: Option<Box<Exception>>,
}

impl Exception {
    /// An error for a host function to return. If `name` is that of a standard class, it is of that class.
    pub fn new(name: impl Into<String>, message: impl Into<String>) -> Self {
        Self { name: name.into(), message: message.into(), code: None, stack: None, cause: None }
    }

    /// Gives it a `code`.
    #[must_use]
    pub fn with_code(self, code: impl Into<String>) -> Self {
        Self { code: Some(code.into()), ..self }
    }

    pub(super) fn of(thrown: &JsValue, context: &mut Context) -> Self {
        Self::with_causes(thrown, MAX_CAUSES, context)
    }

    fn with_causes(thrown: &JsValue, causes_left: usize, context: &mut Context) -> Self {
        let mut text = |name: &str| {
            let value = thrown.as_object()?.get(JsString::from(name), context).ok()?;
            Some(value.as_string()?.to_std_string_lossy())
        };
        let (name, message, code, stack) = (text("name"), text("message"), text("code"), text("stack"));
        let message = message.or_else(|| Some(thrown.to_string(context).ok()?.to_std_string_lossy()));
        let cause = (thrown.as_object().filter(|_| causes_left > 0))
            .and_then(|error| error.get(JsString::from("cause"), context).ok())
            .filter(|cause| !cause.is_null_or_undefined())
            .map(|cause| Box::new(Self::with_causes(&cause, causes_left - 1, context)));
        Self { name: name.unwrap_or_default(), message: message.unwrap_or_default(), code, stack, cause }
    }
}

impl std::error::Error for Exception {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.cause.as_deref()?)
    }
}

impl fmt::Display for Exception {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.name.is_empty() || self.message.is_empty() { "" } else { ": " };
        write!(formatter, "{}{separator}{}", self.name, self.message)
    }
}
