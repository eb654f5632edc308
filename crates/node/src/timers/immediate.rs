//! `setImmediate` and its objects.

use std::cell::OnceCell;

use boa_engine::{Finalize, JsData, Trace};
use boa_gc::HeapBytes;
use coil_core::door;
use coil_core::native::{
    Context, ContextExt, FromArg, Function, JsArgs, JsObject, JsResult, JsValue, new_object,
};
use coil_core::resource::{AsyncId, Kind, Resource};
use coil_loop::ImmediateId;

/// About what the loop's entry and its closure take.
const BYTES_IN_QUEUE: usize = 160;

#[derive(Default, Finalize, JsData, Trace)]
struct Immediate {
    /// `None` once it has run or was cleared.
    #[unsafe_ignore_trace]
    id: Option<ImmediateId>,
    has_ref: bool,
    async_id: AsyncId,
}

#[derive(Default)]
struct Prototype(OnceCell<JsObject>);

fn prototype(context: &mut Context) -> JsResult<JsObject> {
    let cached = context.state::<Prototype>();
    if let Some(prototype) = cached.0.get() {
        return Ok(prototype.clone());
    }
    let prototype = super::timer_class("Immediate", context)
        .method("ref", [], |this: JsObject, context: &mut Context| set_ref(this, true, context))
        .method("unref", [], |this: JsObject, context: &mut Context| set_ref(this, false, context))
        .method("hasRef", [], |this: JsObject| this.downcast_ref::<Immediate>().is_some_and(|it| it.has_ref))
        .getter("_destroyed", |this: JsObject| this.downcast_ref::<Immediate>().map(|it| it.id.is_none()))
        .prototype;
    super::define_dispose(
        &prototype,
        |this, _, context| clear(this, std::slice::from_ref(this), context),
        context,
    )?;
    Ok(cached.0.get_or_init(|| prototype).clone())
}

/// Marks the immediate as over, and returns its ids if it was not.
fn retire(immediate: &JsObject) -> Option<(ImmediateId, AsyncId)> {
    let mut state = immediate.downcast_mut::<Immediate>()?;
    state.has_ref = false;
    Some((state.id.take()?, state.async_id))
}

pub(super) fn set(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let function = Function::from_arg(args.get_or_undefined(0), "callback", context)?;
    let immediate = new_object(Some(prototype(context)?), Immediate::default(), context);
    let resource = Resource::new(Kind::Immediate, context).shown_as(immediate.clone()).announce(context);
    let async_id = resource.id();
    let (this, args) = (immediate.clone(), args[1..].to_vec());
    let bytes = HeapBytes::new(BYTES_IN_QUEUE + size_of_val(&args[..]));
    let id = context.event_loop().set_immediate(move |context| {
        drop(bytes);
        retire(&this);
        door::enter(&resource, context, |context| {
            let result = function.0.call(&this.into(), &args, context);
            resource.end(context);
            result
        });
    });
    if let Some(mut state) = immediate.downcast_mut::<Immediate>() {
        (state.id, state.has_ref, state.async_id) = (Some(id), true, async_id);
    }
    Ok(immediate.into())
}

pub(super) fn clear(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if let Some((id, async_id)) = args.get_or_undefined(0).as_object().as_ref().and_then(retire) {
        context.event_loop().cancel_immediate(id);
        context.resources().end(async_id);
    }
    Ok(JsValue::undefined())
}

fn set_ref(immediate: JsObject, has_ref: bool, context: &Context) -> JsObject {
    if let Some(mut state) = immediate.downcast_mut::<Immediate>()
        && let Some(id) = state.id
    {
        state.has_ref = has_ref;
        context.event_loop().set_immediate_ref(id, has_ref);
    }
    immediate
}
