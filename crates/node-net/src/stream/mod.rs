//! `StreamHandle`: one stream of bytes in each direction, over TCP, a Unix socket, a pipe, a
//! terminal or a JavaScript stream, in the clear or under TLS.
//!
//! No method here calls JavaScript or a [`Consumer`]. Only [`Stream::take_turn`] and the timer do,
//! from the loop, and never while the state is borrowed.

mod connect;
mod handover;
mod idle;
mod methods;
mod outbox;
mod read;
mod secure;
mod transport;
mod watched;
mod write;

use std::cell::{OnceCell, RefCell, RefMut};
use std::io;
use std::rc::Rc;

use boa_gc::{Finalize, Trace};
use coil_core::memory::Charge;
use coil_core::native::{Context, ContextExt, JsObject, JsValue, NativeValue, instance, native};
use coil_core::resource::{self, OpenResource, Request, Resource};
use coil_core::simulation;
use coil_loop::{Handle, Interest, Ready};

use super::device::{Device, Kind};
use super::link::{self, Farewell, Link, Linked};
use idle::IdleTimer;
pub(super) use methods::define;
pub use read::Consumer;
use read::Input;
use secure::Secure;
pub use secure::{Cipher, CipherEvent, Notice};
use transport::Transport;
use write::Output;
pub use write::Written;

/// A stream of bytes in each direction.
#[derive(Finalize, Trace)]
#[boa_gc(unsafe_no_drop)]
pub struct Stream {
    #[unsafe_ignore_trace]
    link: Link,
    state: RefCell<State>,
    #[unsafe_ignore_trace]
    queue_charge: RefCell<Charge>,
    #[unsafe_ignore_trace]
    watched: OnceCell<watched::Watched>,
}

impl NativeValue for Stream {
    fn resource(&self) -> Option<&OpenResource> {
        Some(&self.link.open)
    }
}

#[derive(Default, Finalize, Trace)]
#[boa_gc(unsafe_no_drop)]
struct State {
    #[unsafe_ignore_trace]
    transport: Transport,
    on_connect: Option<Request>,
    #[unsafe_ignore_trace]
    input: Input,
    output: Output,
    #[unsafe_ignore_trace]
    secure: Option<Box<Secure>>,
    idle: IdleTimer,
    /// Connecting and writing keep the loop alive even when the stream is unreferenced.
    #[unsafe_ignore_trace]
    request: Option<Handle>,
    /// A turn is queued for the pending phase.
    #[unsafe_ignore_trace]
    is_deferred: bool,
}

impl Linked for Stream {
    fn link(&self) -> &Link {
        &self.link
    }

    fn with_device<T>(&self, use_it: impl FnOnce(Option<&Device>) -> T) -> T {
        use_it(self.state.borrow().transport.device())
    }

    fn expose(self: Rc<Self>, context: &Context) -> io::Result<()> {
        self.leave_memory(context)
    }

    fn release(&self) {
        let mut state = self.state.take();
        self.queue_charge.borrow_mut().set(0);
        state.idle.stop(&self.link.event_loop);
    }

    fn close(self: Rc<Self>) -> Option<Farewell> {
        let unfinished = self.state().output.take_unfinished();
        self.release();
        unfinished.map(|unfinished| {
            Box::new(move |context: &mut Context| unfinished.cancel(&self, context)) as Farewell
        })
    }
}

impl Stream {
    fn new(resource: Resource, context: &Context) -> Rc<Self> {
        Rc::new(Self {
            link: Link::new(resource, context),
            state: RefCell::default(),
            queue_charge: Charge::empty(context).into(),
            watched: OnceCell::new(),
        })
    }

    /// The stream of a socket's `_handle`.
    pub fn from_js(handle: &JsValue) -> Option<Rc<Self>> {
        native(handle)
    }

    /// The events of an accepted connection inherit no async context.
    pub(super) fn accepted(device: Device, listener: &Link, context: &mut Context) -> io::Result<JsObject> {
        let kind = if device.kind == Kind::Tcp { resource::Kind::TcpSocket } else { resource::Kind::Pipe };
        let stream = Self::new(listener.request(kind, context).made_by(&listener.open.resource()), context);
        simulation::name_subject(&stream.link.open.resource(), || {
            simulation::subject_of(&listener.open.resource())
        });
        stream.run_on(device, context)?;
        stream.link.open.set_detail(context, || "that a server accepted".into());
        Ok(instance(stream, context))
    }

    /// The id of the resource that its events run as.
    pub fn async_id(&self) -> resource::AsyncId {
        self.link.outermost().id()
    }

    /// Whether it has been closed.
    pub fn is_closed(&self) -> bool {
        self.link.is_closed()
    }

    fn state(&self) -> RefMut<'_, State> {
        self.state.borrow_mut()
    }

    fn run_on(self: &Rc<Self>, mut device: Device, context: &Context) -> io::Result<()> {
        simulation::attribute_to(|| self.link.open.resource(), context);
        link::watch(self, &mut device, Interest::READABLE | Interest::WRITABLE, Self::on_ready)?;
        if let (Some(wire), Some(watcher), Some(simulated)) =
            (&device.wire, &device.watcher, &context.core().simulated)
        {
            wire.attach(self, watcher.notifier(), simulated.simulation.clone());
        }
        self.state().transport = Transport::Device(device);
        self.settle();
        Ok(())
    }

    fn on_ready(self: &Rc<Self>, ready: Ready, context: &mut Context) {
        {
            let mut state = self.state();
            state.input.note(ready);
            state.output.is_blocked &= !ready.writable;
        }
        if self.state().on_connect.is_some() {
            self.link.takes_turn(ready);
            self.check_connection(ready, context);
        } else if self.link.takes_turn(ready) {
            self.take_turn(context);
        }
    }

    fn take_turn(self: &Rc<Self>, context: &mut Context) {
        self.read_turn(context);
        self.write_turn(context);
        self.settle();
    }

    /// Call this after any change of state. It asks the loop for the turn that the stream now needs,
    /// and tells it whether to stay alive.
    fn settle(self: &Rc<Self>) {
        let state = &mut *self.state();
        let device = state.transport.device().filter(|device| device.watcher.is_some());
        self.link.set_active(device.is_some() && state.awaits_input());
        if device.is_some() && (state.on_connect.is_some() || !state.output.outbox.is_empty()) {
            state
                .request
                .get_or_insert_with(|| self.link.event_loop.handle(resource::Kind::Write.class_name()));
        } else {
            state.request = None;
        }
        if !state.is_connected() {
            return;
        }
        let has_input = state.has_input_work();
        if let Some(device) = device.filter(|_| has_input) {
            self.link.wake(device);
        }
        if (state.has_output_work() || has_input && device.is_none()) && !state.is_deferred {
            state.is_deferred = true;
            let stream = self.clone();
            self.link.event_loop.defer(move |context| stream.take_deferred_turn(context));
        }
    }

    fn take_deferred_turn(self: &Rc<Self>, context: &mut Context) {
        self.state().is_deferred = false;
        // A descriptor is read only in the poll phase.
        if self.with_device(|device| device.is_none()) {
            self.read_turn(context);
        }
        self.write_turn(context);
        self.settle();
    }
}

impl State {
    fn is_connected(&self) -> bool {
        self.on_connect.is_none() && self.transport.is_open()
    }
}
