//! The iterator over the code points of a string.

use boa_gc::{Finalize, Trace};

use crate::library::iteration::{Step, iterators};
use crate::{Context, JsData, JsObject, JsResult, JsString, JsValue};

#[derive(Debug, Finalize, Trace, JsData)]
pub(crate) struct StringIterator {
    text: JsString,
    at: usize,
}

impl StringIterator {
    pub(crate) fn create_string_iterator(text: JsString, context: &Context) -> JsValue {
        iterators(context).string.create(Self { text, at: 0 })
    }
}

impl Step for StringIterator {
    fn step(iterator: &JsObject<Self>, _: &mut Context) -> JsResult<Option<JsValue>> {
        let mut borrowed = iterator.borrow_mut();
        let Self { text, at } = borrowed.data_mut();
        let start = *at;
        Ok((start < text.len()).then(|| {
            *at += text.code_point_at(start).code_unit_count();
            text.slice(start, *at).into()
        }))
    }
}
