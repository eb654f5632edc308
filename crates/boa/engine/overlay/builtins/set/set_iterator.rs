//! The iterator of a `Set`.

use boa_gc::{Finalize, Trace};

use super::ordered_set::OrderedSet;
use crate::builtins::Array;
use crate::builtins::map::ordered_map::Cursor;
use crate::library::iteration::{Step, iterators};
use crate::property::PropertyNameKind;
use crate::{Context, JsData, JsObject, JsResult, JsValue};

#[derive(Debug, Finalize, Trace, JsData)]
pub(crate) struct SetIterator {
    /// `None` once it has ended.
    set: Option<JsObject<OrderedSet>>,
    #[unsafe_ignore_trace]
    cursor: Cursor,
    #[unsafe_ignore_trace]
    pub(crate) kind: PropertyNameKind,
}

impl SetIterator {
    pub(crate) fn create_set_iterator(
        set: JsObject<OrderedSet>,
        kind: PropertyNameKind,
        context: &Context,
    ) -> JsValue {
        iterators(context).set.create(Self { set: Some(set), cursor: Cursor::default(), kind })
    }

    /// The members that it has yet to visit.
    pub(crate) fn remaining(&self) -> Vec<JsValue> {
        let mut cursor = self.cursor;
        std::iter::from_fn(|| self.set.as_ref()?.borrow().data().advance(&mut cursor)).collect()
    }
}

impl Step for SetIterator {
    fn step(iterator: &JsObject<Self>, context: &mut Context) -> JsResult<Option<JsValue>> {
        let (member, as_pair) = {
            let mut borrowed = iterator.borrow_mut();
            let Self { set, cursor, kind } = borrowed.data_mut();
            let member = set.as_ref().and_then(|set| set.borrow().data().advance(cursor));
            set.take_if(|_| member.is_none());
            (member, matches!(kind, PropertyNameKind::KeyAndValue))
        };
        Ok(member.map(|member| {
            if as_pair {
                Array::create_array_from_list([member.clone(), member], context).into()
            } else {
                member
            }
        }))
    }
}
