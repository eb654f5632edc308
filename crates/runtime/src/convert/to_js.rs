//! From Rust to JavaScript.

use std::cell::Cell;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsBigInt, JsObject, JsString, JsValue};
use coil_core::native::{new_buffer, object};
use serde::ser::{self, Serialize, Serializer};

use super::{ConvertError, Converted, MAX_SAFE_INTEGER, deeper, transit, without_panic};

pub(crate) fn to_js(value: &(impl Serialize + ?Sized), context: &mut Context) -> Converted {
    let is_in_engine = Cell::new(false);
    without_panic(&is_in_engine, || {
        value.serialize(Writer { depth: 0, context, is_in_engine: &is_in_engine })
    })
}

struct Writer<'a> {
    depth: usize,
    context: &'a mut Context,
    is_in_engine: &'a Cell<bool>,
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
        let (depth, is_in_engine) = (deeper(self.depth)?, self.is_in_engine);
        value.serialize(Writer { depth, context: self.context, is_in_engine })
    }

    /// For work that may run JavaScript.
    fn with<T>(&mut self, action: impl FnOnce(&mut Context) -> Converted<T>) -> Converted<T> {
        self.is_in_engine.set(true);
        let result = action(self.context);
        self.is_in_engine.set(false);
        result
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

    fn serialize_bytes(mut self, value: &[u8]) -> Converted {
        self.with(|context| Ok(new_buffer(value, context)?.into()))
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

    fn serialize_unit_struct(mut self, name: &'static str) -> Converted {
        match transit::departing(name) {
            Some(make) => self.with(make),
            None => self.serialize_unit(),
        }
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
        let value = self.nested(value).map_err(|error| error.within(&JsString::from(variant).into()))?;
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
        let value = self.writer.nested(value).map_err(|error| error.within(&self.next_key))?;
        let key = self.writer.with(|context| Ok(self.next_key.to_property_key(context)?))?;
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
