//! The running frame, as the instructions see it.
//!
//! Operands are used here without checks. That is sound because all bytecode is verified before it runs, and the
//! instructions pass on only their own operands.

use std::{
    mem,
    ops::{Index, IndexMut},
    ptr::NonNull,
};

use coil_compiler::bytecode::{Arguments, Cache, Jump, Name, Opcode, Operands, Reg, Run};

use crate::{
    Context, JsError, JsResult, JsString, JsValue,
    object::PropertyCache,
    property::PropertyKey,
    vm::{
        calls::Row,
        code::Body,
        stack::{Flags, Frame},
    },
};

/// Why the loop cannot just take the next instruction. The value or the error waits in the context.
#[derive(Debug, Clone, Copy)]
pub(in crate::vm) enum Stop {
    Threw,
    /// To native code.
    Returned,
    /// The running function may go on in machine code.
    Hot,
}

pub(super) type Flow = Result<(), Stop>;

pub(super) struct Registers(NonNull<JsValue>);

impl Index<Reg> for Registers {
    type Output = JsValue;

    #[inline(always)]
    fn index(&self, register: Reg) -> &JsValue {
        // SAFETY: the register is in the frame, and frames that are pushed meanwhile lie above that.
        unsafe { self.0.add(register.0.into()).as_ref() }
    }
}

impl IndexMut<Reg> for Registers {
    #[inline(always)]
    fn index_mut(&mut self, register: Reg) -> &mut JsValue {
        // SAFETY: as for `index`.
        unsafe { self.0.add(register.0.into()).as_mut() }
    }
}

impl Registers {
    #[inline(always)]
    pub(super) fn run(&mut self, run: Run) -> &mut [JsValue] {
        // SAFETY: as for `index`.
        unsafe { NonNull::slice_from_raw_parts(self.0.add(run.first.0.into()), run.len.into()).as_mut() }
    }

    #[inline(always)]
    pub(super) fn row(&self, arguments: Arguments) -> Row {
        // SAFETY: the register is in the frame.
        Row { start: unsafe { self.0.add(arguments.base.0.into()) }, count: arguments.count.into() }
    }
}

/// The body of the running function. It is borrowed from the machine, so it cannot outlive a change of frame.
pub(super) struct Tables(NonNull<Body>);

impl std::ops::Deref for Tables {
    type Target = Body;

    #[inline(always)]
    fn deref(&self) -> &Body {
        // SAFETY: the frame's callee keeps the body alive.
        unsafe { self.0.as_ref() }
    }
}

impl Tables {
    #[inline(always)]
    pub(super) fn cache(&self, cache: Cache) -> &PropertyCache {
        // SAFETY: the operand is verified.
        unsafe { self.caches.get_unchecked(cache.0 as usize) }
    }

    #[inline(always)]
    pub(super) fn key(&self, name: Name) -> &PropertyKey {
        // SAFETY: the operand is verified.
        unsafe { self.keys.get_unchecked(name.0 as usize) }
    }

    #[inline(always)]
    pub(super) fn string(&self, name: Name) -> &JsValue {
        // SAFETY: the operand is verified.
        unsafe { self.strings.get_unchecked(name.0 as usize) }
    }

    pub(super) fn text(&self, name: Name) -> &JsString {
        &self.bytecode.names[name.0 as usize]
    }
}

/// A copy of what the top frame holds. It must be [saved](Self::save) before anything can throw, call or look at the
/// stack, and [reloaded](Self::reload) after a frame is pushed or popped.
pub(super) struct Machine<'a> {
    pub(super) context: &'a mut Context,
    pub(super) registers: Registers,
    pub(super) body: Tables,
    pub(super) pc: *const u8,
}

impl<'a> Machine<'a> {
    /// The top frame must be a script's.
    #[inline(always)]
    pub(super) fn new(context: &'a mut Context) -> Self {
        let (registers, body) = (Registers(NonNull::dangling()), Tables(NonNull::dangling()));
        let mut machine = Self { context, registers, body, pc: std::ptr::null() };
        machine.reload();
        machine
    }

    #[inline(always)]
    pub(super) fn reload(&mut self) {
        let frame = self.context.vm.stack.top();
        debug_assert!(frame.body.is_some(), "the loop ends before it reaches a native frame");
        // SAFETY: the loop starts in a script's frame, and ends when one that native code called is left.
        self.body = Tables(unsafe { frame.body.unwrap_unchecked() });
        (self.registers, self.pc) = (Registers(frame.registers), frame.pc);
    }

    #[inline(always)]
    pub(super) fn save(&mut self) {
        self.context.vm.stack.top_mut().pc = self.pc;
    }

    #[inline(always)]
    pub(super) fn frame(&mut self) -> &mut Frame {
        self.context.vm.stack.top_mut()
    }

    #[inline(always)]
    pub(super) fn opcode(&self) -> Opcode {
        // SAFETY: control only ever reaches the start of a valid instruction.
        unsafe { self.pc.cast::<Opcode>().read() }
    }

    /// Moves past the instruction.
    ///
    /// # Safety
    ///
    /// It is a `T`, and the result is not used once its frame is left.
    #[inline(always)]
    pub(super) unsafe fn fetch<T: Operands>(&mut self) -> &'static T {
        debug_assert!([T::OPCODE, Opcode::Debugger].contains(&self.opcode()));
        // SAFETY: the operands follow the opcode, are valid, and need no alignment.
        unsafe {
            let operands = &*self.pc.add(1).cast();
            self.pc = self.pc.add(T::LEN);
            operands
        }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, register: Reg, value: impl Into<JsValue>) -> Flow {
        self.registers[register].assign(value.into());
        Ok(())
    }

    #[inline(always)]
    pub(super) fn take(&mut self, register: Reg) -> JsValue {
        mem::take(&mut self.registers[register])
    }

    #[inline(always)]
    pub(super) fn fail(&mut self, error: JsError) -> Stop {
        #[cold]
        fn keep(context: &mut Context, error: JsError) {
            context.vm.exception = Some(error);
        }
        self.save();
        keep(self.context, error);
        Stop::Threw
    }

    #[inline(always)]
    pub(super) fn check<T>(&mut self, result: JsResult<T>) -> Result<T, Stop> {
        result.map_err(|error| self.fail(error))
    }

    /// Puts the result in `register`, or throws.
    #[inline(always)]
    pub(super) fn settle(&mut self, register: Reg, result: JsResult<impl Into<JsValue>>) -> Flow {
        let value = self.check(result)?;
        self.set(register, value)
    }

    /// Runs `work` in a function of its own, on a saved copy of the machine.
    #[inline(always)]
    pub(super) fn out_of_line<F: FnOnce(&mut Machine<'_>) -> Flow>(&mut self, work: F) -> Flow {
        #[inline(never)]
        fn run<F: FnOnce(&mut Machine<'_>) -> Flow>(context: &mut Context, work: F) -> Flow {
            let mut machine = Machine::new(context);
            work(&mut machine)?;
            machine.save();
            Ok(())
        }
        self.save();
        run(self.context, work)?;
        self.reload();
        Ok(())
    }

    #[inline(always)]
    pub(super) fn jump(&mut self, jump: Jump) -> Flow {
        if jump.0 >= 0 {
            self.pc = self.pc.wrapping_offset(jump.0 as isize);
            return Ok(());
        }
        if self.context.interrupt_handle().is_requested() {
            std::hint::cold_path();
            self.out_of_line(|machine| {
                let polled = machine.context.poll_interrupt();
                machine.check(polled)
            })?;
        }
        self.pc = self.pc.wrapping_offset(jump.0 as isize);
        self.arrive()
    }

    /// Ends an instruction that leads to the start of a function or of a loop, or back to a caller.
    #[inline(always)]
    pub(super) fn arrive(&mut self) -> Flow {
        if self.body.tier.arrive() {
            self.save();
            return Err(Stop::Hot);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn jump_if(&mut self, is_taken: bool, jump: Jump) -> Flow {
        if is_taken { self.jump(jump) } else { Ok(()) }
    }

    /// Goes to an address from one of the bytecode's tables.
    #[inline(always)]
    pub(super) fn go_to_address(&mut self, address: u32) {
        self.pc = self.body.pc_at(address);
    }

    pub(super) fn address_of(&self, jump: Jump) -> u32 {
        self.body.address_of(self.pc).wrapping_add_signed(jump.0)
    }

    /// Leaves the running frame, and gives `value` to its caller.
    #[inline(always)]
    pub(super) fn finish(&mut self, value: JsValue) -> Flow {
        // SAFETY: nothing borrows from the machine, which is reloaded before its next use.
        let link = unsafe { self.context.leave() };
        if link.flags.intersects(Flags::FROM_NATIVE | Flags::DISCARD) {
            if link.flags.contains(Flags::FROM_NATIVE) {
                mem::forget(mem::replace(&mut self.context.vm.result, value));
                return Err(Stop::Returned);
            }
            self.reload();
            return Ok(());
        }
        self.reload();
        self.set(link.result, value)?;
        self.arrive()
    }
}
