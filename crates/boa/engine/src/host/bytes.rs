//! The bytes behind an `ArrayBuffer`, a `SharedArrayBuffer`, a typed array or a `DataView`.

use std::{ops::Range, sync::atomic::Ordering::Relaxed};

use crate::{
    Context, JsObject, JsValue,
    builtins::{
        DataView,
        array_buffer::{AlignedVec, ArrayBuffer, BufferObject},
        typed_array::{TypedArray, TypedArrayKind},
    },
};

/// A range of a buffer. It is empty if the buffer is detached or has shrunk past it.
#[derive(Debug, Clone)]
pub struct ByteView {
    buffer: BufferObject,
    range: Range<usize>,
}

fn len_of(buffer: &BufferObject) -> usize {
    buffer.as_buffer().bytes(Relaxed).map_or(0, |bytes| bytes.len())
}

impl ByteView {
    /// The bytes that `object` stands for, if it is a buffer or a view of one. No script runs.
    #[must_use]
    pub fn of(object: &JsObject) -> Option<Self> {
        let view = |buffer: &BufferObject, start: u64, len: u64| Self {
            buffer: buffer.clone(),
            range: start as usize..(start + len) as usize,
        };
        if let Some(array) = object.downcast_ref::<TypedArray>() {
            let buffer = array.viewed_array_buffer();
            return Some(view(buffer, array.byte_offset(), array.byte_length(len_of(buffer))));
        }
        if let Some(data) = object.downcast_ref::<DataView>() {
            let whole = len_of(&data.viewed_array_buffer);
            let len = if data.is_out_of_bounds(whole) { 0 } else { data.byte_length(whole) };
            return Some(view(&data.viewed_array_buffer, data.byte_offset, len));
        }
        let buffer = object.clone().into_buffer_object().ok()?;
        Some(Self { range: 0..len_of(&buffer), buffer })
    }

    /// The buffer.
    #[must_use]
    pub fn buffer(&self) -> JsObject {
        self.buffer.clone().into()
    }

    /// Where the bytes are in the buffer.
    #[must_use]
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// Another range of the same buffer.
    #[must_use]
    pub fn with_range(&self, range: Range<usize>) -> Self {
        Self { buffer: self.buffer.clone(), range }
    }

    /// A `Uint8Array` over these bytes, with no copy.
    #[must_use]
    pub fn to_uint8_array(&self, prototype: JsObject) -> JsObject {
        let (start, len) = (self.range.start as u64, Some(self.range.len() as u64));
        let array = TypedArray::new(self.buffer.clone(), TypedArrayKind::Uint8, start, len, len);
        JsObject::from_proto_and_data(prototype, array)
    }

    /// Lends the bytes to `read`, which must not run a script. Shared memory is copied first.
    pub fn read<T>(&self, read: impl FnOnce(&[u8]) -> T) -> T {
        match &self.buffer {
            BufferObject::Buffer(buffer) => read(
                buffer.borrow().data().bytes().and_then(|bytes| bytes.get(self.range())).unwrap_or_default(),
            ),
            BufferObject::SharedBuffer(buffer) => {
                let buffer = buffer.borrow();
                let shared = buffer.data().bytes(Relaxed).get(self.range()).unwrap_or_default();
                read(&shared.iter().map(|byte| byte.load(Relaxed)).collect::<Vec<_>>())
            }
        }
    }

    /// Lends the bytes to `write`, which must not run a script or use another view of the buffer.
    ///
    /// Shared memory is copied, and the bytes that changed are stored afterwards.
    pub fn write<T>(&self, write: impl FnOnce(&mut [u8]) -> T) -> T {
        let buffer = match &self.buffer {
            BufferObject::SharedBuffer(buffer) => buffer.borrow(),
            BufferObject::Buffer(buffer) => {
                let mut buffer = buffer.borrow_mut();
                return write(
                    buffer
                        .data_mut()
                        .bytes_mut()
                        .and_then(|bytes| bytes.get_mut(self.range()))
                        .unwrap_or_default(),
                );
            }
        };
        let before = self.read(<[u8]>::to_vec);
        let mut after = before.clone();
        let result = write(&mut after);
        let shared = buffer.data().bytes(Relaxed).iter().skip(self.range.start);
        for (byte, (_, new)) in shared.zip(before.iter().zip(after)).filter(|(_, (old, new))| *old != new) {
            byte.store(new, Relaxed);
        }
        result
    }
}

/// A `Uint8Array` with a copy of `bytes`, whose prototype is `prototype` or else the usual one.
#[must_use]
pub fn uint8_array(bytes: &[u8], prototype: Option<JsObject>, context: &Context) -> JsObject {
    let constructors = context.intrinsics().constructors();
    // Other views of the buffer may have elements of eight bytes.
    let data = ArrayBuffer::from_data(AlignedVec::from_slice(8, bytes), JsValue::undefined());
    let buffer = BufferObject::Buffer(JsObject::new(
        context.root_shape(),
        constructors.array_buffer().prototype(),
        data,
    ));
    let prototype = prototype.unwrap_or_else(|| constructors.typed_uint8_array().prototype());
    ByteView { buffer, range: 0..bytes.len() }.to_uint8_array(prototype)
}
