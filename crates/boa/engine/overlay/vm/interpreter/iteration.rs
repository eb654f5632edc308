//! Fast paths for loops over arrays, and for array literals.

use super::cursor::Cursor;
use crate::library::iteration::array_iterator;
use crate::vm::Vm;

impl Cursor {
    #[inline(always)]
    pub(super) fn iterator_next(&mut self, vm: &mut Vm) -> Option<()> {
        step_array(vm)?;
        self.advance(0)
    }

    #[inline(always)]
    pub(super) fn iterator_done(&mut self, vm: &Vm) -> Option<()> {
        self.finish(1, vm.frame().iterators.last()?.done().into())
    }

    #[inline(always)]
    pub(super) fn iterator_value(&mut self, vm: &Vm) -> Option<()> {
        self.finish(1, vm.frame().iterators.last()?.stepped.clone()?)
    }

    /// The operands are the value and the array, which no script has seen yet.
    #[inline(always)]
    pub(super) fn push_to_literal(&mut self) -> Option<()> {
        self.register(1).object_ref()?.push_value(self.register(0).clone()).then_some(())?;
        self.advance(2)
    }
}

#[inline(never)]
fn step_array(vm: &mut Vm) -> Option<()> {
    let frame = vm.frame_mut();
    let record = frame.iterators.last_mut().filter(|record| !record.done())?;
    let element = array_iterator(record, &frame.realm)?.next_element()?;
    record.stepped = Some(element);
    Some(())
}
