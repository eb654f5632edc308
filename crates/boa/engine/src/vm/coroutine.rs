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
    builtins::{function::OrdinaryFunction, promise::job::Awaited},
    host::{
        heap::{FrameView, SUSPENDED_TAG},
        native_stack::overflow,
    },
};

/// What the instruction that suspended a function does when that is resumed.
#[derive(Debug, Clone, Copy, Default)]
pub(super) enum Resumption {
    #[default]
    Start,
    /// The register gets the value, and `return` goes on at the address.
    Yield(Reg, u32),
    Delegated(Pair),
    Await(Reg),
}

/// A frame that is not on the stack.
///
/// It is one word, since each `await` moves it through a reaction, a job and the host's queue.
#[derive(Debug, Finalize)]
pub(crate) struct Suspended(Box<Saved>);

#[derive(Debug, Default)]
struct Saved {
    /// The live registers, which start with the callee and `this`.
    registers: Vec<JsValue>,
    scope: Option<Scope>,
    scopes: u32,
    /// The end of the instruction that suspended it.
    address: u32,
    argument_count: u32,
    resumption: Resumption,
    awaited: Awaited,
}

// SAFETY: it owns its registers, its scope and what it awaited, and reports each once.
unsafe impl Trace for Suspended {
    custom_trace!(
        this,
        mark,
        {
            mark(&this.0.registers);
            mark(&this.0.scope);
            mark(&this.0.awaited);
            boa_gc::report_bytes(size_of::<Saved>);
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
        self.0.registers.first()?.as_object()
    }

    #[inline]
    fn coroutine_index(&self) -> Option<usize> {
        let callee = self.0.registers.first()?.object_ref()?;
        Some(callee.immutable_data::<OrdinaryFunction>()?.code.compiled()?.bytecode.coroutine?.0.into())
    }

    /// The promise of an async function, or the object of an async generator that is running.
    #[inline]
    pub(crate) fn coroutine(&self) -> Option<JsObject> {
        self.0.registers.get(self.coroutine_index()?)?.as_object()
    }

    pub(crate) fn set_coroutine(&mut self, value: JsValue) {
        if let Some(index) = self.coroutine_index() {
            self.0.registers.resize(self.0.registers.len().max(index + 1), JsValue::undefined());
            self.0.registers[index] = value;
        }
    }

    #[inline(always)]
    pub(crate) fn awaited(&mut self) -> &mut Awaited {
        &mut self.0.awaited
    }

    pub(crate) fn has_started(&self) -> bool {
        !matches!(self.0.resumption, Resumption::Start)
    }

    /// Whether it waits in `yield*`.
    pub(crate) fn is_delegating(&self) -> bool {
        matches!(self.0.resumption, Resumption::Delegated(_))
    }

    pub(crate) fn view(&self) -> FrameView<'_> {
        let (address, scopes) = (self.0.address.saturating_sub(1), self.0.scopes);
        FrameView { registers: &self.0.registers, scope: self.0.scope.as_ref(), address, scopes }
    }

    /// Its size, with its registers.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Saved>() + self.0.registers.capacity() * size_of::<JsValue>()
    }

    /// Its line in a stack trace.
    pub(crate) fn as_awaiter(&self) -> Option<TraceFrame> {
        Some(TraceFrame::awaiter(self.callee()?, self.0.registers.get(1)?.clone(), self.0.address - 1))
    }
}

impl Context {
    /// The promise of the running async function, or the object of the running async generator.
    pub(crate) fn running_coroutine(&self) -> Option<JsObject> {
        let frame = self.vm.stack.top();
        frame.values().get(usize::from(frame.body()?.bytecode.coroutine?.0))?.as_object()
    }

    /// As [`resume`](Self::resume), for an async function that is all that the running job has to do.
    #[inline(always)]
    pub(crate) fn resume_as_job(
        &mut self,
        function: Suspended,
        completion: CompletionRecord,
    ) -> JsResult<()> {
        let outer = mem::replace(&mut self.vm.resumed_depth, self.vm.stack.depth() + 1);
        let result = self.resume(function, completion);
        self.vm.resumed_depth = outer;
        result.map(drop)
    }

    /// Whether, if the running function queued its own resumption, nothing would run or look before that did.
    #[inline(always)]
    pub(super) fn would_resume_at_once(&self) -> bool {
        let vm = &self.vm;
        vm.resumed_depth == vm.stack.depth()
            && !(vm.is_debugging
                || vm.queues_jobs_by_realm
                || vm.observation.is_on()
                || self.has_promise_hook())
            && !self.interrupt_handle().is_requested()
            && self.job_executor().is_idle(self)
    }

    /// Takes the first `live` registers and the scope of the running frame, which must be left straight afterwards.
    pub(super) fn suspend(&mut self, live: u16, resumption: Resumption) -> Suspended {
        let mut function = self.spare_frame.take().unwrap_or_else(|| Suspended(Box::default()));
        let saved = &mut *function.0;
        mem::swap(&mut saved.registers, &mut self.vm.spare_registers);
        let registers = &mut saved.registers;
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
        (saved.address, saved.scope, saved.scopes) = (frame.address() + 1, frame.scope.take(), frame.scopes);
        (saved.argument_count, saved.resumption) = (frame.argument_count, resumption);
        function
    }

    /// Runs a function until it ends or is suspended again. A generator that has not ended also gives the reason.
    #[inline(always)]
    pub(crate) fn resume(
        &mut self,
        mut suspended: Suspended,
        completion: CompletionRecord,
    ) -> JsResult<(JsValue, Option<Pause>)> {
        let Saved { ref mut registers, ref mut scope, scopes, address, argument_count, resumption, .. } =
            *suspended.0;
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
        // Each saved value is moved once, and the list no longer has it.
        let values = unsafe {
            let values = Row { start, count: len - HEADER }.values();
            let (saved, count) = (registers.as_ptr(), registers.len());
            registers.set_len(0);
            values.iter_mut().zip(0..count).for_each(|(register, at)| register.assign(saved.add(at).read()));
            let (pc, end, link) = (body.pc_at(address), start.add(len), Link::FROM_NATIVE.with(flags));
            let body = Some(body.into());
            self.vm.stack.push(Frame {
                pc,
                registers: start,
                end,
                body,
                scope: scope.take(),
                link,
                argument_count,
                scopes,
            });
            values
        };
        mem::swap(registers, &mut self.vm.spare_registers);
        self.spare_frame = Some(suspended);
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
#[inline(always)]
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
