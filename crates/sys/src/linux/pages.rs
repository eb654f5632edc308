//! Anonymous mappings.

use std::ptr::{self, NonNull};

/// Maps `size` bytes of zeros at a multiple of `size`, which is a power of two and at least a page.
#[must_use]
pub fn map_aligned(size: usize) -> Option<NonNull<u8>> {
    let (access, flags) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: this maps twice the size afresh, and unmaps what lies around the aligned part.
    unsafe {
        let mapped = libc::mmap(ptr::null_mut(), size.checked_mul(2)?, access, flags, -1, 0);
        if mapped == libc::MAP_FAILED {
            return None;
        }
        let before = mapped.addr().wrapping_neg() % size;
        if before != 0 {
            libc::munmap(mapped, before);
        }
        libc::munmap(mapped.byte_add(before + size), size - before);
        NonNull::new(mapped.byte_add(before).cast())
    }
}

/// Takes `size` bytes of addresses. Using one faults until it is [committed](commit).
#[must_use]
pub fn reserve(size: usize) -> Option<NonNull<u8>> {
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    // SAFETY: this maps afresh, at a place of the system's choice.
    let mapped = unsafe { libc::mmap(ptr::null_mut(), size, libc::PROT_NONE, flags, -1, 0) };
    NonNull::new(mapped.cast()).filter(|_| mapped != libc::MAP_FAILED)
}

/// Lets reserved pages be read and written, and says whether the system agreed. They start as zeros.
///
/// # Safety
///
/// The range is whole pages from [`reserve`].
#[must_use]
pub unsafe fn commit(start: *mut u8, size: usize) -> bool {
    // SAFETY: the caller vouches for the range.
    unsafe { libc::mprotect(start.cast(), size, libc::PROT_READ | libc::PROT_WRITE) == 0 }
}

/// Gives pages back to the system, and leaves them mapped. If that fails, they only stay resident.
///
/// # Safety
///
/// The range is whole pages from [`map_aligned`], and nothing needs what is in them.
pub unsafe fn discard(start: *mut u8, size: usize) {
    // SAFETY: the caller vouches for the range.
    unsafe { libc::madvise(start.cast(), size, libc::MADV_DONTNEED) };
}

/// Undoes [`map_aligned`] or [`reserve`].
///
/// # Safety
///
/// The arguments are its result and its size, and the memory is not used again.
pub unsafe fn unmap(start: NonNull<u8>, size: usize) {
    // SAFETY: the caller vouches for the range.
    unsafe { libc::munmap(start.as_ptr().cast(), size) };
}
