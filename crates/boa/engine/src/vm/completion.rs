//! The three ways in which a generator can be resumed.

use boa_gc::{Finalize, Trace};

use crate::{JsError, JsResult, JsValue};

/// What `next`, `return` or `throw` was given.
#[derive(Debug, Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) enum CompletionRecord {
    Normal(JsValue),
    Return(JsValue),
    Throw(JsError),
}

impl CompletionRecord {
    pub(crate) fn consume(self) -> JsResult<JsValue> {
        match self {
            Self::Normal(value) | Self::Return(value) => Ok(value),
            Self::Throw(error) => Err(error),
        }
    }
}
