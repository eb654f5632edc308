//! What all of libuv's handles have in common.

use std::cell::{Cell, RefCell};
use std::ffi::c_int;
use std::os::fd::RawFd;
use std::ptr::NonNull;
use std::rc::{Rc, Weak};
use std::sync::atomic::{AtomicBool, Ordering};

use coil_core::native::{Context, ContextExt};
use coil_core::resource::Resource;
use coil_loop::{TimerId, Watcher};

use super::{EINVAL, Loop, State};
use crate::abi::Data;

/// The values of `uv_handle_type` that Coil has.
#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub(super) enum Kind {
    Async = 1,
    Check = 2,
    Idle = 6,
    Poll = 8,
    Prepare = 9,
    Timer = 13,
}

/// The sizes that `uv.h` gives them.
const SIZES: [(Kind, usize); 6] = [
    (Kind::Async, 128),
    (Kind::Check, 120),
    (Kind::Idle, 120),
    (Kind::Poll, 160),
    (Kind::Prepare, 120),
    (Kind::Timer, 152),
];

/// The start of a `uv_handle_t`.
#[repr(C)]
struct Header {
    data: Data,
    event_loop: &'static Loop,
    kind: Kind,
    /// This lies in libuv's private part.
    is_signalled: AtomicBool,
}

/// `uv_handle_t*`. The addon promises that it was initialized, and stays in place until it has closed.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct HandlePtr(NonNull<Header>);

/// The callback of any handle but a `uv_poll_t`.
pub(super) type Callback = extern "C" fn(HandlePtr);

impl HandlePtr {
    pub(super) fn address(self) -> usize {
        self.0.addr().get()
    }

    pub(super) fn event_loop(self) -> &'static Loop {
        // SAFETY: see the type.
        unsafe { (*self.0.as_ptr()).event_loop }
    }

    /// Gives what it was before.
    pub(super) fn set_signalled(self, is_signalled: bool) -> bool {
        // SAFETY: see the type.
        unsafe { &(*self.0.as_ptr()).is_signalled }.swap(is_signalled, Ordering::AcqRel)
    }

    /// Makes a handle of the addon's memory, and lets `finish` set it up. Its `data` stays as it is.
    pub(super) fn init(self, event_loop: &'static Loop, kind: Kind, finish: impl FnOnce(&Handle)) -> c_int {
        let header = self.0.as_ptr();
        // SAFETY: the addon has given room for a whole handle.
        unsafe {
            (&raw mut (*header).event_loop).write(event_loop);
            (&raw mut (*header).kind).write(kind);
            (&raw mut (*header).is_signalled).write(false.into());
        }
        let registered = event_loop.with_context(|context| {
            let handle = Handle {
                pointer: self,
                kind,
                hold: context.event_loop().handle("Addon"),
                callback: Cell::default(),
                descriptor: Cell::default(),
                running: RefCell::default(),
                is_closing: Cell::default(),
            };
            handle.hold.set_active(false);
            finish(&handle);
            context.state::<State>().handles.borrow_mut().insert(self.address(), handle.into());
        });
        registered.map_or(EINVAL, |()| 0)
    }

    /// Runs the body of a function that only the loop's thread may call. `None` for a handle that has closed.
    pub(super) fn with<T>(self, body: impl FnOnce(&Rc<Handle>, &mut Context) -> T) -> Option<T> {
        self.event_loop().with_context(|context| Some(body(&find(self.address(), context)?, context)))?
    }

    /// Stops the handle if it is running, and has `arm` start it afresh.
    pub(super) fn start(self, arm: impl FnOnce(&Rc<Run>, &mut Context) -> c_int) -> c_int {
        let started = self.with(|handle, context| {
            if handle.is_closing() {
                return EINVAL;
            }
            handle.stop(context);
            let run = Rc::new(Run {
                handle: Rc::downgrade(handle),
                timer: Cell::default(),
                watcher: RefCell::default(),
            });
            let code = arm(&run, context);
            handle.hold.set_active(code == 0);
            handle.running.replace((code == 0).then_some(run));
            code
        });
        started.unwrap_or(EINVAL)
    }

    pub(super) fn stop(self) -> c_int {
        self.with(|handle, context| handle.stop(context)).map_or(EINVAL, |()| 0)
    }
}

pub(super) fn find(address: usize, context: &mut Context) -> Option<Rc<Handle>> {
    context.state::<State>().handles.borrow().get(&address).cloned()
}

/// A handle's time from a start to a stop. The loop's callbacks hold it weakly, and so miss one that has stopped.
pub(super) struct Run {
    pub(super) handle: Weak<Handle>,
    pub(super) timer: Cell<Option<TimerId>>,
    pub(super) watcher: RefCell<Option<Watcher<Context>>>,
}

pub(super) struct Handle {
    pub(super) pointer: HandlePtr,
    pub(super) kind: Kind,
    pub(super) hold: coil_loop::Handle,
    /// That of a `uv_async_t`, and then that of `uv_close`.
    pub(super) callback: Cell<Option<Callback>>,
    /// That of a `uv_poll_t`.
    pub(super) descriptor: Cell<RawFd>,
    running: RefCell<Option<Rc<Run>>>,
    is_closing: Cell<bool>,
}

impl Handle {
    pub(super) fn is_closing(&self) -> bool {
        self.is_closing.get()
    }

    /// Whether a thread has signalled it since this was last asked.
    pub(super) fn take_signal(&self) -> bool {
        !self.is_closing() && self.pointer.set_signalled(false)
    }

    pub(super) fn call(&self) {
        self.callback.get().inspect(|callback| callback(self.pointer));
    }

    /// Runs `code` from the loop.
    pub(super) fn call_back(&self, context: &mut Context, code: impl FnOnce()) {
        let event_loop = self.pointer.event_loop();
        event_loop.addons.call_back(&Resource::root(event_loop.name), context, code);
    }

    pub(super) fn stop(&self, context: &Context) {
        self.hold.set_active(false);
        if let Some(run) = self.running.take() {
            run.timer.take().inspect(|timer| context.event_loop().cancel_timer(*timer));
            run.watcher.take();
        }
    }

    /// The last step, after which the addon may free the handle.
    pub(super) fn closer(&self, state: Rc<State>) -> impl FnOnce() {
        move || {
            state.handles.borrow_mut().remove(&self.pointer.address());
            self.call();
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn uv_close(pointer: HandlePtr, callback: Option<Callback>) {
    pointer.with(|handle, context| {
        if !handle.is_closing.replace(true) {
            handle.stop(context);
            handle.callback.set(callback);
            let handle = handle.clone();
            context.event_loop().on_close(move |context| {
                let closer = handle.closer(context.state());
                handle.call_back(context, closer);
            });
        }
    });
}

#[unsafe(no_mangle)]
extern "C" fn uv_ref(pointer: HandlePtr) {
    pointer.with(|handle, _| handle.hold.set_ref(true));
}

#[unsafe(no_mangle)]
extern "C" fn uv_unref(pointer: HandlePtr) {
    pointer.with(|handle, _| handle.hold.set_ref(false));
}

#[unsafe(no_mangle)]
extern "C" fn uv_has_ref(pointer: HandlePtr) -> c_int {
    pointer.with(|handle, _| handle.hold.has_ref()).unwrap_or(false).into()
}

#[unsafe(no_mangle)]
extern "C" fn uv_is_active(pointer: HandlePtr) -> c_int {
    let is_active = |handle: &Handle| {
        !handle.is_closing() && (handle.kind == Kind::Async || handle.running.borrow().is_some())
    };
    pointer.with(|handle, _| is_active(handle)).unwrap_or(false).into()
}

#[unsafe(no_mangle)]
extern "C" fn uv_is_closing(pointer: HandlePtr) -> c_int {
    pointer.with(|handle, _| handle.is_closing()).unwrap_or(true).into()
}

#[unsafe(no_mangle)]
extern "C" fn uv_handle_size(kind: c_int) -> usize {
    SIZES.iter().find(|row| row.0 as c_int == kind).map_or(usize::MAX, |row| row.1)
}

#[unsafe(no_mangle)]
extern "C" fn uv_handle_get_data(data: &Data) -> Data {
    *data
}

#[unsafe(no_mangle)]
extern "C" fn uv_handle_set_data(place: crate::abi::Out<Data>, data: Data) {
    place.offer(data);
}

#[unsafe(no_mangle)]
extern "C" fn uv_handle_get_loop(pointer: HandlePtr) -> &'static Loop {
    pointer.event_loop()
}
