//! The file system as SQLite sees it: the runtime's working directory, permissions and clock.
//!
//! SQL can name files, in `ATTACH` and `VACUUM INTO`, so the check is made where they are opened.

use std::ffi::{CStr, CString, OsStr, c_char, c_int};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;
use std::ptr;
use std::sync::OnceLock;
use std::time::Duration;

use coil_core::native::ContextExt;
use coil_core::permission::{Access, Permissions};
use coil_core::simulation::pass_time;
use rusqlite::ffi::{self, sqlite3_file, sqlite3_vfs};

use crate::scope::{self, Denial};

const NAME: &CStr = c"coil";
const LONGEST_NAP: Duration = Duration::from_millis(5);
/// SQLite counts milliseconds from the start of the Julian period.
const UNIX_EPOCH_IN_JULIAN_TIME: i64 = 210_866_760_000_000;

/// The name to open a connection with.
pub(crate) fn name() -> &'static CStr {
    static REGISTERED: OnceLock<()> = OnceLock::new();
    REGISTERED.get_or_init(|| {
        // SAFETY: SQLite keeps its own table for good, and the copy is never freed. The functions that are
        // not replaced do not look at the table. If SQLite could not start, nothing is registered or opened.
        unsafe {
            let Some(system) = ffi::sqlite3_vfs_find(c"unix".as_ptr()).as_ref() else { return };
            let table = sqlite3_vfs {
                zName: NAME.as_ptr(),
                pAppData: ptr::from_ref(system).cast_mut().cast(),
                xOpen: Some(open),
                xDelete: Some(delete),
                xFullPathname: Some(resolve),
                xSleep: Some(sleep),
                xCurrentTimeInt64: Some(current_time),
                ..*system
            };
            ffi::sqlite3_vfs_register(Box::leak(Box::new(table)), 0);
        }
    });
    NAME
}

/// Whether a URI might choose another of SQLite's file systems, which check nothing.
pub(crate) fn may_leave(location: &[u8]) -> bool {
    let query = location.strip_prefix(b"file:").and_then(|uri| uri.splitn(2, |byte| *byte == b'?').nth(1));
    query.is_some_and(|query| query.contains(&b'%') || query.windows(3).any(|letters| letters == b"vfs"))
}

/// Large sorts and temporary tables spill into unnamed files.
pub(crate) fn may_spill(permissions: &Permissions) -> bool {
    permissions.allows(Access::Write(Path::new("/")), Path::new("/"))
}

/// A grant for a database covers the journals beside it.
fn database_of(journal: &Path) -> &Path {
    let bytes = journal.as_os_str().as_bytes();
    let stem = bytes.strip_suffix(b"-journal").or_else(|| bytes.strip_suffix(b"-wal"));
    // A transaction over several databases adds `-mj` and nine digits.
    let stem = stem.or_else(|| bytes.get(..bytes.len().checked_sub(9)?)?.strip_suffix(b"-mj"));
    stem.filter(|stem| !bytes[stem.len()..].contains(&b'/'))
        .map_or(journal, |stem| OsStr::from_bytes(stem).as_ref())
}

fn allows(path: &Path, is_write: bool) -> bool {
    let verdict = scope::current(|scope| {
        let access = if is_write { Access::Write(path) } else { Access::Read(path) };
        let is_allowed = scope.permissions.allows(access, Path::new("/"));
        if !is_allowed {
            scope.denial.set(Some(Denial { path: path.into(), is_write }));
        }
        is_allowed
    });
    verdict.unwrap_or(false)
}

/// # Safety
///
/// `name` is a C string that outlives the result.
unsafe fn path<'a>(name: *const c_char) -> &'a Path {
    // SAFETY: the caller says so.
    OsStr::from_bytes(unsafe { CStr::from_ptr(name) }.to_bytes()).as_ref()
}

/// Passes a call on to the system's table, which `$table` keeps in its `pAppData`.
macro_rules! pass_on {
    ($table:expr, $method:ident($($argument:expr),*)) => {{
        let system = (*$table).pAppData.cast::<sqlite3_vfs>();
        (*system).$method.map_or(ffi::SQLITE_MISUSE, |method| method(system, $($argument),*))
    }};
}

unsafe extern "C" fn open(
    table: *mut sqlite3_vfs,
    name: *const c_char,
    file: *mut sqlite3_file,
    flags: c_int,
    flags_used: *mut c_int,
) -> c_int {
    let is_allowed = if name.is_null() {
        scope::current(|scope| may_spill(scope.permissions)).unwrap_or(false)
    } else {
        // SAFETY: SQLite gives a C string.
        let path = unsafe { path(name) };
        let path = if flags & ffi::SQLITE_OPEN_MAIN_DB == 0 { database_of(path) } else { path };
        allows(path, false) && (flags & ffi::SQLITE_OPEN_READWRITE == 0 || allows(path, true))
    };
    // SAFETY: the arguments are SQLite's. A file with no methods is one that was not opened.
    unsafe {
        if !is_allowed {
            (*file).pMethods = ptr::null();
            return ffi::SQLITE_CANTOPEN;
        }
        pass_on!(table, xOpen(name, file, flags, flags_used))
    }
}

unsafe extern "C" fn delete(table: *mut sqlite3_vfs, name: *const c_char, syncs: c_int) -> c_int {
    // SAFETY: the arguments are SQLite's.
    unsafe {
        if allows(database_of(path(name)), true) {
            pass_on!(table, xDelete(name, syncs))
        } else {
            ffi::SQLITE_IOERR_DELETE
        }
    }
}

unsafe extern "C" fn resolve(
    table: *mut sqlite3_vfs,
    name: *const c_char,
    room: c_int,
    into: *mut c_char,
) -> c_int {
    // SAFETY: SQLite gives a C string.
    let given = unsafe { path(name) };
    let absolute = scope::call_script(|_, context| Ok(context.process().cwd().join(given)));
    match absolute.and_then(|path| CString::new(path.into_os_string().into_vec()).ok()) {
        // SAFETY: the other arguments are SQLite's.
        Some(absolute) => unsafe { pass_on!(table, xFullPathname(absolute.as_ptr(), room, into)) },
        None => ffi::SQLITE_CANTOPEN,
    }
}

/// SQL's `'now'`, which agrees with `Date` under a seed or virtual time too.
unsafe extern "C" fn current_time(table: *mut sqlite3_vfs, into: *mut i64) -> c_int {
    let now = scope::call_script(|_, context| Ok(context.event_loop().clock().wall_time()));
    // SAFETY: the arguments are SQLite's.
    unsafe {
        let Some(now) = now else { return pass_on!(table, xCurrentTimeInt64(into)) };
        *into = UNIX_EPOCH_IN_JULIAN_TIME + now.as_millis() as i64;
    }
    ffi::SQLITE_OK
}

/// A wait for a lock, which a time limit cuts short.
unsafe extern "C" fn sleep(_: *mut sqlite3_vfs, microseconds: c_int) -> c_int {
    let mut left = Duration::from_micros(microseconds.unsigned_abs().into());
    while !left.is_zero() {
        let nap = left.min(LONGEST_NAP);
        let polled = scope::call_script(|database, context| {
            pass_time(nap, context);
            database.locked(|| context.poll_interrupt()).inspect_err(|_| database.stop_waiting())
        });
        if polled.is_none() && scope::is_interrupted() {
            break;
        }
        std::thread::sleep(nap);
        left -= nap;
    }
    microseconds
}
