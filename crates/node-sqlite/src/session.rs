//! Recording changes to a database, and applying them to another.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr;
use std::rc::Rc;

use boa_gc::{Finalize, Trace};
use coil_core::native::{
    Context, Exports, FromArg, Function, JsObject, JsResult, JsValue, NativeValue, OwnedBytes,
};
use rusqlite::ffi::{self, sqlite3_changeset_iter, sqlite3_session};

use crate::connection::PartHandle;
use crate::database::Database;
use crate::error::invalid_state;
use crate::scope;
use crate::values::{c_string, take_block, text_or_null};

pub(crate) fn define(exports: &mut Exports<'_>) {
    exports
        .class("Session", ["database", "db", "table"], Session::new)
        .method("changes", ["asPatch"], Session::changes)
        .method("close", [], Session::close);
    exports.function("applyChangeset", ["database", "changeset", "filter", "onConflict"], apply);
}

#[derive(Trace, Finalize)]
struct Session(PartHandle);

impl NativeValue for Session {}

unsafe fn delete(raw: *mut c_void) {
    // SAFETY: only a session is adopted with this function.
    unsafe { ffi::sqlite3session_delete(raw.cast()) };
}

impl Session {
    fn new(
        owner: JsObject,
        schema: String,
        table: Option<String>,
        context: &mut Context,
    ) -> JsResult<Rc<Self>> {
        let database = Rc::<Database>::from_arg(&owner.clone().into(), "database", context)?;
        let (schema, table, mut raw) = (c_string(schema), table.map(c_string), ptr::null_mut());
        // SAFETY: the connection is open, and SQLite copies the names.
        let created = database.call(context, |connection| unsafe {
            match ffi::sqlite3session_create(connection, schema.as_ptr(), &raw mut raw) {
                ffi::SQLITE_OK => {
                    ffi::sqlite3session_attach(raw, table.as_deref().map_or(ptr::null(), CStr::as_ptr))
                }
                code => code,
            }
        });
        let session = Self(database.connection.adopt(owner, raw.cast(), delete, false));
        created.map(|_| Rc::new(session))
    }

    fn open(&self, context: &mut Context) -> JsResult<(Rc<Database>, *mut sqlite3_session)> {
        let (database, raw) = (self.0.database(context)?, self.0.raw::<sqlite3_session>());
        database.raw(context)?;
        if raw.is_null() { Err(invalid_state("session is not open", context)) } else { Ok((database, raw)) }
    }

    fn changes(self: Rc<Self>, as_patch: bool, context: &mut Context) -> JsResult<JsValue> {
        let (database, raw) = self.open(context)?;
        let write = if as_patch { ffi::sqlite3session_patchset } else { ffi::sqlite3session_changeset };
        let (mut len, mut block, mut changes) = (0, ptr::null_mut(), JsValue::undefined());
        // SAFETY: the session is open.
        let written = database.call(context, |_| unsafe { write(raw, &raw mut len, &raw mut block) });
        // SAFETY: SQLite gave the block away.
        database.without_script(|| changes = unsafe { take_block(block, len.into(), context) });
        written.map(|_| changes)
    }

    fn close(self: Rc<Self>, context: &mut Context) -> JsResult<()> {
        let (database, _) = self.open(context)?;
        database.require_idle(context)?;
        database.without_script(|| self.0.free());
        Ok(())
    }
}

struct Choices {
    filter: Option<Function>,
    on_conflict: Option<Function>,
}

unsafe extern "C" fn filter(choices: *mut c_void, table: *const c_char) -> c_int {
    // SAFETY: `apply` lends its choices for the length of the call, and the name is a C string.
    let (choices, table) = unsafe { (&*choices.cast::<Choices>(), text_or_null(table)) };
    let Some(Function(filter)) = &choices.filter else { return 1 };
    let answer = scope::call_script(|_, context| filter.call(&JsValue::null(), &[table], context));
    answer.is_some_and(|answer| answer.to_boolean()).into()
}

unsafe extern "C" fn on_conflict(choices: *mut c_void, kind: c_int, _: *mut sqlite3_changeset_iter) -> c_int {
    // SAFETY: `apply` lends its choices for the length of the call.
    let choices = unsafe { &*choices.cast::<Choices>() };
    let answer = choices.on_conflict.as_ref().and_then(|Function(decide)| {
        scope::call_script(|_, context| decide.call(&JsValue::null(), &[kind.into()], context))
    });
    // SQLite reports an answer that it does not know as a misuse.
    answer.map_or(ffi::SQLITE_CHANGESET_ABORT, |answer| answer.as_i32().unwrap_or(-1))
}

/// False if a conflict made it give up.
fn apply(
    database: Rc<Database>,
    OwnedBytes(mut changes): OwnedBytes,
    filter_by: Option<Function>,
    decide_by: Option<Function>,
    context: &mut Context,
) -> JsResult<bool> {
    let (mut choices, mut is_applied) = (Choices { filter: filter_by, on_conflict: decide_by }, true);
    database.call(context, |raw| {
        let Ok(len) = changes.len().try_into() else { return ffi::SQLITE_TOOBIG };
        let (changes, choices) = (changes.as_mut_ptr().cast(), (&raw mut choices).cast());
        // SAFETY: the connection is open, and the bytes are a copy that no callback can change.
        let code = unsafe {
            ffi::sqlite3changeset_apply(raw, len, changes, Some(filter), Some(on_conflict), choices)
        };
        is_applied = code != ffi::SQLITE_ABORT;
        if is_applied { code } else { ffi::SQLITE_OK }
    })?;
    Ok(is_applied)
}
