//! A database, and the one way to call SQLite on it.

use std::cell::RefCell;
use std::ffi::{CStr, c_int, c_void};
use std::ptr;
use std::rc::Rc;

use boa_gc::{Finalize, Trace};
use coil_core::halt::{Halt, halt};
use coil_core::native::{Context, ContextExt, IntoError, JsObject, JsResult, NativeValue, OwnedBytes};
use rusqlite::ffi;

use crate::connection::Connection;
use crate::error::{Failure, invalid_state, plain};
use crate::functions::Definition;
use crate::scope::{self, Scope};
use crate::values::{c_string, owned_text};
use crate::{authorizer, files, memory};

/// A query looks for an interrupt after this many of SQLite's instructions.
const INSTRUCTIONS_PER_POLL: c_int = 1000;
/// SQLite recurses once for each level of an expression, of which it allows 1,000.
const STACK_NEEDED: usize = 1 << 20;

#[derive(Trace, Finalize)]
pub(crate) struct Database {
    pub(crate) functions: RefCell<Vec<Definition>>,
    pub(crate) authorizer: RefCell<Option<JsObject>>,
    #[unsafe_ignore_trace]
    pub(crate) connection: Rc<Connection>,
}

impl NativeValue for Database {}

unsafe extern "C" fn on_progress(_: *mut c_void) -> c_int {
    scope::is_interrupted().into()
}

impl Database {
    pub(crate) fn new(context: &mut Context) -> JsResult<Rc<Self>> {
        let limit = context.settings().memory.as_ref().map(|budget| budget.limit);
        if limit.is_some() && !memory::count_allocations() {
            let message = "SQLite cannot keep to the memory limit, since the host used it before any script loaded node:sqlite";
            return Err(invalid_state(message, context));
        }
        let connection = Connection::new(context.settings().permissions.clone(), limit);
        Ok(Rc::new(Self {
            functions: RefCell::default(),
            authorizer: RefCell::default(),
            connection: connection.into(),
        }))
    }

    pub(crate) fn is_open(self: Rc<Self>) -> bool {
        !self.connection.raw.get().is_null()
    }

    /// The open connection. It stays open until a script next runs outside [`call`](Self::call).
    pub(crate) fn raw(&self, context: &mut Context) -> JsResult<*mut ffi::sqlite3> {
        match self.connection.raw.get() {
            raw if raw.is_null() => Err(invalid_state("database is not open", context)),
            _ if self.connection.is_locked.get() => {
                Err(invalid_state("database cannot be accessed from an authorizer callback", context))
            }
            raw => Ok(raw),
        }
    }

    /// Runs `work`, which gives a result code, so that SQLite's callbacks reach the script. A failure is thrown.
    pub(crate) fn call(
        &self,
        context: &mut Context,
        work: impl FnOnce(*mut ffi::sqlite3) -> c_int,
    ) -> JsResult<c_int> {
        let raw = self.raw(context)?;
        self.enter(context, || work(raw))
    }

    fn enter(&self, context: &mut Context, work: impl FnOnce() -> c_int) -> JsResult<c_int> {
        let connection = &self.connection;
        self.hold();
        let scope = Scope::new(&connection.permissions, Some(&connection.meter)).with_script(self, context);
        let code = stacker::maybe_grow(STACK_NEEDED, 4 * STACK_NEEDED, || scope.run(work));
        let has_failed = ![ffi::SQLITE_OK, ffi::SQLITE_ROW, ffi::SQLITE_DONE].contains(&code);
        // SAFETY: the connection is open, or null.
        let failure = has_failed
            .then(|| unsafe { Failure::last(connection.raw.get(), code) }.after(scope.denial.take()));
        let thrown = scope.take_thrown();
        drop(scope);
        self.release();
        connection.meter.report();
        if connection.has_stopped_waiting.take() {
            // SAFETY: only an open connection waits, and it cannot be closed during a call.
            unsafe { ffi::sqlite3_busy_timeout(connection.raw.get(), connection.timeout.get()) };
        }
        match (thrown, failure) {
            _ if connection.meter.take_refusal() => Err(halt(Halt::MemoryLimit, context)),
            (Some(thrown), _) => Err(thrown),
            (None, Some(failure)) => Err(failure.into_error(context)),
            (None, None) => Ok(code),
        }
    }

    /// For calls that run no callback, but allocate or free.
    pub(crate) fn without_script(&self, work: impl FnOnce()) {
        self.connection.without_script(work);
    }

    /// Keeps the connection and its statements from being freed until [`release`](Self::release).
    pub(crate) fn hold(&self) {
        self.connection.depth.update(|depth| depth + 1);
    }

    pub(crate) fn release(&self) {
        self.connection.depth.update(|depth| depth - 1);
        self.connection.free_dropped();
    }

    /// For callbacks during which SQLite forbids any use of the connection.
    pub(crate) fn locked<T>(&self, work: impl FnOnce() -> T) -> T {
        let was_locked = self.connection.is_locked.replace(true);
        let result = work();
        self.connection.is_locked.set(was_locked);
        result
    }

    /// Throws inside a callback, whose caller still uses what is about to be freed.
    pub(crate) fn require_idle(&self, context: &mut Context) -> JsResult<()> {
        self.raw(context)?;
        match self.connection.depth.get() {
            0 => Ok(()),
            _ => Err(invalid_state("database is in use by the statement that called this function", context)),
        }
    }

    /// Makes SQLite give up the lock that it is waiting for.
    pub(crate) fn stop_waiting(&self) {
        let raw = self.connection.raw.get();
        if !raw.is_null() {
            self.connection.has_stopped_waiting.set(true);
            // SAFETY: the connection is open, and SQLite reads its handler afresh for each try.
            unsafe { ffi::sqlite3_busy_timeout(raw, 0) };
        }
    }

    pub(crate) fn open(
        self: Rc<Self>,
        location: OwnedBytes,
        is_read_only: bool,
        timeout: i32,
        context: &mut Context,
    ) -> JsResult<()> {
        let connection = &self.connection;
        if !connection.raw.get().is_null() {
            return Err(invalid_state("database is already open", context));
        }
        require_checked_files(&location.0, context)?;
        connection.timeout.set(timeout);
        let location = c_string(location.0);
        let opened = self.enter(context, || {
            let (raw, code) = open(&location, is_read_only);
            connection.raw.set(raw);
            if code != ffi::SQLITE_OK {
                return code;
            }
            // SAFETY: the connection is open, and the callbacks take no data.
            unsafe {
                ffi::sqlite3_busy_timeout(raw, timeout);
                ffi::sqlite3_progress_handler(raw, INSTRUCTIONS_PER_POLL, Some(on_progress), ptr::null_mut());
                authorizer::install(raw, connection.permissions.is_enforced());
                if files::may_spill(&connection.permissions) {
                    code
                } else {
                    exec(raw, c"PRAGMA temp_store = MEMORY")
                }
            }
        });
        opened.map(drop).inspect_err(|_| connection.close())
    }

    pub(crate) fn close(self: Rc<Self>, context: &mut Context) -> JsResult<()> {
        self.require_idle(context)?;
        self.connection.close();
        self.functions.take();
        self.authorizer.take();
        Ok(())
    }

    pub(crate) fn exec(self: Rc<Self>, sql: String, context: &mut Context) -> JsResult<()> {
        let sql = c_string(sql);
        // SAFETY: the connection is open.
        self.call(context, |raw| unsafe { exec(raw, &sql) }).map(drop)
    }

    pub(crate) fn is_in_transaction(self: Rc<Self>, context: &mut Context) -> JsResult<bool> {
        let raw = self.raw(context)?;
        // SAFETY: the connection is open.
        Ok(unsafe { ffi::sqlite3_get_autocommit(raw) } == 0)
    }

    pub(crate) fn configure(
        self: Rc<Self>,
        setting: String,
        is_on: bool,
        context: &mut Context,
    ) -> JsResult<()> {
        let setting = match setting.as_str() {
            "defensive" => ffi::SQLITE_DBCONFIG_DEFENSIVE,
            "foreignKeys" => ffi::SQLITE_DBCONFIG_ENABLE_FKEY,
            "doubleQuotesInQueries" => ffi::SQLITE_DBCONFIG_DQS_DML,
            "doubleQuotesInSchemas" => ffi::SQLITE_DBCONFIG_DQS_DDL,
            _ => ffi::SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION,
        };
        // SAFETY: each of these settings takes an integer, and an optional place for its new value.
        let set = |raw| unsafe {
            ffi::sqlite3_db_config(raw, setting, c_int::from(is_on), ptr::null_mut::<c_int>())
        };
        self.call(context, set).map(drop)
    }

    /// Gives the old value. A negative one changes nothing.
    pub(crate) fn limit(self: Rc<Self>, limit: i32, value: i32, context: &mut Context) -> JsResult<i32> {
        let raw = self.raw(context)?;
        // SAFETY: the connection is open, and SQLite checks the numbers.
        Ok(unsafe { ffi::sqlite3_limit(raw, limit, value) })
    }

    pub(crate) fn location(self: Rc<Self>, name: String, context: &mut Context) -> JsResult<Option<String>> {
        let raw = self.raw(context)?;
        // SAFETY: the connection is open, and the text is copied at once.
        Ok(unsafe { owned_text(ffi::sqlite3_db_filename(raw, c_string(name).as_ptr())) })
    }
}

/// Gives a connection to close, even if it fails.
pub(crate) fn open(location: &CStr, is_read_only: bool) -> (*mut ffi::sqlite3, c_int) {
    let mode = if is_read_only {
        ffi::SQLITE_OPEN_READONLY
    } else {
        ffi::SQLITE_OPEN_READWRITE | ffi::SQLITE_OPEN_CREATE
    };
    // A backup uses the connection from the pool.
    let flags = mode | ffi::SQLITE_OPEN_URI | ffi::SQLITE_OPEN_FULLMUTEX;
    let mut raw = ptr::null_mut();
    // SAFETY: both names are C strings.
    let code =
        unsafe { ffi::sqlite3_open_v2(location.as_ptr(), &raw mut raw, flags, files::name().as_ptr()) };
    (raw, code)
}

/// # Safety
///
/// The connection is open.
unsafe fn exec(raw: *mut ffi::sqlite3, sql: &CStr) -> c_int {
    // SAFETY: the caller says so.
    unsafe { ffi::sqlite3_exec(raw, sql.as_ptr(), None, ptr::null_mut(), ptr::null_mut()) }
}

/// Throws if permissions are in force and `location` might get past them.
pub(crate) fn require_checked_files(location: &[u8], context: &mut Context) -> JsResult<()> {
    if context.settings().permissions.is_enforced() && files::may_leave(location) {
        let message = "Cannot choose a VFS for SQLite when the permission model is enabled.";
        return Err(plain("ERR_ACCESS_DENIED", message, context));
    }
    Ok(())
}
