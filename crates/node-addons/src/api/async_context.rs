//! An addon's own asynchronous resources, and calls that run as one.
//!
//! An addon's code only ever runs inside the door, so ticks and microtasks wait until it has returned.

use std::cell::RefCell;

use coil_core::door::set_frame;
use coil_core::library::is_loaded;
use coil_core::native::{Context, ContextExt, JsObject, JsResult, JsValue, invoke, js_string};
use coil_core::resource::{Kind, Resource};
use rustc_hash::FxHashMap;

use super::objects::target;
use super::references::Held;
use crate::abi::{Id, List, Out, Value};
use crate::env::{Env, EnvPtr};
use crate::status::{Outcome, Status};

#[derive(Default)]
struct Contexts {
    /// The addon's own object is held weakly, since its finalizer is often what ends the resource.
    resources: RefCell<FxHashMap<Id, (Resource, Held)>>,
    /// The open callback scopes, each with the async context that it replaced.
    scopes: RefCell<Vec<(Resource, JsValue)>>,
}

fn fresh_object(context: &Context) -> JsObject {
    JsObject::with_object_proto(context.intrinsics())
}

/// Makes a resource of the type `name`, and tells the hooks. It is given apart from the object that stands for it.
pub(super) fn announce(
    env: &Env,
    object: Value,
    name: Value,
    context: &mut Context,
) -> Outcome<(Resource, JsObject)> {
    let object = if object.optional().is_some() { target(object, context)? } else { fresh_object(context) };
    let name = name.get()?.to_string(context).map_err(|error| Status::StringExpected.throwing(error))?;
    let resource = Resource::new(Kind::Addon, context).labelled(env.name);
    if context.resources().has_hooks() {
        resource.clone().shown_as(object.clone()).announce_as(name, context);
    }
    Ok((resource, object))
}

/// The resource of `id`. For a null one, `stand_in` stands for no resource.
fn find(id: Id, stand_in: Option<JsObject>, context: &mut Context) -> Outcome<Resource> {
    if id == 0 {
        return Ok(
            Resource::inherited("addon", context).shown_as(stand_in.unwrap_or_else(|| fresh_object(context)))
        );
    }
    let found =
        context.state::<Contexts>().resources.borrow().get(&id).map(|(it, held)| (it.clone(), held.get()));
    let (resource, object) = found.ok_or(Status::InvalidArg)?;
    Ok(resource
        .shown_as(object.and_then(|object| object.as_object()).unwrap_or_else(|| fresh_object(context))))
}

#[unsafe(no_mangle)]
extern "C" fn napi_async_init(env: EnvPtr, given: Value, name: Value, result: Out<Id>) -> Status {
    env.call(|env, context| {
        result.require()?;
        let ((resource, object), id) = (announce(env, given, name, context)?, env.addons.next_id());
        let held = if given.optional().is_some() {
            Held::weakly(&object.into(), context)
        } else {
            Held::Strong(object.into())
        };
        context.state::<Contexts>().resources.borrow_mut().insert(id, (resource, held));
        result.set(id)
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_async_destroy(env: EnvPtr, id: Id) -> Status {
    env.call(|_, context| {
        let found = context.state::<Contexts>().resources.borrow_mut().remove(&id);
        found.ok_or(Status::InvalidArg)?.0.end(context);
        Ok(())
    })
}

/// An addon that has no resource names a domain by its receiver's `domain`. A throw leaves that entered.
fn in_domain_of(
    this: &JsObject,
    context: &mut Context,
    call: impl FnOnce(&mut Context) -> JsResult<JsValue>,
) -> JsResult<JsValue> {
    let Some(domain) = this.get(js_string!("domain"), context)?.as_object() else { return call(context) };
    invoke(&domain, js_string!("enter"), &[], context)?;
    let returned = call(context)?;
    invoke(&domain, js_string!("exit"), &[], context)?;
    Ok(returned)
}

#[unsafe(no_mangle)]
extern "C" fn napi_make_callback(
    env: EnvPtr,
    id: Id,
    this: Value,
    function: Value,
    count: usize,
    args: List<Value>,
    result: Out<Value>,
) -> Status {
    env.run(|env, context| {
        let (this, function, args) = (target(this, context)?, function.function()?, args.values(count)?);
        let resource = find(id, Some(this.clone()), context)?;
        let call = |context: &mut Context| function.call(&this.clone().into(), args, context);
        let outer = set_frame(resource.frame(), context);
        let returned = resource.scope(context, |context| {
            if id == 0 && is_loaded("domain/index.js", context) {
                in_domain_of(&this, context, call)
            } else {
                call(context)
            }
        });
        set_frame(outer, context);
        result.offer(env.keep(returned?));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_open_callback_scope(env: EnvPtr, _object: Value, id: Id, result: Out<usize>) -> Status {
    env.call(|_, context| {
        result.require()?;
        let (resource, contexts) = (find(id, None, context)?, context.state::<Contexts>());
        let outer = set_frame(resource.frame(), context);
        resource.enter(context);
        let mut scopes = contexts.scopes.borrow_mut();
        scopes.push((resource, outer));
        result.set(scopes.len())
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_close_callback_scope(env: EnvPtr, scope: usize) -> Status {
    env.call(|_, context| {
        Status::InvalidArg.unless(scope != 0)?;
        let innermost = context.state::<Contexts>().scopes.borrow_mut().pop();
        let (resource, outer) = innermost.ok_or(Status::CallbackScopeMismatch)?;
        resource.leave(context);
        set_frame(outer, context);
        Ok(())
    })
}
