//! The language's operations on objects. Each tries the shapes first, and then the internal methods.

pub use super::integrity::IntegrityLevel;
use super::{CONSTRUCTOR, JsObject, PROTOTYPE, Read, Write, shape::slot::SlotAttributes};
use crate::{
    Context, JsResult, JsSymbol, JsValue,
    builtins::{
        Proxy,
        function::{BoundFunction, OrdinaryFunction},
    },
    context::intrinsics::{StandardConstructor, StandardConstructors},
    js_error,
    library::prototype_chain::Prototypes,
    native_function::NativeFunctionObject,
    property::{PropertyDescriptor, PropertyKey},
    realm::Realm,
    string::StaticJsStrings,
    value::Type,
    vm::messages,
};

/// The most arguments that an array-like can supply to a call.
const MOST_ARGUMENTS: u64 = 1 << 24;

/// Every loop of a builtin over indices comes through here, so it can be interrupted.
#[inline(always)]
fn poll_if_index(key: &PropertyKey, context: &mut Context) -> JsResult<()> {
    if matches!(key, PropertyKey::Index(_)) { context.poll_interrupt() } else { Ok(()) }
}

fn method_of(value: JsValue) -> JsResult<Option<JsObject>> {
    if value.is_null_or_undefined() {
        return Ok(None);
    }
    value.as_callable().map(Some).ok_or_else(|| messages::not_a_callback(&value))
}

impl JsObject {
    /// `Object.isExtensible`.
    pub fn is_extensible(&self, context: &mut Context) -> JsResult<bool> {
        self.__is_extensible__(context)
    }

    /// `self[key]`.
    #[inline]
    pub fn get<K: Into<PropertyKey>>(&self, key: K, context: &mut Context) -> JsResult<JsValue> {
        self.get_by_key(&key.into(), context)
    }

    pub(crate) fn get_by_key(&self, key: &PropertyKey, context: &mut Context) -> JsResult<JsValue> {
        poll_if_index(key, context)?;
        match self.read_name_inline(key) {
            Read::Value(value) => Ok(value),
            Read::Missing => Ok(JsValue::undefined()),
            Read::Getter(getter) => getter.call(&self.clone().into(), &[], context),
            Read::Unknown => self.__get__(key, self.clone().into(), &mut context.into()),
        }
    }

    /// `self[key]`, if `key in self`.
    #[inline]
    pub(crate) fn try_get<K: Into<PropertyKey>>(
        &self,
        key: K,
        context: &mut Context,
    ) -> JsResult<Option<JsValue>> {
        let key = key.into();
        poll_if_index(&key, context)?;
        match self.read_name(&key) {
            Read::Value(value) => Ok(Some(value)),
            Read::Missing => Ok(None),
            _ => self.__try_get__(&key, self.clone().into(), &mut context.into()),
        }
    }

    /// `self[key] = value`. A refusal is a `TypeError` if `throw` is set, and otherwise `false`.
    #[inline]
    pub fn set<K: Into<PropertyKey>, V: Into<JsValue>>(
        &self,
        key: K,
        value: V,
        throw: bool,
        context: &mut Context,
    ) -> JsResult<bool> {
        self.set_by_key(&key.into(), value.into(), throw, context)
    }

    pub(crate) fn set_by_key(
        &self,
        key: &PropertyKey,
        value: JsValue,
        throw: bool,
        context: &mut Context,
    ) -> JsResult<bool> {
        poll_if_index(key, context)?;
        let is_done = match self.write_name(key, value) {
            Write::Done => true,
            Write::Setter(setter, value) => {
                setter.call(&self.clone().into(), &[value], context).map(|_| true)?
            }
            Write::Unknown(value) => {
                self.__set__(key.clone(), value, self.clone().into(), &mut context.into())?
            }
        };
        if is_done || !throw {
            Ok(is_done)
        } else {
            Err(messages::failed_assignment(&self.clone().into(), key))
        }
    }

    /// Defines an own property that is writable, enumerable and configurable. A refusal is `false`.
    #[inline]
    pub fn create_data_property<K: Into<PropertyKey>, V: Into<JsValue>>(
        &self,
        key: K,
        value: V,
        context: &mut Context,
    ) -> JsResult<bool> {
        self.define_plain(&key.into(), value.into(), context)
    }

    pub(crate) fn define_plain(
        &self,
        key: &PropertyKey,
        value: JsValue,
        context: &mut Context,
    ) -> JsResult<bool> {
        let Write::Unknown(value) = self.define_name(key, value) else { return Ok(true) };
        self.__define_own_property__(
            key,
            SlotAttributes::PLAIN.describe(value, JsValue::undefined),
            &mut context.into(),
        )
    }

    /// As [`create_data_property`](Self::create_data_property), but a refusal is a `TypeError`.
    #[inline]
    pub fn create_data_property_or_throw<K: Into<PropertyKey>, V: Into<JsValue>>(
        &self,
        key: K,
        value: V,
        context: &mut Context,
    ) -> JsResult<bool> {
        let key = key.into();
        if self.define_plain(&key, value.into(), context)? {
            Ok(true)
        } else {
            Err(messages::failed_definition(self, &key))
        }
    }

    /// Gives a new ordinary object a property that is not enumerable.
    pub(crate) fn create_non_enumerable_data_property_or_throw<K: Into<PropertyKey>, V: Into<JsValue>>(
        &self,
        key: K,
        value: V,
        _: &mut Context,
    ) {
        self.insert(
            key,
            (SlotAttributes::PLAIN - SlotAttributes::ENUMERABLE).describe(value.into(), JsValue::undefined),
        );
    }

    /// `Object.defineProperty`.
    pub fn define_property_or_throw<K: Into<PropertyKey>, P: Into<PropertyDescriptor>>(
        &self,
        key: K,
        property: P,
        context: &mut Context,
    ) -> JsResult<bool> {
        let key = key.into();
        let is_done = self.__define_own_property__(&key, property.into(), &mut context.into())?;
        if is_done { Ok(true) } else { Err(messages::failed_definition(self, &key)) }
    }

    /// `delete self[key]` in strict code.
    pub fn delete_property_or_throw<K: Into<PropertyKey>>(
        &self,
        key: K,
        context: &mut Context,
    ) -> JsResult<bool> {
        let key = key.into();
        poll_if_index(&key, context)?;
        if self.__delete__(&key, &mut context.into())? {
            return Ok(true);
        }
        Err(
            js_error!(TypeError: "Cannot delete property '{}' of {}", key, messages::describe(&self.clone().into())),
        )
    }

    /// `key in self`.
    pub fn has_property<K: Into<PropertyKey>>(&self, key: K, context: &mut Context) -> JsResult<bool> {
        let key = key.into();
        poll_if_index(&key, context)?;
        self.__has_property__(&key, &mut context.into())
    }

    /// `Object.hasOwn`.
    pub fn has_own_property<K: Into<PropertyKey>>(&self, key: K, context: &mut Context) -> JsResult<bool> {
        Ok(self.own_attributes(&key.into(), context)?.is_some())
    }

    /// The attributes of the own property `key`. No descriptor is made if the object is ordinary.
    pub(crate) fn own_attributes(
        &self,
        key: &PropertyKey,
        context: &mut Context,
    ) -> JsResult<Option<SlotAttributes>> {
        if !self.intercepts_elements() {
            return Ok(self.properties().attributes(key));
        }
        Ok(self.__get_own_property__(key, &mut context.into())?.as_ref().map(SlotAttributes::of))
    }

    /// `Reflect.ownKeys`.
    pub fn own_property_keys(&self, context: &mut Context) -> JsResult<Vec<PropertyKey>> {
        self.__own_property_keys__(context)
    }

    /// Calls this function.
    #[inline]
    pub fn call(&self, this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        (self.vtable().__call__)(self, this, args, context)
    }

    /// Calls this function with `new`. It is its own new target, unless another is given.
    #[inline]
    pub fn construct(
        &self,
        args: &[JsValue],
        new_target: Option<&Self>,
        context: &mut Context,
    ) -> JsResult<Self> {
        (self.vtable().__construct__)(self, args, new_target.unwrap_or(self), context)
    }

    #[inline]
    pub(crate) fn length_of_array_like(&self, context: &mut Context) -> JsResult<u64> {
        match self.array_length() {
            Some(length) => Ok(length.into()),
            None => self.get(StaticJsStrings::LENGTH, context)?.to_length(context),
        }
    }

    /// The constructor of the objects that this one's methods derive from it.
    pub(crate) fn species_constructor(
        &self,
        default: impl FnOnce(&StandardConstructors) -> &StandardConstructor,
        context: &mut Context,
    ) -> JsResult<Self> {
        let constructor = self.get(CONSTRUCTOR, context)?;
        let species = match constructor.as_object() {
            Some(constructor) => constructor.get(JsSymbol::species(), context)?,
            None if constructor.is_undefined() => constructor,
            None => return Err(js_error!(TypeError: "The .constructor property is not an object")),
        };
        if species.is_null_or_undefined() {
            return Ok(default(context.intrinsics().constructors()).constructor());
        }
        species
            .as_constructor()
            .ok_or_else(|| js_error!(TypeError: "object.constructor[Symbol.species] is not a constructor"))
    }

    /// The function `self[key]`, unless that is `undefined` or `null`.
    pub(crate) fn get_method<K: Into<PropertyKey>>(
        &self,
        key: K,
        context: &mut Context,
    ) -> JsResult<Option<Self>> {
        method_of(self.get(key, context)?)
    }

    /// `self[key](...args)`.
    pub(crate) fn invoke<K: Into<PropertyKey>>(
        &self,
        key: K,
        args: &[JsValue],
        context: &mut Context,
    ) -> JsResult<JsValue> {
        self.get(key, context)?.call(&self.clone().into(), args, context)
    }

    /// `Array.isArray`.
    #[inline]
    pub(crate) fn is_array_abstract(&self) -> JsResult<bool> {
        if !self.is::<Proxy>() {
            return Ok(self.is_array());
        }
        let mut object = self.clone();
        while let Some((target, _)) =
            object.downcast_ref::<Proxy>().map(|proxy| proxy.try_data()).transpose()?
        {
            object = target;
        }
        Ok(object.is_array())
    }

    pub(crate) fn get_function_realm(&self, context: &mut Context) -> JsResult<Realm> {
        let mut function = self.clone();
        loop {
            if let Some(function) = function.downcast_ref::<OrdinaryFunction>() {
                return Ok(function.realm().clone());
            }
            let bound = function.downcast_ref::<BoundFunction>().map(|bound| bound.target_function().clone());
            let proxied = function.downcast_ref::<Proxy>().map(|proxy| proxy.try_data()).transpose()?;
            let Some(target) = bound.or(proxied.map(|(target, _)| target)) else {
                let realm =
                    function.downcast_ref::<NativeFunctionObject>().and_then(|native| native.realm.clone());
                return Ok(realm.unwrap_or_else(|| context.realm().clone()));
            };
            function = target;
        }
    }
}

impl JsValue {
    /// `self[key]`. A primitive is not wrapped.
    pub(crate) fn get_v<K: Into<PropertyKey>>(&self, key: K, context: &mut Context) -> JsResult<Self> {
        let key = key.into();
        if let Some(object) = self.object_ref() {
            return object.get_by_key(&key, context);
        }
        let may_be_own = self.is_string()
            && (matches!(key, PropertyKey::Index(_)) || key == PropertyKey::String(StaticJsStrings::LENGTH));
        let holder = if may_be_own { self.to_object(context)? } else { self.base_class(context)? };
        holder.__get__(&key, self.clone(), &mut context.into())
    }

    /// The function `self[key]`, unless that is `undefined` or `null`.
    pub(crate) fn get_method<K: Into<PropertyKey>>(
        &self,
        key: K,
        context: &mut Context,
    ) -> JsResult<Option<JsObject>> {
        method_of(self.get_v(key, context)?)
    }

    /// The elements of an array-like. If `types` are given, each must have one of them.
    pub(crate) fn create_list_from_array_like(
        &self,
        types: &[Type],
        context: &mut Context,
    ) -> JsResult<Vec<Self>> {
        let list = self
            .as_object()
            .ok_or_else(|| js_error!(TypeError: "CreateListFromArrayLike called on non-object"))?;
        let len = list.length_of_array_like(context)?;
        if len > MOST_ARGUMENTS {
            return Err(js_error!(RangeError: "Maximum call stack size exceeded"));
        }
        if let Some(values) = types.is_empty().then(|| list.dense_values()).flatten() {
            return Ok(values);
        }
        let element = |index| match list.get(index, context)? {
            value if types.is_empty() || types.contains(&value.get_type()) => Ok(value),
            value => Err(js_error!(TypeError: "{} is not a valid property name", messages::describe(&value))),
        };
        (0..len).map(element).collect()
    }

    /// Calls this value, which must be a function.
    #[inline]
    pub(crate) fn call(&self, this: &Self, args: &[Self], context: &mut Context) -> JsResult<Self> {
        self.object_ref().ok_or_else(|| messages::not_a_callback(self))?.call(this, args, context)
    }

    /// `self[key](...args)`.
    pub(crate) fn invoke<K: Into<PropertyKey>>(
        &self,
        key: K,
        args: &[Self],
        context: &mut Context,
    ) -> JsResult<Self> {
        self.get_v(key, context)?.call(self, args, context)
    }

    /// `value instanceof function`, without asking `function` for its `Symbol.hasInstance`.
    pub fn ordinary_has_instance(function: &Self, value: &Self, context: &mut Context) -> JsResult<bool> {
        let Some(function) = function.as_callable() else { return Ok(false) };
        if let Some(target) =
            function.downcast_ref::<BoundFunction>().map(|bound| bound.target_function().clone())
        {
            context.check_native_stack()?;
            return value.instance_of(&target.into(), context);
        }
        let Some(object) = value.as_object() else { return Ok(false) };
        let prototype = function.get(PROTOTYPE, context)?;
        let Some(prototype) = prototype.object_ref() else {
            let prototype = messages::describe(&prototype);
            return Err(
                js_error!(TypeError: "Function has non-object prototype '{}' in instanceof check", prototype),
            );
        };
        Prototypes::of(object).include(&prototype, context)
    }
}
