//! `Buffer`. Its methods are native, since programs call them for each chunk or byte.

mod allocate;
mod edit;
mod numbers;
mod search;
mod text;

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::{JsNativeError, NativeFunction};
use coil_core::codec::{Encoding, MAX_STRING_LENGTH};
use coil_core::native::*;

const MAX_LENGTH: usize = (1 << 53) - 1;

pub(crate) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.value("MAX_LENGTH", MAX_LENGTH);
    exports.value("MAX_STRING_LENGTH", MAX_STRING_LENGTH);
    exports.function("equip", ["constructor"], equip);
    exports.function("normalizeEncoding", ["encoding"], text::normalize_encoding);
    exports.function("decodeStrictBase64", ["text"], text::decode_strict_base64);
    exports.function("isAscii", ["input"], |input: View| input.read(<[u8]>::is_ascii));
    exports.function("isUtf8", ["input"], |input: View| {
        input.read(|bytes| simdutf8::basic::from_utf8(bytes).is_ok())
    });
    Ok(())
}

/// Gives the `Buffer` constructor its static methods, and its prototype the others.
fn equip(constructor: JsObject, context: &mut Context) -> JsResult<()> {
    let prototype: JsObject = property(&constructor, "prototype", context)?;
    let mut statics = Exports::new(context);
    allocate::define_statics(&mut statics, &constructor, &prototype);
    statics.raw("compare", 2, edit::compare_two);
    statics.function("isEncoding", ["encoding"], |name: JsValue| {
        name.as_string().is_some_and(|name| Encoding::from_name(&name).is_some())
    });
    statics.raw("byteLength", 2, text::byte_length);
    statics.assign_to(&constructor);

    let mut methods = Exports::new(context);
    numbers::define(&mut methods);
    text::define(&mut methods);
    edit::define(&mut methods);
    search::define(&mut methods);
    methods.raw("subarray", 2, allocate::subarray);
    methods.raw("slice", 2, allocate::subarray);
    methods.assign_to(&prototype);
    Ok(())
}

/// Declares one of a family of methods that differ in what `body` captures.
fn method(
    exports: &mut Exports<'_>,
    name: &str,
    length: usize,
    body: impl Fn(View, &[JsValue], &mut Context) -> JsResult<JsValue> + Copy + 'static,
) -> JsValue {
    let body = NativeFunction::from_copy_closure(move |this, args, context| {
        body(receiver(this, context)?, args, context)
    });
    let function =
        FunctionObjectBuilder::new(exports.context.realm(), body).name(name).length(length).build();
    exports.value(name, function.clone());
    function.into()
}

fn receiver(this: &JsValue, context: &mut Context) -> JsResult<View> {
    View::of_view(this).ok_or_else(|| invalid_arg_type("buffer", VIEW_TYPES, this, context))
}

/// An integer argument from 0 to `max`, or `default` when it is left out.
fn bounded(
    value: &JsValue,
    name: &str,
    default: usize,
    max: usize,
    context: &mut Context,
) -> JsResult<usize> {
    if value.is_undefined() {
        return Ok(default);
    }
    match f64::from_arg(value, name, context)? {
        number if number.fract() != 0.0 => Err(out_of_range(name, "an integer", value, context)),
        number if number < 0.0 || number > max as f64 => {
            Err(out_of_range(name, &format!(">= 0 && <= {max}"), value, context))
        }
        number => Ok(number as usize),
    }
}

/// Any value as a whole number, with `NaN` as 0, or `default` when it is left out.
fn coerced(value: &JsValue, default: usize, context: &mut Context) -> JsResult<i64> {
    if value.is_undefined() { Ok(default as i64) } else { Ok(value.to_number(context)? as i64) }
}

fn out_of_bounds(name: Option<&str>, context: &mut Context) -> JsError {
    let message = match name {
        Some(name) => format!("\"{name}\" is outside of buffer bounds"),
        None => "Attempt to access memory outside buffer bounds".into(),
    };
    CodedError::range_error("ERR_BUFFER_OUT_OF_BOUNDS", message).into_error(context)
}

fn type_error(message: &'static str) -> JsError {
    JsNativeError::typ().with_message(message).into()
}
