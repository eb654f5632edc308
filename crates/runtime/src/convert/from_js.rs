//! From JavaScript to Rust.

use std::cell::RefCell;

use boa_engine::host::{Kind, kind};
use boa_engine::{Context, JsObject, JsResult, JsValue, JsVariant, js_string};
use coil_core::native::with_bytes;
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, Error, IntoDeserializer, Visitor};

use super::{ConvertError, MAX_SAFE_INTEGER, deeper};
use crate::value::{VALUE_TOKEN, Value};

/// A sparse array can claim billions of elements that take no memory in the script's own limit.
const MAX_ELEMENTS: u32 = 1 << 24;

pub(crate) fn from_js<T: DeserializeOwned>(value: JsValue, context: &mut Context) -> Result<T, ConvertError> {
    T::deserialize(Reader { value, depth: 0, context: &RefCell::new(context) })
}

#[derive(Clone)]
struct Reader<'a, 'b> {
    value: JsValue,
    depth: usize,
    context: &'a RefCell<&'b mut Context>,
}

impl<'a, 'b> Reader<'a, 'b> {
    fn with<T>(&self, action: impl FnOnce(&mut Context) -> JsResult<T>) -> Result<T, ConvertError> {
        let context = &mut self.context.borrow_mut();
        context.poll_interrupt()?;
        Ok(action(context)?)
    }

    fn child(&self, value: JsValue) -> Result<Self, ConvertError> {
        Ok(Self { value, depth: deeper(self.depth)?, context: self.context })
    }

    /// The first `count` elements of an array, or all of them.
    fn elements(&self, array: &JsObject, count: Option<usize>) -> Result<Vec<Self>, ConvertError> {
        let length = self.with(|context| array.get(js_string!("length"), context)?.to_u32(context))?;
        if length > MAX_ELEMENTS {
            return Err(Error::custom(format!("the array has more than {MAX_ELEMENTS} elements")));
        }
        let element = |index| self.child(self.with(|context| array.get(index, context))?);
        (0..count.unwrap_or(length as usize)).map(element).collect()
    }

    /// What `Array.from` or `Object.entries` makes of the value.
    fn listed(&self, is_iterable: bool) -> Result<Vec<Self>, ConvertError> {
        let list = self.with(|context| {
            let constructors = context.intrinsics().constructors();
            let (class, name) =
                if is_iterable { (constructors.array(), "from") } else { (constructors.object(), "entries") };
            let class = class.constructor();
            let method = class.get(js_string!(name), context)?.to_object(context)?;
            method.call(&class.into(), std::slice::from_ref(&self.value), context)?.to_object(context)
        })?;
        self.elements(&list, None)
    }

    fn entries(&self, is_map: bool) -> Result<Vec<(Key<'a, 'b>, Self)>, ConvertError> {
        let split = |entry: Self| {
            let part = |index: u32| {
                self.child(self.with(|context| entry.value.to_object(context)?.get(index, context))?)
            };
            Ok((Key(part(0)?), part(1)?))
        };
        self.listed(is_map)?.into_iter().map(split).collect()
    }

    fn visit_object<'de, V: Visitor<'de>>(
        self,
        object: &JsObject,
        visitor: V,
    ) -> Result<V::Value, ConvertError> {
        match kind(object) {
            Kind::Array => {
                SeqDeserializer::new(self.elements(object, None)?.into_iter()).deserialize_any(visitor)
            }
            Kind::Set | Kind::TypedArray => {
                SeqDeserializer::new(self.listed(true)?.into_iter()).deserialize_any(visitor)
            }
            Kind::ArrayBuffer | Kind::SharedArrayBuffer | Kind::DataView => {
                self.deserialize_byte_buf(visitor)
            }
            Kind::Date => {
                let text = self.with(|context| {
                    object.get(js_string!("toJSON"), context)?.to_object(context)?.call(
                        &self.value,
                        &[],
                        context,
                    )
                })?;
                self.child(text)?.deserialize_any(visitor)
            }
            Kind::Promise => Err(Error::custom("a promise inside a value can only cross as a coiljs::Value")),
            _ if object.is_callable() => Err(Error::custom("a function can only cross as a coiljs::Value")),
            other => MapDeserializer::new(self.entries(matches!(other, Kind::Map))?.into_iter())
                .deserialize_any(visitor),
        }
    }
}

impl<'de> Deserializer<'de> for Reader<'_, '_> {
    type Error = ConvertError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ConvertError> {
        match self.value.variant() {
            JsVariant::Undefined | JsVariant::Null => visitor.visit_unit(),
            JsVariant::Boolean(value) => visitor.visit_bool(value),
            JsVariant::Integer32(value) => visitor.visit_i32(value),
            JsVariant::Float64(value) if value.fract() == 0.0 && value.abs() <= MAX_SAFE_INTEGER as f64 => {
                visitor.visit_i64(value as i64)
            }
            JsVariant::Float64(value) => visitor.visit_f64(value),
            JsVariant::String(text) => visitor.visit_string(text.to_std_string_lossy()),
            JsVariant::BigInt(value) => match value.to_string() {
                digits if let Ok(value) = digits.parse() => visitor.visit_i64(value),
                digits if let Ok(value) = digits.parse() => visitor.visit_u64(value),
                digits if let Ok(value) = digits.parse() => visitor.visit_i128(value),
                digits => visitor.visit_u128(
                    digits.parse().map_err(|_| ConvertError::custom("the BigInt has more than 128 bits"))?,
                ),
            },
            JsVariant::Symbol(_) => Err(Error::custom("a symbol can only cross as a coiljs::Value")),
            JsVariant::Object(object) => self.visit_object(&object, visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ConvertError> {
        if self.value.is_null_or_undefined() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    /// Asking for `()` ignores the value.
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ConvertError> {
        visitor.visit_unit()
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ConvertError> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, ConvertError> {
        if name == VALUE_TOKEN {
            Value::new(self.value, &mut self.context.borrow_mut()).send();
        }
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, ConvertError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ConvertError> {
        self.deserialize_byte_buf(visitor)
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ConvertError> {
        match self.value.as_object().map(|object| kind(&object)) {
            Some(Kind::TypedArray | Kind::ArrayBuffer | Kind::SharedArrayBuffer | Kind::DataView) => visitor
                .visit_byte_buf(
                    self.with(|context| with_bytes(&self.value, "value", context, <[u8]>::to_vec))?,
                ),
            _ => self.deserialize_any(visitor),
        }
    }

    /// As with the arguments of a call, missing elements are `undefined` and extra ones are ignored.
    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, ConvertError> {
        match self.value.as_object().filter(JsObject::is_array) {
            Some(array) => SeqDeserializer::new(self.elements(&array, Some(length))?.into_iter())
                .deserialize_any(visitor),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ConvertError> {
        match self.value.as_string() {
            Some(variant) => visitor.visit_enum(variant.to_std_string_lossy().into_deserializer()),
            None if self.value.is_object() => visitor.visit_enum(MapAccessDeserializer::new(
                MapDeserializer::new(self.entries(false)?.into_iter()),
            )),
            None => self.deserialize_any(visitor),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string seq tuple_struct map struct identifier
    }
}

/// An object's keys are strings even when Rust wants numbers.
struct Key<'a, 'b>(Reader<'a, 'b>);

macro_rules! integer_keys {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ConvertError> {
            match self.0.value.as_string().and_then(|text| text.to_std_string_lossy().parse().ok()) {
                Some(number) => visitor.visit_i64(number),
                None => self.0.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Key<'_, '_> {
    type Error = ConvertError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ConvertError> {
        self.0.deserialize_any(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, ConvertError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ConvertError> {
        self.0.deserialize_enum(name, variants, visitor)
    }

    integer_keys!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);

    serde::forward_to_deserialize_any! {
        bool i128 u128 f32 f64 char str string bytes byte_buf option unit unit_struct seq tuple tuple_struct map struct
        identifier ignored_any
    }
}

impl IntoDeserializer<'_, ConvertError> for Reader<'_, '_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl IntoDeserializer<'_, ConvertError> for Key<'_, '_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
