//! Tells `perf_hooks` of each collection of the thread's heap, for as long as it asks.

use std::cell::RefCell;

use boa_gc::{Cause, Collection, Extent, Observer};
use coil_core::door;
use coil_core::native::{Context, ContextExt, Exports, Function, JsObject, JsResult, JsValue};
use coil_core::resource::Resource;

use crate::perf_hooks::TimeOrigin;

// Node's `NODE_PERFORMANCE_GC_*`.
const KIND_MINOR: u32 = 1;
const KIND_MAJOR: u32 = 4;
const KIND_INCREMENTAL: u32 = 8;
const FLAGS_NO: u32 = 0;
const FLAGS_FORCED: u32 = 4;
const FLAGS_ALL_AVAILABLE_GARBAGE: u32 = 16;

#[derive(Default)]
struct Watch(RefCell<Option<(JsObject, Observer)>>);

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("watchCollections", ["listener"], watch);
    Ok(())
}

/// `listener` gets the start, the duration, the kind and the flags. With none, the reports end.
fn watch(listener: Option<Function>, context: &mut Context) {
    let event_loop = context.event_loop().clone();
    let origin = TimeOrigin::of(context);
    // No script can run where a collection ends, and its report must not keep the loop alive.
    let note = move |Collection { start, duration, cause, extent }| {
        let start = origin.until(event_loop.clock().now()).saturating_sub(start.elapsed());
        let times = [start, duration].map(|time| time.as_secs_f64() * 1000.0);
        event_loop.before_immediates(move |context| report(times, cause, extent, context));
    };
    context.state::<Watch>().0.replace(listener.map(|Function(listener)| (listener, Observer::new(note))));
}

fn report([start, duration]: [f64; 2], cause: Cause, extent: Extent, context: &mut Context) {
    let listener = context.state::<Watch>().0.borrow().as_ref().map(|(listener, _)| listener.clone());
    let Some(listener) = listener else { return };
    let flags = match cause {
        Cause::Growth => FLAGS_NO,
        Cause::MemoryLimit => FLAGS_ALL_AVAILABLE_GARBAGE,
        Cause::Request => FLAGS_FORCED,
    };
    let kind = match extent {
        Extent::Young => KIND_MINOR,
        Extent::Step => KIND_INCREMENTAL,
        Extent::Full => KIND_MAJOR,
    };
    let args = [start.into(), duration.into(), kind.into(), flags.into()];
    door::enter(&Resource::root("gc"), context, |context| {
        listener.call(&JsValue::undefined(), &args, context)
    });
}
