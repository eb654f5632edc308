//! What every kind of handle has: its JavaScript object, its hold on the loop, and its closing.

use std::cell::{Cell, RefCell};
use std::io;
use std::ops::Deref;
use std::os::fd::AsFd;
use std::rc::{Rc, Weak};

use coil_core::door;
use coil_core::native::{
    Class, Context, ContextExt, EventLoop, FromArg, Function, JsObject, JsResult, JsString, JsValue, Origin,
    SysError,
};
use coil_loop::{Handle, Interest, Ready};
use coil_sys::errno::Errno;
use slab::Slab;
use socket2::SockRef;

use super::address;
use super::device::Device;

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
pub trait Resource: 'static {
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
        self.with_device(|device| use_it(device.ok_or(Errno::BADF)?.socket()))
    }
}

pub(crate) type Farewell = Box<dyn FnOnce(&mut Context)>;

/// An open handle and its object keep each other alive, so the runtime parts them when it is dropped.
#[derive(Default)]
struct OpenHandles(RefCell<Slab<Rc<dyn Resource>>>);

impl Drop for OpenHandles {
    fn drop(&mut self) {
        for (_, resource) in self.0.take() {
            resource.release();
            resource.link().detach_object();
        }
    }
}

pub struct Link {
    pub event_loop: EventLoop,
    pub origin: RefCell<Origin>,
    hold: RefCell<Handle>,
    /// The object, and the place among the open handles.
    object: RefCell<Option<(JsObject, usize)>>,
    open_handles: Weak<OpenHandles>,
    is_closed: Cell<bool>,
    is_woken: Cell<bool>,
}

impl Link {
    pub fn new(origin: Origin, context: &mut Context) -> Self {
        let event_loop = context.event_loop().clone();
        let hold = event_loop.handle("handle");
        hold.set_active(false);
        Self {
            event_loop,
            origin: origin.into(),
            hold: hold.into(),
            object: RefCell::default(),
            open_handles: Rc::downgrade(&context.state()),
            is_closed: Cell::new(false),
            is_woken: Cell::new(false),
        }
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.get()
    }

    fn detach_object(&self) {
        self.origin.replace(Origin::root("closed handle"));
        self.name("closed handle");
        if let (Some((_, place)), Some(open)) = (self.object.take(), self.open_handles.upgrade()) {
            let resource = open.0.borrow_mut().try_remove(place);
            drop(resource);
        }
    }

    /// Gives it the name that `process.getActiveResourcesInfo` shows.
    pub fn name(&self, name: &'static str) {
        let hold = self.event_loop.handle(name);
        hold.set_active(false);
        hold.set_ref(self.hold.borrow().has_ref());
        self.hold.replace(hold);
    }

    /// Says whether it is waiting for input.
    pub fn set_active(&self, is_active: bool) {
        self.hold.borrow().set_active(is_active && !self.is_closed());
    }

    /// Calls the object's method `name`, if it has one, through the door.
    pub fn emit(
        &self,
        name: JsString,
        context: &mut Context,
        args: impl FnOnce(&mut Context) -> JsResult<Vec<JsValue>>,
    ) {
        let origin = self.origin.borrow().clone();
        self.emit_from(&origin, name, context, args);
    }

    pub(crate) fn emit_from(
        &self,
        origin: &Origin,
        name: JsString,
        context: &mut Context,
        args: impl FnOnce(&mut Context) -> JsResult<Vec<JsValue>>,
    ) {
        let Some((object, _)) = self.object.borrow().clone() else { return };
        door::enter(origin, context, |context| match object.get(name, context)?.as_callable() {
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
pub fn watch<T: Resource>(
    resource: &Rc<T>,
    device: &mut Device,
    interest: Interest,
    on_ready: fn(&Rc<T>, Ready, &mut Context),
) -> io::Result<()> {
    let (link, resource) = (resource.link(), Rc::downgrade(resource));
    link.is_woken.set(false);
    let watcher = link.event_loop.watch(device.as_fd(), interest, move |ready, context| {
        if let Some(resource) = resource.upgrade() {
            on_ready(&resource, ready, context);
        }
    })?;
    device.watcher = Some(watcher);
    Ok(())
}

/// Makes `object` the one that gets the events of `resource`, until it closes.
pub(crate) fn attach_object<T: Resource>(resource: &Rc<T>, object: JsObject) {
    let link = resource.link();
    let is_first = !link.is_closed() && link.object.borrow().is_none();
    if is_first && let Some(open) = link.open_handles.upgrade() {
        link.object.replace(Some((object, open.0.borrow_mut().insert(resource.clone()))));
    }
}

/// The `this` of a method after which events may come.
pub struct Live<T>(pub Rc<T>);

impl<T: Resource> FromArg for Live<T> {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        let resource = Rc::<T>::from_arg(value, name, context)?;
        attach_object(&resource, JsObject::from_arg(value, name, context)?);
        Ok(Self(resource))
    }
}

impl<T> Deref for Live<T> {
    type Target = Rc<T>;

    fn deref(&self) -> &Rc<T> {
        &self.0
    }
}

/// The descriptor closes now, and `callback` runs in the close phase. It runs after a second close
/// too, since a TLS socket and the socket under it share one handle.
fn close<T: Resource>(resource: Rc<T>, callback: Option<Function>) {
    let link = resource.link();
    let is_first = !link.is_closed.replace(true);
    link.set_active(false);
    let farewell = is_first.then(|| resource.clone().close()).flatten();
    let origin = link.origin.borrow().clone();
    link.event_loop.clone().on_close(move |context| {
        let link = resource.link();
        if let Some(farewell) = farewell {
            farewell(context);
        }
        if is_first {
            link.detach_object();
        }
        if let Some(Function(callback)) = callback {
            door::enter(&origin, context, |context| callback.call(&JsValue::undefined(), &[], context));
        }
    });
}

/// Adds the members that all handles have.
pub(crate) fn define_common<T: Resource>(class: Class<'_>) -> Class<'_> {
    let no_descriptor = || SysError::errno_of(&Errno::BADF.into());
    class
        .method("close", ["callback"], close::<T>)
        .method("ref", [], |this: Rc<T>| this.link().hold.borrow().set_ref(true))
        .method("unref", [], |this: Rc<T>| this.link().hold.borrow().set_ref(false))
        .method("hasRef", [], |this: Rc<T>| this.link().hold.borrow().has_ref())
        .method("getsockname", ["out"], |this: Rc<T>, out: JsObject, context: &mut Context| {
            address::report(this.with_socket(|socket| socket.local_addr()), &out, context)
        })
        .method("getpeername", ["out"], |this: Rc<T>, out: JsObject, context: &mut Context| {
            address::report(this.with_socket(|socket| socket.peer_addr()), &out, context)
        })
        .getter("fd", move |this: Rc<T>| {
            this.with_device(|device| device.map_or_else(no_descriptor, |it| it.number))
        })
}
