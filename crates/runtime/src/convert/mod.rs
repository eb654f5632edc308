//! Values cross between Rust and JavaScript through serde, in the shapes that `serde_json` uses.

mod access;
mod from_js;
mod to_js;
pub(crate) mod transit;

use std::cell::Cell;
use std::fmt::{self, Display};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use boa_engine::{Context, JsError, JsNativeError, JsValue};
use coil_core::door::uncaught::thrown_value;
use coil_core::halt::is_halted;
use coil_core::panics;

use crate::{Error, Exception};
pub(crate) use from_js::{from_arguments, from_js};
pub(crate) use to_js::to_js;

/// Bounds the native stack, and ends the walk of a cycle.
const MAX_DEPTH: usize = 128;
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;
/// The path to the end of a cycle would fill a page.
const MAX_STEPS_SHOWN: usize = 12;

pub(crate) type Converted<T = JsValue> = Result<T, ConvertError>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ConvertError {
    #[error("{0}")]
    Mismatch(Box<Mismatch>),
    #[error("a serde implementation panicked: {0}")]
    Panic(String),
    /// A getter or a proxy threw.
    #[error(transparent)]
    Thrown(#[from] JsError),
}

#[derive(Debug, Default)]
pub(crate) struct Mismatch {
    message: String,
    /// The steps that lead to the value, such as `.items` and `[2]`, from the innermost out.
    path: Vec<String>,
    missing_field: Option<&'static str>,
}

impl Display for Mismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.path.is_empty() {
            return formatter.write_str(&self.message);
        }
        let path: String = self.path.iter().rev().take(MAX_STEPS_SHOWN).map(String::as_str).collect();
        let rest = if self.path.len() > MAX_STEPS_SHOWN { "..." } else { "" };
        write!(formatter, "{}, at {}{rest}", self.message, path.trim_start_matches('.'))
    }
}

impl ConvertError {
    pub(crate) fn mismatch(message: impl Display) -> Self {
        Self::Mismatch(Box::new(Mismatch { message: message.to_string(), ..Mismatch::default() }))
    }

    /// Says that it happened under this index or key.
    fn within(mut self, key: &JsValue) -> Self {
        if let Self::Mismatch(mismatch) = &mut self {
            let is_word = |name: &str| {
                name.starts_with(|first: char| !first.is_numeric())
                    && name.chars().all(|it| it.is_alphanumeric() || it == '_' || it == '$')
            };
            mismatch.path.push(match key.as_string().map(|name| name.to_std_string_lossy()) {
                Some(name) if is_word(&name) => format!(".{name}"),
                Some(name) => format!("[{name:?}]"),
                None => key.as_number().map_or("[?]".into(), |index| format!("[{index}]")),
            });
        }
        self
    }

    pub(crate) fn within_arguments(mut self) -> Self {
        if let Self::Mismatch(mismatch) = &mut self
            && !mismatch.path.is_empty()
        {
            mismatch.path.push("arguments".into());
        }
        self
    }

    /// The field that is missing from the struct that has just been read, and not from one inside it.
    fn own_missing_field(&self) -> Option<&'static str> {
        let Self::Mismatch(mismatch) = self else { return None };
        mismatch.missing_field.filter(|_| mismatch.path.is_empty())
    }

    /// What the host is told.
    pub(crate) fn into_public(self, context: &mut Context) -> Error {
        match self {
            Self::Thrown(_) if is_halted(context) => Error::Stopped,
            Self::Thrown(_) if context.is_terminating() => Error::TimeLimit,
            Self::Thrown(error) => Error::Thrown(Exception::of(&thrown_value(error, context), context)),
            other => Error::Conversion(other.to_string()),
        }
    }
}

fn deeper(depth: usize) -> Converted<usize> {
    if depth < MAX_DEPTH {
        return Ok(depth + 1);
    }
    Err(ConvertError::mismatch(format!("the value is circular, or nested more than {MAX_DEPTH} deep")))
}

/// A panic in the host's serde code is an error. One that came out of the engine goes on, to end the runtime.
fn without_panic<T>(is_in_engine: &Cell<bool>, convert: impl FnOnce() -> Converted<T>) -> Converted<T> {
    catch_unwind(AssertUnwindSafe(convert)).unwrap_or_else(|panic| {
        if is_in_engine.get() {
            resume_unwind(panic);
        }
        Err(ConvertError::Panic(panics::message(&*panic).into()))
    })
}

impl serde::ser::Error for ConvertError {
    fn custom<T: Display>(message: T) -> Self {
        Self::mismatch(message)
    }
}

impl serde::de::Error for ConvertError {
    fn custom<T: Display>(message: T) -> Self {
        Self::mismatch(message)
    }

    fn missing_field(field: &'static str) -> Self {
        let message = format!("missing field `{field}`");
        Self::Mismatch(Box::new(Mismatch { message, path: Vec::new(), missing_field: Some(field) }))
    }
}

impl From<ConvertError> for JsError {
    fn from(error: ConvertError) -> Self {
        match error {
            ConvertError::Mismatch(_) => JsNativeError::typ().with_message(error.to_string()).into(),
            ConvertError::Panic(_) => JsNativeError::error().with_message(error.to_string()).into(),
            ConvertError::Thrown(error) => error,
        }
    }
}
