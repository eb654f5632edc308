//! The keys of a `for`-`in` loop. As in V8, they are listed when the loop starts, and one that has
//! been deleted by its turn is skipped.

use boa_gc::{Finalize, Trace};
use rustc_hash::FxHashSet;

use crate::builtins::Proxy;
use crate::library::iteration::Step;
use crate::library::slots::each_enumerable;
use crate::object::internal_methods::InternalMethodPropertyContext;
use crate::property::PropertyKey;
use crate::{Context, JsData, JsObject, JsResult, JsValue, js_error};

/// A proxy can make a chain of prototypes that never ends.
const LONGEST_CHAIN: usize = 100_000;

#[derive(Debug, Finalize, Trace, JsData)]
pub(crate) struct ForInIterator {
    object: JsObject,
    #[unsafe_ignore_trace]
    keys: std::vec::IntoIter<PropertyKey>,
}

impl ForInIterator {
    pub(crate) fn over(object: JsObject, context: &mut Context) -> JsResult<JsObject> {
        let keys = own_keys_only(&object).map_or_else(|| all_keys(&object, context), Ok)?.into_iter();
        // The prototype is null so that leaving the loop finds no `return` method.
        Ok(JsObject::from_proto_and_data_with_shared_shape(context.root_shape(), None, Self { object, keys })
            .upcast())
    }
}

/// The keys of an ordinary object that inherits none.
fn own_keys_only(object: &JsObject) -> Option<Vec<PropertyKey>> {
    let mut keys = Vec::new();
    let mut list = |object: &JsObject| {
        let listed = each_enumerable(object, |key, _| {
            keys.extend(matches!(key, PropertyKey::String(_)).then(|| key.clone()))
        });
        listed.then_some(keys.len())
    };
    let own = list(object)?;
    std::iter::successors(object.prototype(), JsObject::prototype)
        .all(|prototype| list(&prototype) == Some(own))
        .then_some(keys)
}

fn all_keys(object: &JsObject, context: &mut Context) -> JsResult<Vec<PropertyKey>> {
    let context = &mut InternalMethodPropertyContext::new(context);
    let (mut keys, mut seen, mut holder) = (Vec::new(), FxHashSet::default(), object.clone());
    for _ in 0..LONGEST_CHAIN {
        for key in holder.__own_property_keys__(context)? {
            if matches!(key, PropertyKey::Symbol(_)) || seen.contains(&key) {
                continue;
            }
            // As in V8, a proxy is asked about a key only when the key's turn comes.
            let is_enumerable = if holder.is::<Proxy>() {
                true
            } else if let Some(property) = holder.__get_own_property__(&key, context)? {
                property.enumerable() == Some(true)
            } else {
                continue;
            };
            keys.extend(is_enumerable.then(|| key.clone()));
            seen.insert(key);
        }
        let Some(prototype) = holder.__get_prototype_of__(context)? else { return Ok(keys) };
        holder = prototype;
    }
    Err(js_error!(RangeError: "Maximum call stack size exceeded"))
}

/// Whether `object` still has `key`.
fn still_has(object: &JsObject, key: &PropertyKey, context: &mut Context) -> JsResult<bool> {
    let context = &mut InternalMethodPropertyContext::new(context);
    let mut holder = object.clone();
    for _ in 0..LONGEST_CHAIN {
        if let Some(property) = holder.__get_own_property__(key, context)? {
            return Ok(!holder.is::<Proxy>() || property.enumerable() == Some(true));
        }
        let Some(prototype) = holder.__get_prototype_of__(context)? else { return Ok(false) };
        holder = prototype;
    }
    Err(js_error!(RangeError: "Maximum call stack size exceeded"))
}

impl Step for ForInIterator {
    fn step(iterator: &JsObject<Self>, context: &mut Context) -> JsResult<Option<JsValue>> {
        let object = iterator.borrow().data().object.clone();
        loop {
            let Some(key) = iterator.borrow_mut().data_mut().keys.next() else { return Ok(None) };
            if still_has(&object, &key, context)? {
                return Ok(Some(key.into()));
            }
        }
    }
}
