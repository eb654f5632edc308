//! From JavaScript to Rust.

use std::cell::{Cell, RefCell};

use boa_engine::host::{Kind, boxed_value, kind, proxy_parts};
use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsObject, JsResult, JsValue, JsVariant, js_string};
use coil_core::native::with_bytes;
use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeOwned, Deserializer, Error, IntoDeserializer, Visitor};

use super::access::{Elements, Entries};
use super::transit::{self, Arrival, Commit};
use super::{ConvertError, Converted, MAX_SAFE_INTEGER, deeper, without_panic};

/// A sparse array can claim billions of elements that take no memory in the script's own limit.
const MAX_ELEMENTS: u32 = 1 << 24;

pub(crate) fn from_js<T: DeserializeOwned>(value: JsValue, context: &mut Context) -> Converted<T> {
    convert(value, false, context)
}

/// For the arguments of a host function.
pub(crate) fn from_arguments<T: DeserializeOwned>(args: &[JsValue], context: &mut Context) -> Converted<T> {
    let args = JsArray::from_iter(args.iter().cloned(), context);
    convert(args.into(), true, context).map_err(ConvertError::within_arguments)
}

fn convert<T: DeserializeOwned>(value: JsValue, is_argument: bool, context: &mut Context) -> Converted<T> {
    let shared = Shared {
        context: RefCell::new(context),
        is_in_engine: Cell::new(false),
        is_argument,
        undefined: RefCell::default(),
        commits: RefCell::default(),
    };
    loop {
        let reader = Reader { value: value.clone(), depth: 0, is_json: false, shared: &shared };
        let result = without_panic(&shared.is_in_engine, || T::deserialize(reader));
        let commits = shared.commits.take();
        match result {
            Err(ConvertError::Mismatch(_)) if shared.undefined.borrow_mut().try_another_way() => {}
            result => return result.inspect(|_| commits.into_iter().for_each(|commit| commit())),
        }
    }
}

/// A proxy crosses in the shape of its target, and is read through its traps.
fn shape(object: &JsObject) -> Kind {
    let mut target = object.clone();
    while let Some((inner, _)) = proxy_parts(&target) {
        target = inner;
    }
    match kind(&target) {
        listed @ (Kind::Array | Kind::Map | Kind::Set | Kind::TypedArray) => listed,
        _ => kind(object),
    }
}

struct Shared<'a> {
    context: RefCell<&'a mut Context>,
    is_in_engine: Cell<bool>,
    is_argument: bool,
    undefined: RefCell<UndefinedProperties>,
    commits: RefCell<Vec<Commit>>,
}

/// A property that is `undefined` is left out of a struct, so that the field gets its default, and is
/// kept in a map. Serde does not say beforehand when either is wrong, so a failure leads to another try.
#[derive(Default)]
struct UndefinedProperties {
    /// Structs and their fields that have no default, and may take `undefined` as a `Value` does.
    needed: Vec<(&'static str, &'static str)>,
    has_new_need: bool,
    was_kept_in_map: bool,
    /// A flattened struct or a tagged enum is read as a map.
    is_left_out_of_maps: bool,
}

impl UndefinedProperties {
    fn try_another_way(&mut self) -> bool {
        std::mem::take(&mut self.has_new_need)
            || self.was_kept_in_map && !std::mem::replace(&mut self.is_left_out_of_maps, true)
    }
}

#[derive(Clone)]
pub(super) struct Reader<'a, 'b> {
    pub(super) value: JsValue,
    depth: usize,
    /// Whether the value is what a `toJSON` returned.
    is_json: bool,
    shared: &'a Shared<'b>,
}

impl<'a, 'b> Reader<'a, 'b> {
    fn with<T>(&self, action: impl FnOnce(&mut Context) -> JsResult<T>) -> Converted<T> {
        self.in_engine(|context| Ok(context.poll_interrupt().and_then(|()| action(context))?))
    }

    fn in_engine<T>(&self, action: impl FnOnce(&mut Context) -> Converted<T>) -> Converted<T> {
        self.shared.is_in_engine.set(true);
        let result = action(&mut self.shared.context.borrow_mut());
        self.shared.is_in_engine.set(false);
        result
    }

    fn child(&self, value: JsValue) -> Converted<Self> {
        Ok(Self { value, depth: deeper(self.depth)?, is_json: false, shared: self.shared })
    }

    /// What its `toJSON` returns, if it has one. A `Buffer` has, and crosses better without.
    /// As in JSON, a boxed primitive is unwrapped.
    fn through_to_json(self) -> Converted<Self> {
        let object = self.value.as_object().filter(|it| !self.is_json && shape(it) != Kind::TypedArray);
        let Some(object) = object else { return Ok(self) };
        let value = self.with(|context| match object.get(js_string!("toJSON"), context)?.as_callable() {
            Some(method) => method.call(&self.value, &[js_string!("").into()], context),
            None => Ok(self.value.clone()),
        })?;
        let value = value.as_object().and_then(|it| boxed_value(&it)).unwrap_or(value);
        Ok(Self { value, is_json: true, ..self })
    }

    /// The first `count` elements of an array, or all of them.
    fn elements(&self, array: &JsObject, count: Option<usize>) -> Converted<Vec<Self>> {
        let length = self.with(|context| array.get(js_string!("length"), context)?.to_u32(context))?;
        if length > MAX_ELEMENTS {
            return Err(Error::custom(format!("the array has more than {MAX_ELEMENTS} elements")));
        }
        let element = |index| self.child(self.with(|context| array.get(index, context))?);
        (0..count.unwrap_or(length as usize)).map(element).collect()
    }

    /// What `Array.from` or `Object.entries` makes of the value.
    fn listed(&self, is_iterable: bool) -> Converted<Vec<Self>> {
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

    fn entries(&self, is_map: bool) -> Converted<Vec<(Key<'a, 'b>, Self)>> {
        let split = |entry: Self| {
            let part = |index: u32| {
                self.child(self.with(|context| entry.value.to_object(context)?.get(index, context))?)
            };
            Ok((Key(part(0)?), part(1)?))
        };
        self.listed(is_map)?.into_iter().map(split).collect()
    }

    /// `name` is that of the struct that is wanted, if one is.
    fn visit<'de, V: Visitor<'de>>(self, name: Option<&'static str>, visitor: V) -> Converted<V::Value> {
        let this = self.through_to_json()?;
        match this.value.variant() {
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
            JsVariant::Object(object) => this.visit_object(&object, name, visitor),
        }
    }

    fn visit_object<'de, V: Visitor<'de>>(
        self,
        object: &JsObject,
        name: Option<&'static str>,
        visitor: V,
    ) -> Converted<V::Value> {
        match shape(object) {
            Kind::Array => Elements::visit(self.elements(object, None)?, visitor),
            Kind::Set | Kind::TypedArray => Elements::visit(self.listed(true)?, visitor),
            Kind::ArrayBuffer | Kind::SharedArrayBuffer | Kind::DataView => {
                self.deserialize_byte_buf(visitor)
            }
            Kind::Promise => Err(Error::custom("a promise inside a value can only cross as a coiljs::Value")),
            _ if object.is_callable() => {
                Err(Error::custom("a function can only cross as a coiljs::Value or a coiljs::Function"))
            }
            other => {
                let entries = self.entries(matches!(other, Kind::Map))?;
                match name {
                    Some(name) => self.visit_struct(name, entries, visitor),
                    None => self.visit_map(entries, visitor),
                }
            }
        }
    }

    fn visit_struct<'de, V: Visitor<'de>>(
        &self,
        name: &'static str,
        mut entries: Vec<(Key<'a, 'b>, Self)>,
        visitor: V,
    ) -> Converted<V::Value> {
        let undefined = &self.shared.undefined;
        let is_needed = |key: &Key| undefined.borrow().needed.iter().any(|it| it.0 == name && key.is(it.1));
        let left_out: Vec<_> =
            entries.extract_if(.., |(key, field)| field.value.is_undefined() && !is_needed(key)).collect();
        visitor.visit_map(Entries::new(entries)).inspect_err(|error| {
            if let Some(field) = error.own_missing_field()
                && left_out.iter().any(|(key, _)| key.is(field))
            {
                let mut undefined = undefined.borrow_mut();
                undefined.needed.push((name, field));
                undefined.has_new_need = true;
            }
        })
    }

    fn visit_map<'de, V: Visitor<'de>>(
        &self,
        mut entries: Vec<(Key<'a, 'b>, Self)>,
        visitor: V,
    ) -> Converted<V::Value> {
        let mut undefined = self.shared.undefined.borrow_mut();
        if undefined.is_left_out_of_maps {
            entries.retain(|(_, entry)| !entry.value.is_undefined());
        }
        undefined.was_kept_in_map |= entries.iter().any(|(_, entry)| entry.value.is_undefined());
        drop(undefined);
        visitor.visit_map(Entries::new(entries))
    }
}

impl<'de> Deserializer<'de> for Reader<'_, '_> {
    type Error = ConvertError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ConvertError> {
        self.visit(None, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ConvertError> {
        self.visit(Some(name), visitor)
    }

    /// Only a float keeps the sign of `-0`.
    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ConvertError> {
        match self.value.as_number() {
            Some(number) if number == 0.0 && number.is_sign_negative() => visitor.visit_f64(number),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ConvertError> {
        self.deserialize_f64(visitor)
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
        if let Some(take) = transit::arriving(name) {
            let (is_argument, commits) = (self.shared.is_argument, &self.shared.commits);
            self.in_engine(|context| {
                take(self.value.clone(), &mut Arrival { context, is_argument, commits })
            })?;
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
        match self.value.as_object().filter(|it| shape(it) == Kind::Array) {
            Some(array) => Elements::visit(self.elements(&array, Some(length))?, visitor),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ConvertError> {
        let this = self.through_to_json()?;
        match this.value.as_string() {
            Some(variant) => visitor.visit_enum(variant.to_std_string_lossy().into_deserializer()),
            None if this.value.is_object() => {
                visitor.visit_enum(MapAccessDeserializer::new(Entries::new(this.entries(false)?)))
            }
            None => this.deserialize_any(visitor),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 char str string seq tuple_struct map identifier
    }
}

/// An object's keys are strings even when Rust wants numbers.
pub(super) struct Key<'a, 'b>(pub(super) Reader<'a, 'b>);

impl Key<'_, '_> {
    fn is(&self, name: &str) -> bool {
        self.0.value.as_string().is_some_and(|key| key == name)
    }
}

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
