//! Global variables. The `let`, `const` and `class` of scripts hide the properties of the global object.

use coil_compiler::Globals;

use super::messages;
use crate::{
    Context, JsError, JsObject, JsResult, JsString, JsValue,
    host::sandbox,
    js_error,
    object::{PropertyCache, Read, Write},
    property::{PropertyDescriptor, PropertyKey},
};

fn variable(value: JsValue, is_deletable: bool) -> PropertyDescriptor {
    PropertyDescriptor::builder()
        .value(value)
        .writable(true)
        .enumerable(true)
        .configurable(is_deletable)
        .build()
}

fn redeclared(name: &JsString) -> JsError {
    js_error!(SyntaxError: "Identifier '{}' has already been declared", name.display_lossy())
}

impl Context {
    /// The value of a global lexical variable, which may be the hole, and whether it can be assigned.
    fn global_lexical(&self, key: &PropertyKey) -> Option<(JsValue, bool)> {
        let property = self.realm().lexicals().borrow().properties().get(key)?;
        Some((property.value()?.clone(), property.writable()?))
    }

    fn global_property(&mut self, name: &JsString) -> JsResult<Option<PropertyDescriptor>> {
        self.global_object().__get_own_property__(&name.clone().into(), &mut self.into())
    }

    fn can_declare_variable(&mut self, name: &JsString) -> JsResult<bool> {
        Ok(self.global_property(name)?.is_some() || self.global_object().is_extensible(self)?)
    }

    fn can_declare_function(&mut self, name: &JsString) -> JsResult<bool> {
        let Some(property) = self.global_property(name)? else {
            return self.global_object().is_extensible(self);
        };
        let is_variable = property.writable() == Some(true) && property.enumerable() == Some(true);
        Ok(is_variable || property.configurable() == Some(true))
    }

    /// Declares what a script or an `eval` needs, or nothing if one of the names is taken.
    pub(crate) fn declare_globals(&mut self, globals: &Globals, is_eval: bool) -> JsResult<()> {
        let Globals { variables, functions, block_functions, lexicals } = globals;
        let is_lexical =
            |name: &JsString, context: &Self| context.global_lexical(&name.clone().into()).is_some();
        for (name, _) in lexicals {
            let is_fixed =
                self.global_property(name)?.is_some_and(|property| property.configurable() == Some(false));
            if is_fixed || is_lexical(name, self) {
                return Err(redeclared(name));
            }
        }
        if let Some(name) = functions.iter().chain(variables).find(|name| is_lexical(name, self)) {
            return Err(redeclared(name));
        }
        for name in functions {
            if !self.can_declare_function(name)? {
                return Err(messages::failed_definition(&self.global_object(), &name.clone().into()));
            }
        }
        for name in variables {
            if !self.can_declare_variable(name)? {
                return Err(messages::failed_definition(&self.global_object(), &name.clone().into()));
            }
        }

        let global = self.global_object();
        for name in functions.iter().chain(variables).chain(block_functions) {
            if self.global_property(name)?.is_none() && !is_lexical(name, self) {
                let property = variable(JsValue::undefined(), is_eval);
                global.__define_own_property__(&name.clone().into(), property, &mut self.into())?;
            }
        }
        for (name, is_constant) in lexicals {
            let property = PropertyDescriptor::builder().value(JsValue::UNINITIALIZED).writable(!is_constant);
            self.realm().lexicals().insert(name.clone(), property.enumerable(true).configurable(false));
        }
        if !lexicals.is_empty() {
            global.forget_cached();
        }
        Ok(())
    }

    /// `None` if there is no such variable. A cache learns of a lexical one only once that has a value.
    pub(super) fn get_global(
        &mut self,
        key: &PropertyKey,
        cache: &PropertyCache,
    ) -> JsResult<Option<JsValue>> {
        let lexicals = self.realm().lexicals();
        if let Read::Value(value) = lexicals.read_name(key)
            && !self.is_library_running()
        {
            if value.is_uninitialized() {
                return Err(messages::uninitialized(key));
            }
            _ = cache.get(lexicals, key);
            return Ok(Some(value));
        }
        let global = self.global_object();
        match cache.get(&global, key) {
            Read::Value(value) => Ok(Some(value)),
            Read::Missing => Ok(None),
            Read::Getter(getter) => getter.call(&global.into(), &[], self).map(Some),
            Read::Unknown => global.try_get(key.clone(), self),
        }
    }

    pub(super) fn set_global(
        &mut self,
        key: &PropertyKey,
        value: JsValue,
        cache: &PropertyCache,
        is_strict: bool,
    ) -> JsResult<()> {
        let holder: JsObject = match self.global_lexical(key) {
            Some((old, _)) if old.is_uninitialized() => return Err(messages::uninitialized(key)),
            Some((_, false)) => return Err(js_error!(TypeError: "Assignment to constant variable.")),
            Some(_) => self.realm().lexicals().clone(),
            None => self.global_object(),
        };
        if is_strict
            && !holder.has_property(key.clone(), self)?
            && !sandbox::has_variable(&holder, key, self)?
        {
            return Err(messages::not_defined(key));
        }
        match cache.set(&holder, key, value) {
            Write::Done => Ok(()),
            Write::Setter(setter, value) => setter.call(&holder.into(), &[value], self).map(drop),
            Write::Unknown(value) => holder.set(key.clone(), value, is_strict, self).map(drop),
        }
    }

    pub(super) fn init_global_lexical(&self, key: &PropertyKey, value: JsValue) {
        let is_writable = self.global_lexical(key).is_some_and(|(_, is_writable)| is_writable);
        let property = PropertyDescriptor::builder().value(value).writable(is_writable);
        self.realm().lexicals().insert(key.clone(), property.enumerable(true).configurable(false));
    }

    pub(super) fn init_global_function(
        &mut self,
        key: &PropertyKey,
        value: JsValue,
        is_eval: bool,
    ) -> JsResult<()> {
        let global = self.global_object();
        let property = match global.__get_own_property__(key, &mut self.into())? {
            Some(old) if old.configurable() == Some(false) => {
                PropertyDescriptor::builder().value(value.clone()).build()
            }
            _ => variable(value.clone(), is_eval),
        };
        global.define_property_or_throw(key.clone(), property, self)?;
        global.set(key.clone(), value, false, self).map(drop)
    }

    pub(super) fn set_global_block_function(&mut self, key: &PropertyKey, value: JsValue) -> JsResult<()> {
        if self.global_lexical(key).is_none() {
            self.global_object().set(key.clone(), value, false, self)?;
        }
        Ok(())
    }

    pub(super) fn delete_global(&mut self, key: &PropertyKey) -> JsResult<bool> {
        Ok(self.global_lexical(key).is_none() && self.global_object().__delete__(key, &mut self.into())?)
    }
}
