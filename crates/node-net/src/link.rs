//! What every kind of handle has: its resource, its events, and its closing.

use std::cell::{Cell, OnceCell};
use std::io;
use std::os::fd::AsFd;
use std::rc::Rc;

use coil_core::door;
use coil_core::native::{
    Class, Context, ContextExt, EventLoop, Function, JsObject, JsResult, JsString, JsValue, NativeValue,
};
use coil_core::resource::{Kind, OpenResource, Resource};
use coil_core::simulation;
use coil_loop::{Interest, Ready};
use coil_sys::errno::Errno;
use socket2::SockRef;

use super::device::Device;
use super::{address, number_or_errno};

/// The most that one read takes.
pub(crate) const READ_SIZE: usize = 64 * 1024;

/// What one handle reads for one event before the others, and the timers, get their turn.
pub(crate) const MAX_READS_PER_EVENT: usize = 32;

/// The runtime's one read buffer. An idle connection has none of its own.
#[derive(Default)]
struct Scratch(Cell<Vec<u8>>);

pub(crate) fn with_read_buffer(context: &mut Context, read: impl FnOnce(&mut [u8], &mut Context)) {
    let scratch = context.state::<Scratch>();
    let mut buffer = scratch.0.take();
    buffer.resize(READ_SIZE, 0);
    read(&mut buffer, context);
    scratch.0.set(buffer);
}

/// A stream, a listener or a UDP socket.
pub(crate) trait Linked: NativeValue {
    fn link(&self) -> &Link;

    fn with_device<T>(&self, use_it: impl FnOnce(Option<&Device>) -> T) -> T
    where
        Self: Sized;

    /// Lets go of the descriptor and of every JavaScript value, without calling any.
    fn release(&self);

    /// Releases it, and returns what to tell JavaScript before the close callback.
    fn close(self: Rc<Self>) -> Option<Farewell> {
        self.release();
        None
    }

    /// `EBADF` when there is no descriptor.
    fn with_socket<T>(&self, use_it: impl FnOnce(SockRef<'_>) -> io::Result<T>) -> io::Result<T>
    where
        Self: Sized,
    {
        self.with_open_device(|device| use_it(device.socket()))
    }

    /// `EBADF` when there is no descriptor.
    fn with_open_device<T>(&self, use_it: impl FnOnce(&Device) -> io::Result<T>) -> io::Result<T>
    where
        Self: Sized,
    {
        self.with_device(|device| use_it(device.ok_or(Errno::BADF)?))
    }

    /// The script is about to learn its descriptor, which it may hand to another process.
    fn expose(self: Rc<Self>, _context: &Context) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) type Farewell = Box<dyn FnOnce(&mut Context)>;

/// The part that streams, listeners and UDP sockets share.
pub(crate) struct Link {
    pub(crate) event_loop: EventLoop,
    pub(crate) open: OpenResource,
    /// The TLS layer, which the events belong to once there is one.
    pub(crate) layer: OnceCell<OpenResource>,
    is_closed: Cell<bool>,
    is_woken: Cell<bool>,
}

impl Link {
    pub(crate) fn new(resource: Resource, context: &Context) -> Self {
        let open = OpenResource::holding(resource, context);
        open.set_active(false);
        let (is_closed, is_woken) = Default::default();
        Self { event_loop: context.event_loop().clone(), open, layer: OnceCell::new(), is_closed, is_woken }
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.is_closed.get()
    }

    /// The resource that the handle's events run as.
    pub(crate) fn outermost(&self) -> &OpenResource {
        self.layer.get().unwrap_or(&self.open)
    }

    /// A request of this handle's, such as a write.
    pub(crate) fn request(&self, kind: Kind, context: &Context) -> Resource {
        Resource::new(kind, context).triggered_by(self.open.id())
    }

    /// Says whether it is waiting for input.
    pub(crate) fn set_active(&self, is_active: bool) {
        self.open.set_active(is_active && !self.is_closed());
    }

    /// Calls the object's method `name`, if it has one, through the door.
    pub(crate) fn emit(
        &self,
        name: JsString,
        context: &mut Context,
        args: impl FnOnce(&mut Context) -> JsResult<Vec<JsValue>>,
    ) {
        self.emit_from(&self.outermost().resource(), name, context, args);
    }

    pub(crate) fn emit_from(
        &self,
        resource: &Resource,
        name: JsString,
        context: &mut Context,
        args: impl FnOnce(&mut Context) -> JsResult<Vec<JsValue>>,
    ) {
        let Some(object) = self.open.object() else { return };
        door::enter(resource, context, |context| match object.get(name, context)?.as_callable() {
            Some(listener) => listener.call(&object.into(), &args(context)?, context).map(drop),
            None => Ok(()),
        });
    }

    /// Asks for a turn in the next poll phase, with nothing new in its `Ready`. Requests merge.
    pub(crate) fn wake(&self, device: &Device) {
        if let Some(watcher) = &device.watcher
            && !self.is_woken.replace(true)
        {
            watcher.still_ready(Ready::default());
        }
    }

    /// Whether to act on this event. An event of the kernel's yields to a turn that is already on
    /// its way, or a busy handle would gather more and more turns in one phase.
    pub(crate) fn takes_turn(&self, ready: Ready) -> bool {
        if ready == Ready::default() {
            self.is_woken.set(false);
        }
        !self.is_woken.get()
    }
}

/// Calls `on_ready` each time `device`, which belongs to `resource`, becomes ready.
pub(crate) fn watch<T: Linked>(
    resource: &Rc<T>,
    device: &mut Device,
    interest: Interest,
    on_ready: fn(&Rc<T>, Ready, &mut Context),
) -> io::Result<()> {
    let (link, resource) = (resource.link(), Rc::downgrade(resource));
    link.is_woken.set(false);
    let on_ready = move |ready, context: &mut Context| {
        if let Some(resource) = resource.upgrade() {
            simulation::attribute_to(|| resource.link().open.resource(), context);
            on_ready(&resource, ready, context);
        }
    };
    device.watcher = Some(match device.wire {
        Some(_) => link.event_loop.watch_memory(on_ready),
        None => link.event_loop.watch(device.as_fd(), interest, on_ready)?,
    });
    Ok(())
}

/// The descriptor closes now, and `callback` runs in the close phase. It runs after a second close
/// too, since a TLS socket and the socket under it share one handle.
fn close<T: Linked>(resource: Rc<T>, callback: Option<Function>) {
    let link = resource.link();
    let is_first = !link.is_closed.replace(true);
    link.set_active(false);
    let farewell = is_first.then(|| resource.clone().close()).flatten();
    let closing = link.open.resource();
    link.event_loop.clone().on_close(move |context| {
        let link = resource.link();
        if let Some(farewell) = farewell {
            farewell(context);
        }
        if let Some(Function(callback)) = callback {
            door::enter(&closing, context, |context| callback.call(&JsValue::undefined(), &[], context));
        }
        if is_first {
            link.outermost().close();
            link.open.close();
        }
    });
}

/// Adds the members that all handles have.
pub(crate) fn define_common<T: Linked>(class: Class<'_>) -> Class<'_> {
    class
        .method("close", ["callback"], close::<T>)
        .method("ref", [], |this: Rc<T>| this.link().open.set_ref(true))
        .method("unref", [], |this: Rc<T>| this.link().open.set_ref(false))
        .method("hasRef", [], |this: Rc<T>| this.link().open.has_ref())
        .method("getsockname", ["out"], |this: Rc<T>, out: JsObject, context: &mut Context| {
            address::report(this.with_open_device(Device::local_address), &out, context)
        })
        .method("getpeername", ["out"], |this: Rc<T>, out: JsObject, context: &mut Context| {
            address::report(this.with_open_device(Device::peer_address), &out, context)
        })
        .method("getAsyncId", [], |this: Rc<T>| this.link().outermost().id())
        .getter("fd", |this: Rc<T>, context: &mut Context| {
            number_or_errno(
                this.clone().expose(context).and_then(|()| this.with_open_device(|it| Ok(it.number))),
            )
        })
}
