//! The keys of a `for`-`in` loop. As in V8, they are listed when the loop starts, and one that has
//! been deleted by its turn is skipped.

use std::rc::Rc;

use boa_gc::{Finalize, HeapBytes, Trace};
use rustc_hash::FxHashSet;

use crate::builtins::Proxy;
use crate::library::iteration::Step;
use crate::object::Elements;
use crate::object::internal_methods::InternalMethodPropertyContext;
use crate::object::shape::{Keys, slot::SlotAttributes};
use crate::property::PropertyKey;
use crate::{Context, JsData, JsObject, JsResult, JsValue, js_error};

/// A proxy can make a chain of prototypes that never ends.
const LONGEST_CHAIN: usize = 100_000;

/// The state of a loop. No script sees it.
#[derive(Debug, Finalize, Trace, JsData)]
pub(crate) struct ForIn {
    object: JsObject,
    /// The keys that come first, or all of them if the shape cannot list the others.
    #[unsafe_ignore_trace]
    keys: std::vec::IntoIter<PropertyKey>,
    #[unsafe_ignore_trace]
    names: Option<Rc<Keys>>,
    next_name: usize,
    /// While the object's shape has this id, it has all of `names`.
    shape: u64,
    _bytes: HeapBytes,
}

impl ForIn {
    /// Starts a loop over `object`, and returns its state.
    #[expect(clippy::new_ret_no_self, reason = "the state lives in a register, so it is an object")]
    pub(crate) fn new(object: &JsObject, context: &mut Context) -> JsResult<JsObject> {
        let (properties, shape) = (object.properties(), object.properties().shape.get());
        let is_plain = !object.intercepts_elements()
            && properties.elements().is_none_or(Elements::is_dense)
            && shape.inherits_no_enumerable();
        let (keys, names): (Vec<_>, _) = if is_plain {
            (properties.index_property_keys().map(PropertyKey::from).collect(), Some(shape.enumerable()))
        } else {
            (all_keys(object, context)?, None)
        };
        let _bytes = HeapBytes::new(size_of_val(&keys[..]));
        let state = Self {
            object: object.clone(),
            keys: keys.into_iter(),
            names,
            next_name: 0,
            shape: shape.id(),
            _bytes,
        };
        Ok(JsObject::with_shape(context.root_shape().shape(), state, std::iter::empty()))
    }

    /// The next key of the loop whose state is `state`.
    pub(crate) fn next(state: &JsObject, context: &mut Context) -> JsResult<Option<JsValue>> {
        loop {
            let Some(mut borrowed) = state.downcast_mut::<Self>() else { return Ok(None) };
            let this = &mut *borrowed;
            let key = match this.keys.next() {
                Some(key) => key,
                None => {
                    let property = this.names.as_ref().and_then(|names| names.strings().get(this.next_name));
                    let Some(property) = property else { return Ok(None) };
                    this.next_name += 1;
                    if this.object.properties().shape.id() == this.shape {
                        return Ok(Some(property.key.clone()));
                    }
                    property.name().to_key()
                }
            };
            let object = this.object.clone();
            drop(borrowed);
            if still_has(&object, &key, context)? {
                return Ok(Some(key.into()));
            }
        }
    }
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
            } else if let Some(attributes) = holder.own_attributes(&key, context)? {
                attributes.contains(SlotAttributes::ENUMERABLE)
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
        if let Some(attributes) = holder.own_attributes(key, context)? {
            return Ok(!holder.is::<Proxy>() || attributes.contains(SlotAttributes::ENUMERABLE));
        }
        let Some(prototype) = holder.__get_prototype_of__(context)? else { return Ok(false) };
        holder = prototype;
    }
    Err(js_error!(RangeError: "Maximum call stack size exceeded"))
}

impl Step for ForIn {
    fn step(state: &JsObject<Self>, context: &mut Context) -> JsResult<Option<JsValue>> {
        Self::next(&state.clone().upcast(), context)
    }
}
