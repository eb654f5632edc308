//! Moves the frame of a generator or an async function off the stack, and back.

use std::{mem, ptr::NonNull};

use boa_gc::{
    Finalize, Trace, custom_trace,
    inspect::{Part, show},
};
use coil_compiler::bytecode::{Pair, Reg};

use super::{
    CompletionRecord, Scope, TraceFrame,
    calls::Row,
    code::Body,
    stack::{Frame, HEADER, Link},
};
use crate::{
    Context, JsError, JsExpect, JsObject, JsResult, JsValue,
    builtins::function::OrdinaryFunction,
    host::{
        heap::{FrameView, SUSPENDED_TAG},
        native_stack::overflow,
    },
};

/// What the instruction that suspended a function does when that is resumed.
#[derive(Debug, Clone, Copy)]
pub(super) enum Resumption {
    Start,
    /// The register gets the value, and `return` goes on at the address.
    Yield(Reg, u32),
    Delegated(Pair),
    Await(Reg),
}

/// A frame that is not on the stack.
#[derive(Debug, Finalize)]
pub(crate) struct Suspended {
    /// The live registers, which start with the callee and `this`.
    registers: Vec<JsValue>,
    scope: Option<Scope>,
    scopes: u32,
    /// The end of the instruction that suspended it.
    address: u32,
    argument_count: u32,
    resumption: Resumption,
}

// SAFETY: it owns its registers and its scope, and reports each once.
unsafe impl Trace for Suspended {
    custom_trace!(
        this,
        mark,
        {
            mark(&this.registers);
            mark(&this.scope);
        },
        show(Part::Foreign(SUSPENDED_TAG, NonNull::from_ref(this).cast()))
    );
}

/// Why a generator stopped before its end.
pub(crate) enum Pause {
    Yield(Suspended),
    /// Its frame is now among the reactions of a promise.
    Await,
}

impl Suspended {
    pub(crate) fn callee(&self) -> Option<JsObject> {
        self.registers.first()?.as_object()
    }

    fn coroutine_index(&self) -> Option<usize> {
        let callee = self.registers.first()?.object_ref()?;
        Some(callee.immutable_data::<OrdinaryFunction>()?.code.compiled()?.bytecode.coroutine?.0.into())
    }

    /// The promise of an async function, or the object of an async generator that is running.
    pub(crate) fn coroutine(&self) -> Option<JsObject> {
        self.registers.get(self.coroutine_index()?)?.as_object()
    }

    pub(crate) fn set_coroutine(&mut self, value: JsValue) {
        if let Some(index) = self.coroutine_index() {
            self.registers.resize(self.registers.len().max(index + 1), JsValue::undefined());
            self.registers[index] = value;
        }
    }

    pub(crate) fn has_started(&self) -> bool {
        !matches!(self.resumption, Resumption::Start)
    }

    /// Whether it waits in `yield*`.
    pub(crate) fn is_delegating(&self) -> bool {
        matches!(self.resumption, Resumption::Delegated(_))
    }

    pub(crate) fn view(&self) -> FrameView<'_> {
        let (address, scopes) = (self.address.saturating_sub(1), self.scopes);
        FrameView { registers: &self.registers, scope: self.scope.as_ref(), address, scopes }
    }

    /// The size of its registers.
    pub(crate) fn bytes(&self) -> usize {
        self.registers.capacity() * size_of::<JsValue>()
    }

    /// Its line in a stack trace.
    pub(crate) fn as_awaiter(&self) -> Option<TraceFrame> {
        Some(TraceFrame::awaiter(self.callee()?, self.registers.get(1)?.clone(), self.address - 1))
    }
}

impl Context {
    /// The promise of the running async function, or the object of the running async generator.
    pub(crate) fn running_coroutine(&self) -> Option<JsObject> {
        let frame = self.vm.stack.top();
        frame.values().get(usize::from(frame.body()?.bytecode.coroutine?.0))?.as_object()
    }

    /// Takes the first `live` registers and the scope of the running frame, which must be left straight afterwards.
    pub(super) fn suspend(&mut self, live: u16, resumption: Resumption) -> Suspended {
        let mut registers = mem::take(&mut self.vm.spare_registers);
        let frame = self.vm.stack.top_mut();
        let live = usize::from(live).clamp(HEADER, frame.values().len());
        // SAFETY: they are the frame's registers, and the interpreter holds no reference to one.
        let (header, rest) =
            unsafe { Row { start: frame.registers, count: live - HEADER }.values() }.split_at_mut(1);
        boa_gc::note_list::<JsValue>(live.saturating_sub(registers.capacity()));
        registers.reserve_exact(live);
        // The callee stays as well, since it keeps the frame's body alive.
        registers.push(header[0].clone());
        registers.extend(rest.iter_mut().map(mem::take));
        Suspended {
            registers,
            address: frame.address() + 1,
            scope: frame.scope.take(),
            scopes: frame.scopes,
            argument_count: frame.argument_count,
            resumption,
        }
    }

    /// Runs a function until it ends or is suspended again. A generator that has not ended also gives the reason.
    pub(crate) fn resume(
        &mut self,
        function: Suspended,
        completion: CompletionRecord,
    ) -> JsResult<(JsValue, Option<Pause>)> {
        let Suspended { mut registers, scope, scopes, address, argument_count, resumption } = function;
        let callee = registers.first().and_then(JsValue::as_object).js_expect("a frame has its callee")?;
        let function = callee.immutable_data::<OrdinaryFunction>();
        let body = function.and_then(|function| function.code.compiled()).js_expect("the callee has run")?;
        if !self.vm.stack.has_room_for_script() {
            return Err(overflow());
        }
        self.claim_heap();
        let len = usize::from(body.registers).max(registers.len());
        let (start, flags) = self.vm.stack.reserve(len)?;
        // SAFETY: there is room for the frame, its registers were just reserved, and the callee is among them.
        let values = unsafe {
            let values = Row { start, count: len - HEADER }.values();
            values.iter_mut().zip(registers.drain(..)).for_each(|(register, value)| register.assign(value));
            let (pc, end, link) = (body.pc_at(address), start.add(len), Link::FROM_NATIVE.with(flags));
            let body = Some(body.into());
            self.vm.stack.push(Frame {
                pc,
                registers: start,
                end,
                body,
                scope,
                link,
                argument_count,
                scopes,
            });
            values
        };
        self.vm.spare_registers = registers;
        let delivered = deliver(completion, resumption, values, self.vm.stack.top_mut(), body);
        self.adopt_realm(&body.realm);
        if matches!(resumption, Resumption::Await(_)) {
            self.report_await(true);
        }
        if let Err(error) = delivered.and_then(|()| self.poll_interrupt()) {
            self.unwind(error)?;
        }
        let value = self.run_from_native()?;
        Ok((value, self.vm.pause.take()))
    }
}

/// Ends the instruction that suspended `frame`.
#[inline]
fn deliver(
    completion: CompletionRecord,
    resumption: Resumption,
    registers: &mut [JsValue],
    frame: &mut Frame,
    body: &Body,
) -> Result<(), JsError> {
    let mut set = |register: Reg, value| registers[usize::from(register.0)].assign(value);
    match (resumption, completion) {
        (Resumption::Delegated(pair), completion) => {
            let (value, mode) = match completion {
                CompletionRecord::Normal(value) => (value, 0),
                CompletionRecord::Throw(error) => (error.as_opaque().cloned().ok_or(error)?, 1),
                CompletionRecord::Return(value) => (value, 2),
            };
            set(pair.0, value);
            set(pair.second(), mode.into());
        }
        (Resumption::Yield(dst, on_return), CompletionRecord::Return(value)) => {
            frame.pc = body.pc_at(on_return);
            set(dst, value);
        }
        (Resumption::Yield(dst, _) | Resumption::Await(dst), completion) => set(dst, completion.consume()?),
        (Resumption::Start, _) => {}
    }
    Ok(())
}
