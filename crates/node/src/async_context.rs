//! `native:async_context`: resources and their frames, for `node:async_hooks` and what builds on it.

use boa_engine::{Finalize, JsData, Trace};
use coil_core::native::{
    Context, ContextExt, Exports, FromArg, Function, JsArgs, JsObject, JsResult, JsString, JsValue,
    invalid_arg_type, new_object,
};
use coil_core::resource::{self, AsyncId, HookFunctions, Kind, OwnedResource, Resource};
use coil_core::{door, limits};

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("currentFrame", [], limits::current_stores);
    exports.function("setFrame", ["frame"], limits::set_stores);
    exports.function("executionAsyncId", [], |context: &mut Context| context.resources().current_ids().0);
    exports.function("triggerAsyncId", [], |context: &mut Context| context.resources().current_ids().1);
    exports.function("executionAsyncResource", [], resource::current_object);
    exports.function("setHooks", ["init", "before", "after", "destroy"], set_hooks);
    exports.function("isObserved", [], |context: &mut Context| context.resources().has_hooks());
    exports.raw("withTrigger", 2, with_trigger);

    exports.function("createRecord", ["object", "triggerAsyncId", "endsWhenCollected"], create);
    exports.function(
        "announce",
        ["record", "type"],
        |record: Record, name: JsString, context: &mut Context| {
            record.resource.announce_as(name, context);
        },
    );
    exports.function("asyncIdOf", ["record"], |record: Record| record.resource.id());
    exports.function("triggerIdOf", ["record"], |record: Record| record.resource.trigger_id());
    exports.function("runAs", ["record", "fn", "thisArg", "args"], run_as);
    exports.function(
        "runQuietlyAs",
        ["record", "fn"],
        |record: Record, body: Function, context: &mut Context| {
            record.resource.quiet_scope(context, |context| body.0.call(&JsValue::undefined(), &[], context))
        },
    );
    exports.function("enter", ["record"], |record: Record, context: &mut Context| {
        record.resource.enter(context)
    });
    exports.function("leave", ["record"], |record: Record, context: &mut Context| {
        record.resource.leave(context)
    });
    exports.function("end", ["record"], end);
    Ok(())
}

/// A resource that JavaScript made, and that its object keeps in a private field.
#[derive(Finalize, JsData, Trace)]
#[boa_gc(unsafe_no_drop)]
struct Record {
    resource: Resource,
    /// The same resource, if it ends when its object is collected.
    owned: Option<OwnedResource>,
}

/// A copy, which does not own the end.
impl FromArg for Record {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        let resource =
            value.as_object().and_then(|object| Some(object.downcast_ref::<Self>()?.resource.clone()));
        let record = resource.map(|resource| Self { resource, owned: None });
        record.ok_or_else(|| invalid_arg_type(name, &["AsyncResource"], value, context))
    }
}

fn create(
    object: JsObject,
    trigger_id: Option<AsyncId>,
    ends_when_collected: bool,
    context: &mut Context,
) -> JsObject {
    let mut resource = Resource::new(Kind::Scripted, context).shown_as(object);
    if let Some(trigger_id) = trigger_id {
        resource = resource.triggered_by(trigger_id);
    }
    let owned = ends_when_collected.then(|| OwnedResource::new(resource.clone(), context));
    new_object(None, Record { resource, owned }, context)
}

fn end(record: JsObject, context: &mut Context) {
    if let Some(mut record) = record.downcast_mut::<Record>()
        && record.owned.take().is_none()
    {
        record.resource.end(context);
    }
}

/// Calls `function` as the resource, in the async context in which that was made.
fn run_as(
    record: Record,
    function: JsValue,
    this: JsValue,
    args: Vec<JsValue>,
    context: &mut Context,
) -> JsResult<JsValue> {
    let Function(function) = Function::from_arg(&function, "fn", context)?;
    let outer_frame = door::set_frame(record.resource.frame(), context);
    let result = record.resource.scope(context, |context| function.call(&this, &args, context));
    door::set_frame(outer_frame, context);
    result
}

/// `withTrigger(id, fn, ...args)`: the resources that `fn` makes are triggered by `id`, if there is one.
fn with_trigger(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let id = Option::<AsyncId>::from_arg(args.get_or_undefined(0), "id", context)?;
    let Function(function) = Function::from_arg(args.get_or_undefined(1), "fn", context)?;
    let outer = context.resources().override_trigger(id);
    let result = function.call(&JsValue::undefined(), &args[2..], context);
    context.resources().override_trigger(outer);
    result
}

fn set_hooks(
    init: Option<Function>,
    before: Option<Function>,
    after: Option<Function>,
    destroy: Option<Function>,
    context: &mut Context,
) {
    let [init, before, after, destroy] = [init, before, after, destroy].map(|hook| hook.map(|hook| hook.0));
    context.resources().set_hooks(HookFunctions { init, before, after, destroy });
}
