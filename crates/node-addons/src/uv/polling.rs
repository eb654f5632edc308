//! `uv_poll_t`, which watches a descriptor of the addon's.

use std::ffi::c_int;
use std::os::fd::{BorrowedFd, RawFd};
use std::rc::{Rc, Weak};

use coil_core::native::{Context, ContextExt, SysError};
use coil_loop::{Interest, Ready};
use coil_sys::descriptors::{is_readable, is_writable, set_nonblocking};

use super::handles::{HandlePtr, Kind, Run};
use super::{EINVAL, Loop};

// `uv_poll_event`.
const READABLE: c_int = 1;
const WRITABLE: c_int = 2;
const DISCONNECT: c_int = 4;

type Callback = extern "C" fn(HandlePtr, c_int, c_int);

fn borrow<'a>(descriptor: RawFd) -> BorrowedFd<'a> {
    // SAFETY: it is not negative, and the addon keeps it open while it is polled.
    unsafe { BorrowedFd::borrow_raw(descriptor) }
}

/// Those of `wanted` that hold now.
fn events_of(descriptor: RawFd, wanted: c_int, ready: Ready) -> c_int {
    let is_wanted = |event| wanted & event != 0;
    let events = [
        (READABLE, is_wanted(READABLE) && is_readable(borrow(descriptor)).unwrap_or(true)),
        (WRITABLE, is_wanted(WRITABLE) && is_writable(borrow(descriptor)).unwrap_or(true)),
        (DISCONNECT, is_wanted(DISCONNECT) && ready.read_closed),
    ];
    events.iter().filter(|(_, holds)| *holds).map(|(event, _)| event).sum()
}

/// libuv calls for as long as a descriptor is ready, and the loop only when it becomes so. So this asks again.
fn report(run: &Weak<Run>, wanted: c_int, callback: Callback, ready: Ready, context: &mut Context) {
    let Some(handle) = run.upgrade().and_then(|run| run.handle.upgrade()) else { return };
    let events = events_of(handle.descriptor.get(), wanted, ready);
    if events != 0 {
        handle.call_back(context, || callback(handle.pointer, 0, events));
        if let Some(run) = run.upgrade() {
            run.watcher.borrow().as_ref().inspect(|watcher| watcher.still_ready(ready));
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn uv_poll_init(event_loop: &'static Loop, pointer: HandlePtr, descriptor: RawFd) -> c_int {
    if descriptor < 0 {
        return EINVAL;
    }
    match set_nonblocking(borrow(descriptor)) {
        Ok(()) => pointer.init(event_loop, Kind::Poll, |handle| handle.descriptor.set(descriptor)),
        Err(error) => SysError::errno_of(&error),
    }
}

#[unsafe(no_mangle)]
extern "C" fn uv_poll_init_socket(event_loop: &'static Loop, pointer: HandlePtr, socket: RawFd) -> c_int {
    uv_poll_init(event_loop, pointer, socket)
}

#[unsafe(no_mangle)]
extern "C" fn uv_poll_start(pointer: HandlePtr, wanted: c_int, callback: Option<Callback>) -> c_int {
    let Some(callback) = callback.filter(|_| wanted != 0) else { return pointer.stop() };
    if wanted & !(READABLE | WRITABLE | DISCONNECT) != 0 {
        return EINVAL;
    }
    let interest =
        if wanted & WRITABLE == 0 { Interest::READABLE } else { Interest::READABLE | Interest::WRITABLE };
    pointer.start(|run, context| {
        let (Some(handle), weak) = (run.handle.upgrade(), Rc::downgrade(run)) else { return EINVAL };
        let on_ready = move |ready, context: &mut Context| report(&weak, wanted, callback, ready, context);
        match context.event_loop().watch(borrow(handle.descriptor.get()), interest, on_ready) {
            Ok(watcher) => {
                run.watcher.replace(Some(watcher));
                0
            }
            Err(error) => SysError::errno_of(&error),
        }
    })
}

#[unsafe(no_mangle)]
extern "C" fn uv_poll_stop(pointer: HandlePtr) -> c_int {
    pointer.stop()
}
