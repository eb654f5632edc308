//! `setTimeout`, `setInterval` and their objects.

use std::cell::{OnceCell, RefCell};
use std::num::NonZero;

use boa_engine::{Finalize, JsData, JsSymbol, Trace};
use coil_core::context::Core;
use coil_core::door;
use coil_core::library::call_export;
use coil_core::native::{
    Context, ContextExt, FromArg, Function, IntoJs, JsArgs, JsObject, JsResult, JsValue, Nullable,
    define_method, new_object, raw_function,
};
use coil_core::resource::{AsyncId, Kind, Resource, SlimResource};
use coil_loop::TimerId;
use rustc_hash::FxHashMap;

const MAX_DELAY: f64 = i32::MAX as f64;
/// What `_idleTimeout` reads once the timer is cleared. Old packages write it to stop one.
const CLEARED: f64 = -1.0;

#[derive(Finalize, JsData, Trace)]
struct Timeout {
    callback: JsValue,
    args: Box<[JsValue]>,
    /// It lacks its object, which is the timer itself.
    resource: SlimResource,
    delay: f64,
    start: u64,
    repeats: bool,
    has_ref: bool,
    is_over: bool,
    #[unsafe_ignore_trace]
    armed: Option<TimerId>,
    /// Given when a script first uses the timer as a number.
    #[unsafe_ignore_trace]
    number: Option<NonZero<AsyncId>>,
}

impl Timeout {
    fn resource(&self) -> Resource {
        self.resource.clone().widen(Kind::Timeout)
    }
}

#[derive(Default)]
struct Timeouts {
    prototype: OnceCell<JsObject>,
    by_number: RefCell<FxHashMap<AsyncId, JsObject>>,
    /// The timer whose callback is running. The loop no longer has it.
    firing: RefCell<Option<JsObject>>,
}

fn with<T>(timer: &JsObject, action: impl FnOnce(&mut Timeout) -> T) -> Option<T> {
    timer.downcast_mut::<Timeout>().map(|mut state| action(&mut state))
}

fn prototype(context: &mut Context) -> JsResult<JsObject> {
    let timeouts = context.state::<Timeouts>();
    if let Some(prototype) = timeouts.prototype.get() {
        return Ok(prototype.clone());
    }
    let prototype = super::timer_class("Timeout", context)
        .method("ref", [], |this: JsObject, context: &mut Context| set_ref(this, true, context))
        .method("unref", [], |this: JsObject, context: &mut Context| set_ref(this, false, context))
        .method("hasRef", [], |this: JsObject| with(&this, |it| it.has_ref))
        .method("refresh", [], refresh)
        .raw_method("close", 0, close)
        .getter("_destroyed", |this: JsObject| with(&this, |it| it.is_over))
        .getter("_idleStart", |this: JsObject| with(&this, |it| it.start))
        .getter("_timerArgs", |this: JsObject| {
            with(&this, |it| it.args.to_vec()).filter(|args| !args.is_empty())
        })
        .accessor(
            "_idleTimeout",
            |this: JsObject| with(&this, |it| it.delay),
            |this: JsObject, delay: f64| with(&this, |it| it.delay = delay),
        )
        .accessor(
            "_onTimeout",
            |this: JsObject| with(&this, |it| it.callback.clone()),
            |this: JsObject, callback: JsValue| with(&this, |it| it.callback = callback),
        )
        .accessor(
            "_repeat",
            |this: JsObject| Nullable(with(&this, |it| it.repeats.then_some(it.delay)).flatten()),
            |this: JsObject, period: JsValue| with(&this, |it| it.repeats = period.to_boolean()),
        )
        .prototype;
    define_method(
        &prototype,
        JsSymbol::to_primitive(),
        raw_function("[Symbol.toPrimitive]", 0, to_number, context),
    );
    super::define_dispose(&prototype, close, context)?;
    Ok(timeouts.prototype.get_or_init(|| prototype).clone())
}

pub(super) fn set_timeout(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    create(Resource::new(Kind::Timeout, context), false, args, context)
}

pub(super) fn set_interval(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    create(Resource::new(Kind::Timeout, context).labelled("setInterval"), true, args, context)
}

fn create(resource: Resource, repeats: bool, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    boa_gc::note_list::<JsValue>(args.len());
    let state = Timeout {
        callback: Function::from_arg(args.get_or_undefined(0), "callback", context)?.0.into(),
        delay: delay(args.get_or_undefined(1), context)?,
        args: args.get(2..).unwrap_or_default().into(),
        resource: resource.clone().into(),
        repeats,
        start: 0,
        has_ref: true,
        is_over: false,
        armed: None,
        number: None,
    };
    let timer = new_object(Some(prototype(context)?), state, context);
    resource.shown_as(timer.clone()).announce(context);
    arm(&timer, context.event_loop().now_ms(), context);
    Ok(timer.into())
}

/// A timer that has fired starts again as a new resource, in the same async context.
fn refresh(timer: JsObject, context: &mut Context) -> JsObject {
    let revived = with(&timer, |state| {
        (state.is_over && state.delay >= 0.0).then(|| {
            let resource =
                state.resource().successor(context).triggered_by(context.resources().current_ids().0);
            state.resource = resource.clone().into();
            resource
        })
    });
    if let Some(resource) = revived.flatten() {
        resource.shown_as(timer.clone()).announce(context);
    }
    arm(&timer, context.event_loop().now_ms(), context);
    timer
}

fn delay(given: &JsValue, context: &mut Context) -> JsResult<f64> {
    let delay = if given.is_undefined() { 1.0 } else { given.to_number(context)? };
    if !(0.0..=MAX_DELAY).contains(&delay) {
        call_export("timers/warnings.js", "warnOfDelay", &[delay.into()], context)?;
        return Ok(1.0);
    }
    Ok(delay.max(1.0))
}

/// Puts the timer at the end of the list for its delay, unless it was cleared.
fn arm(timer: &JsObject, start: u64, context: &Context) {
    let Core { event_loop, probe, .. } = &**context.core();
    with(timer, |state| {
        if state.delay < 0.0 {
            return;
        }
        state.armed.inspect(|id| event_loop.cancel_timer(*id));
        let fired = timer.clone();
        let id = event_loop.start_timer_from(start, state.delay as u64, move |context| fire(&fired, context));
        if !state.has_ref {
            event_loop.set_timer_ref(id, false);
        }
        (state.armed, state.start, state.is_over) = (Some(id), start, false);
        probe
            .get()
            .inspect(|probe| probe.note_timer(&state.resource(), state.has_ref.then_some(state.delay)));
    });
}

fn fire(timer: &JsObject, context: &mut Context) {
    let Some((Some(callback), args, resource, start)) = with(timer, |state| {
        state.armed = None;
        let start = state.repeats.then(|| context.event_loop().now_ms());
        (state.callback.as_callable(), state.args.to_vec(), state.resource(), start)
    }) else {
        return retire(timer, context);
    };
    let completed = door::enter(&resource.shown_as(timer.clone()), context, |context| {
        let timeouts = context.state::<Timeouts>();
        timeouts.firing.replace(Some(timer.clone()));
        let result = callback.call(&timer.clone().into(), &args, context);
        timeouts.firing.take();
        // An interval starts again even if it threw, and before the ticks that it left.
        let may_repeat = !context.core().watch.is_stopping_busy_code();
        match with(timer, |state| (may_repeat && state.repeats && state.delay >= 0.0, state.armed.is_some()))
        {
            Some((true, _)) => arm(timer, start.unwrap_or_else(|| context.event_loop().now_ms()), context),
            Some((false, false)) => retire(timer, context),
            _ => {}
        }
        result
    });
    if completed.is_none() {
        // If this was the last timer that was due, its ticks still run before any I/O.
        context.event_loop().defer(door::drain_leftovers);
    }
}

/// Whether a timer's callback is running, and that timer still counts as an active resource.
pub(crate) fn is_firing(context: &mut Context) -> bool {
    let timer = context.state::<Timeouts>().firing.borrow().clone();
    timer
        .is_some_and(|timer| with(&timer, |it| it.has_ref && !it.is_over && it.armed.is_none()) == Some(true))
}

fn retire(timer: &JsObject, context: &mut Context) {
    let number = with(timer, |state| {
        if !std::mem::replace(&mut state.is_over, true) {
            let Core { resources, probe, .. } = &**context.core();
            resources.end(state.resource.id());
            probe.get().inspect(|probe| probe.note_timer(&state.resource(), None));
        }
        state.number
    });
    if let Some(number) = number.flatten() {
        context.state::<Timeouts>().by_number.borrow_mut().remove(&number.get());
    }
}

pub(super) fn clear(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let given = args.get_or_undefined(0);
    if given.is_number() || given.is_string() {
        let number = given.to_string(context)?.to_std_string_lossy().parse::<AsyncId>().ok();
        let timer =
            number.and_then(|number| context.state::<Timeouts>().by_number.borrow().get(&number).cloned());
        close(&timer.into_js(context)?, &[], context)?;
    } else {
        close(given, &[], context)?;
    }
    Ok(JsValue::undefined())
}

fn close(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if let Some(timer) = this.as_object() {
        with(&timer, |state| {
            (state.callback, state.delay) = (JsValue::null(), CLEARED);
            state.armed.take().inspect(|id| context.event_loop().cancel_timer(*id));
        });
        retire(&timer, context);
    }
    Ok(this.clone())
}

fn set_ref(timer: JsObject, has_ref: bool, context: &Context) -> JsObject {
    with(&timer, |state| {
        state.has_ref = has_ref;
        if let Some(id) = state.armed {
            let Core { event_loop, probe, .. } = &**context.core();
            event_loop.set_timer_ref(id, has_ref);
            probe.get().inspect(|probe| probe.note_timer(&state.resource(), has_ref.then_some(state.delay)));
        }
    });
    timer
}

fn to_number(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (timer, timeouts) = (this.to_object(context)?, context.state::<Timeouts>());
    let number = with(&timer, |state| {
        let number = state.number.map_or(state.resource.id(), NonZero::get);
        state.number = NonZero::new(number);
        if !state.is_over {
            timeouts.by_number.borrow_mut().insert(number, timer.clone());
        }
        number
    });
    number.into_js(context)
}
