//! The iterator of a `Map`.

use boa_gc::{Finalize, Trace};

use super::ordered_map::{Cursor, OrderedMap};
use crate::builtins::Array;
use crate::library::iteration::{Step, iterators};
use crate::property::PropertyNameKind;
use crate::{Context, JsData, JsObject, JsResult, JsValue};

#[derive(Debug, Finalize, Trace, JsData)]
pub(crate) struct MapIterator {
    /// `None` once it has ended.
    map: Option<JsObject<OrderedMap<JsValue>>>,
    #[unsafe_ignore_trace]
    cursor: Cursor,
    #[unsafe_ignore_trace]
    pub(crate) kind: PropertyNameKind,
}

impl MapIterator {
    pub(crate) fn create_map_iterator(
        map: JsObject<OrderedMap<JsValue>>,
        kind: PropertyNameKind,
        context: &Context,
    ) -> JsValue {
        iterators(context).map.create(Self { map: Some(map), cursor: Cursor::default(), kind })
    }

    /// The entries that it has yet to visit.
    pub(crate) fn remaining(&self) -> Vec<(JsValue, JsValue)> {
        let mut cursor = self.cursor;
        std::iter::from_fn(|| self.map.as_ref()?.borrow().data().advance(&mut cursor)).collect()
    }
}

impl Step for MapIterator {
    fn step(iterator: &JsObject<Self>, context: &mut Context) -> JsResult<Option<JsValue>> {
        let (entry, kind) = {
            let mut borrowed = iterator.borrow_mut();
            let Self { map, cursor, kind } = borrowed.data_mut();
            let entry = map.as_ref().and_then(|map| map.borrow().data().advance(cursor));
            map.take_if(|_| entry.is_none());
            (entry, *kind)
        };
        Ok(entry.map(|(key, value)| match kind {
            PropertyNameKind::Key => key,
            PropertyNameKind::Value => value,
            PropertyNameKind::KeyAndValue => Array::create_array_from_list([key, value], context).into(),
        }))
    }
}
