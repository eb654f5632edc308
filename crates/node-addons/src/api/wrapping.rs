//! Tying an addon's data to an object: wraps, externals, finalizers and type tags.

use boa_engine::object::IntegrityLevel;
use coil_core::native::{Context, External, JsObject, new_object};

use super::objects::target;
use crate::abi::{Data, Id, Out, Value};
use crate::env::{EXPERIMENTAL_VERSION, Env, EnvPtr};
use crate::finalizers::{Finalize, Finalizer};
use crate::status::{Outcome, Status};

/// Has `finalizer` called when `object` has gone, unless the addon deletes the weak `reference` first.
fn attach(
    env: &Env,
    object: &JsObject,
    finalizer: Option<Finalizer>,
    reference: Option<&Out<Id>>,
    context: &mut Context,
) -> Id {
    let id = env.addons.next_id();
    if let Some(finalizer) = finalizer {
        let trigger = finalizer.into_trigger(id, env.version == EXPERIMENTAL_VERSION);
        env.addons.attachments.find_or_add(object).triggers.borrow_mut().push(trigger);
    }
    if let Some(reference) = reference.filter(|reference| reference.is_given()) {
        env.addons.references.add(id, &object.clone().into(), 0, context);
        reference.offer(id);
    }
    id
}

#[unsafe(no_mangle)]
extern "C" fn napi_wrap(
    env: EnvPtr,
    object: Value,
    data: Data,
    finalize: Option<Finalize>,
    hint: Data,
    result: Out<Id>,
) -> Status {
    env.run(|env, context| {
        let object = object.object(Status::InvalidArg)?;
        let attachments = env.addons.attachments.find_or_add(&object);
        // Only a finalizer can know when to delete the reference.
        Status::InvalidArg
            .unless(attachments.wrapped.get().is_none() && (finalize.is_some() || !result.is_given()))?;
        let id = attach(env, &object, Finalizer::new(env, finalize, data, hint), Some(&result), context);
        attachments.wrapped.set(Some((data, id)));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_unwrap(env: EnvPtr, object: Value, result: Out<Data>) -> Status {
    env.run(|env, _| {
        let attachments = env.addons.attachments.find(&object.object(Status::InvalidArg)?);
        result.set(attachments.and_then(|attachments| attachments.wrapped.get()).ok_or(Status::InvalidArg)?.0)
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_remove_wrap(env: EnvPtr, object: Value, result: Out<Data>) -> Status {
    env.run(|env, _| {
        let attachments =
            env.addons.attachments.find(&object.object(Status::InvalidArg)?).ok_or(Status::InvalidArg)?;
        let (data, id) = attachments.wrapped.take().ok_or(Status::InvalidArg)?;
        env.addons.finalizers.take(id);
        attachments.triggers.borrow_mut().retain(|trigger| trigger.id != id);
        result.offer(data);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_add_finalizer(
    env: EnvPtr,
    object: Value,
    data: Data,
    finalize: Option<Finalize>,
    hint: Data,
    result: Out<Id>,
) -> Status {
    env.call(|env, context| {
        let finalizer = Finalizer::new(env, finalize, data, hint).ok_or(Status::InvalidArg)?;
        attach(env, &object.object(Status::InvalidArg)?, Some(finalizer), Some(&result), context);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn node_api_post_finalizer(
    env: EnvPtr,
    finalize: Option<Finalize>,
    data: Data,
    hint: Data,
) -> Status {
    env.basic(|env| {
        let finalizer = Finalizer::new(env, finalize, data, hint).ok_or(Status::InvalidArg)?;
        drop(finalizer.into_trigger(env.addons.next_id(), false));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_external(
    env: EnvPtr,
    data: Data,
    finalize: Option<Finalize>,
    hint: Data,
    result: Out<Value>,
) -> Status {
    env.run(|env, context| {
        result.require()?;
        let external = new_object(None, External(data.0), context);
        external.set_integrity_level(IntegrityLevel::Sealed, context)?;
        attach(env, &external, Finalizer::new(env, finalize, data, hint), None, context);
        result.set(env.keep(external))
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_value_external(env: EnvPtr, value: Value, result: Out<Data>) -> Status {
    env.call(|_, _| {
        let address = value.object(Status::InvalidArg)?.downcast_ref::<External>().map(|external| external.0);
        result.set(Data(address.ok_or(Status::InvalidArg)?))
    })
}

fn given(tag: Option<&[u64; 2]>) -> Outcome<[u64; 2]> {
    Ok(*tag.ok_or(Status::InvalidArg)?)
}

#[unsafe(no_mangle)]
extern "C" fn napi_type_tag_object(env: EnvPtr, object: Value, tag: Option<&[u64; 2]>) -> Status {
    env.run(|env, context| {
        let attachments = env.addons.attachments.find_or_add(&target(object, context)?);
        Status::InvalidArg.unless(attachments.tag.get().is_none())?;
        attachments.tag.set(Some(given(tag)?));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_check_object_type_tag(
    env: EnvPtr,
    object: Value,
    tag: Option<&[u64; 2]>,
    result: Out<bool>,
) -> Status {
    env.run(|env, context| {
        let attachments = env.addons.attachments.find(&target(object, context)?);
        result.set(attachments.and_then(|attachments| attachments.tag.get()) == Some(given(tag)?))
    })
}
