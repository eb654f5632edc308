//! `SharedArrayBuffer`: memory that threads share, and that is only ever used through atomics.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::{self, Relaxed, SeqCst};
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, AtomicUsize};

use boa_gc::{Finalize, Trace};
use boa_string::Held;

use super::{Bytes, Store, allocate, requested_lengths, slice};
use crate::context::intrinsics::StandardConstructors;
use crate::library::standard::{
    Intrinsic, Method, Standard, incompatible, index, instance, methods, prototype_for, require_new,
};
use crate::{Context, JsArgs, JsData, JsResult, JsString, JsValue, js_error, js_string};

#[derive(Debug)]
struct Memory {
    /// As long as the buffer can ever be, so that it never moves.
    bytes: Bytes,
    len: AtomicUsize,
    can_grow: bool,
    held: Held,
}

/// The memory of a `SharedArrayBuffer`. Its clones, on any thread, are the same memory.
#[derive(Debug, Clone, Trace, Finalize, JsData)]
pub struct SharedArrayBuffer(#[unsafe_ignore_trace] Arc<Memory>);

/// Evaluates `$body` with `$cell` as the atomic of `$size` bytes at `$at`, which `fits` and is aligned.
macro_rules! with_atomic {
    ($buffer:expr, $at:expr, $size:expr, |$cell:ident| $body:expr) => {
        with_atomic!($buffer, $at, $size, $cell, $body, 1 AtomicU8, 2 AtomicU16, 4 AtomicU32, 8 AtomicU64)
    };
    ($buffer:expr, $at:expr, $size:expr, $cell:ident, $body:expr, $($bytes:literal $atomic:ident),*) => {
        match $size {
            $($bytes if $buffer.fits($at, $bytes) && $at.is_multiple_of($bytes) => {
                // SAFETY: the place is within the memory and aligned, and every access to that is atomic.
                let $cell = unsafe { $atomic::from_ptr($buffer.0.bytes.start().add($at).cast()) };
                Some($body)
            })*
            _ => None,
        }
    };
}

#[allow(clippy::useless_conversion, trivial_numeric_casts, reason = "one body serves every width")]
impl SharedArrayBuffer {
    /// Shares `bytes`, which may be [foreign](Bytes::foreign). They count against no script's limit.
    #[must_use]
    pub fn from_bytes(bytes: Bytes) -> Self {
        let len = bytes.size().into();
        Self(Arc::new(Memory { bytes, len, can_grow: false, held: Held::for_running_script() }))
    }

    pub(super) fn start(&self) -> *mut u8 {
        self.0.bytes.start()
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len.load(SeqCst)
    }

    pub(super) fn max_len(&self) -> Option<usize> {
        self.0.can_grow.then(|| self.0.bytes.size())
    }

    /// Identifies a byte among all shared memory.
    pub(crate) fn address(&self, at: usize) -> usize {
        self.0.bytes.start().addr() + at
    }

    fn fits(&self, at: usize, size: usize) -> bool {
        at.checked_add(size).is_some_and(|end| end <= self.len())
    }

    fn cells(&self, range: Range<usize>) -> &[AtomicU8] {
        // SAFETY: an `AtomicU8` has the layout of a byte, and the length never passes the block's.
        let all = unsafe { std::slice::from_raw_parts(self.0.bytes.start().cast::<AtomicU8>(), self.len()) };
        all.get(range).unwrap_or_default()
    }

    pub(super) fn copy(&self, range: Range<usize>) -> Vec<u8> {
        self.cells(range).iter().map(|cell| cell.load(Relaxed)).collect()
    }

    pub(super) fn store_changes(&self, at: usize, before: &[u8], after: &[u8]) {
        let changes = self.cells(at..at + after.len()).iter().zip(before.iter().zip(after));
        changes.filter(|(_, (old, new))| old != new).for_each(|(cell, (_, new))| cell.store(*new, Relaxed));
    }

    /// Reads `size` bytes: at once if they are aligned, and otherwise one by one.
    pub(crate) fn load(&self, at: usize, size: usize, order: Ordering) -> Option<u64> {
        with_atomic!(self, at, size, |cell| u64::from(cell.load(order))).or_else(|| {
            let cells = self.fits(at, size).then(|| self.cells(at..at + size))?;
            Some(cells.iter().rev().fold(0, |bits, cell| bits << 8 | u64::from(cell.load(order))))
        })
    }

    pub(super) fn store(&self, at: usize, size: usize, bits: u64, order: Ordering) -> Option<()> {
        with_atomic!(self, at, size, |cell| cell.store(bits as _, order)).or_else(|| {
            let cells = self.fits(at, size).then(|| self.cells(at..at + size))?;
            cells.iter().zip(bits.to_le_bytes()).for_each(|(cell, byte)| cell.store(byte, order));
            Some(())
        })
    }

    /// Replaces an aligned element by what `change` makes of it, in one step, and gives the old one.
    pub(crate) fn update(&self, at: usize, size: usize, change: &dyn Fn(u64) -> u64) -> Option<u64> {
        with_atomic!(self, at, size, |cell| {
            let mut old = cell.load(SeqCst);
            while let Err(found) = cell.compare_exchange_weak(old, change(old.into()) as _, SeqCst, SeqCst) {
                old = found;
            }
            u64::from(old)
        })
    }

    fn of(this: &JsValue, method: &str) -> JsResult<Self> {
        let buffer =
            this.as_object().and_then(|object| object.downcast_ref::<Self>().map(|buffer| buffer.clone()));
        buffer.ok_or_else(|| incompatible("SharedArrayBuffer", method, this))
    }
}

impl Standard for SharedArrayBuffer {
    const CLASS: JsString = js_string!("SharedArrayBuffer");
    const INTRINSIC: Intrinsic = StandardConstructors::shared_array_buffer;
    const LENGTH: usize = 1;
    const IS_TAGGED: bool = true;
    const HAS_SPECIES: bool = true;
    const GETTERS: &[Method] = methods![
        "byteLength" 0 |this, _, _| Ok(Self::of(this, "byteLength")?.len().into()),
        "maxByteLength" 0 |this, _, _| Ok(Self::of(this, "maxByteLength")?.0.bytes.size().into()),
        "growable" 0 |this, _, _| Ok(Self::of(this, "growable")?.0.can_grow.into()),
    ];
    const METHODS: &[Method] = methods![
        "slice" 2 |this, args, context| slice::<Self>(this, &Store::of_shared(Self::of(this, "slice")?), args, context),
        "grow" 1 grow,
    ];

    fn construct(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        require_new::<Self>(new_target)?;
        let (len, max_len) = requested_lengths(args, context)?;
        let prototype = prototype_for(new_target, Self::INTRINSIC, context)?;
        let bytes = allocate(max_len.unwrap_or(len), context)?;
        let memory =
            Memory { bytes, len: len.into(), can_grow: max_len.is_some(), held: Held::for_running_script() };
        memory.held.grow_to(len);
        Ok(instance(prototype, Self(Arc::new(memory)), context).into())
    }
}

fn grow(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let buffer = SharedArrayBuffer::of(this, "grow")?;
    let max_len = buffer.max_len().ok_or_else(|| incompatible("SharedArrayBuffer", "grow", this))?;
    match index(args.get_or_undefined(0), context)? {
        Some(len) if len <= max_len && buffer.0.len.fetch_max(len, SeqCst) <= len => {
            buffer.0.held.grow_to(len);
            Ok(JsValue::undefined())
        }
        _ => Err(js_error!(RangeError: "SharedArrayBuffer.prototype.grow: Invalid length parameter")),
    }
}
