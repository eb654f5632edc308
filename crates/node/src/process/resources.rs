//! Time, memory and what keeps the loop alive.

use std::time::Duration;

use boa_engine::JsBigInt;
use coil_core::native::{
    Context, ContextExt, Exports, JsObject, JsResult, JsValue, function, js_string, object, out_of_range,
};
use coil_core::resource::{self, Kind, Listing};
use coil_sys::process::{
    available_memory, constrained_memory, resident_memory, resource_usage, shared_objects,
};

use crate::v8::Heap;

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.function("usageCounters", ["ofThread"], |of_thread: bool| resource_usage(of_thread).to_vec());
    exports.function("sharedObjects", [], shared_objects);
    exports.function("handleStates", [], |context: &mut Context| {
        let states = context.event_loop().handle_states().into_iter();
        states.map(|state| (state.kind, state.is_active, state.is_referenced)).collect::<Vec<_>>()
    });
    exports.function("openHandles", [], |context: &mut Context| {
        resource::listed_objects(Listing::Handle, context)
    });
    exports.function("openRequests", [], |context: &mut Context| {
        resource::listed_objects(Listing::Request, context)
    });
    exports.function("isLoopAlive", [], |context: &mut Context| context.event_loop().is_alive());
}

pub(super) fn add_members(members: &mut Exports<'_>) -> JsResult<()> {
    let context = &mut *members.context;
    let hrtime = function("hrtime", ["time"], hrtime, context);
    let nanoseconds = |context: &mut Context| JsBigInt::from(now(context).as_nanos());
    hrtime.create_data_property(
        js_string!("bigint"),
        function("bigint", [], nanoseconds, context),
        context,
    )?;
    let memory_usage = function("memoryUsage", [], memory_usage, context);
    memory_usage.create_data_property(
        js_string!("rss"),
        function("rss", [], resident_memory, context),
        context,
    )?;

    members.value("hrtime", hrtime);
    members.value("memoryUsage", memory_usage);
    members.function("uptime", [], |context: &mut Context| {
        crate::perf_hooks::TimeOrigin::of(context).until(now(context)).as_secs_f64()
    });
    members.function("availableMemory", [], available_memory);
    members.function("constrainedMemory", [], constrained_memory);
    members.function("getActiveResourcesInfo", [], active_resources);
    Ok(())
}

fn now(context: &Context) -> Duration {
    context.event_loop().clock().now()
}

fn hrtime(earlier: Option<Vec<JsValue>>, context: &mut Context) -> JsResult<(f64, f64)> {
    let (seconds, nanoseconds) = match earlier.as_deref() {
        None => (0.0, 0.0),
        Some([seconds, nanoseconds]) => (seconds.to_number(context)?, nanoseconds.to_number(context)?),
        Some(other) => return Err(out_of_range("time", "2", &other.len().into(), context)),
    };
    let now = now(context);
    let (seconds, nanoseconds) =
        (now.as_secs() as f64 - seconds, f64::from(now.subsec_nanos()) - nanoseconds);
    Ok(if nanoseconds < 0.0 { (seconds - 1.0, nanoseconds + 1e9) } else { (seconds, nanoseconds) })
}

fn memory_usage(context: &mut Context) -> JsResult<JsObject> {
    let resident = resident_memory();
    let heap = Heap::measure(context);
    let figures = [
        ("rss", resident as usize),
        ("heapTotal", heap.total),
        ("heapUsed", heap.used),
        ("external", heap.external),
        ("arrayBuffers", heap.external),
    ];
    object(figures.map(|(name, bytes)| (name, bytes.into())), context)
}

fn active_resources(context: &mut Context) -> Vec<&'static str> {
    let mut kinds = resource::listed_kinds(Listing::Request, context);
    kinds.extend(resource::listed_kinds(Listing::Handle, context));
    let (timers, immediates) = context.event_loop().referenced_timers_and_immediates();
    let firing = usize::from(crate::timers::timeout::is_firing(context));
    kinds.extend(std::iter::repeat_n(Kind::Timeout, timers + firing));
    kinds.extend(std::iter::repeat_n(Kind::Immediate, immediates));
    kinds.into_iter().map(Kind::class_name).collect()
}
