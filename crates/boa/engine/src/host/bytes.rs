//! The bytes behind an `ArrayBuffer`, a `SharedArrayBuffer`, a typed array or a `DataView`.

use std::ops::Range;

use crate::builtins::DataView;
use crate::builtins::array_buffer::{Buffer, Bytes};
use crate::builtins::typed_array::{TypedArray, TypedArrayKind};
use crate::{Context, JsObject};

/// A range of a buffer. It is empty if the buffer is detached or has shrunk past it.
#[derive(Debug, Clone)]
pub struct ByteView {
    buffer: Buffer,
    range: Range<usize>,
}

impl ByteView {
    /// The bytes that `object` stands for, if it is a buffer or a view of one. No script runs.
    #[must_use]
    pub fn of(object: &JsObject) -> Option<Self> {
        if let Some(array) = object.downcast_ref::<TypedArray>() {
            return Some(Self {
                buffer: array.buffer.clone(),
                range: array.bytes_of(0..array.length().unwrap_or(0)),
            });
        }
        if let Some(view) = object.downcast_ref::<DataView>() {
            return Some(Self {
                buffer: view.buffer.clone(),
                range: view.offset..view.offset + view.length().unwrap_or(0),
            });
        }
        let buffer = Buffer::of(object)?;
        Some(Self { range: 0..buffer.store.len().unwrap_or(0), buffer })
    }

    /// The buffer.
    #[must_use]
    pub fn buffer(&self) -> JsObject {
        self.buffer.object.clone()
    }

    /// Where the bytes are in the buffer.
    #[must_use]
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// The address of the first byte, for foreign code. It is null if the buffer is detached, and
    /// holds until the buffer is detached, resized or dropped.
    #[must_use]
    pub fn as_ptr(&self) -> *mut u8 {
        self.buffer.store.start().wrapping_add(self.range.start)
    }

    /// Another range of the same buffer.
    #[must_use]
    pub fn with_range(&self, range: Range<usize>) -> Self {
        Self { buffer: self.buffer.clone(), range }
    }

    /// A `Uint8Array` over these bytes, with no copy.
    #[must_use]
    pub fn to_uint8_array(&self, prototype: JsObject) -> JsObject {
        let array = TypedArray::new(
            self.buffer.clone(),
            TypedArrayKind::Uint8,
            self.range.start,
            Some(self.range.len()),
        );
        JsObject::from_proto_and_data(prototype, array)
    }

    /// Lends the bytes to `read`, which must not run a script. Shared memory is copied first.
    pub fn read<T>(&self, read: impl FnOnce(&[u8]) -> T) -> T {
        self.buffer.store.read(self.range(), read)
    }

    /// Lends the bytes to `write`, which must not run a script or use another view of the buffer.
    ///
    /// Shared memory is copied, and the bytes that changed are stored afterwards.
    pub fn write<T>(&self, write: impl FnOnce(&mut [u8]) -> T) -> T {
        self.buffer.store.write(self.range(), write)
    }
}

/// A `Uint8Array` with a copy of `bytes`, whose prototype is `prototype` or else the usual one.
#[must_use]
pub fn uint8_array(bytes: &[u8], prototype: Option<JsObject>, context: &Context) -> JsObject {
    let prototype =
        prototype.unwrap_or_else(|| context.intrinsics().constructors().typed_uint8_array().prototype());
    ByteView { buffer: Buffer::new(Bytes::copy_of(bytes), context), range: 0..bytes.len() }
        .to_uint8_array(prototype)
}
