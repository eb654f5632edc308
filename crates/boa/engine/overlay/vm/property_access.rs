//! Reading and assigning properties, when the interpreter's fast paths do not apply.

use super::{InlineCache, messages};
use crate::{Context, JsObject, JsResult, JsValue, js_string, property::PropertyKey};

impl Context {
    /// Runs `operation` with one of the running function's inline caches.
    #[inline]
    pub(crate) fn with_cache<T>(
        &mut self,
        index: usize,
        operation: impl FnOnce(&InlineCache, &mut Self) -> T,
    ) -> T {
        let code = self.vm.frame().code_block.clone();
        operation(&code.ic[index], self)
    }

    /// `base.name`.
    pub(crate) fn get_named(
        &mut self,
        base: &JsValue,
        receiver: &JsValue,
        cache: usize,
    ) -> JsResult<JsValue> {
        self.with_cache(cache, |cache, context| {
            if let Some(object) = base.object_ref() {
                return cache.get(&object, receiver, context);
            }
            if let Some(value) = own_property_of_string(base, &cache.key) {
                return Ok(value);
            }
            cache.get(&context.holder_for_read(base, &cache.key)?, receiver, context)
        })
    }

    /// `base[key]`.
    pub(crate) fn get_keyed(
        &mut self,
        base: &JsValue,
        key: &PropertyKey,
        receiver: &JsValue,
    ) -> JsResult<JsValue> {
        if let Some(value) = own_property_of_string(base, key) {
            return Ok(value);
        }
        let object = self.holder_for_read(base, key)?;
        object.__get__(key, receiver.clone(), &mut self.into())
    }

    /// Converts the key of `base[key]`, after making sure that `base` can have properties.
    pub(crate) fn key_for(&mut self, base: &JsValue, key: &JsValue, is_write: bool) -> JsResult<PropertyKey> {
        if !base.is_null_or_undefined() {
            return key.clone().narrowed().to_property_key(self);
        }
        let key = if key.is_object() { None } else { Some(key.to_property_key(self)?) };
        Err(messages::nullish_access(base, key.as_ref(), is_write))
    }

    /// `base.name = value`.
    pub(crate) fn set_named(&mut self, base: &JsValue, value: &JsValue, cache: usize) -> JsResult<()> {
        self.with_cache(cache, |cache, context| match base.object_ref() {
            Some(object) => {
                let done = cache.set(&object, value, context)?;
                context.check_assignment(done, base, &cache.key)
            }
            None => context.set_keyed(base, &cache.key, value, base),
        })
    }

    /// `base[key] = value`.
    pub(crate) fn set_keyed(
        &mut self,
        base: &JsValue,
        key: &PropertyKey,
        value: &JsValue,
        receiver: &JsValue,
    ) -> JsResult<()> {
        if base.is_null_or_undefined() {
            return Err(messages::nullish_access(base, Some(key), true));
        }
        let object = base.to_object(self)?;
        let done = if receiver.object_ref().is_some_and(|receiver| *receiver == object) {
            object.set_by_key(key, value.clone(), false, self)?
        } else {
            object.__set__(key.clone(), value.clone(), receiver.clone(), &mut self.into())?
        };
        self.check_assignment(done, base, key)
    }

    /// Reads a property of the global object, which must exist.
    pub(crate) fn get_global(&mut self, cache: usize) -> JsResult<JsValue> {
        self.with_cache(cache, |cache, context| {
            let global = context.global_object();
            if let Some(value) = cache.try_get(&global) {
                return Ok(value);
            }
            let receiver = global.clone().into();
            cache.find(&global, &receiver, context)?.ok_or_else(|| messages::not_defined(&cache.key))
        })
    }

    /// The object where the search for a property of `base` starts.
    fn holder_for_read(&mut self, base: &JsValue, key: &PropertyKey) -> JsResult<JsObject> {
        if base.is_null_or_undefined() {
            return Err(messages::nullish_access(base, Some(key), false));
        }
        base.base_class(self)
    }

    fn check_assignment(&self, done: bool, base: &JsValue, key: &PropertyKey) -> JsResult<()> {
        if done || !self.vm.frame().is_strict() {
            Ok(())
        } else {
            Err(messages::failed_assignment(base, key))
        }
    }
}

fn own_property_of_string(base: &JsValue, key: &PropertyKey) -> Option<JsValue> {
    let string = base.string_ref()?;
    match key {
        PropertyKey::Index(index) => {
            let unit = string.code_unit_at(index.get() as usize)?;
            Some(js_string!([unit].as_slice()).into())
        }
        PropertyKey::String(name) if *name == "length" => Some(string.len().into()),
        _ => None,
    }
}
