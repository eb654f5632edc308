//! Holding values without keeping them alive.

use boa_gc::{Finalize, Trace, WeakGc, WeakMap};

use crate::library::weak_symbols::{weak_key, weak_target};
use crate::object::ErasedVTableObject;
use crate::{Context, JsObject, JsValue};

/// A weak reference to an object or a symbol. Unlike a `WeakRef`, it does not keep its target until the job ends.
#[derive(Debug, Clone)]
pub struct WeakValue(WeakGc<ErasedVTableObject>);

impl WeakValue {
    /// `None` for a value that a `WeakRef` would refuse.
    #[must_use]
    pub fn new(value: &JsValue, context: &mut Context) -> Option<Self> {
        Some(Self(WeakGc::new(weak_key(value, context)?.inner())))
    }

    /// The value, unless it was collected.
    #[must_use]
    pub fn get(&self) -> Option<JsValue> {
        self.0.upgrade().map(JsObject::from_inner).map(weak_target)
    }
}

/// The host's data about objects of any class. An entry is dropped as soon as its object is.
#[derive(Debug, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub struct ObjectMap<V: Trace + 'static>(WeakMap<ErasedVTableObject, V>);

impl<V: Trace> Default for ObjectMap<V> {
    fn default() -> Self {
        Self(WeakMap::new())
    }
}

impl<V: Trace + Clone> ObjectMap<V> {
    /// The object's entry.
    #[inline]
    #[must_use]
    pub fn get(&self, object: &JsObject) -> Option<V> {
        self.0.get(object.inner())
    }

    /// Sets the object's entry. This never collects.
    pub fn insert(&self, object: &JsObject, value: V) {
        self.0.insert(object.inner(), value);
    }

    /// The entries whose objects are not known to be dead.
    #[must_use]
    pub fn entries(&self) -> Vec<(JsObject, V)> {
        self.0.entries().into_iter().map(|(key, value)| (JsObject::from_inner(key), value)).collect()
    }
}
