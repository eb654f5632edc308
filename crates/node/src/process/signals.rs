//! Signals as events of `process`.
//!
//! Only a runtime that speaks for the real process catches real signals or sends any. An embedded
//! script that signals "itself" reaches its own listeners, never its host.

use std::cell::RefCell;
use std::io;
use std::os::fd::AsFd;
use std::rc::Rc;

use coil_core::halt::{Halt, halt};
use coil_core::native::system_error::short_error;
use coil_core::native::{
    Context, ContextExt, Exports, IntoJs, JsError, JsObject, JsResult, JsValue, SysError, function, invoke,
    js_string,
};
use coil_core::permission::{self, Access};
use coil_core::process::emit;
use coil_core::resource::{Kind, OpenResource, Resource};
use coil_core::{diagnostics, door};
use coil_loop::{Interest, Watcher};
use coil_sys::errno::Errno;
use coil_sys::signals::{self, Deliveries};
use rustc_hash::FxHashMap;

use super::object;
use crate::events;

#[derive(Default)]
struct Signals(RefCell<FxHashMap<i32, Caught>>);

struct Caught {
    /// It is first, so that it is dropped before the descriptor closes.
    _watcher: Watcher<Context>,
    deliveries: Rc<Deliveries>,
    /// Present while the script listens.
    listening: Option<OpenResource>,
}

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.function("signalNumber", ["name"], |name: String| signals::number(&name));
}

pub(super) fn follow_listeners(process: &JsObject, context: &mut Context) -> JsResult<()> {
    process.set(js_string!("_kill"), function("_kill", ["pid", "signal"], kill, context), true, context)?;
    if !context.process().is_real || context.settings().is_worker() {
        return Ok(());
    }
    let added = function("startListeningIfSignal", ["type"], listener_added, context);
    let removed = function("stopListeningIfSignal", ["type"], listener_removed, context);
    events::on(&process.clone().into(), &[js_string!("removeListener").into(), removed.into()], context)?;
    events::on(&process.clone().into(), &[js_string!("newListener").into(), added.into()], context).map(drop)
}

fn number_of(event: &JsValue) -> Option<i32> {
    signals::number(&event.as_string()?.to_std_string_lossy())
}

fn resource_for(number: i32, context: &mut Context) -> Option<Resource> {
    Some(context.state::<Signals>().0.borrow().get(&number)?.listening.as_ref()?.resource())
}

fn listener_added(event: JsValue, context: &mut Context) -> JsResult<()> {
    let Some(number) = number_of(&event) else { return Ok(()) };
    context.core().listened_signals.set_listening(number, true);
    let signals = context.state::<Signals>();
    if resource_for(number, context).is_some() {
        return Ok(());
    }
    let earlier = signals.0.borrow_mut().remove(&number);
    let mut caught = match earlier.map_or_else(|| catch(number, context), Ok) {
        Ok(caught) => caught,
        Err(error) => {
            let error = short_error(SysError::errno_of(&error), "uv_signal_start".into(), context)?;
            return Err(JsError::from_opaque(error));
        }
    };
    caught.deliveries.set_wanted(true);
    caught.listening =
        Some(OpenResource::new(Resource::new(Kind::Signal, context).announce(context), context));
    signals.0.borrow_mut().insert(number, caught);
    Ok(())
}

fn listener_removed(event: JsValue, context: &mut Context) -> JsResult<()> {
    if let Some(number) = number_of(&event)
        && !invoke(&object(context), js_string!("listenerCount"), &[event], context)?.to_boolean()
        && let Some(caught) = context.state::<Signals>().0.borrow_mut().get_mut(&number)
    {
        caught.listening = None;
        let listened = &context.core().listened_signals;
        listened.set_listening(number, false);
        caught.deliveries.set_wanted(listened.is_intercepted(number));
    }
    Ok(())
}

fn catch(number: i32, context: &Context) -> io::Result<Caught> {
    let deliveries = Rc::new(Deliveries::catch(number)?);
    let waiting = deliveries.clone();
    let watcher = context.event_loop().watch(deliveries.as_fd(), Interest::READABLE, move |_, context| {
        while waiting.take_one() {
            diagnostics::note_signal(number, context);
            // Diagnostics hold back the default action from a signal that had a listener a moment ago.
            if !deliver(number, context) && context.core().listened_signals.is_intercepted(number) {
                diagnostics::finish(context);
                signals::act_by_default(number);
            }
        }
    })?;
    Ok(Caught { _watcher: watcher, deliveries, listening: None })
}

/// Keeps from the listeners an arrival that has been acted on already.
pub(crate) fn discard_one(number: i32, context: &mut Context) {
    if let Some(caught) = context.state::<Signals>().0.borrow().get(&number) {
        caught.deliveries.take_one();
    }
}

/// True if anything listened.
fn deliver(number: i32, context: &mut Context) -> bool {
    let resource = resource_for(number, context).unwrap_or(Resource::root("signal"));
    let heard = door::enter(&resource, context, |context| {
        let mut heard = false;
        for name in signals::names(number) {
            heard |= emit(name, &[name.into_js(context)?, number.into()], context)?;
        }
        Ok(heard)
    });
    heard != Some(false)
}

/// Returns 0 or a negative error number.
fn kill(pid: JsValue, number: i32, context: &mut Context) -> JsResult<i32> {
    let pid = pid.to_i32(context)?;
    let is_self = pid.cast_unsigned() == std::process::id();
    if context.process().is_real {
        if !is_self {
            permission::require(Access::ChildProcess, context)?;
        }
        let reaches_self = is_self || pid == 0 || pid == -1 || pid.unsigned_abs() == std::process::id();
        if reaches_self
            && number != 0
            && signals::is_fatal(number)
            && !context.core().listened_signals.contains(number)
        {
            coil_node_coverage::write(context);
        }
        return Ok(signals::send(pid, number).map_or_else(|error| SysError::errno_of(&error), |()| 0));
    }
    if !is_self {
        return Ok(Errno::PERM.negative());
    }
    if number != 0 {
        context.event_loop().defer(move |context| {
            if !deliver(number, context) && signals::is_fatal(number) {
                halt(Halt::Exit(128 + number), context);
            }
        });
    }
    Ok(0)
}
