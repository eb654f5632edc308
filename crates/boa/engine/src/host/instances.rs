//! Searches the heap for the objects that inherit from a prototype.

use rustc_hash::FxHashMap;

use crate::{JsObject, builtins::Proxy, object::ErasedVTableObject};

/// Collects, and returns the live objects with `prototype` in their chains. No script runs, so a chain ends at a proxy.
#[must_use]
#[allow(clippy::mutable_key_type, reason = "an object is hashed by its address")]
pub fn objects_inheriting(prototype: &JsObject) -> Vec<JsObject> {
    boa_gc::force_collect();
    let objects = boa_gc::listed_values().into_iter().map(|value| {
        // SAFETY: only objects are listed, and the erased form of an object is valid for any of them.
        JsObject::from(unsafe { value.downcast_unchecked::<ErasedVTableObject>() })
    });

    // Whether a chain that starts at the key holds `prototype`. With this, each link is followed once.
    let mut known = FxHashMap::from_iter([(prototype.clone(), true)]);
    let inherits = |object: &JsObject| {
        let (mut next, mut unknown) = (parent(object), Vec::new());
        let answer = loop {
            let Some(link) = next else { break false };
            if let Some(&answer) = known.get(&link) {
                break answer;
            }
            // An exotic object can hide a cycle, which ends here.
            known.insert(link.clone(), false);
            next = parent(&link);
            unknown.push(link);
        };
        known.extend(unknown.into_iter().map(|link| (link, answer)));
        answer
    };
    objects.filter(inherits).collect()
}

fn parent(object: &JsObject) -> Option<JsObject> {
    let prototype = object.try_borrow().ok()?.prototype();
    prototype.filter(|_| !object.is::<Proxy>())
}
