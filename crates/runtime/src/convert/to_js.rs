//! From Rust to JavaScript.

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsBigInt, JsObject, JsString, JsValue};
use coil_core::native::{new_buffer, object};
use serde::ser::{self, Error, Serialize, Serializer};

use super::{ConvertError, MAX_SAFE_INTEGER, deeper};
use crate::value::{VALUE_TOKEN, Value};

type Converted<T = JsValue> = Result<T, ConvertError>;

pub(crate) fn to_js(value: &(impl Serialize + ?Sized), context: &mut Context) -> Converted {
    value.serialize(Writer { depth: 0, context })
}

struct Writer<'a> {
    depth: usize,
    context: &'a mut Context,
}

/// An array or an object that is being filled.
struct Compound<'a> {
    writer: Writer<'a>,
    target: JsObject,
    /// The next index of an array, or the key that waits for its value.
    next_key: JsValue,
    /// The enum variant that wraps it.
    variant: Option<&'static str>,
}

impl<'a> Writer<'a> {
    fn nested(&mut self, value: &(impl Serialize + ?Sized)) -> Converted {
        value.serialize(Writer { depth: deeper(self.depth)?, context: self.context })
    }

    fn tagged(self, variant: &str, value: JsValue) -> Converted {
        Ok(object([(variant, value)], self.context)?.into())
    }

    fn array(self, variant: Option<&'static str>) -> Converted<Compound<'a>> {
        Ok(Compound {
            target: JsArray::from_iter([], self.context).into(),
            writer: self,
            next_key: 0.into(),
            variant,
        })
    }

    fn object(self, variant: Option<&'static str>) -> Converted<Compound<'a>> {
        Ok(Compound {
            target: object([], self.context)?,
            writer: self,
            next_key: JsValue::undefined(),
            variant,
        })
    }
}

macro_rules! plain {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(self, value: $type) -> Converted {
            Ok(value.into())
        }
    )*};
}

/// An integer that a number cannot hold exactly becomes a `BigInt`.
macro_rules! wide {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(self, value: $type) -> Converted {
            let is_safe = value.abs_diff(0) <= MAX_SAFE_INTEGER.into();
            Ok(if is_safe { (value as i64).into() } else { JsBigInt::from(value).into() })
        }
    )*};
}

impl<'a> Serializer for Writer<'a> {
    type Ok = JsValue;
    type Error = ConvertError;
    type SerializeSeq = Compound<'a>;
    type SerializeTuple = Compound<'a>;
    type SerializeTupleStruct = Compound<'a>;
    type SerializeTupleVariant = Compound<'a>;
    type SerializeMap = Compound<'a>;
    type SerializeStruct = Compound<'a>;
    type SerializeStructVariant = Compound<'a>;

    plain!(serialize_bool: bool, serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_f32: f32);
    plain!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_f64: f64);
    wide!(serialize_i64: i64, serialize_u64: u64, serialize_i128: i128, serialize_u128: u128);

    fn serialize_char(self, value: char) -> Converted {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, value: &str) -> Converted {
        Ok(JsString::from(value).into())
    }

    fn serialize_bytes(self, value: &[u8]) -> Converted {
        Ok(new_buffer(value, self.context)?.into())
    }

    fn serialize_none(self) -> Converted {
        Ok(JsValue::null())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Converted {
        value.serialize(self)
    }

    /// `serde_json`'s null is a unit too.
    fn serialize_unit(self) -> Converted {
        Ok(JsValue::null())
    }

    fn serialize_unit_struct(self, name: &'static str) -> Converted {
        if name != VALUE_TOKEN {
            return self.serialize_unit();
        }
        let value = Value::receive().and_then(|value| value.get(self.context));
        value.ok_or_else(|| Error::custom("the Value belongs to another runtime"))
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Converted {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Converted {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        mut self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Converted {
        let value = self.nested(value)?;
        self.tagged(variant, value)
    }

    fn serialize_seq(self, _: Option<usize>) -> Converted<Compound<'a>> {
        self.array(None)
    }

    fn serialize_tuple(self, _: usize) -> Converted<Compound<'a>> {
        self.array(None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Converted<Compound<'a>> {
        self.array(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Converted<Compound<'a>> {
        self.array(Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Converted<Compound<'a>> {
        self.object(None)
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Converted<Compound<'a>> {
        self.object(None)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Converted<Compound<'a>> {
        self.object(Some(variant))
    }
}

impl Compound<'_> {
    /// Defines rather than assigns, so that a key such as `__proto__` stays a plain key.
    fn put(&mut self, value: &(impl Serialize + ?Sized)) -> Converted<()> {
        let value = self.writer.nested(value)?;
        let key = self.next_key.to_property_key(self.writer.context)?;
        self.target.create_data_property_or_throw(key, value, self.writer.context)?;
        Ok(())
    }

    fn push(&mut self, value: &(impl Serialize + ?Sized)) -> Converted<()> {
        self.put(value)?;
        self.next_key = (self.next_key.as_number().unwrap_or_default() + 1.0).into();
        Ok(())
    }

    fn field(&mut self, key: &'static str, value: &(impl Serialize + ?Sized)) -> Converted<()> {
        self.next_key = JsString::from(key).into();
        self.put(value)
    }

    fn finish(self) -> Converted {
        match self.variant {
            Some(variant) => self.writer.tagged(variant, self.target.into()),
            None => Ok(self.target.into()),
        }
    }
}

macro_rules! compounds {
    ($($trait:ident::$method:ident($($key:ident)?) => $action:ident;)*) => {$(
        impl ser::$trait for Compound<'_> {
            type Ok = JsValue;
            type Error = ConvertError;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Converted<()> {
                self.$action($($key,)? value)
            }

            fn end(self) -> Converted {
                self.finish()
            }
        }
    )*};
}

compounds! {
    SerializeSeq::serialize_element() => push;
    SerializeTuple::serialize_element() => push;
    SerializeTupleStruct::serialize_field() => push;
    SerializeTupleVariant::serialize_field() => push;
    SerializeStruct::serialize_field(key) => field;
    SerializeStructVariant::serialize_field(key) => field;
}

impl ser::SerializeMap for Compound<'_> {
    type Ok = JsValue;
    type Error = ConvertError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Converted<()> {
        self.next_key = self.writer.nested(key)?;
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Converted<()> {
        self.put(value)
    }

    fn end(self) -> Converted {
        self.finish()
    }
}
