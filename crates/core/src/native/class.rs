//! JavaScript objects that own a Rust value.
//!
//! The value shows the collector its references and its bytes, so a cycle through it is freed. While Rust
//! also holds the value, as the loop does an open socket, what it refers to is a root.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::rc::{Rc, Weak};

use boa_engine::object::{FunctionObjectBuilder, NativeObject};
use boa_engine::property::PropertyDescriptor;
use boa_engine::{Finalize, JsData, NativeFunction, Trace};
use rustc_hash::FxHashMap;
use slab::Slab;

use super::exports::build;
use super::signature::{Arguments, Signature};
use super::{
    CodedError, Context, ContextExt, Exports, FromArg, IntoError, IntoJs, JsObject, JsResult, JsString,
    JsValue, RawFunction, define_method, js_string, raw_function,
};
use crate::resource::OpenResource;

/// A Rust value that a JavaScript object can own.
///
/// Derive `Trace` for one that refers to JavaScript values, and give one that owns much memory a
/// `boa_gc::ExternalBytes` field. For any other, use [`plain_native_value!`](crate::plain_native_value).
pub trait NativeValue: Trace + 'static {
    /// The asynchronous resource that this value is. Its object stands for that resource in hooks.
    fn resource(&self) -> Option<&OpenResource> {
        None
    }
}

/// Makes a type a [`NativeValue`] that has nothing to show the collector.
#[macro_export]
macro_rules! plain_native_value {
    ($type:ty) => {
        impl boa_gc::Finalize for $type {}

        // SAFETY: references that the collector is not shown are roots, which is always sound.
        unsafe impl boa_gc::Trace for $type {
            boa_gc::empty_trace!();
        }

        impl $crate::native::NativeValue for $type {}
    };
}

#[derive(Default)]
struct Classes {
    prototypes: RefCell<FxHashMap<TypeId, JsObject>>,
    /// The runtime holds each object's value for it, so that dropping the runtime parts every cycle through one.
    values: RefCell<Slab<Rc<dyn Any>>>,
}

/// An object's place in [`Classes::values`].
struct Claim(Weak<Classes>, usize);

impl Drop for Claim {
    fn drop(&mut self) {
        // The value is dropped after the borrow has ended, since that may free more objects.
        drop(self.0.upgrade().map(|classes| classes.values.borrow_mut().remove(self.1)));
    }
}

#[derive(Finalize, JsData)]
struct Native<T: NativeValue> {
    value: Weak<T>,
    _claim: Claim,
}

// SAFETY: the value is traced only while this object's claim is its one owner, so no handle in it is
// counted twice, and it goes when the object does. An owner that Rust drops in the middle of a
// collection only lets more be marked.
unsafe impl<T: NativeValue> Trace for Native<T> {
    boa_gc::custom_trace!(this, mark, {
        if this.value.strong_count() == 1
            && let Some(value) = this.value.upgrade()
        {
            mark(&*value);
        }
    });
}

impl<T: NativeValue> Native<T> {
    fn new(value: Rc<T>, classes: &Rc<Classes>) -> Self {
        Self {
            value: Rc::downgrade(&value),
            _claim: Claim(Rc::downgrade(classes), classes.values.borrow_mut().insert(value)),
        }
    }
}

/// An object with the given prototype and internal data. Objects made alike share one shape.
pub fn new_object(prototype: Option<JsObject>, data: impl NativeObject, context: &Context) -> JsObject {
    JsObject::new(context.root_shape(), prototype, data).upcast()
}

/// A new object that owns `value`, of the class that was declared for `T`.
pub fn instance<T: NativeValue>(value: Rc<T>, context: &mut Context) -> JsObject {
    let classes = context.state::<Classes>();
    let prototype = classes.prototypes.borrow().get(&TypeId::of::<T>()).cloned();
    wrap(value, prototype, context)
}

/// A new object that owns `value`, and inherits from `prototype`.
pub fn wrap<T: NativeValue>(value: Rc<T>, prototype: Option<JsObject>, context: &mut Context) -> JsObject {
    let object = new_object(prototype, Native::new(value.clone(), &context.state()), context);
    if let Some(resource) = value.resource() {
        resource.announce_as_object(&object, context);
    }
    object
}

/// The `T` that `value` owns, if it owns one.
pub fn native<T: NativeValue>(value: &JsValue) -> Option<Rc<T>> {
    value.as_object()?.downcast_ref::<Native<T>>()?.value.upgrade()
}

impl<T: NativeValue> FromArg for Rc<T> {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        native(value).ok_or_else(|| {
            let class = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
            let message = format!("Value of \"{name}\" must be of type {class}");
            CodedError::type_error("ERR_INVALID_THIS", message).into_error(context)
        })
    }
}

/// A new object each time. See [`instance`].
impl<T: NativeValue> IntoJs for Rc<T> {
    fn into_js(self, context: &mut Context) -> JsResult<JsValue> {
        Ok(instance(self, context).into())
    }
}

/// A class that is being declared. The first parameter of a method is `this`: an `Rc<T>`, or a
/// `JsObject` when the method needs the object itself. It has no place in the list of names.
pub struct Class<'a> {
    context: &'a mut Context,
    /// The function that scripts call with `new`.
    pub constructor: JsObject,
    /// What its objects inherit from.
    pub prototype: JsObject,
}

impl Exports<'_> {
    /// Exports a class whose objects own the `Rc<T>` that `create` returns in a `JsResult`.
    pub fn class<T: NativeValue, Shape, const N: usize>(
        &mut self,
        name: &str,
        parameters: [&'static str; N],
        create: impl Signature<Shape, Output = JsResult<Rc<T>>>,
    ) -> Class<'_> {
        let construct = NativeFunction::from_copy_closure(move |new_target, args, context| {
            let value = create.call(Arguments::new(None, args, &parameters), context)??;
            let Some(new_target) = new_target.as_callable() else { return value.into_js(context) };
            let prototype = new_target.get(js_string!("prototype"), context)?.as_object();
            Ok(wrap(value, prototype, context).into())
        });
        let classes = self.context.state::<Classes>();
        let class = Class::new(name, N, construct, self.context);
        classes.prototypes.borrow_mut().insert(TypeId::of::<T>(), class.prototype.clone());
        self.values.push((name.into(), class.constructor.clone().into()));
        class
    }
}

impl<'a> Class<'a> {
    /// `construct` gets `new.target` in place of `this`.
    pub fn new(name: &str, length: usize, construct: NativeFunction, context: &'a mut Context) -> Self {
        let builder = FunctionObjectBuilder::new(context.realm(), construct);
        let constructor = JsObject::from(builder.name(name).length(length).constructor(true).build());
        let prototype = JsObject::with_object_proto(context.intrinsics());
        define_method(&constructor, js_string!("prototype"), prototype.clone());
        define_method(&prototype, js_string!("constructor"), constructor.clone());
        Self { context, constructor, prototype }
    }

    fn bind<Shape, const N: usize>(
        &self,
        name: &str,
        parameters: [&'static str; N],
        body: impl Signature<Shape, Output: IntoJs>,
    ) -> JsObject {
        let body = NativeFunction::from_copy_closure(move |this, args, context| {
            body.call(Arguments::new(Some(this), args, &parameters), context)?.into_js(context)
        });
        build(name, N, body, self.context)
    }

    /// Adds a method with typed parameters.
    pub fn method<Shape, const N: usize>(
        self,
        name: &str,
        parameters: [&'static str; N],
        body: impl Signature<Shape, Output: IntoJs>,
    ) -> Self {
        define_method(&self.prototype, JsString::from(name), self.bind(name, parameters, body));
        self
    }

    /// Adds a method that takes its arguments as they come.
    pub fn raw_method(self, name: &str, length: usize, body: RawFunction) -> Self {
        define_method(&self.prototype, JsString::from(name), raw_function(name, length, body, self.context));
        self
    }

    /// As [`raw_method`](Self::raw_method), for one that does real work. Diagnostics take a raw function for a
    /// builtin that a JIT would shrink, and a closure for a native call, which they can name while it runs.
    pub fn variadic_method(self, name: &str, length: usize, body: RawFunction) -> Self {
        let method = build(name, length, NativeFunction::from_copy_closure(body), self.context);
        define_method(&self.prototype, JsString::from(name), method);
        self
    }

    /// Adds a read-only property.
    pub fn getter<Shape>(self, name: &str, get: impl Signature<Shape, Output: IntoJs>) -> Self {
        let property = PropertyDescriptor::builder().get(self.bind(name, [], get)).set(JsValue::undefined());
        self.prototype.insert_property(JsString::from(name), property.enumerable(false).configurable(true));
        self
    }

    /// Adds a property that can be read and written.
    pub fn accessor<GetShape, SetShape>(
        self,
        name: &str,
        get: impl Signature<GetShape, Output: IntoJs>,
        set: impl Signature<SetShape, Output: IntoJs>,
    ) -> Self {
        let property =
            PropertyDescriptor::builder().get(self.bind(name, [], get)).set(self.bind(name, ["value"], set));
        self.prototype.insert_property(JsString::from(name), property.enumerable(false).configurable(true));
        self
    }
}
