//! Lets another thread make a running script yield to the host.

use std::{
    fmt,
    rc::Rc,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use crate::{Context, JsResult};

type Handler = dyn Fn(&mut Context) -> JsResult<()>;

/// Asks a context, from any thread, to call its interrupt handler.
#[derive(Debug, Clone, Default)]
pub struct InterruptHandle {
    requested: Arc<AtomicBool>,
}

impl InterruptHandle {
    /// Makes the context call its handler at the next loop iteration, call or poll.
    ///
    /// Requests that are made before the handler runs are merged into one. This is safe to call
    /// from a signal handler.
    pub fn request(&self) {
        self.requested.store(true, Ordering::Release);
    }

    /// Whether a request is waiting. Code that cannot reach the context polls this.
    #[inline]
    pub fn is_requested(&self) -> bool {
        self.requested.load(Ordering::Relaxed)
    }
}

#[derive(Default)]
pub(crate) struct Interrupts {
    handle: InterruptHandle,
    handler: Option<Rc<Handler>>,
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

    #[cold]
    fn handle_interrupt(&mut self) -> JsResult<()> {
        self.vm.interrupts.handle.requested.swap(false, Ordering::Acquire);
        self.vm.interrupts.handler.clone().map_or(Ok(()), |handler| handler(self))
    }
}
