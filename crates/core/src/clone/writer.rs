//! Turns values into bytes.

use std::cell::RefCell;

use boa_engine::builtins::typed_array::TypedArray;
use boa_engine::host::{ByteView, Kind, boxed_value, kind};
use boa_engine::object::builtins::{JsArrayBuffer, JsDataView, JsDate, JsMap, JsRegExp, JsSet};
use boa_engine::property::PropertyKey;
use boa_engine::{
    Context, JsBigInt, JsData, JsError, JsObject, JsResult, JsString, JsSymbol, JsValue, JsVariant, js_string,
};
use boa_gc::{ExternalBytes, Finalize, GcRefCell, Trace};
use rustc_hash::FxHashMap;

use super::Nesting;
use super::format::{ERRORS, REGEXP_FLAGS, VERSION, VIEWS, tag};
use crate::library::export;

/// Decides what the format leaves to its user.
pub trait WriteHost {
    /// The error for a value that cannot be cloned.
    fn refusal(&self, message: &str, context: &mut Context) -> JsError;
    /// The number to write for a `SharedArrayBuffer`.
    fn shared_buffer_id(&self, buffer: &JsObject, context: &mut Context) -> JsResult<u32>;
    /// Whether `object` is for [`write_object`](Self::write_object).
    fn claims(&self, object: &JsObject, context: &mut Context) -> JsResult<bool>;
    /// Writes an object that only the host understands.
    fn write_object(&self, object: &JsObject, writer: &Writer, context: &mut Context) -> JsResult<()>;
}

/// Its methods take `&self` because getters and the host may write through it while a value is being written.
#[derive(Default, Trace, Finalize, JsData)]
pub struct Writer {
    #[unsafe_ignore_trace]
    bytes: RefCell<Vec<u8>>,
    charge: ExternalBytes,
    /// Objects written so far, numbered in order.
    ids: GcRefCell<FxHashMap<JsObject, usize>>,
    transferred_buffers: GcRefCell<FxHashMap<JsObject, u32>>,
    #[unsafe_ignore_trace]
    nesting: Nesting,
}

impl Writer {
    /// Writes the format's version.
    pub fn header(&self) {
        self.tagged(tag::VERSION, VERSION);
    }

    /// Takes all that has been written.
    pub fn take_bytes(&self) -> Vec<u8> {
        self.charge.set(0);
        self.bytes.take()
    }

    /// Counts what has been written towards the memory limit, for a writer that a script keeps.
    pub fn count_bytes(&self) {
        self.charge.set(self.bytes.borrow().len());
    }

    /// From now on, `buffer` is written as `id` in place of its contents.
    pub fn transfer_buffer(&self, id: u32, buffer: JsObject) {
        self.transferred_buffers.borrow_mut().insert(buffer, id);
    }

    /// Writes bytes as they are.
    pub fn raw(&self, bytes: &[u8]) {
        self.bytes.borrow_mut().extend_from_slice(bytes);
    }

    /// Seven bits to a byte, the lowest first.
    pub fn varint(&self, number: impl Into<u64>) {
        let (mut number, mut bytes) = (number.into(), self.bytes.borrow_mut());
        while number >= 0x80 {
            bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        bytes.push(number as u8);
    }

    /// Writes a number as eight bytes.
    pub fn double(&self, number: f64) {
        self.raw(&number.to_le_bytes());
    }

    fn tag(&self, tag: u8) {
        self.bytes.borrow_mut().push(tag);
    }

    fn tagged(&self, tag: u8, number: impl Into<u64>) {
        self.tag(tag);
        self.varint(number);
    }

    /// Writes a value and all that it refers to.
    pub fn value(&self, value: &JsValue, host: &dyn WriteHost, context: &mut Context) -> JsResult<()> {
        // A string is written each time that it occurs, so the output can be far larger than the value.
        if !boa_engine::host::may_allocate(self.bytes.borrow().len()) {
            return Err(context.terminate());
        }
        match value.variant() {
            JsVariant::Undefined => self.tag(tag::UNDEFINED),
            JsVariant::Null => self.tag(tag::NULL),
            JsVariant::Boolean(truth) => self.tag(if truth { tag::TRUE } else { tag::FALSE }),
            JsVariant::Integer32(number) => self.number(number.into()),
            JsVariant::Float64(number) => self.number(number),
            JsVariant::BigInt(number) => self.bigint(tag::BIGINT, &number),
            JsVariant::String(text) => self.string(&text),
            JsVariant::Symbol(symbol) => {
                return Err(host.refusal(&format!("{symbol} could not be cloned."), context));
            }
            JsVariant::Object(object) => return self.nesting.enter(|| self.object(&object, host, context)),
        }
        Ok(())
    }

    fn number(&self, number: f64) {
        let small = number as i32;
        if f64::from(small).to_bits() == number.to_bits() {
            // Zigzag: the sign goes in the lowest bit.
            self.tagged(tag::INT32, ((small << 1) ^ (small >> 31)) as u32);
        } else {
            self.tag(tag::DOUBLE);
            self.double(number);
        }
    }

    fn bigint(&self, tag: u8, number: &JsBigInt) {
        let digits = number.as_inner().magnitude().to_u64_digits();
        self.tagged(tag, (digits.len() as u64 * 8) << 1 | u64::from(*number < JsBigInt::zero()));
        self.bytes.borrow_mut().extend(digits.iter().flat_map(|digit| digit.to_le_bytes()));
    }

    fn string(&self, text: &JsString) {
        let (units, length) = (text.as_str(), text.len() as u64);
        if let Some(bytes) = units.as_latin1() {
            self.tagged(tag::LATIN1, length);
            self.raw(bytes);
        } else if units.iter().all(|unit| unit <= 0xff) {
            self.tagged(tag::LATIN1, length);
            self.bytes.borrow_mut().extend(units.iter().map(|unit| unit as u8));
        } else {
            let start = self.bytes.borrow().len();
            self.tagged(tag::UTF16, length * 2);
            let mut bytes = self.bytes.borrow_mut();
            // The format keeps two-byte text at an even offset.
            if bytes.len() % 2 == 1 {
                bytes.insert(start, tag::PADDING);
            }
            bytes.extend(units.iter().flat_map(u16::to_le_bytes));
        }
    }

    fn object(&self, object: &JsObject, host: &dyn WriteHost, context: &mut Context) -> JsResult<()> {
        if let Some(&id) = self.ids.borrow().get(object) {
            self.tagged(tag::REFERENCE, id as u64);
            return Ok(());
        }
        let kind = match kind(object) {
            // On Node this is no proxy, and programs pass it to workers.
            Kind::Proxy if export("process/env.js", "env", context)?.as_object().as_ref() == Some(object) => {
                Kind::Ordinary
            }
            kind => kind,
        };
        if object.is_callable() || kind == Kind::Proxy {
            return Err(refuse(object, host, context)?);
        }
        let is_claimed = host.claims(object, context)?;
        if !is_claimed && matches!(kind, Kind::TypedArray | Kind::DataView) {
            return self.view(object, host, context);
        }
        self.assign_id(object);
        if !is_claimed {
            return self.contents(object, kind, host, context);
        }
        self.tag(tag::HOST_OBJECT);
        host.write_object(object, self, context)
    }

    fn assign_id(&self, object: &JsObject) {
        let mut ids = self.ids.borrow_mut();
        let id = ids.len();
        ids.insert(object.clone(), id);
    }

    fn plain_object(&self, object: &JsObject, host: &dyn WriteHost, context: &mut Context) -> JsResult<()> {
        self.tag(tag::OBJECT);
        let count = self.properties(object, &object.own_property_keys(context)?, host, context)?;
        self.tagged(tag::OBJECT_END, count);
        Ok(())
    }

    /// Writes those of `keys` that are enumerable when their turn comes, and counts them.
    fn properties(
        &self,
        object: &JsObject,
        keys: &[PropertyKey],
        host: &dyn WriteHost,
        context: &mut Context,
    ) -> JsResult<u32> {
        let mut count = 0;
        for key in keys {
            let stored = object.borrow().properties().get(key);
            let value = match (&stored, key) {
                (_, PropertyKey::Symbol(_)) => continue,
                (Some(property), _) if property.enumerable() != Some(true) => continue,
                (None, _) if !object.has_own_property(key.clone(), context)? => continue,
                _ => stored
                    .and_then(|property| property.value().cloned())
                    .map_or_else(|| object.get(key.clone(), context), Ok)?,
            };
            match key {
                PropertyKey::Index(index) => self.number(index.get().into()),
                name => self.value(&name.into(), host, context)?,
            }
            self.value(&value, host, context)?;
            count += 1;
        }
        Ok(count)
    }

    fn array(&self, array: &JsObject, host: &dyn WriteHost, context: &mut Context) -> JsResult<()> {
        let length = array.get(js_string!("length"), context)?.to_u32(context)?;
        let keys = array.own_property_keys(context)?;
        let (indices, names) =
            keys.split_at(keys.partition_point(|key| matches!(key, PropertyKey::Index(_))));
        if indices.len() == length as usize {
            self.tagged(tag::DENSE_ARRAY, length);
            for index in 0..length {
                self.value(&array.get(index, context)?, host, context)?;
            }
            self.tagged(tag::DENSE_ARRAY_END, self.properties(array, names, host, context)?);
        } else {
            self.tagged(tag::SPARSE_ARRAY, length);
            self.tagged(tag::SPARSE_ARRAY_END, self.properties(array, &keys, host, context)?);
        }
        self.varint(length);
        Ok(())
    }

    fn contents(
        &self,
        object: &JsObject,
        kind: Kind,
        host: &dyn WriteHost,
        context: &mut Context,
    ) -> JsResult<()> {
        let items = RefCell::new(Vec::new());
        let collect = |values: &[JsValue]| {
            items.borrow_mut().extend_from_slice(values);
            Ok(())
        };
        match kind {
            Kind::Array => self.array(object, host, context)?,
            Kind::ArrayBuffer => self.buffer(object, host, context)?,
            Kind::SharedArrayBuffer => {
                self.tagged(tag::SHARED_BUFFER, host.shared_buffer_id(object, context)?)
            }
            Kind::Error => self.error(object, host, context)?,
            Kind::Date => {
                self.tag(tag::DATE);
                self.double(JsDate::from_object(object.clone())?.get_time(context)?.to_number(context)?);
            }
            Kind::Map => {
                JsMap::from_object(object.clone())?.for_each_native(|key, value| collect(&[key, value]))?;
                self.collection([tag::MAP, tag::MAP_END], &items.take(), host, context)?;
            }
            Kind::Set => {
                JsSet::from_object(object.clone())
                    .map_or(Ok(()), |set| set.for_each_native(|value| collect(&[value])))?;
                self.collection([tag::SET, tag::SET_END], &items.take(), host, context)?;
            }
            Kind::RegExp => {
                let regexp = JsRegExp::from_object(object.clone())?;
                self.tag(tag::REGEXP);
                self.string(&regexp.source(context)?.into());
                self.varint(
                    regexp
                        .flags(context)?
                        .chars()
                        .filter_map(|flag| REGEXP_FLAGS.find(flag))
                        .map(|bit| 1 << bit)
                        .sum::<u32>(),
                );
            }
            Kind::Ordinary => self.plain_object(object, host, context)?,
            // The engine's other objects, such as iterators, have a tag. Coil's own are ordinary ones on Node.
            Kind::Other if !object.has_property(JsSymbol::to_string_tag(), context)? => {
                self.plain_object(object, host, context)?
            }
            _ => self.boxed_primitive(object, host, context)?,
        }
        Ok(())
    }

    fn boxed_primitive(
        &self,
        object: &JsObject,
        host: &dyn WriteHost,
        context: &mut Context,
    ) -> JsResult<()> {
        match boxed_value(object).unwrap_or_default().variant() {
            JsVariant::Boolean(truth) => self.tag(if truth { tag::BOXED_TRUE } else { tag::BOXED_FALSE }),
            JsVariant::Integer32(number) => self.boxed_number(number.into()),
            JsVariant::Float64(number) => self.boxed_number(number),
            JsVariant::BigInt(number) => self.bigint(tag::BOXED_BIGINT, &number),
            JsVariant::String(text) => {
                self.tag(tag::BOXED_STRING);
                self.string(&text);
            }
            _ => return Err(refuse(object, host, context)?),
        }
        Ok(())
    }

    fn boxed_number(&self, number: f64) {
        self.tag(tag::BOXED_NUMBER);
        self.double(number);
    }

    fn collection(
        &self,
        [start, end]: [u8; 2],
        items: &[JsValue],
        host: &dyn WriteHost,
        context: &mut Context,
    ) -> JsResult<()> {
        self.tag(start);
        items.iter().try_for_each(|item| self.value(item, host, context))?;
        self.tagged(end, items.len() as u64);
        Ok(())
    }

    fn error(&self, error: &JsObject, host: &dyn WriteHost, context: &mut Context) -> JsResult<()> {
        let own_value = |name: JsString| error.borrow().properties().get(&name.into())?.value().cloned();
        self.tag(tag::ERROR);
        let name = error.get(js_string!("name"), context)?.to_string(context)?;
        self.raw(ERRORS.iter().find(|class| name == class.1).map(|class| class.0).as_slice());
        if let Some(message) = own_value(js_string!("message")) {
            self.tag(tag::ERROR_MESSAGE);
            self.string(&message.to_string(context)?);
        }
        if let Some(stack) = error.get(js_string!("stack"), context)?.as_string() {
            self.tag(tag::ERROR_STACK);
            self.string(&stack);
        }
        if let Some(cause) = own_value(js_string!("cause")) {
            self.tag(tag::ERROR_CAUSE);
            self.value(&cause, host, context)?;
        }
        self.tag(tag::ERROR_END);
        Ok(())
    }

    fn buffer(&self, object: &JsObject, host: &dyn WriteHost, context: &mut Context) -> JsResult<()> {
        if let Some(&id) = self.transferred_buffers.borrow().get(object) {
            self.tagged(tag::TRANSFERRED_BUFFER, id);
            return Ok(());
        }
        let most_bytes = max_byte_length(object, context)?;
        let buffer = JsArrayBuffer::from_object(object.clone())?;
        let Some(bytes) = buffer.data() else {
            return Err(host.refusal("An ArrayBuffer is detached and could not be cloned.", context));
        };
        self.tagged(
            if most_bytes.is_some() { tag::RESIZABLE_BUFFER } else { tag::BUFFER },
            bytes.len() as u64,
        );
        if let Some(most_bytes) = most_bytes {
            self.varint(most_bytes);
        }
        self.raw(&bytes);
        Ok(())
    }

    fn view(&self, object: &JsObject, host: &dyn WriteHost, context: &mut Context) -> JsResult<()> {
        if JsDataView::from_object(object.clone()).is_ok_and(|view| !view.is_in_bounds()) {
            return Err(host.refusal("#<DataView> could not be cloned.", context));
        }
        let element = object.downcast_ref::<TypedArray>().map(|array| array.kind());
        let view =
            ByteView::of(object).ok_or_else(|| host.refusal("#<Object> could not be cloned.", context))?;
        let (offset, length) = (view.range().start as u64, view.range().len() as u64);
        self.value(&view.buffer().into(), host, context)?;
        self.assign_id(object);
        self.tag(tag::VIEW);
        self.raw(VIEWS.iter().find(|view| view.kind == element).map(|view| view.tag).as_slice());
        [offset, length, 0].into_iter().for_each(|number| self.varint(number));
        Ok(())
    }
}

/// The limit of a resizable `ArrayBuffer`, or `None` for one of a fixed length.
pub(super) fn max_byte_length(buffer: &JsObject, context: &mut Context) -> JsResult<Option<u64>> {
    if !buffer.get(js_string!("resizable"), context)?.to_boolean() {
        return Ok(None);
    }
    buffer.get(js_string!("maxByteLength"), context)?.to_index(context).map(Some)
}

pub(super) fn refuse(object: &JsObject, host: &dyn WriteHost, context: &mut Context) -> JsResult<JsError> {
    let shown = if kind(object) == Kind::Proxy {
        "#<Object>".to_owned()
    } else if object.is_callable() {
        JsValue::from(object.clone()).to_string(context)?.to_std_string_lossy()
    } else {
        format!("#<{}>", class_name(object, context)?)
    };
    Ok(host.refusal(&format!("{shown} could not be cloned."), context))
}

pub(super) fn class_name(object: &JsObject, context: &mut Context) -> JsResult<String> {
    let class = object.get(js_string!("constructor"), context)?.as_object();
    let name = class
        .map(|class| class.get(js_string!("name"), context))
        .transpose()?
        .and_then(|name| name.as_string());
    Ok(name
        .filter(|name| !name.is_empty())
        .map_or_else(|| "Object".into(), |name| name.to_std_string_lossy()))
}
