//! The few functions of libuv that addons call, on Coil's loop.
//!
//! An addon allocates libuv's structures itself. Coil fills in the fields that `uv.h` makes public, and keeps
//! the rest of a handle in a table, by its address.

mod handles;
mod polling;
mod signals;
mod system;
mod threads;
mod timers;
mod work;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ffi::c_int;
use std::rc::Rc;
use std::sync::Mutex;

use coil_core::mutex::lock;
use coil_core::native::{Context, ContextExt};
use coil_loop::{Receiver, Sender};
use handles::{Handle, Kind};

use crate::abi::Data;
use crate::addons::Addons;

// The error codes of libuv on Linux.
const EBUSY: c_int = -16;
const EINVAL: c_int = -22;

/// What a `uv_loop_t*` points at. Each addon has its own view of the runtime's loop, so that its work
/// has its name. Other threads keep the pointer, so it is never freed.
#[repr(C)]
pub struct Loop {
    /// The field of `uv_loop_t` that is the addon's.
    data: std::cell::Cell<Data>,
    addons: &'static Addons,
    name: &'static str,
    /// Takes the address of a `uv_async_t`, until the runtime ends.
    wake: Mutex<Option<Sender<usize>>>,
}

#[derive(Default)]
struct State {
    loops: RefCell<BTreeMap<&'static str, &'static Loop>>,
    handles: RefCell<BTreeMap<usize, Rc<Handle>>>,
    channel: OnceCell<(Sender<usize>, Receiver<Context>)>,
}

impl Loop {
    pub fn named(name: &'static str, context: &mut Context) -> &'static Self {
        let state = context.state::<State>();
        let wake =
            Some(state.channel.get_or_init(|| context.event_loop().channel(signals::deliver)).0.clone());
        let new = Self { data: Data::NULL.into(), addons: Addons::of(context), name, wake: wake.into() };
        state.loops.borrow_mut().entry(name).or_insert_with(|| Box::leak(Box::new(new)))
    }

    /// Runs the body of a function that only the loop's thread may call. `None` if it could not run.
    fn with_context<T>(&self, body: impl FnOnce(&mut Context) -> T) -> Option<T> {
        self.addons.guard(|| self.addons.with_context(|context| Ok(body(context)))).ok()
    }
}

/// In Node this is the main thread's loop, which is of no use to a worker or to a host's runtime.
#[unsafe(no_mangle)]
extern "C" fn uv_default_loop() -> Option<&'static Loop> {
    let addons = Addons::running()?;
    addons.guard(|| addons.with_context(|context| Ok(Loop::named("addon", context)))).ok()
}

#[unsafe(no_mangle)]
extern "C" fn uv_now(event_loop: &Loop) -> u64 {
    event_loop.with_context(|context| context.event_loop().now_ms()).unwrap_or_default()
}

fn all_handles(context: &mut Context) -> Vec<Rc<Handle>> {
    context.state::<State>().handles.borrow().values().cloned().collect()
}

/// For a loop that has stopped: delivers the signals and closes that wait. False if there were none.
pub fn flush(context: &mut Context) -> bool {
    let mut has_delivered = false;
    for handle in all_handles(context) {
        if handle.is_closing() {
            let closer = handle.closer(context.state());
            _ = Addons::of(context).run(context, closer);
        } else if handle.take_signal() {
            _ = Addons::of(context).run(context, || handle.call());
        } else {
            continue;
        }
        has_delivered = true;
    }
    has_delivered
}

/// Whether another thread can still have a callback run.
pub fn may_be_signalled(context: &mut Context) -> bool {
    all_handles(context).iter().any(|handle| handle.kind == Kind::Async)
}

/// Lets go of the runtime's loop.
pub fn close(context: &mut Context) {
    let state = context.state::<State>();
    state.loops.take().into_values().for_each(|event_loop| drop(lock(&event_loop.wake).take()));
    state.handles.take();
}
