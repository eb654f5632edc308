//! The errors that the interpreter throws, in V8's words.

use std::fmt::Display;

use coil_compiler::Culprit;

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
        function.downcast_ref::<OrdinaryFunction>().is_some_and(|own| !own.code.function.is_strict())
    })
}

/// A short description of `value` that runs no script.
pub(crate) fn describe(value: &JsValue) -> String {
    match value.variant() {
        JsVariant::String(text) => text.to_std_string_lossy(),
        JsVariant::Object(object) if object.is_array() => "[object Array]".to_owned(),
        JsVariant::Object(object) => object
            .downcast_ref::<OrdinaryFunction>()
            .map(|function| function.code.text().to_std_string_lossy())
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
    if crate::host::sandbox::is_read_only(&object, key) {
        return js_error!(TypeError: "Cannot redefine property: {}", key);
    }
    match object.locate(key) {
        Location::Own(slot) | Location::Inherited(slot) if slot.attributes.is_accessor_descriptor() => {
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
pub(crate) fn failed_deletion(object: &JsObject, key: &PropertyKey) -> JsError {
    if object.is::<Proxy>() {
        return js_error!(TypeError: "'deleteProperty' on proxy: trap returned falsish for property '{}'", key);
    }
    js_error!(TypeError: "Cannot delete property '{}' of {}", key, describe(&object.clone().into()))
}

#[cold]
pub(crate) fn not_an_iterator_result(value: &JsValue) -> JsError {
    js_error!(TypeError: "Iterator result {} is not an object", describe(value))
}

/// The error for a variable that has no value yet.
#[cold]
pub(crate) fn uninitialized(name: &PropertyKey) -> JsError {
    if matches!(name, PropertyKey::String(name) if *name == "this") {
        return js_error!(ReferenceError: "Must call super constructor in derived class before accessing 'this' or returning from derived constructor");
    }
    js_error!(ReferenceError: "Cannot access '{}' before initialization", name)
}

impl Context {
    /// The expression that the running instruction works on, unless a native function is running.
    fn culprit(&self) -> Option<Culprit> {
        let frame = self.vm.stack.top();
        frame.body()?.function.culprit_at(frame.address())
    }

    fn culprit_or(&self, value: &JsValue) -> String {
        match self.culprit() {
            Some(Culprit::Value(text) | Culprit::Result(text) | Culprit::Destructured { text, .. }) => text,
            _ if value.is_string() => format!("\"{}\"", describe(value)),
            _ => describe(value),
        }
    }

    #[cold]
    pub(crate) fn not_a_function(&self, value: &JsValue) -> JsError {
        match self.culprit() {
            Some(Culprit::Result(text)) => not_a_source(&text),
            _ => js_error!(TypeError: "{} is not a function", self.culprit_or(value)),
        }
    }

    /// Under `super(…)`, `target` is not the `value` itself.
    #[cold]
    pub(crate) fn not_a_constructor(&self, value: &JsValue, target: &JsValue) -> JsError {
        let Some(class) = target.as_object().filter(|_| !target.is_identical(value)) else {
            return js_error!(TypeError: "{} is not a constructor", self.culprit_or(value));
        };
        let parent = value.as_object().map_or(Some(js_string!("null")), |parent| function_name(&parent));
        let parent = parent.unwrap_or(js_string!("null")).to_std_string_lossy();
        match function_name(&class) {
            Some(class) => {
                js_error!(TypeError: "Super constructor {} of {} is not a constructor", parent, class.display_lossy())
            }
            None => {
                js_error!(TypeError: "Super constructor {} of anonymous class is not a constructor", parent)
            }
        }
    }

    #[cold]
    pub(crate) fn not_iterable(&self, value: &JsValue) -> JsError {
        match self.culprit() {
            Some(Culprit::Result(text)) => not_a_source(&text),
            Some(Culprit::Spread(text)) if value.is_null_or_undefined() => {
                js_error!(TypeError: "{} is not iterable (cannot read property {})", text, describe(value))
            }
            Some(Culprit::Spread(_)) => {
                js_error!(TypeError: "Spread syntax requires ...iterable[Symbol.iterator] to be a function")
            }
            Some(_) => js_error!(TypeError: "{} is not iterable", self.culprit_or(value)),
            None => js_error!(
                TypeError: "{} is not iterable (cannot read property Symbol(Symbol.iterator))", describe_with_type(value)
            ),
        }
    }

    #[cold]
    pub(crate) fn cannot_destructure(&self, value: &JsValue) -> JsError {
        let property = match self.culprit() {
            Some(Culprit::NestedKey(key)) => {
                return nullish_access(value, Some(&JsString::from(key).into()), false);
            }
            Some(Culprit::Destructured { key: Some(key), .. }) => format!("property '{key}' of "),
            _ => String::new(),
        };
        js_error!(TypeError: "Cannot destructure {}'{}' as it is {}.", property, self.culprit_or(value), describe(value))
    }
}

fn not_a_source(callee: &str) -> JsError {
    js_error!(TypeError: "{} is not a function or its return value is not iterable", callee)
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
