//! The host's handles to typed arrays. Their bytes are reached through [`crate::host::ByteView`].

use crate::JsObject;
use crate::builtins::typed_array::{TypedArray, TypedArrayKind};
use crate::library::handle::handle;

fn kind_of(object: &JsObject) -> Option<TypedArrayKind> {
    object.downcast_ref::<TypedArray>().map(|array| array.kind())
}

handle!(JsTypedArray, "TypedArray", JsObject::is::<TypedArray>);
handle!(JsInt8Array, "Int8Array", |object| kind_of(object) == Some(TypedArrayKind::Int8));
handle!(JsUint8Array, "Uint8Array", |object| kind_of(object) == Some(TypedArrayKind::Uint8));
handle!(JsInt16Array, "Int16Array", |object| kind_of(object) == Some(TypedArrayKind::Int16));
handle!(JsUint16Array, "Uint16Array", |object| kind_of(object) == Some(TypedArrayKind::Uint16));
handle!(JsInt32Array, "Int32Array", |object| kind_of(object) == Some(TypedArrayKind::Int32));
handle!(JsUint32Array, "Uint32Array", |object| kind_of(object) == Some(TypedArrayKind::Uint32));
handle!(JsFloat32Array, "Float32Array", |object| kind_of(object) == Some(TypedArrayKind::Float32));
handle!(JsFloat64Array, "Float64Array", |object| kind_of(object) == Some(TypedArrayKind::Float64));
