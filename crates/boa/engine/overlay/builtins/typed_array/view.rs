//! The state of a typed array, and access to its elements.

use std::ops::Range;

use boa_gc::{Finalize, Trace};

use super::TypedArrayKind;
use super::kind::for_kind;
use crate::builtins::array_buffer::{Buffer, Store, allocate, detached, narrow};
use crate::library::standard::instance;
use crate::{Context, JsObject, JsResult, JsValue, js_error};

/// A view of a buffer as elements of one type. A clone is the same view, so methods work on one and
/// hold no borrow while a script runs.
#[derive(Debug, Clone, Trace, Finalize)]
pub struct TypedArray {
    pub(crate) buffer: Buffer,
    pub(crate) offset: usize,
    /// The number of elements, or zero if that follows the buffer's length.
    fixed_len: usize,
    /// The byte after those elements.
    fixed_end: usize,
    pub(super) follows_buffer: bool,
    #[unsafe_ignore_trace]
    pub(super) kind: TypedArrayKind,
}

impl TypedArray {
    /// Without `len`, the array reaches the end of the buffer however that moves.
    pub(crate) fn new(buffer: Buffer, kind: TypedArrayKind, offset: usize, len: Option<usize>) -> Self {
        let fixed_len = len.unwrap_or(0);
        let fixed_end = offset + fixed_len * kind.size();
        Self { buffer, offset, fixed_len, fixed_end, follows_buffer: len.is_none(), kind }
    }

    /// `len` zeros in a new buffer.
    pub(super) fn zeroed(kind: TypedArrayKind, len: usize, context: &mut Context) -> JsResult<Self> {
        let bytes = allocate(len.saturating_mul(kind.size()), context)?;
        Ok(Self::new(Buffer::new(bytes, context), kind, 0, Some(len)))
    }

    /// An object of the builtin class for this view.
    pub(super) fn into_value(self, context: &Context) -> JsValue {
        instance(self.kind.intrinsic()(context.intrinsics().constructors()).prototype(), self, context).into()
    }

    pub(crate) fn of(value: &JsValue) -> JsResult<Self> {
        let array = value.object_ref().and_then(|object| Self::of_object(&object));
        array.ok_or_else(|| js_error!(TypeError: "this is not a typed array."))
    }

    pub(super) fn of_object(object: &JsObject) -> Option<Self> {
        object.downcast_ref::<Self>().map(|array| array.clone())
    }

    /// The array in `value` and its length, if it lies within its buffer.
    pub(crate) fn validated(value: &JsValue, method: &str) -> JsResult<(Self, usize)> {
        let array = Self::of(value)?;
        let len = array.length_for(method)?;
        Ok((array, len))
    }

    pub(super) fn length_for(&self, method: &str) -> JsResult<usize> {
        self.length().ok_or_else(|| detached(&format!("%TypedArray%.prototype.{method}")))
    }

    /// The type of the elements.
    #[must_use]
    pub const fn kind(&self) -> TypedArrayKind {
        self.kind
    }

    #[inline(always)]
    pub(crate) fn store(&self) -> &Store {
        &self.buffer.store
    }

    /// The number of elements, or `None` if the buffer is detached or has shrunk past the array.
    #[inline]
    #[must_use]
    pub fn length(&self) -> Option<usize> {
        let spare = self.store().len()?.checked_sub(self.fixed_end)?;
        Some(if self.follows_buffer { spare / self.kind.size() } else { self.fixed_len })
    }

    /// Where `elements` are in the buffer.
    pub(crate) fn bytes_of(&self, elements: Range<usize>) -> Range<usize> {
        self.offset + elements.start * self.kind.size()..self.offset + elements.end * self.kind.size()
    }

    #[inline(always)]
    pub(super) fn has(&self, index: usize) -> bool {
        index < self.fixed_len && self.fixed_end <= self.store().least_len() || self.has_now(index)
    }

    #[inline(never)]
    fn has_now(&self, index: usize) -> bool {
        self.length().is_some_and(|len| index < len)
    }

    /// The element at `index`, if there is one.
    #[inline]
    #[must_use]
    pub fn read(&self, index: u32) -> Option<JsValue> {
        self.element(index as usize)
    }

    /// Stores `value` and returns true, if it is a number and there is such an element at `index`. No script runs.
    #[inline]
    #[must_use]
    pub fn write(&self, index: u32, value: &JsValue) -> bool {
        let index = index as usize;
        self.has(index)
            && for_kind!(self.kind, |KIND| {
                let at = self.offset + index * KIND.size();
                KIND.encode_number(value)
                    .and_then(|bits| self.store().store::<{ KIND.size() }>(at, bits))
                    .is_some()
            })
    }

    #[inline]
    pub(super) fn element(&self, index: usize) -> Option<JsValue> {
        if self.has(index) { self.kind.load(self.store(), self.offset, index) } else { None }
    }

    /// What a script reads at `index`.
    pub(super) fn get(&self, index: usize) -> JsValue {
        self.element(index).unwrap_or_default()
    }

    /// Converts `value`, and then stores it if there is still an element at `index`.
    pub(super) fn set(&self, index: usize, value: &JsValue, context: &mut Context) -> JsResult<()> {
        let bits = self.kind.encode(value, context)?;
        if self.has(index) {
            for_kind!(self.kind, |KIND| self
                .store()
                .store::<{ KIND.size() }>(self.offset + index * KIND.size(), bits));
        }
        Ok(())
    }

    /// Stores `values` from the index `first` on.
    pub(super) fn set_all(&self, first: usize, values: &[JsValue], context: &mut Context) -> JsResult<()> {
        let stored = self.set_numbers(first, values);
        (first..).zip(values).skip(stored).try_for_each(|(index, value)| self.set(index, value, context))
    }

    /// Stores `values` up to the first that is not a number, and gives their count.
    pub(super) fn set_numbers(&self, first: usize, values: &[JsValue]) -> usize {
        if self.length().is_none_or(|len| first + values.len() > len) {
            return 0;
        }
        self.store().write(self.bytes_of(first..first + values.len()), |bytes| {
            for_kind!(self.kind, |KIND| {
                let places = bytes.as_chunks_mut::<{ KIND.size() }>().0.iter_mut().zip(values);
                places
                    .map_while(|(place, value)| KIND.encode_number(value).map(|bits| *place = narrow(bits)))
                    .count()
            })
        })
    }

    /// Stores the `len` elements of `source` from the index `first` on. Both arrays have room for that.
    pub(super) fn copy_from(
        &self,
        first: usize,
        source: &Self,
        len: usize,
        context: &mut Context,
    ) -> JsResult<()> {
        const BATCH: usize = 1024;
        if self.kind.is_bigint() != source.kind.is_bigint() {
            return Err(js_error!(TypeError: "Cannot mix BigInt and other types, use explicit conversions"));
        }
        if self.kind.has_bytes_of(source.kind) {
            source.store().copy_to(source.bytes_of(0..len), self.store(), self.bytes_of(first..first).start);
            return Ok(());
        }
        if source.store().shared().is_some() || std::ptr::eq(self.store(), source.store()) {
            // The two may overlap.
            let copy = Self::zeroed(source.kind, len, context)?;
            copy.copy_from(0, source, len, context)?;
            return self.copy_from(first, &copy, len, context);
        }
        let mut values = Vec::new();
        for start in (0..len).step_by(BATCH) {
            values.clear();
            values.extend(
                (start..len.min(start + BATCH)).map(|index| source.element(index).unwrap_or_default()),
            );
            self.set_numbers(first + start, &values);
        }
        Ok(())
    }
}
