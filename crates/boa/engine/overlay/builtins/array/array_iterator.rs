//! The iterator of arrays, typed arrays and array-likes.

use boa_gc::{Finalize, Trace};

use crate::builtins::Array;
use crate::builtins::typed_array::TypedArray;
use crate::library::iteration::{Step, iterators};
use crate::property::PropertyNameKind;
use crate::{Context, JsData, JsObject, JsResult, JsValue};

#[derive(Debug, Finalize, Trace, JsData)]
pub(crate) struct ArrayIterator {
    /// `None` once it has ended.
    source: Option<JsObject>,
    index: u64,
    #[unsafe_ignore_trace]
    kind: PropertyNameKind,
}

impl ArrayIterator {
    pub(crate) fn create_array_iterator(
        source: JsObject,
        kind: PropertyNameKind,
        context: &Context,
    ) -> JsValue {
        iterators(context).array.create(Self { source: Some(source), index: 0, kind })
    }

    /// One that gives the values of `source` from `index` on.
    pub(crate) fn at(source: JsObject, index: u32) -> Self {
        Self { source: Some(source), index: index.into(), kind: PropertyNameKind::Value }
    }

    /// The next value, if it is an element of a dense array.
    #[inline]
    pub(crate) fn next_element(&mut self) -> Option<JsValue> {
        let source = self
            .source
            .as_ref()
            .filter(|source| source.is_array() && matches!(self.kind, PropertyNameKind::Value))?;
        let element = source.try_element(self.index as u32)?;
        self.index += 1;
        Some(element)
    }

    /// Moves all the remaining values to `values`, if they are the elements of an array without holes.
    pub(crate) fn drain_into(&mut self, values: &mut Vec<JsValue>) -> Option<()> {
        let source = self.source.as_ref().filter(|_| matches!(self.kind, PropertyNameKind::Value))?;
        crate::library::array::copy_elements(source, self.index as usize, values)?;
        self.source = None;
        Some(())
    }
}

fn current_length(source: &JsObject, context: &mut Context) -> JsResult<u64> {
    if !source.is::<TypedArray>() {
        return source.length_of_array_like(context);
    }
    Ok(TypedArray::validated(&source.clone().into(), "next")?.1 as u64)
}

impl Step for ArrayIterator {
    #[inline]
    fn step(iterator: &JsObject<Self>, context: &mut Context) -> JsResult<Option<JsValue>> {
        let (source, index, kind) = {
            let mut borrowed = iterator.borrow_mut();
            let state = borrowed.data_mut();
            if let Some(element) = state.next_element() {
                return Ok(Some(element));
            }
            let Some(source) = &state.source else { return Ok(None) };
            (source.clone(), state.index, state.kind)
        };
        if index >= current_length(&source, context)? {
            iterator.borrow_mut().data_mut().source = None;
            return Ok(None);
        }
        iterator.borrow_mut().data_mut().index = index + 1;
        Ok(Some(match kind {
            PropertyNameKind::Key => index.into(),
            PropertyNameKind::Value => source.get(index, context)?,
            PropertyNameKind::KeyAndValue => {
                Array::create_array_from_list([index.into(), source.get(index, context)?], context).into()
            }
        }))
    }
}
