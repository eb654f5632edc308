//! `WeakRef`, and the checks that it shares with the other weak builtins.

use std::cell::Cell;

use boa_gc::{Finalize, Trace, WeakGc};

use crate::{
    Context, JsArgs, JsData, JsError, JsObject, JsResult, JsString, JsSymbol, JsValue,
    builtins::{BuiltInBuilder, BuiltInConstructor, BuiltInObject, IntrinsicObject},
    context::intrinsics::{Intrinsics, StandardConstructor, StandardConstructors},
    js_error, js_string,
    library::weak_symbols::{weak_key, weak_target},
    object::{
        ErasedVTableObject, JsFunction, NativeObject, internal_methods::get_prototype_from_constructor,
    },
    property::Attribute,
    realm::Realm,
    string::StaticJsStrings,
    vm::messages::describe,
};

pub(super) fn require_new<T: BuiltInObject>(new_target: &JsValue) -> JsResult<()> {
    if new_target.is_undefined() {
        return Err(js_error!(TypeError: "Constructor {} requires 'new'", T::NAME.display_lossy()));
    }
    Ok(())
}

/// An object of the builtin `T`, or of the subclass that `new_target` is.
pub(super) fn instance<T: BuiltInConstructor, Data: NativeObject>(
    new_target: &JsValue,
    data: Data,
    context: &mut Context,
) -> JsResult<JsObject<Data>> {
    let prototype = get_prototype_from_constructor(new_target, T::STANDARD_CONSTRUCTOR, context)?;
    Ok(JsObject::new(context.root_shape(), prototype, data))
}

/// Calls `body` with the data of `this`, which must be a `T`. No script may run in `body`.
#[inline]
pub(super) fn with_receiver<T: NativeObject, R>(
    this: &JsValue,
    method: &str,
    body: impl FnOnce(&T) -> JsResult<R>,
) -> JsResult<R> {
    let object = this.as_object();
    let data = object.as_ref().and_then(JsObject::downcast_ref::<T>);
    body(&*data.ok_or_else(|| incompatible(this, method))?)
}

#[cold]
fn incompatible(this: &JsValue, method: &str) -> JsError {
    js_error!(TypeError: "Method {} called on incompatible receiver {}", method, describe(this))
}

/// The method with which a collection's constructor adds what it is given.
pub(super) fn adder(collection: &JsObject, name: JsString, context: &mut Context) -> JsResult<JsFunction> {
    let method = collection.get(name.clone(), context)?;
    method.as_function().ok_or_else(|| {
        let (method, owner) = (describe(&method), describe(&collection.clone().into()));
        js_error!(TypeError: "'{}' returned for property '{}' of object '{}' is not a function", method, name.display_lossy(), owner)
    })
}

#[derive(Debug, Trace, Finalize, JsData)]
pub(crate) struct WeakRef {
    target: WeakGc<ErasedVTableObject>,
    /// Where the target was last put in the context's list of objects to keep.
    kept_at: Cell<usize>,
}

impl WeakRef {
    /// Keeps the target until the job ends. A loop that asks again and again does not lengthen the list.
    fn keep(&self, target: &JsObject, context: &mut Context) {
        if context.kept_alive.get(self.kept_at.get()) != Some(target) {
            self.kept_at.set(context.kept_alive.len());
            context.kept_alive.push(target.clone());
        }
    }

    fn deref(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        with_receiver(this, "WeakRef.prototype.deref", |reference: &Self| {
            let target = reference.target.upgrade().map(JsObject::from_inner);
            Ok(target.inspect(|target| reference.keep(target, context)).map(weak_target).unwrap_or_default())
        })
    }
}

impl IntrinsicObject for WeakRef {
    fn init(realm: &Realm) {
        BuiltInBuilder::from_standard_constructor::<Self>(realm)
            .method(Self::deref, js_string!("deref"), 0)
            .property(JsSymbol::to_string_tag(), Self::NAME, Attribute::CONFIGURABLE)
            .build();
    }

    fn get(intrinsics: &Intrinsics) -> JsObject {
        intrinsics.constructors().weak_ref().constructor()
    }
}

impl BuiltInObject for WeakRef {
    const NAME: JsString = StaticJsStrings::WEAK_REF;
}

impl BuiltInConstructor for WeakRef {
    const CONSTRUCTOR_ARGUMENTS: usize = 1;
    const PROTOTYPE_STORAGE_SLOTS: usize = 2;
    const CONSTRUCTOR_STORAGE_SLOTS: usize = 0;
    const STANDARD_CONSTRUCTOR: fn(&StandardConstructors) -> &StandardConstructor =
        StandardConstructors::weak_ref;

    fn constructor(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        require_new::<Self>(new_target)?;
        let target = weak_key(args.get_or_undefined(0), context);
        let target = target.ok_or_else(|| js_error!(TypeError: "WeakRef: invalid target"))?;
        let reference = Self { target: WeakGc::new(target.inner()), kept_at: Cell::new(0) };
        reference.keep(&target, context);
        Ok(instance::<Self, _>(new_target, reference, context)?.upcast().into())
    }
}
