//! Symbols as the keys of weak collections and the targets of weak references.
//!
//! Symbols are counted, not collected, so each such symbol gets an object to stand in for it. The
//! realm keeps that object until nothing else refers to the symbol.

use boa_gc::{Finalize, GcRefCell, Trace};
use rustc_hash::FxHashMap;

use super::library;

use crate::{Context, JsData, JsObject, JsSymbol, JsValue};

#[derive(Debug, Trace, Finalize, JsData)]
struct StandIn(JsSymbol);

#[derive(Default, Trace, Finalize)]
pub(super) struct StandIns(GcRefCell<FxHashMap<JsSymbol, JsObject>>);

/// The object by which `value` is held weakly. A symbol from `Symbol.for` lives for ever, and has none.
#[inline]
pub(crate) fn weak_key(value: &JsValue, context: &mut Context) -> Option<JsObject> {
    value.as_object().or_else(|| stand_in(value.as_symbol()?, context))
}

fn stand_in(symbol: JsSymbol, context: &mut Context) -> Option<JsObject> {
    if symbol.is_registered() {
        return None;
    }
    let table = &library(context).stand_ins.0;
    if let Some(known) = table.borrow().get(&symbol) {
        return Some(known.clone());
    }
    let object = JsObject::new(context.root_shape(), None, StandIn(symbol.clone())).upcast();
    let mut table = table.borrow_mut();
    if table.len() == table.capacity() {
        // The table and the stand-in hold one reference each.
        table.retain(|symbol, _| symbol.reference_count() > 2);
        let len = table.len();
        table.reserve(len);
    }
    table.insert(symbol, object.clone());
    Some(object)
}

/// The value that a weakly held object is, or stands for.
pub(crate) fn weak_target(object: JsObject) -> JsValue {
    let symbol = object.downcast_ref::<StandIn>().map(|stand_in| stand_in.0.clone());
    symbol.map_or_else(|| object.into(), JsValue::from)
}
