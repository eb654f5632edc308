//! The pages of a linear memory.
//!
//! They are ours and not a store's, so that buffers and several stores can use them, and the last user frees them.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Weak};

use boa_engine::builtins::array_buffer::Bytes;
use boa_engine::host::may_allocate;
use coil_core::mutex::lock;
use coil_sys::pages;
use wasmtime::{LinearMemory, MemoryCreator, MemoryType};

pub(crate) const PAGE: usize = 64 << 10;
/// Every 32-bit address is reserved, so compiled code needs no bounds checks and a memory never moves.
pub(crate) const RESERVATION: usize = 4 << 30;
/// What lies on either side, and always faults.
pub(crate) const GUARD: usize = 32 << 20;
/// V8's limit on a memory with 64-bit addresses.
pub(crate) const MOST_BYTES_64: usize = 16 << 30;

/// Every region, by its address, which is all that wasmtime tells of a memory.
static REGIONS: Mutex<BTreeMap<usize, Weak<Region>>> = Mutex::new(BTreeMap::new());

thread_local! {
    /// What the next memory that wasmtime makes on this thread is to use.
    static LENT: Cell<Option<Arc<Region>>> = const { Cell::new(None) };
}

pub(crate) struct Region {
    /// Where the first guard starts.
    mapping: NonNull<u8>,
    capacity: usize,
    len: AtomicUsize,
}

// SAFETY: it owns its mapping, and hands out only raw pointers to it.
unsafe impl Send for Region {}
// SAFETY: as above, and the length is atomic.
unsafe impl Sync for Region {}

impl Region {
    /// Room for all that a memory of this type can become, none of it usable yet.
    pub(crate) fn reserve(ty: &MemoryType) -> Option<Arc<Self>> {
        let most = ty.maximum().map_or(usize::MAX, |pages| (pages as usize).saturating_mul(PAGE));
        let capacity = if ty.is_64() { most.clamp(RESERVATION, MOST_BYTES_64) } else { RESERVATION };
        let mapping = pages::reserve(capacity + 2 * GUARD)?;
        let region = Arc::new(Self { mapping, capacity, len: AtomicUsize::new(0) });
        lock(&REGIONS).insert(region.start().addr(), Arc::downgrade(&region));
        Some(region)
    }

    pub(crate) fn at(start: *const u8) -> Option<Arc<Self>> {
        lock(&REGIONS).get(&start.addr())?.upgrade()
    }

    pub(crate) fn start(&self) -> *mut u8 {
        self.mapping.as_ptr().wrapping_add(GUARD)
    }

    pub(crate) fn len(&self) -> usize {
        self.len.load(Ordering::SeqCst)
    }

    /// Makes at least `len` bytes usable, if the system and the memory limit allow.
    pub(crate) fn grow_to(&self, len: usize) -> bool {
        let old = self.len();
        if len <= old {
            return true;
        }
        let from = old / PAGE * PAGE;
        let has_grown = len <= self.capacity
            && may_allocate(len)
            // SAFETY: these are whole pages within the capacity, which is whole pages too.
            && unsafe { pages::commit(self.start().add(from), len.next_multiple_of(PAGE) - from) };
        if has_grown {
            self.len.fetch_max(len, Ordering::SeqCst);
        }
        has_grown
    }

    /// The usable bytes, for a buffer. They keep the region alive.
    pub(crate) fn bytes(self: &Arc<Self>) -> Bytes {
        let region = self.clone();
        // SAFETY: the bytes stay mapped while the region lives. A module's code runs on this thread only
        // while no script does, and other threads reach only shared memory, which scripts use through atomics.
        unsafe { Bytes::foreign(self.mapping.add(GUARD), self.len(), move || drop(region)) }
    }

    /// Runs `create`, in which wasmtime makes one memory, and has that memory use these pages.
    pub(crate) fn lend<T>(self: &Arc<Self>, create: impl FnOnce() -> T) -> T {
        LENT.set(Some(self.clone()));
        let created = create();
        LENT.set(None);
        created
    }
}

impl Drop for Region {
    fn drop(&mut self) {
        lock(&REGIONS).remove(&self.start().addr());
        // SAFETY: this is what was reserved, and every user held the region.
        unsafe { pages::unmap(self.mapping, self.capacity + 2 * GUARD) };
    }
}

#[derive(Debug, thiserror::Error)]
#[error("out of memory")]
pub(crate) struct OutOfPages;

/// A region as one store sees it. The region may have grown further.
struct View {
    region: Arc<Region>,
    len: usize,
}

// SAFETY: the first `len` bytes are usable, they never move, and whatever is not usable faults, up to
// the reservation and guard that the engine was configured with.
unsafe impl LinearMemory for View {
    fn byte_size(&self) -> usize {
        self.len
    }

    fn byte_capacity(&self) -> usize {
        self.region.capacity
    }

    fn grow_to(&mut self, len: usize) -> wasmtime::Result<()> {
        if !self.region.grow_to(len) {
            return Err(wasmtime::Error::new(OutOfPages));
        }
        self.len = len;
        Ok(())
    }

    fn as_ptr(&self) -> *mut u8 {
        self.region.start()
    }
}

pub(crate) struct Creator;

// SAFETY: a request for more reserved room or guard than a region has is refused.
unsafe impl MemoryCreator for Creator {
    fn new_memory(
        &self,
        ty: MemoryType,
        len: usize,
        _: Option<usize>,
        reserved: Option<usize>,
        guard: usize,
    ) -> Result<Box<dyn LinearMemory>, String> {
        let fits = reserved.unwrap_or(0) <= RESERVATION && guard <= GUARD;
        match LENT.take().or_else(|| Region::reserve(&ty)) {
            Some(region) if fits && region.grow_to(len) => Ok(Box::new(View { region, len })),
            _ => Err("Cannot allocate Wasm memory for new instance".into()),
        }
    }
}
