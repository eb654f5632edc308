//! Declaring what a binding exports.

use boa_engine::NativeFunction;
use boa_engine::object::FunctionObjectBuilder;
use boa_engine::property::{PropertyDescriptor, PropertyKey};

use super::signature::{Arguments, Signature};
use super::{Context, IntoJs, JsObject, JsResult, JsString, JsValue};

/// A function that takes `this` and its arguments as they come.
pub type RawFunction = fn(&JsValue, &[JsValue], &mut Context) -> JsResult<JsValue>;

/// Declares the exports of one `native:` module.
pub type Define = fn(&mut Exports<'_>) -> JsResult<()>;

/// The exports of a `native:` module, as they are declared.
pub struct Exports<'a> {
    /// The runtime that they are for.
    pub context: &'a mut Context,
    /// Each name and value so far.
    pub values: Vec<(JsString, JsValue)>,
}

impl<'a> Exports<'a> {
    /// No exports yet.
    pub fn new(context: &'a mut Context) -> Self {
        Self { context, values: Vec::new() }
    }

    /// Exports a value.
    pub fn value(&mut self, name: &str, value: impl Into<JsValue>) {
        self.values.push((name.into(), value.into()));
    }

    /// Exports a function with typed parameters.
    pub fn function<Shape, const N: usize>(
        &mut self,
        name: &str,
        parameters: [&'static str; N],
        body: impl Signature<Shape, Output: IntoJs>,
    ) {
        let function = function(name, parameters, body, self.context);
        self.value(name, function);
    }

    /// Exports a function that takes its arguments as they come.
    pub fn raw(&mut self, name: &str, length: usize, body: RawFunction) {
        let function = raw_function(name, length, body, self.context);
        self.value(name, function);
    }

    /// Makes each export a plain property of `target`, for an object that is built like a binding.
    pub fn assign_to(self, target: &JsObject) {
        for (name, value) in self.values {
            let property = PropertyDescriptor::builder().value(value).writable(true).configurable(true);
            target.insert_property(name, property.enumerable(true));
        }
    }
}

pub(super) fn build(name: &str, length: usize, body: NativeFunction, context: &Context) -> JsObject {
    FunctionObjectBuilder::new(context.realm(), body).name(name).length(length).build().into()
}

/// A JavaScript function that checks its arguments and calls `body`.
pub fn function<Shape, const N: usize>(
    name: &str,
    parameters: [&'static str; N],
    body: impl Signature<Shape, Output: IntoJs>,
    context: &Context,
) -> JsObject {
    let body = NativeFunction::from_copy_closure(move |_, args, context| {
        body.call(Arguments::new(None, args, &parameters), context)?.into_js(context)
    });
    build(name, N, body, context)
}

/// A [`RawFunction`] over a typed `body`, for work that is always brief. `--warn-blocked` reads the stack before
/// each call of any other typed function, so as to name it while it runs. With `this`, it is a method.
#[macro_export]
macro_rules! brief {
    (this, $parameters:expr, $body:expr) => {
        |this, args, context| $crate::native::call_typed(Some(this), args, &$parameters, $body, context)
    };
    ($parameters:expr, $body:expr) => {
        |_, args, context| $crate::native::call_typed(None, args, &$parameters, $body, context)
    };
}

/// Checks the arguments and calls `body`, for [`brief!`](crate::brief).
#[inline(always)]
pub fn call_typed<Shape>(
    this: Option<&JsValue>,
    args: &[JsValue],
    parameters: &[&'static str],
    body: impl Signature<Shape, Output: IntoJs>,
    context: &mut Context,
) -> JsResult<JsValue> {
    body.call(Arguments::new(this, args, parameters), context)?.into_js(context)
}

/// A JavaScript function that hands `body` its arguments as they come.
pub fn raw_function(name: &str, length: usize, body: RawFunction, context: &Context) -> JsObject {
    build(name, length, NativeFunction::from_fn_ptr(body), context)
}

/// Defines a property as a `class` defines a method: writable, configurable and not enumerable.
pub fn define_method(target: &JsObject, key: impl Into<PropertyKey>, value: impl Into<JsValue>) {
    let property = PropertyDescriptor::builder().value(value.into()).writable(true).configurable(true);
    target.insert_property(key.into(), property.enumerable(false));
}
