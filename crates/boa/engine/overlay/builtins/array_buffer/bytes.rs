//! A block of memory that a buffer can own.

use std::alloc::{self, GlobalAlloc, Layout, System};
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

/// The system maps a block of this size afresh, so its pages are not resident until they are used.
const SMALLEST_MAPPED: usize = 32 << 20;

/// The bytes of an `ArrayBuffer`. They can move to another thread without a copy.
pub struct Bytes {
    start: NonNull<u8>,
    len: usize,
    /// The bytes from `len` up to here are zero.
    capacity: usize,
    /// Present if the memory is not the engine's.
    release: Option<Box<dyn FnOnce() + Send>>,
}

// SAFETY: a block is the only owner of its memory, and `release` is `Send`.
unsafe impl Send for Bytes {}
// SAFETY: a shared reference only reads the bytes, and never reaches `release`.
unsafe impl Sync for Bytes {}

fn layout(capacity: usize) -> Option<Layout> {
    Layout::from_size_align(capacity, align_of::<u64>()).ok()
}

impl Bytes {
    /// `len` zeros, or `None` if there is no memory for them.
    #[must_use]
    pub fn zeroed(len: usize) -> Option<Self> {
        let layout = layout(len)?;
        let start = match len {
            0 => NonNull::<u64>::dangling().cast().as_ptr(),
            // SAFETY: the size is not zero.
            1..SMALLEST_MAPPED => unsafe { alloc::alloc_zeroed(layout) },
            // SAFETY: the size is not zero.
            _ => unsafe { System.alloc_zeroed(layout) },
        };
        Some(Self { start: NonNull::new(start)?, len, capacity: len, release: None })
    }

    /// A copy of `bytes`.
    #[must_use]
    pub fn copy_of(bytes: &[u8]) -> Self {
        let mut copy =
            Self::zeroed(bytes.len()).unwrap_or_else(|| alloc::handle_alloc_error(Layout::for_value(bytes)));
        copy.copy_from_slice(bytes);
        copy
    }

    /// Wraps memory of the host's, which need not be aligned. `release` runs when the engine is done with it.
    ///
    /// # Safety
    ///
    /// Until `release` runs, the `len` bytes at `start` are initialized and valid for reads and writes, and
    /// nothing else uses them while a script runs or they are borrowed.
    pub unsafe fn foreign(start: NonNull<u8>, len: usize, release: impl FnOnce() + Send + 'static) -> Self {
        Self { start, len, capacity: len, release: Some(Box::new(release)) }
    }

    pub(super) fn start(&self) -> *mut u8 {
        self.start.as_ptr()
    }

    /// The length, found without making a reference to bytes that other threads may be writing.
    pub(super) fn size(&self) -> usize {
        self.len
    }

    /// Changes the length, with zeros for new bytes. The block keeps room for no more than `room`.
    pub(super) fn resize(&mut self, len: usize, room: usize) -> Option<()> {
        if len > self.capacity || self.capacity > room {
            let mut moved = Self::zeroed(self.capacity.saturating_mul(2).clamp(len, room))?;
            let kept = len.min(self.len);
            moved[..kept].copy_from_slice(&self[..kept]);
            *self = moved;
        } else if let Some(dropped) = self.get_mut(len..) {
            dropped.fill(0);
        }
        self.len = len;
        Some(())
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the block owns `len` initialized bytes.
        unsafe { std::slice::from_raw_parts(self.start(), self.len) }
    }
}

impl DerefMut for Bytes {
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: the block owns `len` initialized bytes, and is borrowed exclusively.
        unsafe { std::slice::from_raw_parts_mut(self.start(), self.len) }
    }
}

impl Drop for Bytes {
    fn drop(&mut self) {
        match (self.release.take(), layout(self.capacity)) {
            (Some(release), _) => release(),
            // SAFETY: `zeroed` took a block of this size from this allocator, with this layout.
            (None, Some(layout)) if self.capacity >= SMALLEST_MAPPED => unsafe {
                System.dealloc(self.start(), layout)
            },
            // SAFETY: as above.
            (None, Some(layout)) if self.capacity > 0 => unsafe { alloc::dealloc(self.start(), layout) },
            _ => {}
        }
    }
}

impl fmt::Debug for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Bytes({})", self.len)
    }
}
