//! Reaching a runtime from another thread, even while a script holds it.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use boa_engine::host::InterruptHandle;
use boa_engine::{Context, JsResult};
use coil_loop::{Receiver, Sender};

use crate::context::{ContextExt, EventLoop};
use crate::door;
use crate::halt::{Halt, halt};
use crate::mutex::lock;
use crate::resource::Resource;

/// Work that another thread sends to a runtime.
pub type Errand = Box<dyn FnOnce(&mut Context) -> JsResult<()> + Send>;

/// Among a context's data, this is called at each interrupt. It serves a signal handler, which cannot send an errand.
pub struct OnInterrupt(pub fn(&mut Context));

/// A way into a runtime that any thread may hold.
#[derive(Clone)]
pub struct Remote {
    errands: Arc<Mutex<VecDeque<Errand>>>,
    interrupt: InterruptHandle,
    wake: Sender<()>,
}

impl Remote {
    /// The receiver must live as long as the runtime.
    pub fn new(event_loop: &EventLoop, context: &mut Context) -> (Self, Receiver<Context>) {
        let (wake, receiver) = event_loop.channel(|(), context| {
            if !lock(&context.core().remote.errands).is_empty() {
                door::enter(&Resource::root("remote"), context, run_errands);
            }
        });
        context.set_interrupt_handler(|context| {
            // `vm` cancels the termination that its timeout caused, which must not undo a halt.
            crate::halt::check(context)?;
            crate::diagnostics::on_interrupt(context);
            context.core().clone().watch.sample(context)?;
            if let Some(&OnInterrupt(poll)) = context.get_data() {
                poll(context);
            }
            run_errands(context)
        });
        (Self { errands: Arc::default(), interrupt: context.interrupt_handle().clone(), wake }, receiver)
    }

    /// Runs `errand` on the runtime's thread: in the middle of a running script, where an error is
    /// thrown, or else from the loop. False if the runtime is gone.
    pub fn run(&self, errand: impl FnOnce(&mut Context) -> JsResult<()> + Send + 'static) -> bool {
        self.interrupt(errand);
        self.wake()
    }

    /// As [`run`](Self::run), but a loop that sleeps is left to sleep.
    pub fn interrupt(&self, errand: impl FnOnce(&mut Context) -> JsResult<()> + Send + 'static) {
        lock(&self.errands).push_back(Box::new(errand));
        self.interrupt.request();
    }

    /// Ends the runtime's script.
    pub fn halt(&self, reason: fn() -> Halt) {
        self.run(move |context| Err(halt(reason(), context)));
    }

    /// Makes a sleeping loop finish its turn. False if the runtime is gone.
    pub fn wake(&self) -> bool {
        let is_there = self.wake.send(());
        if !is_there {
            lock(&self.errands).clear();
        }
        is_there
    }
}

fn run_errands(context: &mut Context) -> JsResult<()> {
    let errands = context.core().remote.errands.clone();
    let next = || lock(&errands).pop_front();
    std::iter::from_fn(next).try_for_each(|errand| errand(context))
}
