//! Who owns what SQLite has made, and the order in which it is freed.

use std::cell::{Cell, RefCell};
use std::ffi::{c_int, c_void};
use std::ptr;
use std::rc::{Rc, Weak};

use boa_gc::{Finalize, Trace};
use coil_core::native::{Context, JsObject, JsResult, native};
use coil_core::permission::Permissions;
use rusqlite::ffi;
use slab::Slab;

use crate::backup::SharedCopy;
use crate::database::Database;
use crate::error::invalid_state;
use crate::memory::Meter;
use crate::scope::Scope;

/// A statement or a session, which must be freed before its connection is.
struct Part {
    raw: Cell<*mut c_void>,
    free: unsafe fn(*mut c_void),
    is_statement: bool,
}

impl Part {
    fn free(&self) {
        let raw = self.raw.replace(ptr::null_mut());
        if !raw.is_null() {
            // SAFETY: `free` belongs to this pointer, which is not used again.
            unsafe { (self.free)(raw) };
        }
    }
}

/// The script's hold on a [`Part`]. It keeps the connection alive.
#[derive(Trace, Finalize)]
pub(crate) struct PartHandle {
    owner: JsObject,
    #[unsafe_ignore_trace]
    claim: Claim,
}

struct Claim {
    part: Rc<Part>,
    connection: Weak<Connection>,
    key: usize,
}

impl Drop for Claim {
    fn drop(&mut self) {
        if let Some(connection) = self.connection.upgrade() {
            connection.dropped.borrow_mut().push(self.key);
            connection.free_dropped();
        }
    }
}

impl PartHandle {
    /// Null once it is freed.
    pub(crate) fn raw<T>(&self) -> *mut T {
        self.claim.part.raw.get().cast()
    }

    pub(crate) fn database(&self, context: &mut Context) -> JsResult<Rc<Database>> {
        native(&self.owner.clone().into()).ok_or_else(|| invalid_state("database is not open", context))
    }

    #[cfg(sessions)]
    pub(crate) fn free(&self) {
        self.claim.part.free();
    }
}

/// The half of a database that holds no JavaScript value.
pub(crate) struct Connection {
    /// Null while it is closed.
    pub(crate) raw: Cell<*mut ffi::sqlite3>,
    pub(crate) permissions: Permissions,
    pub(crate) meter: Meter,
    parts: RefCell<Slab<Rc<Part>>>,
    /// The collector can run inside a callback, where SQLite must be left alone.
    dropped: RefCell<Vec<usize>>,
    backups: RefCell<Vec<SharedCopy>>,
    /// How many calls into SQLite are under way.
    pub(crate) depth: Cell<u32>,
    pub(crate) is_locked: Cell<bool>,
    pub(crate) timeout: Cell<c_int>,
    pub(crate) has_stopped_waiting: Cell<bool>,
}

impl Connection {
    pub(crate) fn new(permissions: Permissions, memory_limit: Option<usize>) -> Self {
        Self {
            raw: Cell::new(ptr::null_mut()),
            permissions,
            meter: Meter::new(memory_limit),
            parts: RefCell::default(),
            dropped: RefCell::default(),
            backups: RefCell::default(),
            depth: Cell::new(0),
            is_locked: Cell::new(false),
            timeout: Cell::new(0),
            has_stopped_waiting: Cell::new(false),
        }
    }

    /// Takes over `raw`, which was made from this connection. `owner` is its database's object.
    pub(crate) fn adopt(
        self: &Rc<Self>,
        owner: JsObject,
        raw: *mut c_void,
        free: unsafe fn(*mut c_void),
        is_statement: bool,
    ) -> PartHandle {
        let part = Rc::new(Part { raw: Cell::new(raw), free, is_statement });
        let key = self.parts.borrow_mut().insert(part.clone());
        PartHandle { owner, claim: Claim { part, connection: Rc::downgrade(self), key } }
    }

    pub(crate) fn add_backup(&self, copy: SharedCopy) {
        let mut backups = self.backups.borrow_mut();
        backups.retain(SharedCopy::is_wanted);
        backups.push(copy);
    }

    /// Ends what reads the database, before that is closed or replaced.
    pub(crate) fn end_reads(&self) {
        self.backups.take().iter().for_each(SharedCopy::finish);
        self.free_parts(|part| part.is_statement);
    }

    pub(crate) fn without_script(&self, work: impl FnOnce()) {
        self.depth.update(|depth| depth + 1);
        Scope::new(&self.permissions, Some(&self.meter)).run(work);
        self.depth.update(|depth| depth - 1);
        self.meter.report();
    }

    pub(crate) fn free_dropped(&self) {
        while self.depth.get() == 0
            && let Some(key) = { self.dropped.borrow_mut().pop() }
        {
            let part = self.parts.borrow_mut().remove(key);
            self.without_script(|| part.free());
        }
    }

    fn free_parts(&self, is_chosen: fn(&Part) -> bool) {
        let parts: Vec<_> = self.parts.borrow().iter().map(|(_, part)| part.clone()).collect();
        self.without_script(|| parts.iter().filter(|part| is_chosen(part)).for_each(|part| part.free()));
    }

    pub(crate) fn close(&self) {
        self.end_reads();
        self.free_parts(|_| true);
        self.without_script(|| {
            // SAFETY: nothing that was made from the connection is left. Null is allowed.
            unsafe { ffi::sqlite3_close(self.raw.replace(ptr::null_mut())) };
        });
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.close();
    }
}
