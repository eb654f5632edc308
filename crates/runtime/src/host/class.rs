//! Rust types as JavaScript classes.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use boa_engine::property::PropertyDescriptor;
use boa_engine::{JsNativeError, JsSymbol};
use coil_core::native::{
    self, CodedError, Context, IntoError, JsArgs, JsObject, JsResult, JsString, JsValue, define_method,
    js_string,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::body::{Body, result_to_js};
use super::instance::Defined;
use super::{HostError, Instance, Scope, futures};
use crate::convert::{from_arguments, from_js};

/// A JavaScript class whose objects each own a `T`, for [`Module::class`](crate::Module::class).
///
/// Arguments, results and errors cross as for a [`Module`](crate::Module)'s functions. An
/// [`Instance<T>`] crosses as an object of the class. The `T` is dropped when its object is collected, or
/// with the runtime. A [`Value`](crate::Value) that the `T` holds stays alive for as long, so a `T` that
/// holds a way back to its own object lasts until the runtime ends.
///
/// ```
/// use coiljs::{Class, Module, Runtime};
///
/// struct Counter(i64);
///
/// let counter = Class::new("Counter")
///     .constructor(|(start,)| Ok(Counter(start)))
///     .method("add", |counter, (step,): (i64,)| Ok(counter.0 += step))
///     .getter("value", |counter| Ok(counter.0));
/// let mut runtime = Runtime::builder().globals(Module::new().class(counter)).build()?;
///
/// assert_eq!(runtime.eval::<i64>("const it = new Counter(40); it.add(2); it.value")?, 42);
/// # Ok::<(), coiljs::Error>(())
/// ```
#[must_use]
pub struct Class<T> {
    pub(super) name: String,
    construct: Option<Body>,
    methods: Vec<(String, Body)>,
    accessors: BTreeMap<String, Accessor>,
    owns: PhantomData<fn(T) -> T>,
}

#[derive(Clone, Default)]
struct Accessor {
    get: Option<Body>,
    set: Option<Body>,
}

impl<T: 'static> Class<T> {
    /// A class with no members. Until it has a constructor, only the host can make its objects.
    pub fn new(name: &str) -> Self {
        let (methods, accessors) = Default::default();
        Self { name: name.into(), construct: None, methods, accessors, owns: PhantomData }
    }

    /// Lets scripts make one with `new`, and extend the class.
    pub fn constructor<A: DeserializeOwned + 'static>(
        self,
        make: impl Fn(A) -> Result<T, HostError> + Send + Sync + 'static,
    ) -> Self {
        self.constructor_with(move |_, args| make(args))
    }

    /// As [`constructor`](Self::constructor), with a [`Scope`].
    pub fn constructor_with<A: DeserializeOwned + 'static>(
        self,
        make: impl Fn(&mut Scope<'_>, A) -> Result<T, HostError> + Send + Sync + 'static,
    ) -> Self {
        let without_new = format!("Class constructor {} cannot be invoked without 'new'", self.name);
        let construct = Body::new(move |new_target, args, context| {
            let refusal = || JsNativeError::typ().with_message(without_new.clone());
            let class = new_target.as_callable().ok_or_else(refusal)?;
            let prototype = class.get(js_string!("prototype"), context)?.to_object(context)?;
            let args = from_arguments(args, context)?;
            let value = Scope::run(context, |scope| make(scope, args))?;
            Ok(Instance::new(value).into_object(prototype, context))
        });
        Self { construct: Some(construct), ..self }
    }

    /// Adds a method.
    pub fn method<A, R>(
        self,
        name: &str,
        body: impl Fn(&mut T, A) -> Result<R, HostError> + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned + 'static,
        R: Serialize + 'static,
    {
        self.method_with(name, move |_, this, args| this.with(|value| body(value, args))?)
    }

    /// Adds a method with a [`Scope`]. The value is not borrowed for it, so a callback may use the object too.
    pub fn method_with<A, R>(
        mut self,
        name: &str,
        body: impl Fn(&mut Scope<'_>, Instance<T>, A) -> Result<R, HostError> + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned + 'static,
        R: Serialize + 'static,
    {
        let method = self.member(move |this, args, context| {
            let args = from_arguments(args, context)?;
            result_to_js(Ok(Scope::run(context, |scope| body(scope, this, args))?), context)
        });
        self.methods.push((name.into(), method));
        self
    }

    /// Adds a method that returns a future, as [`Module::future`](crate::Module::future) does.
    pub fn future<A, R, F>(
        mut self,
        name: &str,
        body: impl Fn(Instance<T>, A) -> F + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned + 'static,
        R: Serialize + 'static,
        F: Future<Output = Result<R, HostError>> + 'static,
    {
        let method = self.member(move |this, args, context| {
            let args = from_arguments(args, context)?;
            futures::start(context, |_| body(this, args))
        });
        self.methods.push((name.into(), method));
        self
    }

    /// Adds a property that scripts can read.
    pub fn getter<R: Serialize + 'static>(
        mut self,
        name: &str,
        get: impl Fn(&T) -> Result<R, HostError> + Send + Sync + 'static,
    ) -> Self {
        let get = self.member(move |this, _, context| {
            result_to_js(Ok(Scope::run(context, |_| this.with(|value| get(value))?)?), context)
        });
        self.accessors.entry(name.into()).or_default().get = Some(get);
        self
    }

    /// Adds a property that scripts can write.
    pub fn setter<V: DeserializeOwned + 'static>(
        mut self,
        name: &str,
        set: impl Fn(&mut T, V) -> Result<(), HostError> + Send + Sync + 'static,
    ) -> Self {
        let set = self.member(move |this, args, context| {
            let new = from_js(args.get_or_undefined(0).clone(), context)?;
            Scope::run(context, |_| this.with(|value| set(value, new))?).map(|()| JsValue::undefined())
        });
        self.accessors.entry(name.into()).or_default().set = Some(set);
        self
    }

    fn member(
        &self,
        body: impl Fn(Instance<T>, &[JsValue], &mut Context) -> JsResult<JsValue> + Send + Sync + 'static,
    ) -> Body {
        let wrong_this = format!("Value of \"this\" must be of type {}", self.name);
        Body::new(move |this, args, context| match Instance::behind(this) {
            Some(this) => body(this, args, context),
            None => Err(CodedError::type_error("ERR_INVALID_THIS", &wrong_this).into_error(context)),
        })
    }

    /// A runtime has the class once, however many of its modules offer it.
    pub(super) fn constructor_in(&self, context: &mut Context) -> JsObject {
        if let Some(defined) = Defined::of::<T>(context).filter(|defined| defined.name == self.name) {
            return defined.constructor;
        }
        let construct = self.construct.clone().unwrap_or_else(|| {
            Body::new(|_, _, context| {
                Err(CodedError::type_error("ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor")
                    .into_error(context))
            })
        });
        let native::Class { constructor, prototype, .. } =
            native::Class::new(&self.name, 0, construct.native(), context);
        for (name, method) in &self.methods {
            define_method(&prototype, JsString::from(&**name), method.function(name, context));
        }
        for (name, Accessor { get, set }) in &self.accessors {
            let function = |word: &str, body: &Option<Body>| match body {
                Some(body) => body.function(&format!("{word} {name}"), context).into(),
                None => JsValue::undefined(),
            };
            let property = PropertyDescriptor::builder().get(function("get", get)).set(function("set", set));
            prototype.insert_property(JsString::from(&**name), property.enumerable(false).configurable(true));
        }
        let tag = PropertyDescriptor::builder().value(JsString::from(&*self.name)).writable(false);
        prototype.insert_property(JsSymbol::to_string_tag(), tag.enumerable(false).configurable(true));
        Defined { name: self.name.clone(), constructor: constructor.clone(), prototype }
            .register::<T>(context);
        constructor
    }
}

impl<T> Clone for Class<T> {
    fn clone(&self) -> Self {
        Self {
            name: self.name.clone(),
            construct: self.construct.clone(),
            methods: self.methods.clone(),
            accessors: self.accessors.clone(),
            owns: PhantomData,
        }
    }
}

impl<T> fmt::Debug for Class<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Class").field("name", &self.name).finish_non_exhaustive()
    }
}
