//! Values on their way between SQLite and a script.

use std::ffi::{CStr, CString, c_char, c_void};

use boa_engine::JsBigInt;
use boa_engine::host::uint8_array;
use coil_core::codec::{self, Encoding};
use coil_core::native::{CodedError, Context, IntoError, JsResult, JsString, JsValue, View};
use rusqlite::ffi;

const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// A script's value that SQLite can store.
pub(crate) enum Storable {
    Null,
    Real(f64),
    Integer(i64),
    Text(JsString),
    Blob(View),
}

pub(crate) enum Unstorable {
    TooLarge,
    WrongType,
}

impl Storable {
    pub(crate) fn of(value: &JsValue) -> Result<Self, Unstorable> {
        if let Some(number) = value.as_number() {
            Ok(Self::Real(number))
        } else if let Some(text) = value.as_string() {
            Ok(Self::Text(text))
        } else if let Some(integer) = value.as_bigint() {
            let narrowed = integer.to_i128().try_into().map_err(|_| Unstorable::TooLarge)?;
            Ok(Self::Integer(narrowed))
        } else if value.is_null() {
            Ok(Self::Null)
        } else {
            View::of_view(value).map(Self::Blob).ok_or(Unstorable::WrongType)
        }
    }
}

pub(crate) fn integer(value: i64, as_bigint: bool, context: &mut Context) -> JsResult<JsValue> {
    if as_bigint {
        Ok(JsBigInt::from(value).into())
    } else if value.unsigned_abs() <= MAX_SAFE_INTEGER {
        Ok(value.into())
    } else {
        let message = format!("Value is too large to be represented as a JavaScript number: {value}");
        Err(CodedError::range_error("ERR_OUT_OF_RANGE", message).into_error(context))
    }
}

/// # Safety
///
/// `start` is null, or has `len` bytes that outlive the result.
pub(crate) unsafe fn bytes<'a>(start: *const c_void, len: i64) -> &'a [u8] {
    // SAFETY: the caller says so.
    if start.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(start.cast(), len as usize) } }
}

/// Reads a column, or a function's argument, with the accessors of that kind.
macro_rules! reader {
    ($name:ident($($place:ident: $type:ty),*), $kind:ident $integer:ident $real:ident $text:ident $blob:ident $len:ident) => {
        /// # Safety
        ///
        /// SQLite has a value at that place.
        pub(crate) unsafe fn $name($($place: $type,)* as_bigint: bool, context: &mut Context) -> JsResult<JsValue> {
            // SAFETY: the caller says so. The length is read after the bytes, as SQLite asks, and they are copied at once.
            unsafe {
                Ok(match ffi::$kind($($place),*) {
                    ffi::SQLITE_INTEGER => integer(ffi::$integer($($place),*), as_bigint, context)?,
                    ffi::SQLITE_FLOAT => ffi::$real($($place),*).into(),
                    ffi::SQLITE_TEXT => {
                        let start = ffi::$text($($place),*);
                        codec::decode(bytes(start.cast(), ffi::$len($($place),*).into()), Encoding::Utf8)?.into()
                    }
                    ffi::SQLITE_BLOB => {
                        let start = ffi::$blob($($place),*);
                        uint8_array(bytes(start, ffi::$len($($place),*).into()), None, context).into()
                    }
                    _ => JsValue::null(),
                })
            }
        }
    };
}

reader!(
    column(statement: *mut ffi::sqlite3_stmt, index: i32),
    sqlite3_column_type sqlite3_column_int64 sqlite3_column_double sqlite3_column_text sqlite3_column_blob sqlite3_column_bytes
);
reader!(
    argument(value: *mut ffi::sqlite3_value),
    sqlite3_value_type sqlite3_value_int64 sqlite3_value_double sqlite3_value_text sqlite3_value_blob sqlite3_value_bytes
);

/// # Safety
///
/// `text` is a C string, or null.
pub(crate) unsafe fn owned_text(text: *const c_char) -> Option<String> {
    // SAFETY: the caller says so.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned())
}

/// # Safety
///
/// `text` is a C string, or null.
pub(crate) unsafe fn text_or_null(text: *const c_char) -> JsValue {
    // SAFETY: the caller says so.
    unsafe { owned_text(text) }.map_or(JsValue::null(), |text| JsString::from(text).into())
}

/// SQLite reads a name or a statement up to its first NUL.
pub(crate) fn c_string(text: impl Into<Vec<u8>>) -> CString {
    let mut bytes = text.into();
    bytes.truncate(bytes.iter().position(|byte| *byte == 0).unwrap_or(bytes.len()));
    CString::new(bytes).unwrap_or_default()
}

/// A `Uint8Array` of a block from SQLite's allocator, which is freed.
///
/// # Safety
///
/// `block` is null or has `len` bytes, and the caller owns it.
pub(crate) unsafe fn take_block(block: *mut c_void, len: i64, context: &Context) -> JsValue {
    // SAFETY: the caller says so.
    unsafe {
        let copy = uint8_array(bytes(block, len), None, context);
        ffi::sqlite3_free(block);
        copy.into()
    }
}
