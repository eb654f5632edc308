//! SQLite's failures, as Node's errors.

use std::ffi::c_int;

use coil_core::native::{CodedError, Context, IntoError, JsError, JsString, js_string};
use coil_core::permission::{self, Access};
use rusqlite::ffi;

use crate::scope::Denial;
use crate::values::owned_text;

/// A result code and its message. It can be made on any thread.
pub(crate) struct Failure {
    code: c_int,
    message: String,
    denial: Option<Denial>,
}

fn meaning(code: c_int) -> String {
    // SAFETY: SQLite has a static text for any number.
    unsafe { owned_text(ffi::sqlite3_errstr(code)) }.unwrap_or_default()
}

impl Failure {
    pub(crate) fn of_code(code: c_int) -> Self {
        Self { code, message: meaning(code), denial: None }
    }

    /// The failure of the last call on `connection`, which gave `code`.
    ///
    /// # Safety
    ///
    /// The connection is open, or null.
    pub(crate) unsafe fn last(connection: *mut ffi::sqlite3, code: c_int) -> Self {
        // SAFETY: the caller says so, and the message is copied at once.
        let (recorded, message) = unsafe {
            (ffi::sqlite3_extended_errcode(connection), owned_text(ffi::sqlite3_errmsg(connection)))
        };
        match message {
            // Some calls only return their code.
            Some(message) if recorded & 0xff == code & 0xff => Self { code: recorded, message, denial: None },
            _ => Self::of_code(code),
        }
    }

    /// A denial is the better explanation, if there was one.
    pub(crate) fn after(self, denial: Option<Denial>) -> Self {
        Self { denial, ..self }
    }
}

impl IntoError for Failure {
    fn into_error(self, context: &mut Context) -> JsError {
        if let Some(Denial { path, is_write }) = &self.denial
            && let Err(denied) =
                permission::require(if *is_write { Access::Write(path) } else { Access::Read(path) }, context)
        {
            return denied;
        }
        let error = plain("ERR_SQLITE_ERROR", &self.message, context);
        if let Some(object) = error.as_opaque().and_then(|value| value.as_object()) {
            _ = object.create_data_property(js_string!("errcode"), self.code, context);
            _ = object.create_data_property(
                js_string!("errstr"),
                JsString::from(meaning(self.code)),
                context,
            );
        }
        error
    }
}

/// Unlike most of Node's errors, these do not show their code in their first line.
pub(crate) fn plain(code: &str, message: &str, context: &mut Context) -> JsError {
    let error = boa_engine::JsNativeError::error().with_message(message.to_owned()).into_opaque(context);
    _ = error.create_data_property(js_string!("code"), JsString::from(code), context);
    JsError::from_opaque(error.into())
}

pub(crate) fn invalid_state(message: &str, context: &mut Context) -> JsError {
    plain("ERR_INVALID_STATE", message, context)
}

pub(crate) fn wrong_type(message: String, context: &mut Context) -> JsError {
    CodedError::type_error("ERR_INVALID_ARG_TYPE", message).into_error(context)
}
