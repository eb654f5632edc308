//! Passing from JavaScript into a store's code, and out again.

use std::ptr::NonNull;

use boa_engine::js_error;
use coil_core::diagnostics::poll_from;
use coil_core::native::{Context, JsError, JsResult, JsString, JsValue, js_string};
use coil_diagnostics::Frame;
use wasmtime::{FrameInfo, ThrownException, Trap, UpdateDeadline, WasmBacktrace};

use super::{Access, Restore, Store};
use crate::api::{self, ErrorClass};
use crate::engine::{self, STACK_BYTES};

/// A module's stack, and room below it for the host functions that its deepest call makes.
const STACK_NEEDED: usize = STACK_BYTES + (384 << 10);
const STACK_SEGMENT: usize = 4 << 20;

/// One call from JavaScript that is in progress.
pub(super) struct Activation<'a> {
    store: &'a Store,
    context: &'a mut Context,
    /// What is unwinding the call, and must pass the module's handlers.
    failure: Option<JsError>,
}

/// Stands for [`Activation::failure`], which cannot go in an error that may cross threads.
#[derive(Debug, thiserror::Error)]
#[error("a script's error")]
struct Failed;

/// Whether a module's `catch` may see the error of a host function.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Catching {
    Allowed,
    Forbidden,
}

impl Store {
    /// Runs `work`, which runs the store's code. The inner error is one that no code of the module caused.
    #[inline]
    pub(crate) fn enter<T>(
        &self,
        access: &mut Access<'_>,
        context: &mut Context,
        work: impl FnOnce(&mut Access<'_>) -> wasmtime::Result<T>,
    ) -> JsResult<wasmtime::Result<T>> {
        self.before_code(access, context)?;
        let mut activation = Activation { store: self, context: &mut *context, failure: None };
        let outer = access.data_mut().activation.replace(NonNull::from(&mut activation).cast());
        let result = self.with_stack(|| work(access));
        access.data_mut().activation = outer;
        let failure = activation.failure;
        let result = match result {
            Ok(value) => Ok(Ok(value)),
            Err(error) => match failure {
                Some(failure) => Err(failure),
                None => self.explain(error, access, context).map(Err),
            },
        };
        self.before_script(access, context)?;
        result
    }

    /// As [`Self::enter`], for a call to a function.
    #[inline]
    pub(crate) fn call(
        &self,
        access: &mut Access<'_>,
        context: &mut Context,
        work: impl FnOnce(&mut Access<'_>) -> wasmtime::Result<()>,
    ) -> JsResult<()> {
        self.enter(access, context, work)?
            .map_err(|error| api::trap(&error.root_cause().to_string(), context))
    }

    /// Wasmtime takes the stack that it allows on trust. It keeps its limit for a nested call, unless that
    /// is at a higher address, where the engine has moved to another stack.
    #[inline]
    fn with_stack<T>(&self, work: impl FnOnce() -> T) -> T {
        #[inline(always)]
        fn here() -> usize {
            let marker = 0_u8;
            std::hint::black_box(&raw const marker).addr()
        }
        if here() < self.stack_base.get() {
            return work();
        }
        stacker::maybe_grow(STACK_NEEDED, STACK_SEGMENT, || {
            let _base = Restore::after_setting(&self.stack_base, here());
            work()
        })
    }

    /// Runs `work`, which may run scripts, and they may use this store.
    #[inline]
    pub(super) fn outside<T>(
        &self,
        access: &mut Access<'_>,
        context: &mut Context,
        work: impl FnOnce(&mut Context) -> JsResult<T>,
    ) -> JsResult<T> {
        self.before_script(access, context)?;
        let lent = Restore::after_setting(&self.lent, Some(NonNull::from(&mut *access).cast()));
        let result = work(context);
        drop(lent);
        self.before_code(access, context)?;
        result
    }

    /// Throws what a trap or an exception is to JavaScript, and returns any other error.
    #[cold]
    fn explain(
        &self,
        error: wasmtime::Error,
        access: &mut Access<'_>,
        context: &mut Context,
    ) -> JsResult<wasmtime::Error> {
        if error.is::<ThrownException>()
            && let Some(exception) = access.take_pending_exception()
        {
            return Err(JsError::from_opaque(self.exception_to_js(exception, access, context)?));
        }
        let thrown = match error.downcast_ref::<Trap>() {
            None => return Ok(error),
            Some(Trap::StackOverflow) => js_error!(RangeError: "Maximum call stack size exceeded"),
            Some(&trap) => api::error(ErrorClass::Runtime, &trap_message(trap), context),
        };
        let thrown = thrown.into_opaque(context)?;
        api::mark_as_trap(&thrown, context)?;
        let frames = error.downcast_ref::<WasmBacktrace>().map_or(&[][..], WasmBacktrace::frames);
        let lines: Vec<String> = frames.iter().map(|frame| self.stack_line(frame)).collect();
        // `Error.prepareStackTrace` is a script.
        self.outside(access, context, |context| add_to_stack(&thrown, &lines, context))?;
        Err(JsError::from_opaque(thrown))
    }

    fn url_of(&self, frame: &FrameInfo) -> String {
        let modules = self.modules.borrow();
        let module = modules.get(&frame.module().image_range().start.addr());
        module.map(|module| module.compiled.url.clone()).unwrap_or_default()
    }

    fn stack_line(&self, frame: &FrameInfo) -> String {
        let offset = frame.module_offset().map(|offset| format!(":{offset:#x}")).unwrap_or_default();
        let place = format!("{}:wasm-function[{}]{offset}", self.url_of(frame), frame.func_index());
        match frame.func_name() {
            Some(name) => format!("    at {name} ({place})"),
            None => format!("    at {place}"),
        }
    }

    /// The calls in progress, for a profile. As in V8, a module is one line, and a column is an offset in it.
    fn frames(&self) -> Vec<Frame> {
        let describe = |frame: &FrameInfo| Frame {
            function: frame
                .func_name()
                .map_or_else(|| format!("wasm-function[{}]", frame.func_index()), Into::into),
            file: self.url_of(frame),
            line: 1,
            column: frame.module_offset().map_or(0, |offset| offset as u32 + 1),
        };
        self.with(|access| WasmBacktrace::capture(access)).frames().iter().map(describe).collect()
    }
}

/// Runs the body of a function that a store's code has called.
#[inline]
pub(super) fn as_host<T>(
    access: &mut Access<'_>,
    catching: Catching,
    body: impl FnOnce(&Store, &mut Access<'_>, &mut Context) -> JsResult<T>,
) -> wasmtime::Result<T> {
    let Some(mut activation) = access.data().activation else { wasmtime::bail!("no script made this call") };
    // SAFETY: `enter` set it, is waiting for the code that called this, and leaves it alone until then.
    let Activation { store, context, failure } = unsafe { activation.as_mut() };
    body(store, access, context).map_err(|error| {
        let thrown =
            if catching == Catching::Allowed { store.throw(error, access, context) } else { Err(error) };
        thrown.unwrap_or_else(|error| {
            *failure = Some(error);
            wasmtime::Error::new(Failed)
        })
    })
}

/// Running code comes here after an interrupt of any runtime.
pub(super) fn on_interrupt(mut access: Access<'_>) -> wasmtime::Result<UpdateDeadline> {
    engine::start_echo();
    as_host(&mut access, Catching::Forbidden, |store, access, context| {
        if !context.interrupt_handle().is_requested() {
            return Ok(());
        }
        store.outside(access, context, |context| poll_from(|| store.frames(), context))
    })?;
    Ok(UpdateDeadline::Continue(1))
}

/// V8's words, where it has its own.
fn trap_message(trap: Trap) -> String {
    let message = match trap {
        Trap::MemoryOutOfBounds => "memory access out of bounds",
        Trap::HeapMisaligned => "operation does not support unaligned accesses",
        Trap::TableOutOfBounds => "table index is out of bounds",
        Trap::IndirectCallToNull | Trap::BadSignature => "null function or function signature mismatch",
        Trap::IntegerOverflow => "divide result unrepresentable",
        Trap::IntegerDivisionByZero => "divide by zero",
        Trap::BadConversionToInteger => "float unrepresentable in integer range",
        Trap::UnreachableCodeReached => "unreachable",
        Trap::AtomicWaitNonSharedMemory => "Atomics.wait cannot be called in this context",
        Trap::NullReference => "dereferencing a null pointer",
        Trap::ArrayOutOfBounds => "array element access out of bounds",
        Trap::AllocationTooLarge => "requested new array is too large",
        Trap::CastFailure => "illegal cast",
        other => return other.to_string(),
    };
    message.into()
}

/// Puts `lines` in the place of the first frame, which is that of the native function that made the call.
fn add_to_stack(error: &JsValue, lines: &[String], context: &mut Context) -> JsResult<()> {
    let error = error.to_object(context)?;
    let Some(stack) = error.get(js_string!("stack"), context)?.as_string() else { return Ok(()) };
    let constructor = context.intrinsics().constructors().error().constructor();
    let limit = constructor.get(js_string!("stackTraceLimit"), context)?.as_number().unwrap_or(0.0) as usize;
    let stack = stack.to_std_string_lossy();
    let Some((heading, calls)) = stack.split_once("\n    at ").filter(|_| !lines.is_empty()) else {
        return Ok(());
    };
    let calls = lines.iter().map(String::as_str).chain(calls.lines().skip(1)).take(limit);
    let stack = std::iter::once(heading).chain(calls).collect::<Vec<_>>().join("\n");
    error.set(js_string!("stack"), JsString::from(stack), false, context).map(drop)
}
