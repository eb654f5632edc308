//! From JavaScript arguments to Rust values. Nothing is coerced: a wrong type is Node's error.

use super::{
    Context, ContextExt, Descriptor, JsObject, JsResult, JsString, JsValue, invalid_arg_type, out_of_range,
};

const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// A type that a native function can take as a parameter.
pub trait FromArg: Sized {
    /// `name` is the argument's name in Node's documentation.
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self>;
}

/// Reads one property of an options object.
pub fn property<T: FromArg>(options: &JsObject, name: &str, context: &mut Context) -> JsResult<T> {
    T::from_arg(&options.get(JsString::from(name), context)?, name, context)
}

/// An argument that must be callable.
#[derive(Clone)]
pub struct Function(pub JsObject);

macro_rules! checked {
    ($($type:ty: $expected:literal, $convert:expr;)*) => {$(
        impl FromArg for $type {
            fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
                let convert: fn(&JsValue) -> Option<Self> = $convert;
                convert(value).ok_or_else(|| invalid_arg_type(name, &[$expected], value, context))
            }
        }
    )*};
}

checked! {
    bool: "boolean", JsValue::as_boolean;
    f64: "number", JsValue::as_number;
    JsString: "string", JsValue::as_string;
    String: "string", |value| Some(value.as_string()?.to_std_string_lossy());
    JsObject: "Object", JsValue::as_object;
    Function: "Function", |value| value.as_callable().map(Function);
}

fn integer(value: &JsValue, name: &str, min: f64, max: f64, context: &mut Context) -> JsResult<f64> {
    let number = f64::from_arg(value, name, context)?;
    let (min, max) = (min.max(-MAX_SAFE_INTEGER), max.min(MAX_SAFE_INTEGER));
    if number.fract() != 0.0 {
        Err(out_of_range(name, "an integer", value, context))
    } else if number < min || number > max {
        Err(out_of_range(name, &format!(">= {min} && <= {max}"), value, context))
    } else {
        Ok(number)
    }
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl FromArg for $type {
            fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
                Ok(integer(value, name, Self::MIN as f64, Self::MAX as f64, context)? as Self)
            }
        }
    )*};
}

integers!(u8, u16, i32, u32, i64, u64, usize);

impl FromArg for JsValue {
    fn from_arg(value: &JsValue, _: &str, _: &mut Context) -> JsResult<Self> {
        Ok(value.clone())
    }
}

/// `undefined` and `null` are `None`.
impl<T: FromArg> FromArg for Option<T> {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        if value.is_null_or_undefined() { Ok(None) } else { T::from_arg(value, name, context).map(Some) }
    }
}

/// An array.
impl<T: FromArg> FromArg for Vec<T> {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        let array = value.as_object().filter(JsObject::is_array);
        let array = array.ok_or_else(|| invalid_arg_type(name, &["Array"], value, context))?;
        let length: u32 = property(&array, "length", context)?;
        (0..length).map(|index| T::from_arg(&array.get(index, context)?, name, context)).collect()
    }
}

/// A number that is not one of this runtime's descriptors gives `EBADF` when it is used.
impl FromArg for Descriptor {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        let number = integer(value, name, 0.0, i32::MAX.into(), context)?;
        Ok(context.process().descriptors.get(number as i32))
    }
}

/// `object[method](...args)`, which finds a subclass's or a patch's version.
pub fn invoke(
    object: &JsObject,
    method: JsString,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    object.get(method, context)?.to_object(context)?.call(&object.clone().into(), args, context)
}
