//! What SQLite's callbacks can reach while a call into it is under way.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::ptr;

use coil_core::native::{Context, JsError, JsResult};
use coil_core::permission::Permissions;

use crate::database::Database;
use crate::memory::Meter;

thread_local! {
    static CURRENT: Cell<*const ()> = const { Cell::new(ptr::null()) };
}

/// A file that SQLite was not allowed to open.
pub(crate) struct Denial {
    pub(crate) path: PathBuf,
    pub(crate) is_write: bool,
}

/// One call into SQLite.
pub(crate) struct Scope<'a> {
    pub(crate) permissions: &'a Permissions,
    pub(crate) meter: Option<&'a Meter>,
    pub(crate) denial: Cell<Option<Denial>>,
    /// Absent on the pool and in a destructor, where no script may run.
    script: Option<(&'a Database, RefCell<&'a mut Context>)>,
    thrown: RefCell<Option<JsError>>,
}

impl<'a> Scope<'a> {
    pub(crate) fn new(permissions: &'a Permissions, meter: Option<&'a Meter>) -> Self {
        Self { permissions, meter, denial: Cell::new(None), script: None, thrown: RefCell::new(None) }
    }

    pub(crate) fn with_script(self, database: &'a Database, context: &'a mut Context) -> Self {
        Self { script: Some((database, RefCell::new(context))), ..self }
    }

    /// Runs `work` with this as the thread's scope.
    pub(crate) fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Restore(*const ());
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0);
            }
        }
        let _outer = Restore(CURRENT.replace(ptr::from_ref(self).cast()));
        work()
    }

    /// What a callback threw.
    pub(crate) fn take_thrown(&self) -> Option<JsError> {
        self.thrown.take()
    }
}

/// Lends the scope of the innermost call on this thread.
pub(crate) fn current<T>(read: impl FnOnce(&Scope<'_>) -> T) -> Option<T> {
    // SAFETY: the pointer is set only for the length of `Scope::run`, which borrows the scope.
    unsafe { CURRENT.get().cast::<Scope<'_>>().as_ref() }.map(read)
}

/// Runs a callback's script. `None` tells the callback to fail, and the call then throws what the script threw.
pub(crate) fn call_script<T>(work: impl FnOnce(&Database, &mut Context) -> JsResult<T>) -> Option<T> {
    current(|scope| {
        let (database, context) = scope.script.as_ref().filter(|_| scope.thrown.borrow().is_none())?;
        let result = work(database, &mut **context.try_borrow_mut().ok()?);
        result.map_err(|error| scope.thrown.replace(Some(error))).ok()
    })?
}

/// Whether the script must stop. It is how a time limit reaches a query.
pub(crate) fn is_interrupted() -> bool {
    let has_script = current(|scope| scope.script.is_some()).unwrap_or(false);
    has_script && call_script(|database, context| database.locked(|| context.poll_interrupt())).is_none()
}
