//! From Rust results to JavaScript values.

use std::os::fd::OwnedFd;

use boa_engine::object::builtins::{JsArray, JsFunction, JsPromise};

use super::{Context, ContextExt, IntoError, JsObject, JsResult, JsString, JsValue};

/// A type that a native function can return.
pub trait IntoJs {
    /// Makes the JavaScript value, or throws.
    fn into_js(self, context: &mut Context) -> JsResult<JsValue>;
}

macro_rules! directly {
    ($($type:ty),*) => {$(
        impl IntoJs for $type {
            fn into_js(self, _: &mut Context) -> JsResult<JsValue> {
                Ok(self.into())
            }
        }
    )*};
}

directly!(bool, u8, u16, i32, u32, i64, u64, usize, f64);
directly!(
    JsValue,
    JsString,
    JsObject,
    JsArray,
    JsFunction,
    JsPromise,
    boa_engine::JsBigInt,
    boa_engine::JsSymbol
);

impl IntoJs for () {
    fn into_js(self, _: &mut Context) -> JsResult<JsValue> {
        Ok(JsValue::undefined())
    }
}

impl IntoJs for &str {
    fn into_js(self, _: &mut Context) -> JsResult<JsValue> {
        Ok(JsString::from(self).into())
    }
}

impl IntoJs for String {
    fn into_js(self, context: &mut Context) -> JsResult<JsValue> {
        self.as_str().into_js(context)
    }
}

/// The descriptor joins the runtime's table, and the script gets its number.
impl IntoJs for OwnedFd {
    fn into_js(self, context: &mut Context) -> JsResult<JsValue> {
        Ok(context.process().descriptors.insert(self).into())
    }
}

/// `None` is `undefined`.
impl<T: IntoJs> IntoJs for Option<T> {
    fn into_js(self, context: &mut Context) -> JsResult<JsValue> {
        self.map_or(Ok(JsValue::undefined()), |value| value.into_js(context))
    }
}

/// `None` is `null`.
pub struct Nullable<T>(pub Option<T>);

impl<T: IntoJs> IntoJs for Nullable<T> {
    fn into_js(self, context: &mut Context) -> JsResult<JsValue> {
        self.0.map_or(Ok(JsValue::null()), |value| value.into_js(context))
    }
}

/// `Err` is thrown.
impl<T: IntoJs, E: IntoError> IntoJs for Result<T, E> {
    fn into_js(self, context: &mut Context) -> JsResult<JsValue> {
        self.map_err(|error| error.into_error(context))?.into_js(context)
    }
}

/// An array. Bytes go in a [`Buffer`](super::Buffer).
impl<T: IntoJs> IntoJs for Vec<T> {
    fn into_js(self, context: &mut Context) -> JsResult<JsValue> {
        let elements =
            self.into_iter().map(|element| element.into_js(context)).collect::<JsResult<Vec<_>>>()?;
        Ok(JsArray::from_iter(elements, context).into())
    }
}

macro_rules! tuples {
    ($(($($type:ident $index:tt),*))*) => {$(
        /// An array.
        impl<$($type: IntoJs),*> IntoJs for ($($type,)*) {
            fn into_js(self, context: &mut Context) -> JsResult<JsValue> {
                vec![$(self.$index.into_js(context)?),*].into_js(context)
            }
        }
    )*};
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

/// A plain object with these properties.
pub fn object<'a>(
    properties: impl IntoIterator<Item = (&'a str, JsValue)>,
    context: &mut Context,
) -> JsResult<JsObject> {
    let object = JsObject::with_object_proto(context.intrinsics());
    for (name, value) in properties {
        object.create_data_property_or_throw(JsString::from(name), value, context)?;
    }
    Ok(object)
}
