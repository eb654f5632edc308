//! A stretch of an `ArrayBuffer` or a `SharedArrayBuffer`, located once and then read or written in place.

use boa_engine::builtins::dataview::DataView;
use boa_engine::builtins::typed_array::{TypedArray, TypedArrayKind};
use boa_engine::host::ByteView;

use crate::native::*;

/// How Node's errors list the kinds of view.
pub const VIEW_TYPES: &[&str] = &["Buffer", "TypedArray", "DataView"];

/// If a script shrinks or detaches the memory meanwhile, the view reads as empty.
#[derive(Clone)]
pub struct View(pub ByteView);

fn is_view(object: &JsObject) -> bool {
    object.is::<TypedArray>() || object.is::<DataView>()
}

impl View {
    /// For a view or a whole buffer.
    pub fn of(value: &JsValue) -> Option<Self> {
        ByteView::of(&value.as_object()?).map(Self)
    }

    /// For a typed array or a `DataView`.
    pub fn of_view(value: &JsValue) -> Option<Self> {
        ByteView::of(&value.as_object().filter(is_view)?).map(Self)
    }

    /// For a whole buffer alone.
    pub fn of_buffer(value: &JsValue) -> Option<Self> {
        ByteView::of(&value.as_object().filter(|object| !is_view(object))?).map(Self)
    }

    /// For a `Uint8Array` alone, which a `Buffer` is.
    pub fn of_uint8_array(value: &JsValue) -> Option<Self> {
        let kind = value.as_object()?.downcast_ref::<TypedArray>()?.kind();
        (kind == TypedArrayKind::Uint8).then(|| Self::of(value))?
    }

    /// For an argument that must be a `Buffer` or a `Uint8Array`.
    pub fn of_bytes(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        Self::of_uint8_array(value)
            .ok_or_else(|| invalid_arg_type(name, &["Buffer", "Uint8Array"], value, context))
    }

    /// In bytes.
    pub fn len(&self) -> usize {
        self.0.range().len()
    }

    /// Whether it has no bytes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The part from `start` to `end`, both held within the view.
    pub fn part(&self, start: usize, end: usize) -> Self {
        let (base, end) = (self.0.range().start, end.min(self.len()));
        Self(self.0.with_range(base + start.min(end)..base + end))
    }

    /// Lends the bytes to `read`.
    pub fn read<T>(&self, read: impl FnOnce(&[u8]) -> T) -> T {
        self.0.read(read)
    }

    /// Lends the bytes to `write`.
    pub fn write<T>(&self, write: impl FnOnce(&mut [u8]) -> T) -> T {
        self.0.write(write)
    }

    /// Copies as much of `bytes` as fits, and says how much that was.
    pub fn store(&self, bytes: &[u8]) -> usize {
        self.part(0, bytes.len()).write(|target| {
            target.copy_from_slice(&bytes[..target.len()]);
            target.len()
        })
    }

    /// [`store`](Self::store) from another view, which may overlap this one.
    pub fn copy_from(&self, source: &Self) -> usize {
        let source = source.part(0, self.len());
        if self.0.buffer() == source.0.buffer() {
            return self.store(&source.read(<[u8]>::to_vec));
        }
        source.read(|bytes| self.store(bytes))
    }
}

/// A view or a whole buffer.
impl FromArg for View {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        Self::of(value).ok_or_else(|| {
            invalid_arg_type(name, &["ArrayBuffer", "Buffer", "TypedArray", "DataView"], value, context)
        })
    }
}
