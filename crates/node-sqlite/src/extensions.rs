//! Loading SQLite's extensions.

use std::ffi::CStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr;
use std::rc::Rc;

use coil_core::native::{Context, ContextExt, JsResult, PathArg};
use rusqlite::ffi;

use crate::database::Database;
use crate::error::plain;
use crate::values::{c_string, owned_text};

/// An extension can do anything, as an addon can.
pub(crate) fn require_extensions(context: &mut Context) -> JsResult<()> {
    let reason = if context.settings().permissions.is_enforced() {
        "when the permission model is enabled"
    } else if !context.settings().allows_addons {
        "when addons are not allowed"
    } else {
        return Ok(());
    };
    Err(plain("ERR_LOAD_SQLITE_EXTENSION", &format!("Cannot load SQLite extensions {reason}."), context))
}

/// SQLite tries the name as it is, and then with the system's ending.
fn check_length(file: &Path) -> Result<(), String> {
    coil_elf::check_length(&if file.is_file() { file.into() } else { file.with_added_extension("so") })
}

impl Database {
    pub(crate) fn load_extension(
        self: Rc<Self>,
        path: String,
        entry_point: Option<String>,
        context: &mut Context,
    ) -> JsResult<()> {
        require_extensions(context)?;
        // A bare name is for the system's loader to find.
        let file = if path.contains('/') {
            let file = PathArg::new(path.into(), context);
            check_length(&file).map_err(|message| plain("ERR_LOAD_SQLITE_EXTENSION", &message, context))?;
            c_string(file.as_os_str().as_bytes())
        } else {
            c_string(path)
        };
        let (entry_point, mut failure) = (entry_point.map(c_string), None);
        self.call(context, |raw| {
            let (entry_point, mut message) =
                (entry_point.as_deref().map_or(ptr::null(), CStr::as_ptr), ptr::null_mut());
            // SAFETY: the connection is open, and the script may run any code. The message is ours to free.
            unsafe {
                if ffi::sqlite3_load_extension(raw, file.as_ptr(), entry_point, &raw mut message)
                    != ffi::SQLITE_OK
                {
                    failure = Some(owned_text(message).unwrap_or_default());
                }
                ffi::sqlite3_free(message.cast());
            }
            ffi::SQLITE_OK
        })?;
        failure.map_or(Ok(()), |message| Err(plain("ERR_LOAD_SQLITE_EXTENSION", &message, context)))
    }
}
