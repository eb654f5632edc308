//! Counts what SQLite allocates, for the connection that is being called.
//!
//! SQLite's own figures leave out sorts and the values of a running query, which a script can make as large as it likes.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::ptr;
use std::sync::OnceLock;

use boa_gc::ExternalBytes;
use rusqlite::ffi;

use crate::scope;

/// The memory of one connection.
pub(crate) struct Meter {
    bytes: Cell<usize>,
    /// An allocation that would pass this fails.
    most: usize,
    has_refused: Cell<bool>,
    reported: ExternalBytes,
}

impl Meter {
    pub(crate) fn new(most: Option<usize>) -> Self {
        let most = most.unwrap_or(usize::MAX);
        Self { bytes: Cell::new(0), most, has_refused: Cell::new(false), reported: ExternalBytes::default() }
    }

    /// Tells the collector, and so the memory limit.
    pub(crate) fn report(&self) {
        self.reported.set(self.bytes.get());
    }

    pub(crate) fn take_refusal(&self) -> bool {
        self.has_refused.take()
    }
}

/// The allocator that SQLite came with.
struct Allocator {
    allocate: unsafe extern "C" fn(c_int) -> *mut c_void,
    resize: unsafe extern "C" fn(*mut c_void, c_int) -> *mut c_void,
    free: unsafe extern "C" fn(*mut c_void),
    size: unsafe extern "C" fn(*mut c_void) -> c_int,
}

static ALLOCATOR: OnceLock<Allocator> = OnceLock::new();

/// False if the host has already used the same SQLite, since its allocator cannot change after that.
pub(crate) fn count_allocations() -> bool {
    static IS_COUNTING: OnceLock<bool> = OnceLock::new();
    *IS_COUNTING.get_or_init(|| install().is_some())
}

fn install() -> Option<()> {
    // SAFETY: the table is nullable pointers. SQLite copies it, and refuses both calls once it has started.
    unsafe {
        let mut table: ffi::sqlite3_mem_methods = std::mem::zeroed();
        ffi::sqlite3_config(ffi::SQLITE_CONFIG_GETMALLOC, &raw mut table);
        let original = Allocator {
            allocate: table.xMalloc.replace(allocate)?,
            resize: table.xRealloc.replace(resize)?,
            free: table.xFree.replace(free)?,
            size: table.xSize?,
        };
        ALLOCATOR.set(original).ok()?;
        (ffi::sqlite3_config(ffi::SQLITE_CONFIG_MALLOC, &raw const table) == ffi::SQLITE_OK).then_some(())
    }
}

/// False if the change would pass the limit.
fn change(by: c_int) -> bool {
    let fits = scope::current(|scope| {
        let meter = scope.meter?;
        // A backup's pages are allocated on the pool, uncounted, and freed here.
        let bytes = meter.bytes.get().saturating_add_signed(by as isize);
        let fits = by <= 0 || bytes <= meter.most;
        if fits {
            meter.bytes.set(bytes)
        } else {
            meter.has_refused.set(true)
        }
        Some(fits)
    });
    fits.flatten().unwrap_or(true)
}

unsafe extern "C" fn allocate(size: c_int) -> *mut c_void {
    // SAFETY: the call is passed on as SQLite made it.
    if change(size) { unsafe { (ALLOCATOR.wait().allocate)(size) } } else { ptr::null_mut() }
}

unsafe extern "C" fn resize(block: *mut c_void, size: c_int) -> *mut c_void {
    let original = ALLOCATOR.wait();
    // SAFETY: the block came from the same allocator.
    unsafe {
        if change(size - (original.size)(block)) { (original.resize)(block, size) } else { ptr::null_mut() }
    }
}

unsafe extern "C" fn free(block: *mut c_void) {
    let original = ALLOCATOR.wait();
    // SAFETY: the block came from the same allocator.
    unsafe {
        change(-(original.size)(block));
        (original.free)(block);
    }
}
