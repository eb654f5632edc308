//! V8's `stack` property: the calls are captured with the error, and turned into text on first use.

use std::fmt::Write;

use boa_gc::{Finalize, Trace};

use super::{Error, call_site};
use crate::{
    Context, JsArgs, JsData, JsObject, JsResult, JsString, JsValue, NativeFunction, builtins::Array,
    js_error, js_string, native_function::NativeFunctionPointer, object::JsFunction,
    property::PropertyDescriptor, realm::Realm, vm::TraceFrame,
};

/// No class has this id, so no script can name the field.
fn field() -> crate::JsSymbol {
    thread_local!(static FIELD: crate::JsSymbol = crate::JsSymbol::new_private(js_string!("stack")));
    FIELD.with(Clone::clone)
}

#[derive(Debug, Trace, Finalize, JsData)]
struct CapturedStack {
    frames: Vec<TraceFrame>,
    /// The value of the property, once it has been read or assigned.
    value: Option<JsValue>,
}

/// The objects that a realm makes when it first needs them.
#[derive(Debug, Default, Trace, Finalize)]
pub(crate) struct StackIntrinsics {
    accessors: Option<(JsFunction, JsFunction)>,
    pub(super) call_site_prototype: Option<JsObject>,
}

fn accessors(realm: &Realm) -> (JsFunction, JsFunction) {
    let known = realm.stack_intrinsics().borrow().accessors.clone();
    known.unwrap_or_else(|| {
        let function = |body: NativeFunctionPointer| NativeFunction::from_fn_ptr(body).to_js_function(realm);
        let accessors = (function(get_stack), function(set_stack));
        realm.stack_intrinsics().borrow_mut().accessors = Some(accessors.clone());
        accessors
    })
}

fn frame_limit(context: &Context) -> Option<usize> {
    let constructor = context.intrinsics().constructors().error().constructor();
    Some(constructor.data_property(&js_string!("stackTraceLimit").into())?.as_number()? as usize)
}

/// Continues the stack of `error` with `frames`, unless it has been read.
pub(crate) fn extend(error: &JsValue, frames: impl Iterator<Item = TraceFrame>, context: &Context) {
    let Some((_, captured)) = find(error) else { return };
    let mut captured = captured.borrow_mut();
    let stack = captured.data_mut();
    if stack.value.is_none() {
        let room = frame_limit(context).unwrap_or(0).saturating_sub(stack.frames.len());
        stack.frames.extend(frames.take(room));
    }
}

/// Gives `object` a `stack` with the calls in progress. Those from the innermost call of `boundary` inwards are left out.
pub(crate) fn capture(object: &JsObject, boundary: Option<&JsObject>, context: &mut Context) -> JsResult<()> {
    let limit = frame_limit(context);
    let mut calls = context.vm.trace().chain(context.vm.awaiters());
    if let Some(boundary) = boundary {
        calls.find(|frame| frame.function() == Some(boundary));
    }
    let frames = calls.take(limit.unwrap_or(0)).collect();
    let captured = CapturedStack { frames, value: limit.is_none().then(JsValue::undefined) };

    let (get, set) = accessors(context.realm());
    let property = PropertyDescriptor::builder().get(get).set(set).enumerable(false).configurable(true);
    object.define_property_or_throw(js_string!("stack"), property, context)?;
    object.set_hidden(&field(), JsObject::new(context.root_shape(), None, captured).upcast().into());
    Ok(())
}

/// Captures the stack of an error whose constructor is running, without the constructors' own calls.
pub(super) fn capture_in_constructor(
    error: &JsObject,
    new_target: &JsValue,
    context: &mut Context,
) -> JsResult<()> {
    // `Reflect.construct` can name a `new.target` that is not running.
    let new_target = new_target.as_object();
    let is_running = context
        .vm
        .trace()
        .take_while(|frame| frame.is_construct)
        .any(|frame| frame.function() == new_target.as_ref());
    let boundary = if is_running { new_target } else { context.vm.running_native() };
    capture(error, boundary.as_ref(), context)
}

/// The calls that were captured for `object`.
pub(crate) fn frames_of(object: &JsObject) -> Vec<TraceFrame> {
    find(&object.clone().into())
        .map(|(_, captured)| captured.borrow().data().frames.clone())
        .unwrap_or_default()
}

/// `Error.captureStackTrace`.
pub(super) fn capture_stack_trace(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let target = args.get_or_undefined(0);
    let object =
        target.as_object().ok_or_else(|| js_error!(TypeError: "Invalid argument {}", target.display()))?;
    let boundary = args.get_or_undefined(1).as_callable().or_else(|| context.vm.running_native());
    capture(&object, boundary.as_ref(), context).map(|()| JsValue::undefined())
}

/// The nearest of `this` and its prototypes that has a captured stack.
fn find(this: &JsValue) -> Option<(JsObject, JsObject<CapturedStack>)> {
    std::iter::successors(this.as_object(), JsObject::prototype).find_map(|holder| {
        let captured = holder.hidden(&field())?.into_object()?.downcast().ok()?;
        Some((holder, captured))
    })
}

fn set_stack(this: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    if let Some((_, captured)) = find(this) {
        settle(&captured, args.get_or_undefined(0));
    }
    Ok(JsValue::undefined())
}

fn settle(captured: &JsObject<CapturedStack>, value: &JsValue) {
    let mut captured = captured.borrow_mut();
    captured.data_mut().value = Some(value.clone());
    // The positions stay for the host. The receivers need not stay alive for that.
    captured.data_mut().frames.iter_mut().for_each(|frame| frame.this = JsValue::undefined());
}

fn get_stack(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some((error, captured)) = find(this) else { return Ok(JsValue::undefined()) };
    if let Some(value) = &captured.borrow().data().value {
        return Ok(value.clone());
    }
    let frames = captured.borrow().data().frames.clone();
    let value = prepare(&error, frames, context)?;
    settle(&captured, &value);
    Ok(value)
}

/// The `Error` of the error's own realm and its `prepareStackTrace`, or else those of the first realm.
fn find_hook(context: &mut Context) -> JsResult<Option<(JsObject, JsObject)>> {
    for realm in [context.realm().clone(), context.vm.first_realm.clone()] {
        let constructor = realm.intrinsics().constructors().error().constructor();
        if let Some(hook) = constructor.get(js_string!("prepareStackTrace"), context)?.as_callable() {
            return Ok(Some((constructor, hook)));
        }
    }
    Ok(None)
}

fn prepare(error: &JsObject, frames: Vec<TraceFrame>, context: &mut Context) -> JsResult<JsValue> {
    // A stack that is read inside the hook gets the usual text.
    let Some((constructor, hook)) = find_hook(context)?.filter(|_| !context.vm.is_preparing_stack) else {
        return format(error, &frames, context).map(JsValue::from);
    };
    let sites: Vec<_> = frames.into_iter().map(|frame| call_site::create(frame, context).into()).collect();
    let sites = Array::create_array_from_list(sites, context);
    context.vm.is_preparing_stack = true;
    let result = hook.call(&constructor.into(), &[error.clone().into(), sites.into()], context);
    context.vm.is_preparing_stack = false;
    result
}

fn format(error: &JsObject, frames: &[TraceFrame], context: &mut Context) -> JsResult<JsString> {
    let header = Error::to_string(&error.clone().into(), &[], context)?.to_string(context)?;
    let mut lines = String::new();
    for frame in frames {
        _ = write!(lines, "\n    at {}", call_site::describe(frame, context));
    }
    Ok(js_string!(&header, &js_string!(lines)))
}
