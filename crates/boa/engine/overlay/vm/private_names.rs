//! Private names as this interpreter has them: a text and a class. Each stands for four private symbols.

use std::{cell::RefCell, collections::HashMap};

use boa_gc::{Finalize, Trace};

use super::messages;
use crate::{
    Context, JsExpect, JsObject, JsResult, JsString, JsSymbol, JsValue,
    builtins::function::{ClassFieldDefinition, OrdinaryFunction},
    js_error,
    object::PropertyCache,
};

thread_local!(static CACHE: PropertyCache = PropertyCache::default());

type Names = HashMap<(Vec<u16>, usize), [JsSymbol; 4]>;

/// A private name of one class.
#[derive(Clone, Debug, Trace, Finalize)]
pub struct PrivateName {
    text: JsString,
    /// For a field, a method, a getter and a setter.
    symbols: [JsSymbol; 4],
}

/// What an object has under a private name.
#[derive(Clone, Debug, Trace, Finalize)]
pub enum PrivateElement {
    /// A method.
    Method(JsObject),
    /// An accessor.
    Accessor {
        /// Its getter.
        getter: Option<JsObject>,
        /// Its setter.
        setter: Option<JsObject>,
    },
}

impl PrivateName {
    pub(crate) fn new(text: JsString, class: usize) -> Self {
        thread_local!(static NAMES: RefCell<Names> = RefCell::default());
        let make = || [(); 4].map(|()| JsSymbol::new_private(text.clone()));
        let symbols =
            NAMES.with_borrow_mut(|names| names.entry((text.to_vec(), class)).or_insert_with(make).clone());
        Self { text, symbols }
    }
}

impl<T: ?Sized> crate::object::Object<T> {
    pub(crate) fn append_private_element(&self, name: PrivateName, element: PrivateElement) {
        for (symbol, function) in element.parts(&name) {
            self.properties().owner().set_hidden(symbol, function.clone().into());
        }
    }
}

impl PrivateElement {
    fn parts<'a>(&'a self, name: &'a PrivateName) -> impl Iterator<Item = (&'a JsSymbol, &'a JsObject)> {
        let functions = match self {
            Self::Method(method) => [Some(method), None, None],
            Self::Accessor { getter, setter } => [None, getter.as_ref(), setter.as_ref()],
        };
        name.symbols[1..].iter().zip(functions).filter_map(|(symbol, function)| Some((symbol, function?)))
    }
}

impl JsObject {
    pub(crate) fn private_name(&self, text: JsString) -> PrivateName {
        PrivateName::new(text, self.address())
    }

    pub(crate) fn private_element_find(&self, name: &PrivateName, _: bool, _: bool) -> Option<JsValue> {
        name.symbols.iter().find_map(|symbol| self.hidden(symbol))
    }

    pub(crate) fn private_field_add(
        &self,
        name: &PrivateName,
        value: JsValue,
        context: &mut Context,
    ) -> JsResult<()> {
        self.add_private_once(&name.symbols[0], value, context)
    }

    fn add_private_once(&self, symbol: &JsSymbol, value: JsValue, context: &mut Context) -> JsResult<()> {
        context.host_hooks().ensure_can_add_private_element(self, context)?;
        if !PropertyCache::default().add_private(self, &symbol.clone().into(), value) {
            return Err(js_error!(TypeError: "Cannot initialize a private member twice on the same object"));
        }
        Ok(())
    }

    pub(crate) fn private_get(&self, name: &PrivateName, context: &mut Context) -> JsResult<JsValue> {
        match name
            .symbols
            .each_ref()
            .map(|symbol| CACHE.with(|get| get.get_private(self, &symbol.clone().into())))
        {
            [Some(value), ..] | [_, Some(value), ..] => Ok(value),
            [.., Some(getter), _] => getter.call(&self.clone().into(), &[], context),
            [.., Some(_)] => Err(js_error!(TypeError: "private property was defined without a getter")),
            _ => Err(messages::undeclared_private(&name.text, false)),
        }
    }

    pub(crate) fn private_set(
        &self,
        name: &PrivateName,
        value: JsValue,
        context: &mut Context,
    ) -> JsResult<()> {
        match name
            .symbols
            .each_ref()
            .map(|symbol| CACHE.with(|get| get.get_private(self, &symbol.clone().into())))
        {
            [Some(_), ..] => {
                _ = CACHE.with(|set| set.set_private(self, &name.symbols[0].clone().into(), value))
            }
            [.., Some(setter)] => _ = setter.call(&self.clone().into(), &[value], context)?,
            [None, None, None, None] => return Err(messages::undeclared_private(&name.text, true)),
            _ => return Err(js_error!(TypeError: "private member is not writable")),
        }
        Ok(())
    }

    pub(crate) fn initialize_instance_elements(
        &self,
        constructor: &Self,
        context: &mut Context,
    ) -> JsResult<()> {
        let class = constructor.downcast_ref::<OrdinaryFunction>().js_expect("a class is a function")?;
        let (methods, fields) = (class.get_private_methods().to_vec(), class.get_fields().to_vec());
        drop(class);
        for (symbol, function) in methods.iter().flat_map(|(name, element)| element.parts(name)) {
            self.add_private_once(symbol, function.clone().into(), context)?;
        }
        for field in &fields {
            match field {
                ClassFieldDefinition::Private(name, initializer) => {
                    let value = initializer.call(&self.clone().into(), &[], context)?;
                    self.private_field_add(name, value, context)?;
                }
                ClassFieldDefinition::Public(key, initializer, name) => {
                    let name = name.clone().map(JsValue::from);
                    let value = initializer.call(&self.clone().into(), name.as_slice(), context)?;
                    self.create_data_property_or_throw(key.clone(), value, context)?;
                }
            }
        }
        Ok(())
    }
}
