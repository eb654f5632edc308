//! What SQLite asks while it compiles a statement: first of the permissions, and then of the script.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr;
use std::rc::Rc;

use boa_engine::js_error;
use coil_core::native::{Context, ContextExt, Function, JsResult, JsValue};
use rusqlite::ffi;

use crate::database::{Database, require_checked_files};
use crate::error::plain;
use crate::scope;
use crate::values::text_or_null;

/// These change SQLite for the whole process.
const GLOBAL_PRAGMAS: [&str; 4] =
    ["data_store_directory", "hard_heap_limit", "soft_heap_limit", "temp_store_directory"];

pub(crate) fn set(database: Rc<Database>, callback: Option<Function>, context: &mut Context) -> JsResult<()> {
    let raw = database.raw(context)?;
    // SAFETY: the connection is open.
    unsafe { install(raw, callback.is_some() || context.settings().permissions.is_enforced()) };
    database.authorizer.replace(callback.map(|callback| callback.0));
    Ok(())
}

/// # Safety
///
/// The connection is open.
pub(crate) unsafe fn install(raw: *mut ffi::sqlite3, is_needed: bool) {
    // SAFETY: the caller says so, and the callback takes no data.
    unsafe {
        ffi::sqlite3_set_authorizer(raw, if is_needed { Some(authorize) } else { None }, ptr::null_mut())
    };
}

fn require_permitted(action: c_int, subject: Option<&[u8]>, context: &mut Context) -> JsResult<()> {
    let refused = match (action, subject) {
        (ffi::SQLITE_ATTACH, Some(location)) => return require_checked_files(location, context),
        (ffi::SQLITE_ATTACH, None) => "attach a database whose name is not a literal",
        (ffi::SQLITE_PRAGMA, Some(name))
            if GLOBAL_PRAGMAS.iter().any(|it| name.eq_ignore_ascii_case(it.as_bytes())) =>
        {
            "use a pragma that affects the whole process"
        }
        _ => return Ok(()),
    };
    Err(plain(
        "ERR_ACCESS_DENIED",
        &format!("Cannot {refused} when the permission model is enabled."),
        context,
    ))
}

unsafe extern "C" fn authorize(
    _: *mut c_void,
    action: c_int,
    subject: *const c_char,
    detail: *const c_char,
    schema: *const c_char,
    trigger: *const c_char,
) -> c_int {
    let answer = scope::call_script(|database, context| {
        database.locked(|| {
            if context.settings().permissions.is_enforced() {
                // SAFETY: SQLite gives a C string, or null.
                let subject = (!subject.is_null()).then(|| unsafe { CStr::from_ptr(subject) }.to_bytes());
                require_permitted(action, subject, context)?;
            }
            let Some(callback) = database.authorizer.borrow().clone() else { return Ok(ffi::SQLITE_OK) };
            // SAFETY: as above.
            let [a, b, c, d] = [subject, detail, schema, trigger].map(|text| unsafe { text_or_null(text) });
            match callback.call(&JsValue::undefined(), &[action.into(), a, b, c, d], context)?.as_i32() {
                Some(code @ (ffi::SQLITE_OK | ffi::SQLITE_DENY | ffi::SQLITE_IGNORE)) => Ok(code),
                Some(_) => {
                    Err(js_error!(RangeError: "Authorizer callback returned a invalid authorization code"))
                }
                None => {
                    Err(js_error!(TypeError: "Authorizer callback must return an integer authorization code"))
                }
            }
        })
    });
    answer.unwrap_or(ffi::SQLITE_DENY)
}
