//! Numbers the types of values, so that a header names its type in 16 bits.
//!
//! Rust has no static for each instance of a generic, and the address of a constant differs between codegen
//! units. So a type is known by the hash in its `TypeId`, which is the same constant everywhere.

use std::{
    any::TypeId,
    hash::{Hash, Hasher},
    ptr,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicPtr, AtomicU16, AtomicU64, Ordering},
    },
};

use crate::{Tracer, header::Raw};

/// What the heap can do with a value of one type. Each function must be given a whole value of that type.
pub(crate) struct Kind {
    pub(crate) type_id: TypeId,
    pub(crate) name: fn() -> &'static str,
    pub(crate) trace: unsafe fn(Raw, &mut Tracer),
    pub(crate) show: unsafe fn(Raw),
    pub(crate) finalize: unsafe fn(Raw),
    pub(crate) drop: unsafe fn(Raw),
}

const SLOTS: usize = 1 << 14;

/// A hash table from fingerprints to numbers, with linear probing. No type has the number zero.
static NUMBERS: [AtomicU16; SLOTS] = [const { AtomicU16::new(0) }; SLOTS];
// These have room for any `u16`, which saves a bounds check. The system only maps the part in use.
static FINGERPRINTS: [AtomicU64; 1 << 16] = [const { AtomicU64::new(0) }; 1 << 16];
static KINDS: [AtomicPtr<Kind>; 1 << 16] = [const { AtomicPtr::new(ptr::null_mut()) }; 1 << 16];
static LAST_NUMBER: Mutex<u16> = Mutex::new(0);

struct Fingerprint(u64);

impl Hasher for Fingerprint {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.0 = self.0.rotate_left(8) ^ u64::from(byte));
    }

    #[inline(always)]
    fn write_u64(&mut self, bits: u64) {
        self.0 ^= bits;
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}

/// This folds to a constant.
#[inline(always)]
fn fingerprint<T: 'static>() -> u64 {
    let mut hasher = Fingerprint(0);
    TypeId::of::<T>().hash(&mut hasher);
    hasher.finish().max(1)
}

/// Whether `number` is that of `T`.
#[inline(always)]
pub(crate) fn is<T: 'static>(number: u16) -> bool {
    FINGERPRINTS[usize::from(number)].load(Ordering::Relaxed) == fingerprint::<T>()
}

/// The number of `T`, whose functions are `kind`.
#[inline(always)]
pub(crate) fn number<T: 'static>(kind: &'static Kind) -> u16 {
    let number = NUMBERS[fingerprint::<T>() as usize % SLOTS].load(Ordering::Acquire);
    if is::<T>(number) { number } else { find_or_register(fingerprint::<T>(), kind) }
}

/// # Safety
///
/// `number` must come from [`number`] or [`seen`].
#[inline(always)]
pub(crate) unsafe fn numbered(number: u16) -> &'static Kind {
    // SAFETY: the kind was stored before its number was given out.
    unsafe { &*KINDS[usize::from(number)].load(Ordering::Relaxed) }
}

/// A second number for the same type, which a value gets to show that it has been seen. A header has no flag left.
pub(crate) fn seen(number: u16) -> u16 {
    let (first, second) = (usize::from(number), usize::from(number) | SLOTS);
    FINGERPRINTS[second].store(FINGERPRINTS[first].load(Ordering::Relaxed), Ordering::Relaxed);
    KINDS[second].store(KINDS[first].load(Ordering::Relaxed), Ordering::Relaxed);
    second as u16
}

/// The type's number, or else the empty slot where that belongs.
fn find(fingerprint: u64) -> Result<u16, usize> {
    let mut slot = fingerprint as usize % SLOTS;
    loop {
        match NUMBERS[slot].load(Ordering::Acquire) {
            0 => return Err(slot),
            number if FINGERPRINTS[usize::from(number)].load(Ordering::Relaxed) == fingerprint => {
                return Ok(number);
            }
            _ => slot = (slot + 1) % SLOTS,
        }
    }
}

#[cold]
fn find_or_register(fingerprint: u64, kind: &'static Kind) -> u16 {
    find(fingerprint).unwrap_or_else(|_| {
        let mut last = LAST_NUMBER.lock().unwrap_or_else(PoisonError::into_inner);
        // Another thread may have registered it meanwhile.
        find(fingerprint).unwrap_or_else(|slot| {
            assert!(usize::from(*last) < SLOTS - 1, "the program has too many types of heap values");
            *last += 1;
            FINGERPRINTS[usize::from(*last)].store(fingerprint, Ordering::Relaxed);
            KINDS[usize::from(*last)].store(ptr::from_ref(kind).cast_mut(), Ordering::Relaxed);
            NUMBERS[slot].store(*last, Ordering::Release);
            *last
        })
    })
}
