//! Turns bytes into values. The bytes may be corrupt or hostile.

use std::cell::Cell;

use boa_engine::bigint::RawBigInt;
use boa_engine::builtins::array_buffer::{ArrayBuffer, Bytes, SharedArrayBuffer};
use boa_engine::object::builtins::{JsArray, JsArrayBuffer, JsDate, JsMap, JsRegExp, JsSet};
use boa_engine::property::PropertyDescriptor;
use boa_engine::string::JsStr;
use boa_engine::{
    Context, JsBigInt, JsData, JsError, JsNativeError, JsObject, JsResult, JsString, JsValue, js_string,
};
use boa_gc::{ExternalBytes, Finalize, GcRefCell, Trace};
use rustc_hash::FxHashMap;

use super::Nesting;
use super::format::{
    ERRORS, OLDEST_VERSION, REGEXP_FLAGS, VERSION, VERSION_WITH_VIEW_FLAGS, VIEW_TRACKS_LENGTH, VIEWS, tag,
};

/// The counterpart of [`WriteHost`](super::WriteHost).
pub trait ReadHost {
    /// The `SharedArrayBuffer` that was written as `id`.
    fn shared_buffer(&self, id: u32, reader: &Reader, context: &mut Context) -> JsResult<JsObject>;
    /// Reads what [`WriteHost::write_object`](super::WriteHost::write_object) wrote.
    fn read_object(&self, reader: &Reader, context: &mut Context) -> JsResult<JsObject>;
}

/// Reads values in V8's serialization format.
#[derive(Trace, Finalize, JsData)]
pub struct Reader {
    #[unsafe_ignore_trace]
    bytes: Vec<u8>,
    _charge: ExternalBytes,
    #[unsafe_ignore_trace]
    position: Cell<usize>,
    #[unsafe_ignore_trace]
    version: Cell<u32>,
    /// Objects by id. One that the host is still reading is `None`.
    objects: GcRefCell<Vec<Option<JsObject>>>,
    transferred_buffers: GcRefCell<FxHashMap<u32, JsObject>>,
    #[unsafe_ignore_trace]
    nesting: Nesting,
}

impl Reader {
    /// A reader at the start of `bytes`.
    pub fn new(bytes: Vec<u8>) -> Self {
        Self {
            _charge: ExternalBytes::new(bytes.len()),
            bytes,
            position: Cell::new(0),
            version: Cell::new(VERSION),
            objects: GcRefCell::default(),
            transferred_buffers: GcRefCell::default(),
            nesting: Nesting::default(),
        }
    }

    /// The error for bytes that break the format.
    pub fn corrupt() -> JsError {
        JsNativeError::error().with_message("Unable to deserialize cloned data.").into()
    }

    /// Reads and checks the format's version.
    pub fn header(&self) -> JsResult<()> {
        let version = self.skip_tag(tag::VERSION).then(|| self.uint32().ok()).flatten();
        let version =
            version.filter(|version| (OLDEST_VERSION..=VERSION).contains(version)).ok_or_else(|| {
                JsNativeError::error()
                    .with_message("Unable to deserialize cloned data due to invalid or unsupported version.")
            })?;
        self.version.set(version);
        Ok(())
    }

    /// The version that the header gave.
    pub fn version(&self) -> u32 {
        self.version.get()
    }

    fn position(&self) -> usize {
        self.position.get()
    }

    /// Says which `ArrayBuffer` the transfer `id` stands for.
    pub fn transfer_buffer(&self, id: u32, buffer: JsObject) {
        self.transferred_buffers.borrow_mut().insert(id, buffer);
    }

    /// The `ArrayBuffer` that the transfer `id` stands for.
    pub fn transferred_buffer(&self, id: u32) -> JsResult<JsObject> {
        self.transferred_buffers.borrow().get(&id).cloned().ok_or_else(Self::corrupt)
    }

    /// The next `length` bytes.
    pub fn raw(&self, length: u64) -> JsResult<&[u8]> {
        let rest = &self.bytes[self.position()..];
        let bytes =
            usize::try_from(length).ok().and_then(|length| rest.get(..length)).ok_or_else(Self::corrupt)?;
        self.position.set(self.position() + bytes.len());
        Ok(bytes)
    }

    fn byte(&self) -> JsResult<u8> {
        Ok(self.raw(1)?[0])
    }

    /// The next variable-length integer.
    pub fn varint(&self) -> JsResult<u64> {
        let mut number = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(Self::corrupt())
    }

    /// The next variable-length integer, as 32 bits.
    pub fn uint32(&self) -> JsResult<u32> {
        u32::try_from(self.varint()?).map_err(|_| Self::corrupt())
    }

    /// The next eight bytes, as a number.
    pub fn double(&self) -> JsResult<f64> {
        self.raw(8)?.try_into().map(f64::from_le_bytes).map_err(|_| Self::corrupt())
    }

    /// Moves past the next tag if it is `expected`.
    fn skip_tag(&self, expected: u8) -> bool {
        let start = self.position();
        let is_next = self.tag().is_ok_and(|tag| tag == expected);
        if !is_next {
            self.position.set(start);
        }
        is_next
    }

    fn tag(&self) -> JsResult<u8> {
        loop {
            match self.byte()? {
                tag::PADDING => {}
                tag => return Ok(tag),
            }
        }
    }

    fn expect_count(&self, count: u64) -> JsResult<()> {
        if self.varint()? == count { Ok(()) } else { Err(Self::corrupt()) }
    }

    /// The next value.
    pub fn value(&self, host: &dyn ReadHost, context: &mut Context) -> JsResult<JsValue> {
        context.poll_interrupt()?;
        Ok(match self.tag()? {
            tag::UNDEFINED => JsValue::undefined(),
            tag::NULL => JsValue::null(),
            tag::TRUE => true.into(),
            tag::FALSE => false.into(),
            tag::INT32 => self.uint32().map(|zigzag| (zigzag >> 1) as i32 ^ -((zigzag & 1) as i32))?.into(),
            tag::UINT32 => self.uint32()?.into(),
            tag::DOUBLE => self.double()?.into(),
            tag::BIGINT => self.bigint()?.into(),
            tag @ (tag::LATIN1 | tag::UTF16 | tag::UTF8) => self.string(tag)?.into(),
            tag => {
                let object = self.nesting.enter(|| self.object(tag, host, context))?;
                let is_buffer = object.is::<ArrayBuffer>() || object.is::<SharedArrayBuffer>();
                if is_buffer && self.skip_tag(tag::VIEW) { self.view(object, context)? } else { object }
                    .into()
            }
        })
    }

    fn bigint(&self) -> JsResult<JsBigInt> {
        let bits = self.varint()?;
        // The extra byte keeps the highest bit from being read as a sign.
        let magnitude = RawBigInt::from_signed_bytes_le(&[self.raw(bits >> 1)?, &[0]].concat());
        Ok(if bits & 1 == 1 { -magnitude } else { magnitude }.into())
    }

    fn string(&self, tag: u8) -> JsResult<JsString> {
        let bytes = self.raw(self.varint()?)?;
        match (tag, bytes.as_chunks()) {
            (tag::LATIN1, _) => Ok(JsStr::latin1(bytes).into()),
            (tag::UTF8, _) => Ok(String::from_utf8_lossy(bytes).as_ref().into()),
            (tag::UTF16, (pairs, [])) => {
                Ok(pairs.iter().copied().map(u16::from_le_bytes).collect::<Vec<_>>().as_slice().into())
            }
            _ => Err(Self::corrupt()),
        }
    }

    /// Gives `object` the next id. Containers take theirs before their contents, which may refer to them.
    fn numbered(&self, object: impl Into<JsObject>) -> JsObject {
        let object = object.into();
        self.objects.borrow_mut().push(Some(object.clone()));
        object
    }

    fn object(&self, tag: u8, host: &dyn ReadHost, context: &mut Context) -> JsResult<JsObject> {
        match tag {
            tag::REFERENCE => {
                let id = self.uint32()? as usize;
                self.objects.borrow().get(id).cloned().flatten().ok_or_else(Self::corrupt)
            }
            tag::OBJECT => {
                let object = self.numbered(JsObject::with_object_proto(context.intrinsics()));
                self.properties(&object, tag::OBJECT_END, host, context).map(|()| object)
            }
            tag::DENSE_ARRAY | tag::SPARSE_ARRAY => self.array(tag == tag::DENSE_ARRAY, host, context),
            tag::MAP | tag::SET => self.collection(tag == tag::MAP, host, context),
            tag::ERROR => self.error(host, context),
            tag::HOST_OBJECT => {
                let id = self.objects.borrow().len();
                self.objects.borrow_mut().push(None);
                let object = host.read_object(self, context)?;
                self.objects.borrow_mut()[id] = Some(object.clone());
                Ok(object)
            }
            _ => Ok(self.numbered(self.leaf_object(tag, host, context)?)),
        }
    }

    /// An object that holds no others.
    fn leaf_object(&self, tag: u8, host: &dyn ReadHost, context: &mut Context) -> JsResult<JsObject> {
        match tag {
            tag::BOXED_TRUE | tag::BOXED_FALSE => JsValue::from(tag == tag::BOXED_TRUE).to_object(context),
            tag::BOXED_NUMBER => JsValue::from(self.double()?).to_object(context),
            tag::BOXED_BIGINT => JsValue::from(self.bigint()?).to_object(context),
            tag::BOXED_STRING => JsValue::from(self.string(self.tag()?)?).to_object(context),
            tag::DATE => {
                let date = JsDate::new(context);
                date.set_time(self.double()?, context).map(|_| date.into())
            }
            tag::REGEXP => {
                let (source, bits) = (self.string(self.tag()?)?, self.uint32()?);
                let flags: String = REGEXP_FLAGS
                    .char_indices()
                    .filter(|(bit, _)| bits >> bit & 1 == 1)
                    .map(|flag| flag.1)
                    .collect();
                JsRegExp::new(source, flags.into(), context).map(Into::into)
            }
            tag::BUFFER | tag::RESIZABLE_BUFFER => {
                let length = self.varint()?;
                let most_bytes = (tag == tag::RESIZABLE_BUFFER).then(|| self.varint()).transpose()?;
                new_buffer(Bytes::copy_of(self.raw(length)?), most_bytes, context)
            }
            tag::TRANSFERRED_BUFFER => self.transferred_buffer(self.uint32()?),
            tag::SHARED_BUFFER => host.shared_buffer(self.uint32()?, self, context),
            _ => Err(Self::corrupt()),
        }
    }

    fn properties(
        &self,
        object: &JsObject,
        end: u8,
        host: &dyn ReadHost,
        context: &mut Context,
    ) -> JsResult<()> {
        let mut count = 0;
        while !self.skip_tag(end) {
            let key = self.value(host, context)?;
            if !key.is_string() && !key.is_number() {
                return Err(Self::corrupt());
            }
            object.create_data_property_or_throw(
                key.to_property_key(context)?,
                self.value(host, context)?,
                context,
            )?;
            count += 1;
        }
        self.expect_count(count)
    }

    fn array(&self, is_dense: bool, host: &dyn ReadHost, context: &mut Context) -> JsResult<JsObject> {
        let length = self.uint32()?;
        let array = self.numbered(JsArray::from_iter([], context));
        for index in 0..if is_dense { length } else { 0 } {
            if !self.skip_tag(tag::HOLE) {
                array.create_data_property_or_throw(index, self.value(host, context)?, context)?;
            }
        }
        self.properties(
            &array,
            if is_dense { tag::DENSE_ARRAY_END } else { tag::SPARSE_ARRAY_END },
            host,
            context,
        )?;
        self.expect_count(length.into())?;
        array.set(js_string!("length"), length, true, context).map(|_| array)
    }

    fn collection(&self, is_map: bool, host: &dyn ReadHost, context: &mut Context) -> JsResult<JsObject> {
        let mut count = 0;
        let collection = if is_map {
            let map = JsMap::new(context);
            let object = self.numbered(map.clone());
            while !self.skip_tag(tag::MAP_END) {
                map.set(self.value(host, context)?, self.value(host, context)?, context)?;
                count += 2;
            }
            object
        } else {
            let set = JsSet::new(context);
            let object = self.numbered(set.clone());
            while !self.skip_tag(tag::SET_END) {
                set.add(self.value(host, context)?, context)?;
                count += 1;
            }
            object
        };
        self.expect_count(count).map(|()| collection)
    }

    fn error(&self, host: &dyn ReadHost, context: &mut Context) -> JsResult<JsObject> {
        let constructors = context.intrinsics().constructors();
        let class = ERRORS
            .iter()
            .find(|class| self.skip_tag(class.0))
            .map_or(constructors.error(), |class| class.2(constructors));
        let error = self.numbered(class.constructor().construct(&[], None, context)?);
        let define = |name: JsString, value: JsValue, context: &mut Context| {
            let property = PropertyDescriptor::builder()
                .value(value)
                .writable(true)
                .enumerable(false)
                .configurable(true);
            error.define_property_or_throw(name, property, context)
        };
        define(js_string!("stack"), JsValue::undefined(), context)?;
        loop {
            let name = match self.tag()? {
                tag::ERROR_MESSAGE => js_string!("message"),
                tag::ERROR_STACK => js_string!("stack"),
                tag::ERROR_CAUSE => js_string!("cause"),
                tag::ERROR_END => return Ok(error),
                _ => return Err(Self::corrupt()),
            };
            define(name, self.value(host, context)?, context)?;
        }
    }

    fn view(&self, buffer: JsObject, context: &mut Context) -> JsResult<JsObject> {
        let (tag, offset, length) = (self.byte()?, self.varint()?, self.varint()?);
        let flags = if self.version.get() >= VERSION_WITH_VIEW_FLAGS { self.varint()? } else { 0 };
        let view = VIEWS
            .iter()
            .find(|view| view.tag == tag && length % view.element_size == 0)
            .ok_or_else(Self::corrupt)?;
        let length = if flags & VIEW_TRACKS_LENGTH == 0 {
            (length / view.element_size).into()
        } else {
            JsValue::undefined()
        };
        let constructor = (view.constructor)(context.intrinsics().constructors()).constructor();
        Ok(self.numbered(constructor.construct(&[buffer.into(), offset.into(), length], None, context)?))
    }
}

pub(super) fn new_buffer(bytes: Bytes, most_bytes: Option<u64>, context: &mut Context) -> JsResult<JsObject> {
    let allowed = bytes.len() as u64..=context.host_hooks().max_buffer_size(context);
    if most_bytes.is_some_and(|most_bytes| !allowed.contains(&most_bytes)) {
        return Err(Reader::corrupt());
    }
    let buffer = JsArrayBuffer::from_bytes(bytes, context);
    Ok(match most_bytes {
        Some(most_bytes) => buffer.with_max_byte_length(most_bytes),
        None => buffer,
    }
    .into())
}
