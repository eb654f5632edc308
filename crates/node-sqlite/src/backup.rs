//! Copying a database to a file, a few pages at a time, on the pool.

use std::ptr;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use boa_engine::object::builtins::JsPromise;
use coil_core::mutex::lock;
use coil_core::native::{Completion, Context, ContextExt, IntoError, IntoJs, JsResult, OwnedBytes, submit};
use coil_core::permission::Permissions;
use coil_core::plain_native_value;
use coil_core::resource::{Kind, Resource};
use coil_loop::JobKind;
use rusqlite::ffi;

use crate::database::{self, Database, require_checked_files};
use crate::error::{Failure, invalid_state};
use crate::scope::Scope;
use crate::values::c_string;

struct Copy {
    raw: *mut ffi::sqlite3_backup,
    target: *mut ffi::sqlite3,
    permissions: Permissions,
}

// SAFETY: both connections are opened with SQLite's mutexes on, and its callbacks run no script without a scope that has one.
unsafe impl Send for Copy {}

impl Drop for Copy {
    fn drop(&mut self) {
        // SAFETY: the source is still open, since closing it finishes its backups first. Null is allowed.
        Scope::new(&self.permissions, None).run(|| unsafe {
            ffi::sqlite3_backup_finish(self.raw);
            ffi::sqlite3_close(self.target);
        });
    }
}

impl Copy {
    /// Whether it is done, the number of pages, and how many are left.
    fn step(&self, pages: i32) -> Result<(bool, i32, i32), Failure> {
        let scope = Scope::new(&self.permissions, None);
        // SAFETY: the backup is not finished.
        scope.run(|| unsafe {
            match ffi::sqlite3_backup_step(self.raw, pages) {
                code @ (ffi::SQLITE_OK | ffi::SQLITE_DONE | ffi::SQLITE_BUSY | ffi::SQLITE_LOCKED) => Ok((
                    code == ffi::SQLITE_DONE,
                    ffi::sqlite3_backup_pagecount(self.raw),
                    ffi::sqlite3_backup_remaining(self.raw),
                )),
                code => Err(Failure::of_code(code).after(scope.denial.take())),
            }
        })
    }
}

/// The script, the source and the pool each hold one.
#[derive(Clone)]
pub(crate) struct SharedCopy(Arc<Mutex<Option<Copy>>>);

impl SharedCopy {
    /// Waits for a step that is under way.
    pub(crate) fn finish(&self) {
        lock(&self.0).take();
    }

    pub(crate) fn is_wanted(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}

pub(crate) struct Backup(SharedCopy);

plain_native_value!(Backup);

impl Backup {
    pub(crate) fn new(
        database: Rc<Database>,
        OwnedBytes(location): OwnedBytes,
        source: String,
        target: String,
        context: &mut Context,
    ) -> JsResult<Rc<Self>> {
        require_checked_files(&location, context)?;
        let permissions = context.settings().permissions.clone();
        let mut copy =
            Copy { raw: ptr::null_mut(), target: ptr::null_mut(), permissions: permissions.clone() };
        let (location, source_name, target_name) = (c_string(location), c_string(source), c_string(target));
        let source = database.raw(context)?;
        let scope = Scope::new(&permissions, None).with_script(&database, context);
        // SAFETY: the source is open, and the target is open or null.
        let failure = scope.run(|| unsafe {
            let code;
            (copy.target, code) = database::open(&location, false);
            if code == ffi::SQLITE_OK {
                copy.raw =
                    ffi::sqlite3_backup_init(copy.target, target_name.as_ptr(), source, source_name.as_ptr());
            }
            copy.raw.is_null().then(|| Failure::last(copy.target, ffi::sqlite3_errcode(copy.target)))
        });
        if let Some(failure) = failure.map(|failure| failure.after(scope.denial.take())) {
            return Err(failure.into_error(context));
        }
        let copy = SharedCopy(Arc::new(Mutex::new(Some(copy))));
        database.connection.add_backup(copy.clone());
        Ok(Rc::new(Self(copy)))
    }

    pub(crate) fn step(self: Rc<Self>, pages: i32, context: &mut Context) -> JsPromise {
        let resource = Resource::new(Kind::FilePromise, context).labelled("sqlite.backup");
        let ((completion, promise), copy) = (Completion::promise(resource, context), self.0.clone());
        let work = move || lock(&copy.0).as_ref().map(|copy| copy.step(pages));
        let finish = |progress: Option<Result<_, Failure>>, context: &mut Context| {
            progress.ok_or_else(|| invalid_state("database is not open", context))?.into_js(context)
        };
        submit(JobKind::Ordinary, work, finish, completion, context);
        promise
    }

    pub(crate) fn finish(self: Rc<Self>) {
        self.0.finish();
    }
}
