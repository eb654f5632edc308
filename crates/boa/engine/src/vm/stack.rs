//! The frames of the calls in progress, and their registers.
//!
//! Neither ever moves, so the interpreter keeps raw pointers to them, and a native function reads its arguments
//! where the caller put them. Every register below the limit holds a valid, counted value at all times, whether or
//! not a frame covers it. So frames can overlap, and entering one initialises nothing.

use std::{
    cell::Cell,
    mem::{self, MaybeUninit},
    ptr::{self, NonNull},
    rc::Rc,
    slice,
};

use bitflags::bitflags;
use boa_gc::HeapBytes;
use coil_compiler::bytecode::Reg;

use super::{Scope, code::Body};
use crate::{JsResult, JsValue, host::native_stack::overflow};

/// The most calls that may be in progress. It is about what V8 allows a small function.
const MAX_DEPTH: usize = 10_400;
/// Native functions may go further, because the engine relies on some of them never failing.
const MAX_NATIVE_DEPTH: usize = MAX_DEPTH + 200;
/// The most registers that the calls in progress may hold.
const MAX_REGISTERS: usize = 8 << 20;
const CHUNK_REGISTERS: usize = 64 << 10;
/// A chunk is initialised in steps of this many, so that a shallow program touches little of it.
const GROWTH: usize = 512;

/// The callee and `this`, which come before the arguments.
pub(super) const HEADER: usize = Reg::FIRST_PARAMETER.0 as usize;

bitflags! {
    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    #[repr(transparent)]
    pub(super) struct Flags: u16 {
        /// It runs under `new`.
        const CONSTRUCT = 1;
        /// Native code called it, and gets its result.
        const FROM_NATIVE = 1 << 1;
        /// Its result is dropped, as a setter's is.
        const DISCARD = 1 << 2;
        /// It changed the realm.
        const OWN_REALM = 1 << 3;
        /// Its registers are the first in a chunk.
        const OWN_CHUNK = 1 << 4;
        /// It has returned, so its handlers no longer apply.
        const LEAVING = 1 << 5;
    }
}

/// How a frame returns.
#[derive(Debug, Clone, Copy)]
#[repr(C, align(4))]
pub(super) struct Link {
    /// The caller's register that gets the result.
    pub(super) result: Reg,
    pub(super) flags: Flags,
}

impl Link {
    pub(super) const FROM_NATIVE: Self = Self { result: Reg::CALLEE, flags: Flags::FROM_NATIVE };
    pub(super) const DISCARD: Self = Self { result: Reg::CALLEE, flags: Flags::DISCARD };

    #[inline(always)]
    pub(super) const fn to(result: Reg) -> Self {
        Self { result, flags: Flags::empty() }
    }

    #[inline(always)]
    pub(super) const fn with(self, flags: Flags) -> Self {
        Self { result: self.result, flags: self.flags.union(flags) }
    }
}

/// One call in progress.
pub(super) struct Frame {
    /// The end of the running instruction. The interpreter writes it back before anything can look.
    pub(super) pc: *const u8,
    pub(super) registers: NonNull<JsValue>,
    /// Just past its registers, and its arguments.
    pub(super) end: NonNull<JsValue>,
    /// `None` in a native function. The callee, in the first register, keeps it alive.
    pub(super) body: Option<NonNull<Body>>,
    pub(super) scope: Option<Scope>,
    pub(super) link: Link,
    pub(super) argument_count: u32,
    /// How many scopes it has pushed.
    pub(super) scopes: u32,
}

impl Frame {
    /// The frame of a native function, with `len` registers.
    ///
    /// # Safety
    ///
    /// The registers are in the stack.
    #[inline(always)]
    pub(super) unsafe fn native(registers: NonNull<JsValue>, len: usize, link: Link) -> Self {
        // SAFETY: the caller vouches for the range.
        let end = unsafe { registers.add(len) };
        Self { pc: ptr::null(), registers, end, body: None, scope: None, link, argument_count: 0, scopes: 0 }
    }

    #[inline(always)]
    pub(super) fn body(&self) -> Option<&Body> {
        // SAFETY: the callee keeps its body alive, and its register is not written while the frame exists.
        self.body.map(|body| unsafe { body.as_ref() })
    }

    /// The callee, `this`, and the other registers.
    #[inline(always)]
    pub(super) fn values(&self) -> &[JsValue] {
        // SAFETY: they are initialised, and the interpreter writes to none while the stack is borrowed.
        unsafe {
            slice::from_raw_parts(self.registers.as_ptr(), self.end.offset_from_unsigned(self.registers))
        }
    }

    /// An address inside the running instruction.
    pub(super) fn address(&self) -> u32 {
        self.body().map_or(0, |body| body.address_of(self.pc).saturating_sub(1))
    }

    #[inline(always)]
    pub(super) fn pop_scope(&mut self) {
        self.scope = self.scope.as_ref().and_then(Scope::parent).cloned();
        self.scopes = self.scopes.wrapping_sub(1);
    }
}

/// Registers in a row. Most programs need only one chunk.
struct Chunk {
    /// A leaked box, so that pointers into it stay valid when the chunk moves.
    memory: NonNull<[MaybeUninit<JsValue>]>,
    initialised: usize,
    bytes: HeapBytes,
}

impl Chunk {
    fn new(capacity: usize) -> Self {
        let memory = NonNull::from(Box::leak(Box::new_uninit_slice(capacity)));
        Self { memory, initialised: 0, bytes: HeapBytes::default() }
    }

    fn start(&self) -> NonNull<JsValue> {
        self.memory.cast()
    }

    fn limit(&self) -> NonNull<JsValue> {
        // SAFETY: no more is initialised than there is.
        unsafe { self.start().add(self.initialised) }
    }

    /// Makes sure that the first `len` registers are initialised, unless there are not that many.
    fn initialise(&mut self, len: usize) -> bool {
        if len > self.memory.len() {
            return false;
        }
        let len = len.next_multiple_of(GROWTH).min(self.memory.len());
        for index in self.initialised..len {
            // SAFETY: the index is in the allocation, and no value is there yet.
            unsafe { self.start().add(index).write(JsValue::undefined()) };
        }
        self.initialised = self.initialised.max(len);
        self.bytes.set(self.initialised * size_of::<JsValue>());
        true
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        // SAFETY: that many values are initialised, and the memory came from a box.
        unsafe {
            NonNull::slice_from_raw_parts(self.start(), self.initialised).drop_in_place();
            drop(Box::from_raw(self.memory.as_ptr()));
        }
    }
}

pub(super) struct Stack {
    /// The running frame. The first one is always there, and has no registers.
    pub(super) top: NonNull<Frame>,
    /// No script's frame may be pushed on this one.
    deepest: NonNull<Frame>,
    /// The end of the initialised registers in the current chunk.
    pub(super) limit: NonNull<JsValue>,
    /// A leaked box, initialised up to `top`.
    frames: NonNull<[MaybeUninit<Frame>]>,
    chunks: Vec<Chunk>,
    current_chunk: usize,
    /// Where this is, for those who read it from inside the allocator. It is cleared as the stack is dropped.
    pub(super) address: Rc<Cell<Option<NonNull<Self>>>>,
}

impl Stack {
    pub(super) fn new() -> Self {
        let chunk = Chunk::new(CHUNK_REGISTERS);
        let frames = NonNull::from(Box::leak(Box::<[Frame]>::new_uninit_slice(MAX_NATIVE_DEPTH + 1)));
        let top = frames.cast::<Frame>();
        // SAFETY: both frames are in the allocation, and the first one's range of registers is empty.
        let deepest = unsafe {
            top.write(Frame::native(chunk.start(), 0, Link::FROM_NATIVE));
            top.add(MAX_DEPTH)
        };
        let (limit, address) = (chunk.limit(), Rc::default());
        Self { top, deepest, limit, frames, chunks: vec![chunk], current_chunk: 0, address }
    }

    #[inline(always)]
    pub(super) fn top(&self) -> &Frame {
        // SAFETY: the top frame is initialised.
        unsafe { self.top.as_ref() }
    }

    #[inline(always)]
    pub(super) fn top_mut(&mut self) -> &mut Frame {
        // SAFETY: the top frame is initialised, and the stack is borrowed mutably.
        unsafe { self.top.as_mut() }
    }

    /// The calls in progress, outermost first.
    pub(super) fn frames(&self) -> &[Frame] {
        // SAFETY: the frames up to the top are initialised.
        unsafe { slice::from_raw_parts(self.frames.cast::<Frame>().add(1).as_ptr(), self.depth()) }
    }

    #[inline(always)]
    pub(super) fn depth(&self) -> usize {
        // SAFETY: both point into the same allocation.
        unsafe { self.top.offset_from_unsigned(self.frames.cast()) }
    }

    #[inline(always)]
    pub(super) fn has_room_for_script(&self) -> bool {
        self.top < self.deepest
    }

    #[inline(always)]
    pub(super) fn has_room_for_native(&self) -> bool {
        self.top.as_ptr() < self.deepest.as_ptr().wrapping_add(MAX_NATIVE_DEPTH - MAX_DEPTH)
    }

    /// Whether `len` registers from `start`, which is in the current chunk, are ready for use.
    #[inline(always)]
    pub(super) fn covers(&self, start: NonNull<JsValue>, len: usize) -> bool {
        start.as_ptr().wrapping_add(len) <= self.limit.as_ptr()
    }

    /// Makes the current chunk [cover](Self::covers) those registers, unless it is too short.
    #[cold]
    pub(super) fn extend(&mut self, start: NonNull<JsValue>, len: usize) -> bool {
        let chunk = &mut self.chunks[self.current_chunk];
        let offset = (start.addr().get() - chunk.start().addr().get()) / size_of::<JsValue>();
        let fits = chunk.initialise(offset + len);
        self.limit = chunk.limit();
        fits
    }

    /// Finds `len` registers above the running frame. The next frame must be pushed on them, with the flags.
    #[inline(always)]
    pub(super) fn reserve(&mut self, len: usize) -> JsResult<(NonNull<JsValue>, Flags)> {
        let start = self.top().end;
        if self.covers(start, len) || self.extend(start, len) {
            return Ok((start, Flags::empty()));
        }
        self.open_chunk(len).map(|start| (start, Flags::OWN_CHUNK))
    }

    #[cold]
    fn open_chunk(&mut self, len: usize) -> JsResult<NonNull<JsValue>> {
        let next = self.current_chunk + 1;
        let in_use: usize = self.chunks[..next].iter().map(|chunk| chunk.initialised).sum();
        if in_use + len > MAX_REGISTERS {
            return Err(overflow());
        }
        if self.chunks.get(next).is_none_or(|spare| spare.memory.len() < len) {
            self.chunks.truncate(next);
            self.chunks.push(Chunk::new(len + CHUNK_REGISTERS));
        }
        self.chunks[next].initialise(len);
        (self.current_chunk, self.limit) = (next, self.chunks[next].limit());
        Ok(self.chunks[next].start())
    }

    /// Goes back to the chunk before. This one stays as a spare, since the caller may well call again.
    #[cold]
    pub(super) fn close_chunk(&mut self) {
        self.chunks.truncate(self.current_chunk + 1);
        self.current_chunk -= 1;
        self.limit = self.chunks[self.current_chunk].limit();
    }

    /// # Safety
    ///
    /// There is room for the frame, the current chunk covers its registers, and no caller needs any of them again.
    #[inline(always)]
    pub(super) unsafe fn push(&mut self, frame: Frame) {
        // SAFETY: the caller has checked the depth.
        unsafe {
            self.top = self.top.add(1);
            self.top.write(frame);
        }
    }

    /// Removes the running frame, and lets go of what its registers hold.
    ///
    /// # Safety
    ///
    /// A frame was pushed, and no reference to its registers or its body is used afterwards.
    #[inline(always)]
    pub(super) unsafe fn pop(&mut self) {
        // SAFETY: the frame is read once, and every frame that is pushed has a callee and `this`.
        unsafe {
            let Frame { registers, end, scope, .. } = self.top.read();
            self.top = self.top.sub(1);
            drop(scope);
            let mut register = registers;
            loop {
                register.as_mut().release();
                register = register.add(1);
                if register == end {
                    break;
                }
            }
        }
    }

    /// Empties the registers above the running frame. They are its callers' finished temporaries.
    pub(super) fn clear_unused(&mut self) {
        let mut register = self.top().end;
        while register < self.limit {
            // SAFETY: the register is initialised, and no frame uses it.
            unsafe {
                drop(mem::take(register.as_mut()));
                register = register.add(1);
            }
        }
    }
}

#[cfg(feature = "jit")]
impl Stack {
    /// The frame on which no script's may be pushed, or the one `calls` above the running one if that is nearer.
    #[inline(always)]
    pub(super) fn deepest_within(&self, calls: usize) -> *const Frame {
        self.top.as_ptr().wrapping_add(calls).min(self.deepest.as_ptr())
    }

    /// # Safety
    ///
    /// A frame was popped, and none has been pushed or popped since.
    #[inline(always)]
    pub(super) unsafe fn last_link(&self) -> Link {
        // SAFETY: popping leaves the frame's bytes.
        unsafe { (*self.top.add(1).as_ptr()).link }
    }

    /// # Safety
    ///
    /// The register is in the running frame.
    #[inline(always)]
    pub(super) unsafe fn register(&mut self, register: Reg) -> &mut JsValue {
        // SAFETY: the caller vouches for it.
        unsafe { self.top().registers.add(register.0.into()).as_mut() }
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        self.address.set(None);
        // SAFETY: the frames up to the top are initialised, which is more than one only after a panic.
        // The memory came from a box.
        unsafe {
            NonNull::slice_from_raw_parts(self.frames.cast::<Frame>(), self.depth() + 1).drop_in_place();
            drop(Box::from_raw(self.frames.as_ptr()));
        }
    }
}
