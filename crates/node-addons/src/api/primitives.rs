//! Numbers, booleans, symbols and dates, and the types and coercions of any value.

use boa_engine::JsSymbol;
use boa_engine::object::builtins::JsDate;
use boa_engine::value::Type;
use coil_core::native::{Context, External, JsValue};

use super::is_object_that;
use crate::abi::{Out, Text, Value};
use crate::env::EnvPtr;
use crate::status::{Outcome, Status};

/// `napi_valuetype`.
#[derive(Clone, Copy)]
#[repr(C)]
enum ValueType {
    Undefined,
    Null,
    Boolean,
    Number,
    String,
    Symbol,
    Object,
    Function,
    External,
    BigInt,
}

/// Gives a value that is not counted, and so needs no handle.
#[inline(always)]
fn plain(env: EnvPtr, value: impl Into<JsValue>, result: &Out<Value>) -> Status {
    env.call(|_, _| result.set(Value::of(&value.into())))
}

/// `to_number` has a quick path for numbers, which `as_number` lacks.
#[inline(always)]
fn number(value: Value, context: &mut Context) -> Outcome<f64> {
    let value = value.get()?;
    Status::NumberExpected.unless(value.is_number())?;
    Ok(value.to_number(context)?)
}

/// The low 32 bits of a number's whole part.
#[inline]
fn low_bits(value: Value, context: &mut Context) -> Outcome<i32> {
    const MODULUS: f64 = 4_294_967_296.0;
    value.get()?.as_i32().map_or_else(|| Ok((number(value, context)? % MODULUS) as i64 as i32), Ok)
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_undefined(env: EnvPtr, result: Out<Value>) -> Status {
    plain(env, JsValue::undefined(), &result)
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_null(env: EnvPtr, result: Out<Value>) -> Status {
    plain(env, JsValue::null(), &result)
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_boolean(env: EnvPtr, value: u8, result: Out<Value>) -> Status {
    plain(env, value != 0, &result)
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_double(env: EnvPtr, value: f64, result: Out<Value>) -> Status {
    // The interpreter's fast paths are for whole numbers that are stored as such.
    let whole = value as i32;
    let is_whole = f64::from(whole).to_bits() == value.to_bits();
    plain(env, if is_whole { JsValue::from(whole) } else { JsValue::from(value) }, &result)
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_int32(env: EnvPtr, value: i32, result: Out<Value>) -> Status {
    plain(env, value, &result)
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_uint32(env: EnvPtr, value: u32, result: Out<Value>) -> Status {
    plain(env, value, &result)
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_int64(env: EnvPtr, value: i64, result: Out<Value>) -> Status {
    plain(env, value, &result)
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_value_double(env: EnvPtr, value: Value, result: Out<f64>) -> Status {
    env.call(|_, context| result.require().and_then(|()| result.set(number(value, context)?)))
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_value_int32(env: EnvPtr, value: Value, result: Out<i32>) -> Status {
    env.call(|_, context| result.require().and_then(|()| result.set(low_bits(value, context)?)))
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_value_uint32(env: EnvPtr, value: Value, result: Out<u32>) -> Status {
    env.call(|_, context| result.require().and_then(|()| result.set(low_bits(value, context)? as u32)))
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_value_int64(env: EnvPtr, value: Value, result: Out<i64>) -> Status {
    env.call(|_, context| {
        result.require()?;
        let number = number(value, context)?;
        result.set(if number.is_finite() { number as i64 } else { 0 })
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_value_bool(env: EnvPtr, value: Value, result: Out<bool>) -> Status {
    env.call(|_, _| {
        result.require()?;
        result.set(value.get()?.as_boolean().ok_or(Status::BooleanExpected)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_symbol(env: EnvPtr, description: Value, result: Out<Value>) -> Status {
    env.call(|env, _| {
        let description = description.optional().map(|_| description.string()).transpose()?;
        result.set(env.keep(JsSymbol::new(description).ok_or(Status::GenericFailure)?))
    })
}

#[unsafe(no_mangle)]
extern "C" fn node_api_symbol_for(env: EnvPtr, key: Text, length: usize, result: Out<Value>) -> Status {
    env.call(|env, _| result.set(env.keep(JsSymbol::registered(&key.utf8(length)?))))
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_date(env: EnvPtr, time: f64, result: Out<Value>) -> Status {
    env.run(|env, context| {
        let date = JsDate::new(context);
        date.set_time(time, context)?;
        result.set(env.keep(date))
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_is_date(env: EnvPtr, value: Value, result: Out<bool>) -> Status {
    is_object_that(env, value, &result, |object| JsDate::from_object(object.clone()).is_ok())
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_date_value(env: EnvPtr, value: Value, result: Out<f64>) -> Status {
    env.run(|_, context| {
        let date =
            JsDate::from_object(value.object(Status::DateExpected)?).map_err(|_| Status::DateExpected)?;
        result.set(date.get_time(context)?.to_number(context)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_typeof(env: EnvPtr, value: Value, result: Out<ValueType>) -> Status {
    env.call(|_, _| {
        let value = value.get()?;
        result.set(match value.get_type() {
            Type::Undefined => ValueType::Undefined,
            Type::Null => ValueType::Null,
            Type::Boolean => ValueType::Boolean,
            Type::Number => ValueType::Number,
            Type::String => ValueType::String,
            Type::Symbol => ValueType::Symbol,
            Type::BigInt => ValueType::BigInt,
            Type::Object => match value.as_object() {
                Some(object) if object.is_callable() => ValueType::Function,
                Some(object) if object.is::<External>() => ValueType::External,
                _ => ValueType::Object,
            },
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_strict_equals(env: EnvPtr, left: Value, right: Value, result: Out<bool>) -> Status {
    env.run(|_, _| result.set(left.get()?.strict_equals(right.get()?)))
}

#[unsafe(no_mangle)]
extern "C" fn napi_coerce_to_bool(env: EnvPtr, value: Value, result: Out<Value>) -> Status {
    env.run(|_, _| result.set(Value::of(&value.get()?.to_boolean().into())))
}

#[unsafe(no_mangle)]
extern "C" fn napi_coerce_to_number(env: EnvPtr, value: Value, result: Out<Value>) -> Status {
    env.run(|_, context| {
        result.require()?;
        let number =
            value.get()?.to_number(context).map_err(|error| Status::NumberExpected.throwing(error))?;
        result.set(Value::of(&number.into()))
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_coerce_to_string(env: EnvPtr, value: Value, result: Out<Value>) -> Status {
    env.run(|env, context| {
        result.require()?;
        let text = value.get()?.to_string(context).map_err(|error| Status::StringExpected.throwing(error))?;
        result.set(env.keep(text))
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_coerce_to_object(env: EnvPtr, value: Value, result: Out<Value>) -> Status {
    env.run(|env, context| {
        result.require()?;
        result.set(env.keep(super::objects::target(value, context)?))
    })
}
