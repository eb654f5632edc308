//! Making objects, arrays, functions and scopes. These call the allocator with their operands worked out.

use std::{mem, slice};

use boa_gc::Gc;
use coil_compiler::bytecode::{Run, op};
use dynasmrt::x64::Rq;

use crate::{
    Context, JsObject, JsValue,
    builtins::{Array, OrdinaryObject, function::OrdinaryFunction},
    object::shape::Shape,
    vm::{
        Code,
        code::Constant,
        interpreter::shared,
        jit::{emitter::Emitter, leaves::Word},
        stack::Frame,
    },
};

/// # Safety
///
/// `first` and `len` are a run of the running frame's registers. So they are in the next two.
#[inline(always)]
unsafe fn take<'a>(first: *mut JsValue, len: usize) -> impl ExactSizeIterator<Item = JsValue> + 'a {
    // SAFETY: the caller vouches for the run.
    unsafe { slice::from_raw_parts_mut(first, len) }.iter_mut().map(mem::take)
}

unsafe extern "sysv64-unwind" fn new_object(shape: &Shape, first: *mut JsValue, len: usize) -> Word {
    // SAFETY: as for `take`.
    Word::of(JsObject::with_shape(shape, OrdinaryObject, unsafe { take(first, len) }).into())
}

unsafe extern "sysv64-unwind" fn new_array(context: &Context, first: *mut JsValue, len: usize) -> Word {
    // SAFETY: as for `take`.
    Word::of(Array::from_values(unsafe { take(first, len) }, context).into())
}

extern "sysv64-unwind" fn new_empty_object(context: &Context) -> Word {
    Word::of(JsObject::empty(context).into())
}

extern "sysv64-unwind" fn new_function(frame: &Frame, code: &Gc<Code>) -> Word {
    Word::of(OrdinaryFunction::create(code.clone(), frame.scope.clone()).into())
}

extern "sysv64-unwind" fn push_scope(frame: &mut Frame, len: u32, holes: u32) {
    shared::push_scope(frame, len, holes);
}

extern "sysv64-unwind" fn pop_scope(frame: &mut Frame) {
    frame.pop_scope();
}

extern "sysv64-unwind" fn copy_scope(frame: &mut Frame) {
    shared::copy_scope(frame);
}

impl Emitter<'_> {
    fn take_run(&mut self, run: Run, leaf: *const ()) {
        self.address_of(Rq::RSI, run.first);
        self.constant(Rq::RDX, run.len.into());
        self.call_leaf(leaf);
        self.site.facts = self.site.facts.taken(run);
    }

    pub(super) fn new_object(&mut self, op: op::NewObject) {
        let Some(Constant::Shape(Some(shape))) = self.body.literals[op.keys.0 as usize].get() else {
            return self.step();
        };
        self.point(Rq::RDI, shape);
        self.take_run(op.values, new_object as *const ());
        self.set(op.dst);
    }

    pub(super) fn new_array(&mut self, op: op::NewArray) {
        asm!(self.asm; mov rdi, CONTEXT);
        self.take_run(op.values, new_array as *const ());
        self.set(op.dst);
    }

    pub(super) fn new_empty_object(&mut self, op: op::NewEmptyObject) {
        asm!(self.asm; mov rdi, CONTEXT);
        self.call_leaf(new_empty_object as *const ());
        self.set(op.dst);
    }

    fn call_on_frame(&mut self, leaf: *const ()) {
        asm!(self.asm; mov rdi, FRAME);
        self.call_leaf(leaf);
    }

    pub(super) fn new_function(&mut self, op: op::NewFunction) {
        // Compiling allocates nothing on the heap, or collections would come at other points than without it.
        let Some(code) = self.body.children[op.function.0 as usize].get() else { return self.step() };
        self.point(Rq::RSI, code);
        self.call_on_frame(new_function as *const ());
        self.set(op.dst);
    }

    pub(super) fn push_scope(&mut self, op: op::PushScope) {
        self.constant(Rq::RSI, op.len.into());
        self.constant(Rq::RDX, op.holes.into());
        self.call_on_frame(push_scope as *const ());
    }

    pub(super) fn pop_scope(&mut self, _: op::PopScope) {
        self.call_on_frame(pop_scope as *const ());
    }

    pub(super) fn copy_scope(&mut self, _: op::CopyScope) {
        self.call_on_frame(copy_scope as *const ());
    }
}
