//! `native:worker_threads`: ports, structured clone, and runtimes on threads of their own.

mod channel;
mod family;
mod locks;
mod port;
mod shared_list;
mod thread;
mod worker;

use std::rc::Rc;

use coil_core::clone::{Marks, Message, Parcel};
use coil_core::native::{Context, ContextExt, Exports, JsResult, JsValue};

use channel::Endpoint;
pub(crate) use family::inspected_threads;
use port::Port;
use worker::Worker;
pub(crate) use worker::stop_workers;

pub(crate) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("cloneValue", ["value", "transfer"], clone_value);
    exports.function("markAsUncloneable", ["object"], |value: JsValue, context: &mut Context| {
        Marks::add(&context.state::<Marks>().uncloneable, &value, context)
    });
    exports.function("markAsUntransferable", ["object"], |value: JsValue, context: &mut Context| {
        Marks::add(&context.state::<Marks>().untransferable, &value, context)
    });
    exports.function("isMarkedAsUntransferable", ["object"], |value: JsValue, context: &mut Context| {
        value.as_object().map_or(Ok(false), |object| {
            Marks::includes(&context.state::<Marks>().untransferable, &object, context)
        })
    });

    exports.function("createChannel", [], create_channel);
    exports.function("joinBroadcast", ["name"], family::join_broadcast);
    exports.function("openPort", ["endpoint", "listener", "context", "owner"], Port::open);
    exports.function("arePortsEntangled", ["this", "port"], Port::is_entangled_with);
    exports.function("closePort", ["this"], Port::close);
    exports.function("detachPort", ["this"], Port::detach);
    exports.function("drainPort", ["this"], Port::drain);
    exports.function("isPortOpen", ["this"], Port::is_open);
    exports.function("portHasRef", ["this"], Port::has_ref);
    exports.function("postOnPort", ["this", "value", "transferList"], Port::post);
    exports.function("setPortReceiving", ["this", "receiving"], Port::set_receiving);
    exports.function("setPortRef", ["this", "referenced"], Port::set_ref);
    exports.function("takeFromPort", ["this"], Port::take);

    exports.function(
        "startThread",
        ["options", "data", "transferList", "endpoint", "listener"],
        Worker::start,
    );
    exports.function("askThread", ["this", "question", "callback"], Worker::ask);
    exports.function("profileThread", ["this", "command", "callback"], Worker::profile);
    exports.function("collectReports", ["settings"], worker::collect_reports);
    exports.function("captureOutput", ["this", "fd"], Worker::capture_output);
    exports.function("hasThreadEnded", ["this"], Worker::has_ended);
    exports.function("loopTimesOf", ["this"], Worker::loop_times);
    exports.function("setThreadRef", ["this", "referenced"], Worker::set_ref);
    exports.function("stopThread", ["this"], Worker::stop);
    exports.function("threadIdOf", ["this"], Worker::thread_id);

    exports.function("requestLock", ["name", "shared", "ifAvailable", "steal", "listener"], locks::request);
    exports.function("releaseLock", ["claim"], locks::release);
    exports.function("queryLocks", [], locks::query);

    shared_list::define(exports);

    exports.function("postToThread", ["threadId", "value", "transferList"], family::post_to_thread);
    exports.function("disownDescriptor", ["fd"], |fd: i32, context: &mut Context| {
        context.process().descriptors.disown(fd)
    });
    exports.function("heapLimit", [], |context: &mut Context| super::v8::heap_limit(context));
    exports.function("takeParentEndpoint", [], thread::take_parent_endpoint);
    exports.function("takeStartupData", [], thread::take_startup_data);
    exports.function("threadIdentity", [], thread::identity);
    Ok(())
}

fn clone_value(
    value: JsValue,
    transfer_list: Option<Vec<JsValue>>,
    context: &mut Context,
) -> JsResult<JsValue> {
    Ok(Message::pack(&value, &transfer_list.unwrap_or_default(), context)?.unpack(context)?.0)
}

fn create_channel() -> (Rc<Parcel>, Rc<Parcel>) {
    let (first, second) = Endpoint::pair();
    (Parcel::new(first), Parcel::new(second))
}
