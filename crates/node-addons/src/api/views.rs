//! Typed arrays and `DataView`.

use boa_engine::JsNativeError;
use boa_engine::builtins::dataview::DataView;
use boa_engine::builtins::typed_array::{TypedArray, TypedArrayKind as Kind};
use boa_engine::context::intrinsics::{StandardConstructor, StandardConstructors as Classes};
use boa_engine::host::ByteView;
use coil_core::native::JsObject;

use super::buffers::{address, whole_buffer};
use super::errors::coded;
use super::is_object_that;
use crate::abi::{Data, Out, Value};
use crate::env::{Env, EnvPtr};
use crate::status::{Outcome, Status};

type Class = fn(&Classes) -> &StandardConstructor;

/// With the size of an element, in the order of `napi_typedarray_type`.
const KINDS: [(Kind, usize, Class); 12] = [
    (Kind::Int8, 1, Classes::typed_int8_array),
    (Kind::Uint8, 1, Classes::typed_uint8_array),
    (Kind::Uint8Clamped, 1, Classes::typed_uint8clamped_array),
    (Kind::Int16, 2, Classes::typed_int16_array),
    (Kind::Uint16, 2, Classes::typed_uint16_array),
    (Kind::Int32, 4, Classes::typed_int32_array),
    (Kind::Uint32, 4, Classes::typed_uint32_array),
    (Kind::Float32, 4, Classes::typed_float32_array),
    (Kind::Float64, 8, Classes::typed_float64_array),
    (Kind::BigInt64, 8, Classes::typed_bigint64_array),
    (Kind::BigUint64, 8, Classes::typed_biguint64_array),
    (Kind::Float16, 2, Classes::typed_float16_array),
];

fn fits(buffer: &ByteView, offset: usize, bytes: usize) -> bool {
    offset.saturating_add(bytes) <= buffer.range().end
}

/// Tells where a view's bytes are, and gives their number.
fn locate(
    env: &Env,
    view: &JsObject,
    data: &Out<Data>,
    buffer: &Out<Value>,
    offset: &Out<usize>,
) -> Outcome<usize> {
    let bytes = ByteView::of(view).ok_or(Status::InvalidArg)?;
    let is_empty = bytes.range().is_empty();
    // The offset of a view whose buffer is detached would make an address out of null.
    data.offer(if is_empty { address(&bytes.with_range(0..0)) } else { address(&bytes) });
    offset.offer(bytes.range().start);
    if buffer.is_given() {
        buffer.offer(env.keep(bytes.buffer()));
    }
    Ok(bytes.range().len())
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_typedarray(
    env: EnvPtr,
    kind: u32,
    length: usize,
    buffer: Value,
    offset: usize,
    result: Out<Value>,
) -> Status {
    env.run(|env, context| {
        let (&(kind, size, class), bytes) =
            (KINDS.get(kind as usize).ok_or(Status::InvalidArg)?, whole_buffer(buffer)?);
        let mut refuse = |code, message| {
            Err(coded(Status::GenericFailure, JsNativeError::range(), code, message, context))
        };
        if !offset.is_multiple_of(size) {
            let message = format!("start offset of {kind:?}Array should be a multiple of {size}");
            return refuse("ERR_NAPI_INVALID_TYPEDARRAY_ALIGNMENT", &message);
        }
        if !fits(&bytes, offset, length.saturating_mul(size)) {
            return refuse("ERR_NAPI_INVALID_TYPEDARRAY_LENGTH", "Invalid typed array length");
        }
        let class = class(context.intrinsics().constructors()).constructor();
        // An addon's empty buffer is detached, and no script could make a view of that.
        let array = if bytes.as_ptr().is_null() {
            class.construct(&[], None, context)?
        } else {
            class.construct(&[bytes.buffer().into(), offset.into(), length.into()], None, context)?
        };
        result.set(env.keep(array))
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_is_typedarray(env: EnvPtr, value: Value, result: Out<bool>) -> Status {
    is_object_that(env, value, &result, JsObject::is::<TypedArray>)
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_typedarray_info(
    env: EnvPtr,
    value: Value,
    kind: Out<u32>,
    length: Out<usize>,
    data: Out<Data>,
    buffer: Out<Value>,
    offset: Out<usize>,
) -> Status {
    env.call(|env, _| {
        let array = value.object(Status::InvalidArg)?;
        let own_kind = array.downcast_ref::<TypedArray>().map(|array| array.kind());
        let index = KINDS.iter().position(|row| Some(row.0) == own_kind).ok_or(Status::InvalidArg)?;
        kind.offer(index as u32);
        length.offer(locate(env, &array, &data, &buffer, &offset)? / KINDS[index].1);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_dataview(
    env: EnvPtr,
    length: usize,
    buffer: Value,
    offset: usize,
    result: Out<Value>,
) -> Status {
    env.run(|env, context| {
        let bytes = whole_buffer(buffer)?;
        if !fits(&bytes, offset, length) {
            let message = "byte_offset + byte_length should be less than or equal to the size in bytes of the array passed in";
            let code = "ERR_NAPI_INVALID_DATAVIEW_ARGS";
            return Err(coded(Status::PendingException, JsNativeError::range(), code, message, context));
        }
        let class = context.intrinsics().constructors().data_view().constructor();
        result.set(env.keep(class.construct(&[bytes.buffer().into(), offset.into(), length.into()], None, context)?))
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_is_dataview(env: EnvPtr, value: Value, result: Out<bool>) -> Status {
    is_object_that(env, value, &result, JsObject::is::<DataView>)
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_dataview_info(
    env: EnvPtr,
    value: Value,
    length: Out<usize>,
    data: Out<Data>,
    buffer: Out<Value>,
    offset: Out<usize>,
) -> Status {
    env.call(|env, _| {
        let view = value.object(Status::InvalidArg)?;
        Status::InvalidArg.unless(view.is::<DataView>())?;
        length.offer(locate(env, &view, &data, &buffer, &offset)?);
        Ok(())
    })
}
