//! Runs one instruction at a time, for machine code.

use coil_compiler::bytecode::Operands;

use super::machine::{Flow, Machine, Stop};
use crate::Context;

/// The operands of an instruction, which lead to its method.
pub(in crate::vm) trait Step: Operands + 'static {
    /// Runs the instruction at `address`, and tells whether the one after it is the next to run.
    ///
    /// # Safety
    ///
    /// The running function has an instruction of this kind there.
    unsafe fn step(context: &mut Context, address: u32) -> Result<bool, Stop>;
}

pub(in crate::vm) trait Visitor {
    fn visit<T: Step>(&mut self);
}

/// # Safety
///
/// As for [`Step::step`].
#[inline(always)]
pub(super) unsafe fn step_with<T: Step>(
    context: &mut Context,
    address: u32,
    method: impl FnOnce(&mut Machine<'_>, &'static T) -> Flow,
) -> Result<bool, Stop> {
    let mut machine = Machine::new(context);
    machine.go_to_address(address);
    // SAFETY: the caller vouches for the instruction.
    let operands = unsafe { machine.fetch::<T>() };
    let next = machine.pc;
    machine.save();
    method(&mut machine, operands)?;
    if machine.pc == next {
        return Ok(true);
    }
    machine.save();
    Ok(false)
}
