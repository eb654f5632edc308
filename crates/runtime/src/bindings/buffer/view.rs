//! A stretch of an `ArrayBuffer`, located once and then read or written in place.

use std::ops::Range;

use boa_engine::builtins::typed_array::{TypedArray, TypedArrayKind};
use boa_engine::object::builtins::{JsArrayBuffer, JsDataView, JsTypedArray};

use crate::binding::*;

pub(super) const VIEW_TYPES: &[&str] = &["Buffer", "TypedArray", "DataView"];

/// If a script shrinks or detaches the memory meanwhile, the view reads as empty.
#[derive(Clone)]
pub(crate) struct View {
    pub(super) buffer: JsArrayBuffer,
    pub(super) range: Range<usize>,
}

impl View {
    /// For a typed array or a `DataView`.
    pub(crate) fn of_view(value: &JsValue, context: &mut Context) -> Option<Self> {
        let object = value.as_object()?;
        let (buffer, start, length) = if let Ok(view) = JsTypedArray::from_object(object.clone()) {
            (view.buffer(context).ok()?, view.byte_offset(context).ok()?, view.byte_length(context).ok()?)
        } else {
            let view = JsDataView::from_object(object).ok()?;
            let (start, length) = (view.byte_offset(context).ok()?, view.byte_length(context).ok()?);
            (view.buffer(context).ok()?, start as usize, length as usize)
        };
        Some(Self {
            buffer: JsArrayBuffer::from_object(buffer.as_object()?).ok()?,
            range: start..start + length,
        })
    }

    /// For a whole `ArrayBuffer`.
    pub(crate) fn of_buffer(value: &JsValue) -> Option<Self> {
        let buffer = JsArrayBuffer::from_object(value.as_object()?).ok()?;
        Some(Self { range: 0..buffer.byte_length(), buffer })
    }

    pub(super) fn of_uint8_array(value: &JsValue, context: &mut Context) -> Option<Self> {
        let kind = value.as_object()?.downcast_ref::<TypedArray>()?.kind();
        (kind == TypedArrayKind::Uint8).then(|| Self::of_view(value, context))?
    }

    /// For an argument that must be a `Buffer` or a `Uint8Array`.
    pub(super) fn of_bytes(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        Self::of_uint8_array(value, context)
            .ok_or_else(|| invalid_arg_type(name, &["Buffer", "Uint8Array"], value, context))
    }

    pub(crate) fn len(&self) -> usize {
        self.range.len()
    }

    /// The part from `start` to `end`, both held within the view.
    pub(crate) fn part(&self, start: usize, end: usize) -> Self {
        let end = end.min(self.len());
        Self { buffer: self.buffer.clone(), range: self.range.start + start.min(end)..self.range.start + end }
    }

    pub(crate) fn read<T>(&self, read: impl FnOnce(&[u8]) -> T) -> T {
        read(self.buffer.data().as_ref().and_then(|data| data.get(self.range.clone())).unwrap_or_default())
    }

    pub(crate) fn write<T>(&self, write: impl FnOnce(&mut [u8]) -> T) -> T {
        write(
            self.buffer
                .data_mut()
                .as_mut()
                .and_then(|data| data.get_mut(self.range.clone()))
                .unwrap_or_default(),
        )
    }

    /// Copies as much of `bytes` as fits, and says how much that was.
    pub(crate) fn store(&self, bytes: &[u8]) -> usize {
        self.write(|target| {
            let count = bytes.len().min(target.len());
            target[..count].copy_from_slice(&bytes[..count]);
            count
        })
    }

    /// [`store`](Self::store) from another view, which may overlap this one.
    pub(super) fn copy_from(&self, source: &Self) -> usize {
        if !JsValue::from(self.buffer.clone()).strict_equals(&source.buffer.clone().into()) {
            return source.read(|bytes| self.store(bytes));
        }
        let count = self.len().min(source.len());
        let (from, to) = (source.range.start, self.range.start);
        let span = Self { buffer: self.buffer.clone(), range: 0..from.max(to) + count };
        span.write(|bytes| {
            if !bytes.is_empty() {
                bytes.copy_within(from..from + count, to);
            }
        });
        count
    }
}

/// A view or an `ArrayBuffer`.
impl FromArg for View {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        Self::of_view(value, context).or_else(|| Self::of_buffer(value)).ok_or_else(|| {
            invalid_arg_type(name, &["ArrayBuffer", "Buffer", "TypedArray", "DataView"], value, context)
        })
    }
}
