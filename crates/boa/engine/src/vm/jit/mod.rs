//! Compiles hot functions to x86-64. See `docs/engine/jit.md`.

#[macro_use]
mod emitter;

mod arena;
mod compile;
mod facts;
mod layout;
mod leaves;
mod steps;
mod stubs;
mod templates;
mod unwinding;

use std::{
    cell::{Cell, OnceCell},
    ptr::NonNull,
    rc::Rc,
    sync::LazyLock,
};

use self::{arena::Arena, compile::MachineCode};
use super::{code::Body, stack::Flags};
use crate::{Context, JsValue, builtins::function::OrdinaryFunction};

/// A function is compiled after this many calls, returns and turns of its loops, and one more for each byte of it.
const PATIENCE: u32 = 400;

/// Machine code nests no more calls than this on the native stack. Then it starts afresh.
const NESTED_CALLS: usize = 512;

static PATIENCE_IN_TESTS: LazyLock<Option<u32>> =
    LazyLock::new(|| std::env::var("COIL_JIT_AFTER").ok()?.parse().ok());

/// A context's part of the JIT.
pub(crate) struct Jit {
    is_allowed: bool,
    patience: Option<u32>,
    frees_exactly: bool,
    /// Machine code may free its own function, so the memory must have another owner.
    arena: Option<Rc<Arena>>,
    /// It is counted apart from the heap, so that collections come at the same points with the JIT on or off.
    bytes: Rc<Cell<usize>>,
}

impl Default for Jit {
    fn default() -> Self {
        Self {
            is_allowed: true,
            patience: *PATIENCE_IN_TESTS,
            frees_exactly: false,
            arena: None,
            bytes: Rc::default(),
        }
    }
}

impl Jit {
    #[inline(always)]
    fn is_on(&self) -> bool {
        self.is_allowed && !arena::is_refused()
    }
}

impl Context {
    /// Interprets everything from now on, the calls in progress too.
    pub fn turn_jit_off(&mut self) {
        self.vm.jit.is_allowed = false;
    }

    /// Makes machine code free each value just when the interpreter would, which a finalizer can tell. Otherwise a
    /// return skips the registers that it has not written, where its caller may have left a temporary.
    pub fn free_as_interpreted(&mut self) {
        self.vm.jit.frees_exactly = true;
    }

    /// The size of its functions' machine code.
    #[must_use]
    pub fn machine_code_bytes(&self) -> usize {
        self.vm.jit.bytes.get()
    }

    /// Compiles the functions that have yet to run after `count` calls, returns and turns of their loops.
    pub fn compile_after(&mut self, count: u32) {
        self.vm.jit.patience = Some(count);
    }
}

/// A function's part of the JIT.
pub(super) struct Tier {
    countdown: Cell<u32>,
    /// The entry for the first instruction, which nearly every search is for.
    first: Cell<Option<NonNull<u8>>>,
    code: OnceCell<Option<Box<MachineCode>>>,
}

impl Tier {
    pub(super) fn new(bytes: usize, jit: &Jit) -> Self {
        let countdown = jit.patience.unwrap_or(PATIENCE + bytes as u32).into();
        Self { countdown, first: None.into(), code: OnceCell::new() }
    }

    /// Counts one arrival in the function, and tells whether it is time for machine code.
    #[inline(always)]
    pub(super) fn arrive(&self) -> bool {
        self.countdown.get().checked_sub(1).map(|left| self.countdown.set(left)).is_none()
    }
}

/// Where the running frame can go on in machine code, if its function is hot.
#[inline(always)]
fn find_entry(context: &mut Context) -> Option<NonNull<u8>> {
    let frame = context.vm.stack.top();
    let body = frame.body()?;
    match body.tier.first.get() {
        Some(first) if context.vm.jit.is_on() && frame.pc == body.start => Some(first),
        Some(_) if context.vm.jit.is_on() => body.tier.code.get()?.as_ref()?.entry(body.address_of(frame.pc)),
        _ => body.tier.arrive().then(|| compile_running(context))?,
    }
}

#[cold]
fn compile_running(context: &mut Context) -> Option<NonNull<u8>> {
    let (frame, jit) = (context.vm.stack.top(), &mut context.vm.jit);
    let body = frame.body()?;
    let code = jit.is_on().then(|| body.tier.code.get_or_init(|| compile(body, jit)).as_deref()).flatten();
    let Some(code) = code else {
        body.tier.countdown.set(u32::MAX);
        return None;
    };
    body.tier.first.set(code.entry(0));
    if let Some(callee) = frame.values().first().and_then(JsValue::object_ref)
        && let Some(function) = callee.immutable_data::<OrdinaryFunction>()
        && function.code.compiled().is_some_and(|own| std::ptr::eq(own, body))
    {
        function.code.prologue.set(code.prologue());
    }
    code.entry(body.address_of(frame.pc))
}

fn compile(body: &Body, jit: &mut Jit) -> Option<Box<MachineCode>> {
    jit.arena = jit.arena.take().or_else(Arena::of_thread);
    MachineCode::new(body, jit).map(Box::new)
}

/// Runs frames for as long as they have machine code. Gives the result of one that native code called.
#[inline(always)]
pub(super) fn run(context: &mut Context) -> Option<JsValue> {
    loop {
        let entry = find_entry(context)?;
        let enter = context.vm.jit.arena.as_ref()?.stubs.enter;
        let flag = context.interrupt_handle().flag_address();
        let deepest = context.vm.stack.deepest_within(NESTED_CALLS);
        // SAFETY: the entry is for the instruction at which the running frame stands.
        let Some(value) = (unsafe { enter(context, entry, flag, deepest).into_value() }) else {
            if context.vm.exception.is_some() {
                return None;
            }
            continue;
        };
        // SAFETY: machine code gives a value only as it pops a frame, whose link names a register of its caller.
        unsafe {
            let link = context.vm.stack.last_link();
            if link.flags.contains(Flags::FROM_NATIVE) {
                return Some(value);
            }
            if !link.flags.contains(Flags::DISCARD) {
                context.vm.stack.register(link.result).assign(value);
            }
        }
    }
}
