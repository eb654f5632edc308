//! `uv_async_t`, by which another thread wakes the loop.

use std::ffi::c_int;

use coil_core::mutex::lock;
use coil_core::native::Context;
use coil_core::simulation::note_outside;

use super::Loop;
use super::handles::{Callback, HandlePtr, Kind, find};

#[unsafe(no_mangle)]
extern "C" fn uv_async_init(
    event_loop: &'static Loop,
    pointer: HandlePtr,
    callback: Option<Callback>,
) -> c_int {
    pointer.init(event_loop, Kind::Async, |handle| {
        handle.callback.set(callback);
        handle.hold.set_active(true);
    })
}

#[unsafe(no_mangle)]
extern "C" fn uv_async_send(pointer: HandlePtr) -> c_int {
    // Once it is signalled, the callback may free it.
    let event_loop = pointer.event_loop();
    if !pointer.set_signalled(true) {
        lock(&event_loop.wake).as_ref().inspect(|wake| _ = wake.send(pointer.address()));
    }
    0
}

pub(super) fn deliver(address: usize, context: &mut Context) {
    if let Some(handle) = find(address, context) {
        note_outside("an addon's thread", context);
        handle.call_back(context, || {
            if handle.take_signal() {
                handle.call();
            }
        });
    }
}
