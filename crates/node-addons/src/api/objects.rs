//! Objects, arrays and their properties.

use boa_engine::JsNativeError;
use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::host::reflect;
use boa_engine::object::IntegrityLevel;
use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use coil_core::native::{Context, JsObject, JsValue, js_string, new_object};

use super::errors::coded;
use super::is_object_that;
use crate::abi::{AUTO_LENGTH, List, Out, Text, Value};
use crate::env::EnvPtr;
use crate::status::{Outcome, Status};

/// The object to act on. A primitive is boxed.
#[inline]
pub(super) fn target(value: Value, context: &mut Context) -> Outcome<JsObject> {
    value.get()?.to_object(context).map_err(|error| Status::ObjectExpected.throwing(error))
}

/// A key that must be a string or a symbol already.
pub(super) fn name(key: &JsValue, context: &mut Context) -> Outcome<PropertyKey> {
    Status::NameExpected.unless(key.is_string() || key.is_symbol())?;
    Ok(key.to_property_key(context)?)
}

/// The three ways in which an addon names a property.
trait Key {
    fn resolve(self, context: &mut Context) -> Outcome<PropertyKey>;
}

impl Key for Value {
    fn resolve(self, context: &mut Context) -> Outcome<PropertyKey> {
        Ok(self.get()?.to_property_key(context)?)
    }
}

impl Key for Text {
    fn resolve(self, _: &mut Context) -> Outcome<PropertyKey> {
        Ok(self.utf8(AUTO_LENGTH)?.into())
    }
}

impl Key for u32 {
    fn resolve(self, _: &mut Context) -> Outcome<PropertyKey> {
        Ok(self.into())
    }
}

fn get(env: EnvPtr, object: Value, key: impl Key, result: &Out<Value>) -> Status {
    env.run(|env, context| {
        result.require()?;
        result.set(env.keep(target(object, context)?.get(key.resolve(context)?, context)?))
    })
}

fn set(env: EnvPtr, object: Value, key: impl Key, value: Value) -> Status {
    env.run(|_, context| {
        let value = value.get()?.clone();
        target(object, context)?.set(key.resolve(context)?, value, false, context)?;
        Ok(())
    })
}

fn has(env: EnvPtr, object: Value, key: impl Key, result: &Out<bool>) -> Status {
    env.run(|_, context| result.set(target(object, context)?.has_property(key.resolve(context)?, context)?))
}

fn delete(env: EnvPtr, object: Value, key: impl Key, result: &Out<bool>) -> Status {
    env.run(|_, context| {
        result.offer(reflect::delete_property(&target(object, context)?, &key.resolve(context)?, context)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_property(env: EnvPtr, object: Value, key: Value, result: Out<Value>) -> Status {
    get(env, object, key, &result)
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_named_property(env: EnvPtr, object: Value, key: Text, result: Out<Value>) -> Status {
    get(env, object, key, &result)
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_element(env: EnvPtr, object: Value, key: u32, result: Out<Value>) -> Status {
    get(env, object, key, &result)
}

#[unsafe(no_mangle)]
extern "C" fn napi_set_property(env: EnvPtr, object: Value, key: Value, value: Value) -> Status {
    set(env, object, key, value)
}

#[unsafe(no_mangle)]
extern "C" fn napi_set_named_property(env: EnvPtr, object: Value, key: Text, value: Value) -> Status {
    set(env, object, key, value)
}

#[unsafe(no_mangle)]
extern "C" fn napi_set_element(env: EnvPtr, object: Value, key: u32, value: Value) -> Status {
    set(env, object, key, value)
}

#[unsafe(no_mangle)]
extern "C" fn napi_has_property(env: EnvPtr, object: Value, key: Value, result: Out<bool>) -> Status {
    has(env, object, key, &result)
}

#[unsafe(no_mangle)]
extern "C" fn napi_has_named_property(env: EnvPtr, object: Value, key: Text, result: Out<bool>) -> Status {
    has(env, object, key, &result)
}

#[unsafe(no_mangle)]
extern "C" fn napi_has_element(env: EnvPtr, object: Value, key: u32, result: Out<bool>) -> Status {
    has(env, object, key, &result)
}

#[unsafe(no_mangle)]
extern "C" fn napi_has_own_property(env: EnvPtr, object: Value, key: Value, result: Out<bool>) -> Status {
    env.run(|_, context| {
        result.set(target(object, context)?.has_own_property(name(key.get()?, context)?, context)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_delete_property(env: EnvPtr, object: Value, key: Value, result: Out<bool>) -> Status {
    delete(env, object, key, &result)
}

#[unsafe(no_mangle)]
extern "C" fn napi_delete_element(env: EnvPtr, object: Value, key: u32, result: Out<bool>) -> Status {
    delete(env, object, key, &result)
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_object(env: EnvPtr, result: Out<Value>) -> Status {
    env.call(|env, context| result.set(env.keep(JsObject::with_object_proto(context.intrinsics()))))
}

#[unsafe(no_mangle)]
extern "C" fn node_api_create_object_with_properties(
    env: EnvPtr,
    prototype: Value,
    keys: List<Value>,
    values: List<Value>,
    count: usize,
    result: Out<Value>,
) -> Status {
    env.call(|env, context| {
        let object = new_object(prototype.optional().and_then(JsValue::as_object), OrdinaryObject, context);
        for (key, value) in keys.values(count)?.iter().zip(values.values(count)?) {
            object.create_data_property(name(key, context)?, value.clone(), context)?;
        }
        result.set(env.keep(object))
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_prototype(env: EnvPtr, object: Value, result: Out<Value>) -> Status {
    env.run(|env, context| {
        result.set(env.keep(target(object, context)?.prototype().map_or(JsValue::null(), Into::into)))
    })
}

#[unsafe(no_mangle)]
extern "C" fn node_api_set_prototype(env: EnvPtr, object: Value, prototype: Value) -> Status {
    env.run(|_, context| {
        let (object, prototype) = (target(object, context)?, prototype.get()?);
        Status::InvalidArg.unless(prototype.is_object() || prototype.is_null())?;
        Status::GenericFailure.unless(reflect::set_prototype_of(&object, prototype.as_object(), context)?)
    })
}

fn lock_down(env: EnvPtr, object: Value, level: IntegrityLevel) -> Status {
    env.run(|_, context| {
        Status::GenericFailure.unless(target(object, context)?.set_integrity_level(level, context)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_object_freeze(env: EnvPtr, object: Value) -> Status {
    lock_down(env, object, IntegrityLevel::Frozen)
}

#[unsafe(no_mangle)]
extern "C" fn napi_object_seal(env: EnvPtr, object: Value) -> Status {
    lock_down(env, object, IntegrityLevel::Sealed)
}

#[unsafe(no_mangle)]
extern "C" fn napi_instanceof(env: EnvPtr, value: Value, class: Value, result: Out<bool>) -> Status {
    env.run(|_, context| {
        result.set(false)?;
        if !target(class, context)?.is_callable() {
            let (code, message) = ("ERR_NAPI_CONS_FUNCTION", "Constructor must be a function");
            return Err(coded(Status::FunctionExpected, JsNativeError::typ(), code, message, context));
        }
        result.set(value.get()?.instance_of(class.get()?, context)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_array(env: EnvPtr, result: Out<Value>) -> Status {
    env.call(|env, context| result.set(env.keep(JsArray::new(context)?)))
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_array_with_length(env: EnvPtr, length: usize, result: Out<Value>) -> Status {
    env.call(|env, context| {
        let array = JsArray::new(context)?;
        // Node reads the length as an `int`, and takes a negative one for zero.
        array.set(js_string!("length"), (length as i32).max(0), true, context)?;
        result.set(env.keep(array))
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_is_array(env: EnvPtr, value: Value, result: Out<bool>) -> Status {
    is_object_that(env, value, &result, JsObject::is_array)
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_array_length(env: EnvPtr, value: Value, result: Out<u32>) -> Status {
    env.run(|_, context| {
        let array =
            JsArray::from_object(value.object(Status::ArrayExpected)?).map_err(|_| Status::ArrayExpected)?;
        result.set(array.length(context)? as u32)
    })
}
