//! Values cross between Rust and JavaScript through serde, in the shapes that `serde_json` uses.

mod from_js;
mod to_js;

use std::fmt::Display;

use boa_engine::{JsError, JsNativeError};

pub(super) use from_js::from_js;
pub(super) use to_js::to_js;

/// Bounds the native stack, and ends the walk of a cycle.
const MAX_DEPTH: usize = 128;
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

#[derive(Debug, thiserror::Error)]
pub(super) enum ConvertError {
    #[error("{0}")]
    Mismatch(String),
    /// A getter or a proxy threw.
    #[error(transparent)]
    Thrown(#[from] JsError),
}

fn deeper(depth: usize) -> Result<usize, ConvertError> {
    if depth < MAX_DEPTH {
        return Ok(depth + 1);
    }
    Err(ConvertError::Mismatch(format!("the value is circular, or nested more than {MAX_DEPTH} deep")))
}

impl serde::ser::Error for ConvertError {
    fn custom<T: Display>(message: T) -> Self {
        Self::Mismatch(message.to_string())
    }
}

impl serde::de::Error for ConvertError {
    fn custom<T: Display>(message: T) -> Self {
        Self::Mismatch(message.to_string())
    }
}

impl From<ConvertError> for JsError {
    fn from(error: ConvertError) -> Self {
        match error {
            ConvertError::Mismatch(message) => JsNativeError::typ().with_message(message).into(),
            ConvertError::Thrown(error) => error,
        }
    }
}
