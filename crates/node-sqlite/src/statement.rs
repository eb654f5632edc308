//! A prepared statement, and its rows.

use std::cell::{Cell, RefCell};
use std::ffi::{c_int, c_void};
use std::ptr;
use std::rc::Rc;

use boa_engine::JsBigInt;
use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_gc::{Finalize, Trace};
use coil_core::native::{
    Context, FromArg, JsObject, JsResult, JsString, JsValue, NativeValue, js_string, new_object,
};
use rusqlite::ffi::{self, sqlite3_stmt};

use crate::connection::PartHandle;
use crate::database::Database;
use crate::error::invalid_state;
use crate::parameters::{self, Naming, Parameters};
use crate::values::{self, c_string, owned_text, text_or_null};

#[derive(Trace, Finalize)]
pub(crate) struct Statement {
    handle: PartHandle,
    #[unsafe_ignore_trace]
    state: State,
}

impl NativeValue for Statement {}

struct State {
    parameters: Parameters,
    naming: Cell<Naming>,
    reads_bigints: Cell<bool>,
    returns_arrays: Cell<bool>,
    /// The columns' names, as of the time that SQLite last compiled the statement.
    keys: RefCell<(Option<c_int>, Rc<[PropertyKey]>)>,
    /// Counts runs, so that an iterator can tell that its own has been cut short.
    run: Cell<u32>,
    is_in_use: Cell<bool>,
}

/// A statement that nothing else can step, reset or finalize until this drops.
struct Cursor<'a> {
    raw: *mut sqlite3_stmt,
    database: Rc<Database>,
    state: &'a State,
    /// An iterator goes on from here.
    keeps_place: bool,
}

impl Drop for Cursor<'_> {
    fn drop(&mut self) {
        if !self.keeps_place {
            // SAFETY: the statement is not finalized.
            self.database.without_script(|| _ = unsafe { ffi::sqlite3_reset(self.raw) });
        }
        self.state.is_in_use.set(false);
        self.database.release();
    }
}

impl Cursor<'_> {
    /// Whether there is a row.
    fn step(&self, context: &mut Context) -> JsResult<bool> {
        // SAFETY: the statement is not finalized.
        Ok(self.database.call(context, |_| unsafe { ffi::sqlite3_step(self.raw) })? == ffi::SQLITE_ROW)
    }

    /// A statement that writes commits here, which can fail.
    fn finish(&self, context: &mut Context) -> JsResult<()> {
        // SAFETY: the statement is not finalized.
        self.database.call(context, |_| unsafe { ffi::sqlite3_reset(self.raw) }).map(drop)
    }

    fn keys(&self) -> Rc<[PropertyKey]> {
        let mut keys = self.state.keys.borrow_mut();
        // SAFETY: the statement is not finalized, and each name is copied at once.
        unsafe {
            let version = Some(ffi::sqlite3_stmt_status(self.raw, ffi::SQLITE_STMTSTATUS_REPREPARE, 0));
            if keys.0 != version {
                let name = |index| owned_text(ffi::sqlite3_column_name(self.raw, index)).unwrap_or_default();
                let columns = 0..ffi::sqlite3_column_count(self.raw);
                *keys = (version, columns.map(|index| JsString::from(name(index)).into()).collect());
            }
        }
        keys.1.clone()
    }

    /// Call it after a step that gave a row.
    fn row(&self, context: &mut Context) -> JsResult<JsValue> {
        let mut row = Ok(JsValue::undefined());
        // SQLite may convert a value as it is read, which allocates.
        self.database.without_script(|| row = self.read_row(context));
        row
    }

    fn read_row(&self, context: &mut Context) -> JsResult<JsValue> {
        let (keys, reads_bigints) = (self.keys(), self.state.reads_bigints.get());
        // SAFETY: the statement stands on a row, which has a value for each key.
        let read = |index: usize, context: &mut Context| unsafe {
            values::column(self.raw, index as c_int, reads_bigints, context)
        };
        if self.state.returns_arrays.get() {
            let values = (0..keys.len()).map(|index| read(index, context)).collect::<JsResult<Vec<_>>>()?;
            return Ok(JsArray::from_iter(values, context).into());
        }
        let row = new_object(None, OrdinaryObject, context);
        for (index, key) in keys.iter().enumerate() {
            row.create_data_property(key.clone(), read(index, context)?, context)?;
        }
        Ok(row.into())
    }
}

unsafe fn finalize(raw: *mut c_void) {
    // SAFETY: only a statement is adopted with this function.
    unsafe { ffi::sqlite3_finalize(raw.cast()) };
}

impl Statement {
    pub(crate) fn new(owner: JsObject, sql: String, context: &mut Context) -> JsResult<Rc<Self>> {
        let database = Rc::<Database>::from_arg(&owner.clone().into(), "database", context)?;
        let (sql, mut raw) = (c_string(sql), ptr::null_mut());
        let prepared = database.call(context, |connection| {
            // SAFETY: the connection is open, and the text ends in a NUL.
            unsafe { ffi::sqlite3_prepare_v2(connection, sql.as_ptr(), -1, &raw mut raw, ptr::null_mut()) }
        });
        let handle = database.connection.adopt(owner, raw.cast(), finalize, true);
        prepared?;
        let state = State {
            // SAFETY: it has just been prepared. Text with no statement in it gives null.
            parameters: unsafe { Parameters::of(raw) },
            naming: Cell::new(Naming { allows_bare: true, allows_unknown: false }),
            reads_bigints: Cell::new(false),
            returns_arrays: Cell::new(false),
            keys: RefCell::default(),
            run: Cell::new(0),
            is_in_use: Cell::new(false),
        };
        Ok(Rc::new(Self { handle, state }))
    }

    pub(crate) fn is_finalized(self: Rc<Self>) -> bool {
        self.handle.raw::<sqlite3_stmt>().is_null()
    }

    fn raw(&self, context: &mut Context) -> JsResult<*mut sqlite3_stmt> {
        let raw: *mut sqlite3_stmt = self.handle.raw();
        if raw.is_null() { Err(invalid_state("statement has been finalized", context)) } else { Ok(raw) }
    }

    fn cursor(&self, context: &mut Context) -> JsResult<Cursor<'_>> {
        let (raw, database) = (self.raw(context)?, self.handle.database(context)?);
        database.raw(context)?;
        if self.state.is_in_use.replace(true) {
            return Err(invalid_state("statement is already being executed", context));
        }
        database.hold();
        Ok(Cursor { raw, database, state: &self.state, keeps_place: false })
    }

    /// Starts a run with these arguments.
    fn bound(&self, arguments: &[JsValue], context: &mut Context) -> JsResult<Cursor<'_>> {
        self.raw(context)?;
        let bindings = self.state.parameters.read(arguments, self.state.naming.get(), context)?;
        let cursor = self.cursor(context)?;
        self.state.run.update(|run| run.wrapping_add(1));
        // SAFETY: the statement is not finalized.
        cursor.database.call(context, |_| unsafe {
            ffi::sqlite3_reset(cursor.raw);
            ffi::sqlite3_clear_bindings(cursor.raw);
            let mut codes = bindings.iter().map(|(index, value)| parameters::bind(cursor.raw, *index, value));
            codes.find(|code| *code != ffi::SQLITE_OK).unwrap_or(ffi::SQLITE_OK)
        })?;
        Ok(cursor)
    }

    pub(crate) fn configure(self: Rc<Self>, setting: String, is_on: bool) {
        let state = &self.state;
        match setting.as_str() {
            "readBigInts" => state.reads_bigints.set(is_on),
            "returnArrays" => state.returns_arrays.set(is_on),
            "allowBareNamedParameters" => {
                state.naming.update(|naming| Naming { allows_bare: is_on, ..naming })
            }
            _ => state.naming.update(|naming| Naming { allows_unknown: is_on, ..naming }),
        }
    }

    pub(crate) fn source(self: Rc<Self>, context: &mut Context) -> JsResult<JsValue> {
        let raw = self.raw(context)?;
        // SAFETY: the statement is not finalized.
        Ok(unsafe { text_or_null(ffi::sqlite3_sql(raw)) })
    }

    /// Null if the text would pass a limit.
    pub(crate) fn expanded_source(self: Rc<Self>, context: &mut Context) -> JsResult<JsValue> {
        let (raw, mut expanded) = (self.raw(context)?, JsValue::null());
        // SAFETY: the statement is not finalized, and the text is ours to free.
        self.handle.database(context)?.without_script(|| unsafe {
            let text = ffi::sqlite3_expanded_sql(raw);
            expanded = text_or_null(text);
            ffi::sqlite3_free(text.cast());
        });
        Ok(expanded)
    }

    /// For each column: its name in its table, its database, its name here, its table and its declared type.
    pub(crate) fn columns(self: Rc<Self>, context: &mut Context) -> JsResult<Vec<Vec<JsValue>>> {
        let raw = self.raw(context)?;
        let facts = [
            ffi::sqlite3_column_origin_name,
            ffi::sqlite3_column_database_name,
            ffi::sqlite3_column_name,
            ffi::sqlite3_column_table_name,
            ffi::sqlite3_column_decltype,
        ];
        // SAFETY: the statement is not finalized, and each text is copied at once.
        unsafe {
            let describe = |index| facts.iter().map(|fact| text_or_null(fact(raw, index))).collect();
            Ok((0..ffi::sqlite3_column_count(raw)).map(describe).collect())
        }
    }

    /// The next row of the run that [`start`] began, or `undefined` after the last.
    pub(crate) fn next(self: Rc<Self>, run: u32, context: &mut Context) -> JsResult<JsValue> {
        let mut cursor = self.cursor(context)?;
        if run != self.state.run.get() {
            cursor.keeps_place = true;
            return Err(invalid_state("iterator was invalidated", context));
        }
        let row = if cursor.step(context)? { cursor.row(context)? } else { JsValue::undefined() };
        cursor.keeps_place = !row.is_undefined();
        Ok(row)
    }

    pub(crate) fn stop(self: Rc<Self>, run: u32, context: &mut Context) -> JsResult<()> {
        self.cursor(context)?.keeps_place = run != self.state.run.get();
        Ok(())
    }
}

/// Binds the arguments, and gives the run's number.
pub(crate) fn start(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let statement = Rc::<Statement>::from_arg(this, "this", context)?;
    statement.bound(arguments, context)?;
    Ok(statement.state.run.get().into())
}

pub(crate) fn run(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let statement = Rc::<Statement>::from_arg(this, "this", context)?;
    let cursor = statement.bound(arguments, context)?;
    if cursor.step(context)? {
        cursor.finish(context)?;
    }
    let connection = cursor.database.raw(context)?;
    // SAFETY: the connection is open.
    let counts = unsafe { [ffi::sqlite3_changes64(connection), ffi::sqlite3_last_insert_rowid(connection)] };
    let result = JsObject::with_object_proto(context.intrinsics());
    for (name, count) in [js_string!("changes"), js_string!("lastInsertRowid")].into_iter().zip(counts) {
        let count: JsValue =
            if statement.state.reads_bigints.get() { JsBigInt::from(count).into() } else { count.into() };
        result.create_data_property(name, count, context)?;
    }
    Ok(result.into())
}

pub(crate) fn get(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let statement = Rc::<Statement>::from_arg(this, "this", context)?;
    let cursor = statement.bound(arguments, context)?;
    if !cursor.step(context)? {
        return Ok(JsValue::undefined());
    }
    let row = cursor.row(context)?;
    cursor.finish(context)?;
    Ok(row)
}

pub(crate) fn all(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let statement = Rc::<Statement>::from_arg(this, "this", context)?;
    let cursor = statement.bound(arguments, context)?;
    let mut rows = Vec::new();
    while cursor.step(context)? {
        rows.push(cursor.row(context)?);
        context.poll_interrupt()?;
    }
    Ok(JsArray::from_iter(rows, context).into())
}
