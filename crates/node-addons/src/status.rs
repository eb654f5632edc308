//! How a function of Node-API fails.

use std::ffi::CStr;

use coil_core::native::JsError;

/// `napi_status`, without the values that Coil never gives.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[repr(C)]
pub enum Status {
    Ok = 0,
    InvalidArg = 1,
    ObjectExpected = 2,
    StringExpected = 3,
    NameExpected = 4,
    FunctionExpected = 5,
    NumberExpected = 6,
    BooleanExpected = 7,
    ArrayExpected = 8,
    GenericFailure = 9,
    PendingException = 10,
    Cancelled = 11,
    EscapeCalledTwice = 12,
    HandleScopeMismatch = 13,
    CallbackScopeMismatch = 14,
    QueueFull = 15,
    Closing = 16,
    BigIntExpected = 17,
    DateExpected = 18,
    ArrayBufferExpected = 19,
    DetachableArrayBufferExpected = 20,
    WouldDeadlock = 21,
    CannotRunJs = 23,
}

impl Status {
    /// Node's words, which addons put in their errors.
    pub fn message(self) -> Option<&'static CStr> {
        Some(match self {
            Self::Ok => return None,
            Self::InvalidArg => c"Invalid argument",
            Self::ObjectExpected => c"An object was expected",
            Self::StringExpected => c"A string was expected",
            Self::NameExpected => c"A string or symbol was expected",
            Self::FunctionExpected => c"A function was expected",
            Self::NumberExpected => c"A number was expected",
            Self::BooleanExpected => c"A boolean was expected",
            Self::ArrayExpected => c"An array was expected",
            Self::GenericFailure => c"Unknown failure",
            Self::PendingException => c"An exception is pending",
            Self::Cancelled => c"The async work item was cancelled",
            Self::EscapeCalledTwice => c"napi_escape_handle already called on scope",
            Self::HandleScopeMismatch => c"Invalid handle scope usage",
            Self::CallbackScopeMismatch => c"Invalid callback scope usage",
            Self::QueueFull => c"Thread-safe function queue is full",
            Self::Closing => c"Thread-safe function handle is closing",
            Self::BigIntExpected => c"A bigint was expected",
            Self::DateExpected => c"A date was expected",
            Self::ArrayBufferExpected => c"An arraybuffer was expected",
            Self::DetachableArrayBufferExpected => c"A detachable arraybuffer was expected",
            Self::WouldDeadlock => c"Main thread would deadlock",
            Self::CannotRunJs => c"Cannot run JavaScript",
        })
    }

    /// Fails with this status unless `condition` holds.
    #[inline]
    pub fn unless(self, condition: bool) -> Outcome {
        if condition { Ok(()) } else { Err(self.into()) }
    }

    /// This status, with an exception that is left pending.
    #[cold]
    pub fn throwing(self, error: impl Into<JsError>) -> Failure {
        Failure { status: self, thrown: Some(Box::new(error.into())) }
    }
}

/// What the body of a function gives.
pub type Outcome<T = ()> = Result<T, Failure>;

/// A status other than `Ok`, and what was thrown, if anything was.
pub struct Failure {
    pub status: Status,
    pub thrown: Option<Box<JsError>>,
}

impl From<Status> for Failure {
    #[inline]
    fn from(status: Status) -> Self {
        Self { status, thrown: None }
    }
}

impl From<JsError> for Failure {
    fn from(error: JsError) -> Self {
        Status::PendingException.throwing(error)
    }
}
