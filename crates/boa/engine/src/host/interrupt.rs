//! Lets another thread make a running script yield to the host.

use std::{
    cell::Cell,
    fmt,
    rc::Rc,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU8, Ordering},
    },
};

use crate::{Context, EngineError, JsError, JsResult, RuntimeLimitError};

/// How long code that blocks may wait before it polls.
pub(crate) const BLOCKING_SLICE: std::time::Duration = std::time::Duration::from_millis(5);

/// Among a context's data, this hears of each blocking wait that has lasted for its whole timeout.
#[derive(Debug)]
pub struct OnTimeout(pub fn(std::time::Duration, &Context));

const REQUESTED: u8 = 1;
/// The script is being terminated, or its memory is due to be checked.
const ENGINE: u8 = 2;

type Handler = dyn Fn(&mut Context) -> JsResult<()>;

/// Asks a context, from any thread, to call its interrupt handler.
#[derive(Debug, Clone, Default)]
pub struct InterruptHandle(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    reasons: AtomicU8,
    listener: OnceLock<fn()>,
}

impl InterruptHandle {
    /// Makes the context call its handler at the next loop iteration, call or poll.
    ///
    /// Requests that are made before the handler runs are merged into one. This is safe to call
    /// from a signal handler.
    pub fn request(&self) {
        self.raise(REQUESTED);
    }

    /// Has `listener` called whenever a poll becomes due, for foreign code that cannot watch
    /// [`is_requested`](Self::is_requested). It may run in a signal handler. The first listener stays.
    pub fn listen(&self, listener: fn()) {
        self.0.listener.get_or_init(|| listener);
    }

    fn raise(&self, reason: u8) {
        self.0.reasons.fetch_or(reason, Ordering::SeqCst);
        if let Some(listener) = self.0.listener.get() {
            listener();
        }
    }

    /// Whether a request is waiting. Code that cannot reach the context polls this.
    #[inline]
    pub fn is_requested(&self) -> bool {
        self.0.reasons.load(Ordering::Relaxed) != 0
    }

    /// The byte that [`is_requested`](Self::is_requested) reads.
    #[cfg(feature = "jit")]
    #[inline(always)]
    pub(crate) fn flag_address(&self) -> *const AtomicU8 {
        &raw const self.0.reasons
    }

    /// Makes the next poll take the slow path, without calling the handler.
    pub(crate) fn poll_again(&self) {
        self.raise(ENGINE);
    }
}

#[derive(Default)]
pub(crate) struct Interrupts {
    pub(crate) handle: InterruptHandle,
    handler: Option<Rc<Handler>>,
    is_terminating: bool,
    /// Whether it is terminating or has an observer, so that a native call takes one test for both.
    pub(crate) diverts_natives: Cell<bool>,
}

impl fmt::Debug for Interrupts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.handle.fmt(f)
    }
}

impl Context {
    /// The handle with which any thread can interrupt this context.
    #[inline]
    pub fn interrupt_handle(&self) -> &InterruptHandle {
        &self.vm.interrupts.handle
    }

    /// Sets what runs after [`InterruptHandle::request`].
    ///
    /// The script goes on if the handler returns `Ok`, and an error is thrown where the script stands.
    pub fn set_interrupt_handler(&mut self, handler: impl Fn(&mut Context) -> JsResult<()> + 'static) {
        self.vm.interrupts.handler = Some(Rc::new(handler));
    }

    /// Calls the interrupt handler if that was requested. Long-running native code calls this.
    #[inline]
    pub fn poll_interrupt(&mut self) -> JsResult<()> {
        if self.interrupt_handle().is_requested() { self.handle_interrupt() } else { Ok(()) }
    }

    /// Runs the compiler's `work`, which asks now and then whether to stop. If an interrupt ends it, that is the error.
    pub(crate) fn interruptibly<T>(
        &mut self,
        work: impl FnOnce(coil_compiler::Interrupt<'_>) -> T,
    ) -> JsResult<T> {
        let mut polled = Ok(());
        self.vm.debug.compilations += 1;
        let result = self.timing_compiler(|context| {
            work(&mut || {
                if polled.is_ok() {
                    polled = context.poll_interrupt();
                }
                polled.is_err()
            })
        });
        self.vm.debug.compilations -= 1;
        if let Some(waiting) = self.vm.debug.after_compiling.take() {
            self.when_not_compiling(waiting);
        }
        polled.map(|()| result)
    }

    /// Ends the running script. Return the error, which no `catch` or `finally` sees.
    ///
    /// Until [`cancel_termination`](Self::cancel_termination), every call and loop fails in the same way,
    /// so the script ends even if native code drops the error.
    pub fn terminate(&mut self) -> JsError {
        self.vm.interrupts.is_terminating = true;
        self.vm.interrupts.diverts_natives.set(true);
        self.interrupt_handle().poll_again();
        RuntimeLimitError::Terminated.into()
    }

    /// Whether [`terminate`](Self::terminate) is in force.
    #[must_use]
    pub fn is_terminating(&self) -> bool {
        self.vm.interrupts.is_terminating
    }

    /// Lets scripts run again after [`terminate`](Self::terminate).
    pub fn cancel_termination(&mut self) {
        self.vm.interrupts.is_terminating = false;
        self.vm.interrupts.diverts_natives.set(self.vm.observation.is_on());
    }

    /// Keeps a script that was terminated from calling a native function, which does not poll.
    #[inline(always)]
    pub(crate) fn check_termination(&mut self) -> JsResult<()> {
        if self.is_terminating() { Err(self.terminate()) } else { Ok(()) }
    }

    #[cold]
    fn handle_interrupt(&mut self) -> JsResult<()> {
        self.check_termination()?;
        let is_requested = self.interrupt_handle().0.reasons.swap(0, Ordering::Acquire) & REQUESTED != 0;
        self.check_memory_limit()?;
        self.poll_debugger()?;
        if !is_requested {
            return Ok(());
        }
        self.vm.interrupts.handler.clone().map_or(Ok(()), |handler| handler(self))
    }
}

impl JsError {
    /// Whether this is the error of [`Context::terminate`].
    #[must_use]
    pub fn is_termination(&self) -> bool {
        matches!(self.as_engine(), Some(EngineError::RuntimeLimit(RuntimeLimitError::Terminated)))
    }
}
