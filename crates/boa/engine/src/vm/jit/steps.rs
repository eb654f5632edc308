//! Has the interpreter run one instruction for machine code, and says what follows from it.

use std::{cmp::Ordering, mem, ptr::NonNull};

use coil_compiler::bytecode::{Opcode, Reg};

use super::{find_entry, leaves::Word};
use crate::{
    Context, JsValue,
    vm::{
        calls::Row,
        interpreter::{
            self, Stop,
            shared::{Started, is_plain_native},
            stepping::Step,
        },
        stack::{Flags, Frame, Link},
    },
};

#[derive(Clone, Copy)]
#[repr(u64)]
pub(super) enum Kind {
    Next,
    /// The instruction jumped. For a `Switch`, the detail is the machine code of the case.
    Jumped,
    /// It pushed a frame, whose machine code is the detail.
    Called,
    /// It popped the frame, whose result is the detail.
    Left,
    /// It threw, or what comes next must be interpreted.
    Exit,
}

/// It is returned in `rax` and `rdx`.
#[repr(C)]
pub(super) struct Sequel {
    kind: Kind,
    detail: u64,
}

impl Sequel {
    const fn of(kind: Kind) -> Self {
        Self { kind, detail: 0 }
    }

    #[inline(always)]
    fn at_entry(kind: Kind, context: &mut Context) -> Self {
        find_entry(context)
            .map_or(Self::of(Kind::Exit), |entry| Self { kind, detail: entry.addr().get() as u64 })
    }

    fn left(result: JsValue) -> Self {
        Self { kind: Kind::Left, detail: Word::of(result).0 }
    }
}

/// Whether the instruction pops its frame, unless it throws or is an `await` that need not wait.
pub(super) fn leaves_frame(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, Return | ReturnUndefined | ReturnDerived | AsyncReturn | AsyncThrow) || suspends(opcode)
}

pub(super) fn suspends(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::StartGenerator | Opcode::Yield | Opcode::YieldDelegated | Opcode::Await)
}

/// # Safety
///
/// The running function has a `T` at `address`.
unsafe extern "sysv64-unwind" fn step<T: Step>(context: &mut Context, address: u32) -> Sequel {
    let frame = context.vm.stack.top;
    // SAFETY: the caller vouches for the address.
    match unsafe { T::step(context, address) } {
        Ok(true) if context.vm.jit.is_on() => Sequel::of(Kind::Next),
        outcome => sequel(context, frame, outcome.err(), T::OPCODE),
    }
}

#[inline(never)]
fn sequel(context: &mut Context, frame: NonNull<Frame>, stop: Option<Stop>, opcode: Opcode) -> Sequel {
    match (stop, context.vm.stack.top.cmp(&frame)) {
        (Some(Stop::Returned), _) => Sequel::left(mem::take(&mut context.vm.result)),
        (Some(Stop::Threw), _) => Sequel::of(Kind::Exit),
        _ if !context.vm.jit.is_on() => Sequel::of(Kind::Exit),
        (_, Ordering::Greater) => Sequel::at_entry(Kind::Called, context),
        (_, Ordering::Equal) if opcode == Opcode::Switch => Sequel::at_entry(Kind::Jumped, context),
        (_, Ordering::Equal) => Sequel::of(Kind::Jumped),
        // SAFETY: a frame was just popped, and the interpreter has put its result in the caller's register.
        (_, Ordering::Less) => Sequel::left(unsafe {
            let link = context.vm.stack.last_link();
            let is_kept = !link.flags.contains(Flags::DISCARD);
            if is_kept { mem::take(context.vm.stack.register(link.result)) } else { JsValue::undefined() }
        }),
    }
}

/// Ends a call or a `new` that has no need of the interpreter's machine.
///
/// # Safety
///
/// The link's register is in the running frame, whose position is saved.
#[inline(always)]
unsafe fn follow(context: &mut Context, link: Link, start: impl FnOnce(&mut Context) -> Started) -> Sequel {
    match start(context) {
        Ok(Some(result)) => {
            // SAFETY: the caller vouches for the register.
            unsafe { context.vm.stack.register(link.result) }.assign(result);
            Sequel::of(if context.vm.jit.is_on() { Kind::Next } else { Kind::Exit })
        }
        Ok(None) => Sequel::at_entry(Kind::Called, context),
        Err(error) => {
            context.vm.exception = Some(error);
            Sequel::of(Kind::Exit)
        }
    }
}

/// The operands of a call, as machine code passes them.
pub(super) type RowStep =
    unsafe extern "sysv64-unwind" fn(&mut Context, NonNull<JsValue>, usize, Link) -> Sequel;

/// # Safety
///
/// As for [`follow`], and the row is in that frame too. So it is in the next.
pub(super) unsafe extern "sysv64-unwind" fn call(
    context: &mut Context,
    start: NonNull<JsValue>,
    count: usize,
    link: Link,
) -> Sequel {
    let row = Row { start, count };
    // SAFETY: the caller vouches for the row and the link.
    unsafe {
        follow(context, link, |context| {
            let callee = start.as_ref().object_ref();
            match callee
                .as_ref()
                .and_then(|callee| callee.immutable_data())
                .filter(|native| is_plain_native(native))
            {
                Some(native) => context.call_native_in_place(row, native, Flags::empty()).map(Some),
                None => context.start_row(row, link),
            }
        })
    }
}

pub(super) unsafe extern "sysv64-unwind" fn construct<const IS_SUPER: bool>(
    context: &mut Context,
    start: NonNull<JsValue>,
    count: usize,
    link: Link,
) -> Sequel {
    // SAFETY: as for `call`.
    unsafe { follow(context, link, |context| context.start_construct(Row { start, count }, IS_SUPER, link)) }
}

/// Each opcode, with the address of its [`step`].
pub(super) fn all() -> Vec<(Opcode, usize)> {
    struct List(Vec<(Opcode, usize)>);
    impl interpreter::stepping::Visitor for List {
        fn visit<T: Step>(&mut self) {
            self.0.push((T::OPCODE, step::<T> as *const () as usize));
        }
    }
    let mut list = List(Vec::new());
    interpreter::each_instruction(&mut list);
    list.0
}

/// Pops a frame that has extra arguments, many registers, or a realm or a chunk of its own.
///
/// # Safety
///
/// A script's frame is running, and `result` is counted.
pub(super) unsafe extern "sysv64-unwind" fn leave(context: &mut Context, mut result: Word) -> Word {
    // SAFETY: the caller vouches for both.
    unsafe {
        if context.vm.stack.top().link.flags.contains(Flags::CONSTRUCT)
            && let Some(mut value) = result.into_value()
        {
            if !value.is_object() {
                mem::swap(&mut value, context.vm.stack.register(Reg::THIS));
            }
            result = Word::of(value);
        }
        context.leave();
    }
    result
}
