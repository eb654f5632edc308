//! The errors that the interpreter throws, in V8's words.

use std::fmt::Display;

use boa_ast::scope::BindingLocator;

use crate::{
    Context, JsError, JsObject, JsString, JsValue, JsVariant,
    builtins::{Proxy, function::OrdinaryFunction},
    js_error, js_string,
    object::{CONSTRUCTOR, named::Location},
    property::PropertyKey,
};

/// The name of the class of `object`, as far as that can be told without running a script.
pub(crate) fn class_name(object: &JsObject) -> JsString {
    let constructor = object.data_property(&CONSTRUCTOR.into()).and_then(|value| value.as_object());
    constructor.as_ref().and_then(function_name).unwrap_or(js_string!("Object"))
}

/// The `name` of a function, unless it is empty.
pub(crate) fn function_name(function: &JsObject) -> Option<JsString> {
    function.data_property(&js_string!("name").into())?.as_string().filter(|name| !name.is_empty())
}

/// Whether reading `caller` or `arguments` of `value` gives `null`, as in V8, and not an error.
pub(crate) fn is_sloppy_function(value: &JsValue) -> bool {
    let function = value.as_object().filter(JsObject::is_constructor);
    function.is_some_and(|function| {
        function.downcast_ref::<OrdinaryFunction>().is_some_and(|own| !own.code.strict())
    })
}

/// A short description of `value` that runs no script.
pub(crate) fn describe(value: &JsValue) -> String {
    match value.variant() {
        JsVariant::String(text) => text.to_std_string_lossy(),
        JsVariant::Object(object) if object.is_array() => "[object Array]".to_owned(),
        JsVariant::Object(object) => object
            .downcast_ref::<OrdinaryFunction>()
            .and_then(|function| {
                function.code.source_info().text_spanned().to_code_points().map(String::from_utf16_lossy)
            })
            .unwrap_or_else(|| format!("#<{}>", class_name(&object).display_lossy())),
        _ => value.display().to_string(),
    }
}

/// The type of `value` and, for a primitive, the value.
fn describe_with_type(value: &JsValue) -> String {
    match value.variant() {
        JsVariant::Undefined | JsVariant::Object(_) | JsVariant::Symbol(_) => value.type_of().to_owned(),
        JsVariant::String(text) => format!("string \"{}\"", text.display_lossy()),
        _ => format!("{} {}", value.type_of(), describe(value)),
    }
}

#[cold]
pub(crate) fn nullish_access(base: &JsValue, key: Option<&PropertyKey>, is_write: bool) -> JsError {
    let (verb, action) = if is_write { ("set", "setting") } else { ("read", "reading") };
    let detail = key.map(|key| format!(" ({action} '{key}')")).unwrap_or_default();
    js_error!(TypeError: "Cannot {} properties of {}{}", verb, describe(base), detail)
}

#[cold]
pub(crate) fn failed_assignment(base: &JsValue, key: &PropertyKey) -> JsError {
    let (kind, target) = (base.type_of(), describe(base));
    let Some(object) = base.as_object() else {
        return js_error!(TypeError: "Cannot create property '{}' on {} '{}'", key, kind, target);
    };
    if object.is::<Proxy>() {
        return js_error!(TypeError: "'set' on proxy: trap returned falsish for property '{}'", key);
    }
    match object.locate(key) {
        Location::Own(slot) | Location::Inherited(_, slot) if slot.attributes.is_accessor_descriptor() => {
            js_error!(TypeError: "Cannot set property {} of {} which has only a getter", key, target)
        }
        location
            if location.allows_adding()
                || !(object.extensible() || object.borrow().properties().contains_key(key)) =>
        {
            js_error!(TypeError: "Cannot add property {}, object is not extensible", key)
        }
        _ => js_error!(TypeError: "Cannot assign to read only property '{}' of {} '{}'", key, kind, target),
    }
}

#[cold]
pub(crate) fn not_defined(name: &dyn Display) -> JsError {
    js_error!(ReferenceError: "{} is not defined", name)
}

#[cold]
pub(crate) fn undeclared_private(name: &JsString, is_write: bool) -> JsError {
    let (verb, preposition) = if is_write { ("write", "to") } else { ("read", "from") };
    let name = name.display_lossy();
    js_error!(TypeError: "Cannot {} private member #{} {} an object whose class did not declare it", verb, name, preposition)
}

/// The error for a variable that has no value.
#[cold]
pub(crate) fn unavailable(binding: &BindingLocator) -> JsError {
    let name = binding.name().display_lossy();
    if binding.is_global() {
        not_defined(&name)
    } else {
        js_error!(ReferenceError: "Cannot access '{}' before initialization", name)
    }
}

impl Context {
    /// The text of the expression that the running instruction works on, if the compiler noted it.
    fn culprit(&self) -> Option<&str> {
        let frame = self.vm.frame();
        frame.code_block.culprits.at(frame.pc).filter(|_| self.vm.running_native().is_none())
    }

    fn culprit_or(&self, value: &JsValue) -> String {
        let quoted = || if value.is_string() { format!("\"{}\"", describe(value)) } else { describe(value) };
        self.culprit().map_or_else(quoted, str::to_owned)
    }

    #[cold]
    pub(crate) fn not_a_function(&self, value: &JsValue) -> JsError {
        js_error!(TypeError: "{} is not a function", self.culprit_or(value))
    }

    #[cold]
    pub(crate) fn not_a_constructor(&self, value: &JsValue) -> JsError {
        js_error!(TypeError: "{} is not a constructor", self.culprit_or(value))
    }

    #[cold]
    pub(crate) fn not_iterable(&self, value: &JsValue) -> JsError {
        match self.culprit() {
            Some(culprit) => js_error!(TypeError: "{} is not iterable", culprit),
            None => js_error!(
                TypeError: "{} is not iterable (cannot read property Symbol(Symbol.iterator))",
                describe_with_type(value)
            ),
        }
    }

    /// The culprit of an object pattern is the start of the message, up to the value's name.
    #[cold]
    pub(crate) fn cannot_destructure(&self, value: &JsValue) -> JsError {
        let fallback = format!("'{}'", describe(value));
        js_error!(TypeError: "Cannot destructure {} as it is {}.", self.culprit().unwrap_or(&fallback), describe(value))
    }
}

/// For a callback that a builtin was given.
#[cold]
pub(crate) fn not_a_callback(value: &JsValue) -> JsError {
    js_error!(TypeError: "{} is not a function", describe_with_type(value))
}

#[cold]
pub(crate) fn failed_definition(object: &JsObject, key: &PropertyKey) -> JsError {
    if !object.extensible() && !object.borrow().properties().contains_key(key) {
        return js_error!(TypeError: "Cannot define property {}, object is not extensible", key);
    }
    js_error!(TypeError: "Cannot redefine property: {}", key)
}
