//! The one error type.

use std::fmt;

use boa_engine::{Context, JsString, JsValue};
use coil_core::SetupError;
use coil_core::halt::{Halt, after_halt};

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
    /// A value does not fit the type that it has to cross as.
    #[error("{0}")]
    Conversion(String),
    /// A flag or a setting is wrong.
    #[error("{0}")]
    InvalidOption(String),
    /// A flaw in Coil, or a panic in a `serde` implementation that it called. This runtime has ended,
    /// and others are unharmed.
    #[error("internal error: {0}")]
    Internal(String),
    /// The system refused something that the runtime itself needs.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Error {
    /// The JavaScript error behind [`Thrown`](Self::Thrown) and [`Uncaught`](Self::Uncaught).
    pub fn exception(&self) -> Option<&Exception> {
        match self {
            Self::Thrown(exception) | Self::Uncaught(exception) => Some(exception),
            _ => None,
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
                Self::Uncaught(after_halt(context, |context| Exception::new(&error, context)))
            }
            Halt::Stopped => Self::Stopped,
            Halt::TimeLimit | Halt::CallTimeLimit => Self::TimeLimit,
            Halt::MemoryLimit => Self::MemoryLimit,
            Halt::Internal(why) => Self::Internal(why),
        }
    }
}

/// What JavaScript threw.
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
}

impl Exception {
    pub(super) fn new(thrown: &JsValue, context: &mut Context) -> Self {
        let mut text = |name: &str| {
            let value = thrown.as_object()?.get(JsString::from(name), context).ok()?;
            Some(value.as_string()?.to_std_string_lossy())
        };
        let (name, message, code, stack) = (text("name"), text("message"), text("code"), text("stack"));
        let message = message.or_else(|| Some(thrown.to_string(context).ok()?.to_std_string_lossy()));
        Self { name: name.unwrap_or_default(), message: message.unwrap_or_default(), code, stack }
    }
}

impl fmt::Display for Exception {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.name.is_empty() || self.message.is_empty() { "" } else { ": " };
        write!(formatter, "{}{separator}{}", self.name, self.message)
    }
}
