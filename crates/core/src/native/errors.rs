//! Node's coded errors, from Rust. `internal/errors.js` words and builds them for both languages.

use super::{Context, IntoJs, JsError, JsResult, JsString, JsValue};
use crate::library::call_export;

/// A failure that becomes a JavaScript error once it is back on the runtime's thread.
pub trait IntoError {
    /// Makes the JavaScript error.
    fn into_error(self, context: &mut Context) -> JsError;
}

impl IntoError for JsError {
    fn into_error(self, _: &mut Context) -> JsError {
        self
    }
}

#[derive(Clone, Copy, Debug)]
enum Base {
    Plain,
    Type,
    Range,
    Syntax,
}

/// An error with a `code`. It can be made on any thread.
#[derive(Clone, Debug)]
pub struct CodedError {
    base: Base,
    /// Node's code, such as `ERR_INVALID_STATE`.
    pub code: &'static str,
    /// The text.
    pub message: String,
}

impl CodedError {
    /// An `Error`.
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { base: Base::Plain, code, message: message.into() }
    }

    /// A `TypeError`.
    pub fn type_error(code: &'static str, message: impl Into<String>) -> Self {
        Self { base: Base::Type, ..Self::new(code, message) }
    }

    /// A `RangeError`.
    pub fn range_error(code: &'static str, message: impl Into<String>) -> Self {
        Self { base: Base::Range, ..Self::new(code, message) }
    }

    /// A `SyntaxError`.
    pub fn syntax_error(code: &'static str, message: impl Into<String>) -> Self {
        Self { base: Base::Syntax, ..Self::new(code, message) }
    }

    /// Also copies the properties of the object `extra` onto the error.
    pub(crate) fn into_error_with(self, extra: JsValue, context: &mut Context) -> JsError {
        let constructors = context.intrinsics().constructors();
        let base = match self.base {
            Base::Plain => constructors.error(),
            Base::Type => constructors.type_error(),
            Base::Range => constructors.range_error(),
            Base::Syntax => constructors.syntax_error(),
        };
        make("codedError", &[base.constructor().into(), text(self.code), text(&self.message), extra], context)
    }
}

impl IntoError for CodedError {
    fn into_error(self, context: &mut Context) -> JsError {
        self.into_error_with(JsValue::undefined(), context)
    }
}

fn text(text: &str) -> JsValue {
    JsString::from(text).into()
}

fn thrown(made: JsResult<JsValue>) -> JsError {
    made.map_or_else(|failure| failure, JsError::from_opaque)
}

fn make(factory: &str, args: &[JsValue], context: &mut Context) -> JsError {
    thrown(call_export("internal/errors.js", factory, args, context))
}

/// Node's `ERR_INVALID_ARG_TYPE`.
pub fn invalid_arg_type(name: &str, expected: &[&str], actual: &JsValue, context: &mut Context) -> JsError {
    match expected.to_vec().into_js(context) {
        Ok(expected) => make("invalidArgType", &[text(name), expected, actual.clone()], context),
        Err(failure) => failure,
    }
}

/// Node's `ERR_INVALID_ARG_VALUE`.
pub fn invalid_arg_value(name: &str, value: &JsValue, reason: &str, context: &mut Context) -> JsError {
    make("invalidArgValue", &[text(name), value.clone(), text(reason)], context)
}

/// Node's `ERR_OUT_OF_RANGE`.
pub fn out_of_range(name: &str, range: &str, value: &JsValue, context: &mut Context) -> JsError {
    make("outOfRange", &[text(name), text(range), value.clone()], context)
}
