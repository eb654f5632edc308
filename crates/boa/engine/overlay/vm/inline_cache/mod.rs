//! A property cache with its key.

use boa_gc::{Finalize, Trace};

use crate::{
    Context, JsObject, JsResult, JsString, JsValue,
    object::{PropertyCache, Read, Write},
    property::PropertyKey,
};

/// The cache of one read, assignment or definition.
#[derive(Debug, Trace, Finalize)]
pub(crate) struct InlineCache {
    cache: PropertyCache,
    #[unsafe_ignore_trace]
    pub(crate) key: PropertyKey,
}

impl Clone for InlineCache {
    fn clone(&self) -> Self {
        Self { cache: PropertyCache::default(), key: self.key.clone() }
    }
}

impl InlineCache {
    pub(crate) fn new(name: JsString) -> Self {
        Self { cache: PropertyCache::default(), key: name.interned().into() }
    }

    #[inline(always)]
    pub(crate) fn try_get(&self, object: &JsObject) -> Option<JsValue> {
        self.cache.try_get(object)
    }

    #[inline(always)]
    pub(crate) fn try_set(&self, object: &JsObject, value: &JsValue) -> bool {
        self.cache.try_set(object, value.clone()).is_ok()
    }

    /// The property, if there is one.
    pub(crate) fn find(
        &self,
        object: &JsObject,
        receiver: &JsValue,
        context: &mut Context,
    ) -> JsResult<Option<JsValue>> {
        match if context.vm.caches_enabled { self.cache.get(object, &self.key) } else { Read::Unknown } {
            Read::Value(value) => Ok(Some(value)),
            Read::Missing => Ok(None),
            Read::Getter(getter) => getter.call(receiver, &[], context).map(Some),
            Read::Unknown => object.__try_get__(&self.key, receiver.clone(), &mut context.into()),
        }
    }

    /// `[[Get]]`.
    pub(crate) fn get(
        &self,
        object: &JsObject,
        receiver: &JsValue,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        match if context.vm.caches_enabled { self.cache.get(object, &self.key) } else { Read::Unknown } {
            Read::Value(value) => Ok(value),
            Read::Missing => Ok(JsValue::undefined()),
            Read::Getter(getter) => getter.call(receiver, &[], context),
            Read::Unknown => object.__get__(&self.key, receiver.clone(), &mut context.into()),
        }
    }

    /// `[[Set]]`, with `object` as the receiver.
    pub(crate) fn set(&self, object: &JsObject, value: &JsValue, context: &mut Context) -> JsResult<bool> {
        let value = value.clone();
        match if context.vm.caches_enabled {
            self.cache.set(object, &self.key, value)
        } else {
            Write::Unknown(value)
        } {
            Write::Done => Ok(true),
            Write::Setter(setter, value) => {
                setter.call(&object.clone().into(), &[value], context).map(|_| true)
            }
            Write::Unknown(value) => object.set_by_key(&self.key, value, false, context),
        }
    }

    /// `CreateDataProperty`.
    pub(crate) fn define(&self, object: &JsObject, value: &JsValue, context: &mut Context) -> JsResult<bool> {
        let is_done = context.vm.caches_enabled
            && (self.try_set(object, value)
                || matches!(self.cache.define(object, &self.key, value.clone()), Write::Done));
        if is_done { Ok(true) } else { object.define_plain(&self.key, value.clone(), context) }
    }
}

impl Context {
    /// Stops inline caches from being filled, or lets them be. Tests compare the two.
    pub fn set_inline_caches_enabled(&mut self, enabled: bool) {
        self.vm.caches_enabled = enabled;
    }
}
