//! The object that `import * as` gives.

use boa_gc::{Finalize, Trace};
use rustc_hash::FxHashMap;

use super::{Module, exports::Target};
use crate::{
    Context, JsData, JsObject, JsResult, JsString, JsValue, js_string,
    object::internal_methods::{
        InternalMethodPropertyContext as Access, InternalObjectMethods, ORDINARY_INTERNAL_METHODS,
        ordinary_define_own_property, ordinary_delete, ordinary_get_own_property, ordinary_own_property_keys,
        ordinary_try_get,
    },
    property::{PropertyDescriptor, PropertyKey},
    vm::messages,
};

/// The data of a module's namespace object.
#[derive(Debug, Trace, Finalize)]
pub struct ModuleNamespace {
    module: Module,
    #[unsafe_ignore_trace]
    names: Vec<PropertyKey>,
    #[unsafe_ignore_trace]
    places: FxHashMap<PropertyKey, usize>,
    targets: Vec<Target>,
}

impl ModuleNamespace {
    /// The module whose exports it shows.
    #[must_use]
    pub fn module(&self) -> &Module {
        &self.module
    }
}

impl Module {
    /// The object that has the module's exports as properties. All that it imports must be loaded.
    #[must_use]
    pub fn namespace(&self, context: &Context) -> JsObject {
        let create = || {
            let (names, targets): (Vec<JsString>, _) = self.resolved_exports().into_iter().unzip();
            let names: Vec<_> = names.into_iter().map(PropertyKey::from).collect();
            let places = names.iter().cloned().zip(0..).collect();
            let data = ModuleNamespace { module: self.clone(), names, places, targets };
            context.intrinsics().templates().namespace().create(data, vec![js_string!("Module").into()])
        };
        self.0.namespace.get_or_init(create).clone()
    }
}

fn target(namespace: &JsObject, key: &PropertyKey) -> Option<Target> {
    let namespace = namespace.downcast_ref::<ModuleNamespace>()?;
    namespace.targets.get(*namespace.places.get(key)?).cloned()
}

fn try_get(
    namespace: &JsObject,
    key: &PropertyKey,
    this: JsValue,
    context: &mut Access<'_>,
) -> JsResult<Option<JsValue>> {
    match target(namespace, key) {
        Some(Target::Variable(binding)) => {
            binding.get().map(Some).ok_or_else(|| messages::uninitialized(key))
        }
        Some(Target::Namespace(module)) => Ok(Some(module.namespace(context).into())),
        None => ordinary_try_get(namespace, key, this, context),
    }
}

fn get_own_property(
    namespace: &JsObject,
    key: &PropertyKey,
    context: &mut Access<'_>,
) -> JsResult<Option<PropertyDescriptor>> {
    if target(namespace, key).is_none() {
        return ordinary_get_own_property(namespace, key, context);
    }
    let property =
        PropertyDescriptor::builder().maybe_value(try_get(namespace, key, JsValue::undefined(), context)?);
    Ok(Some(property.writable(true).enumerable(true).configurable(false).build()))
}

fn define_own_property(
    namespace: &JsObject,
    key: &PropertyKey,
    wanted: PropertyDescriptor,
    context: &mut Access<'_>,
) -> JsResult<bool> {
    if matches!(key, PropertyKey::Symbol(_)) {
        return ordinary_define_own_property(namespace, key, wanted, context);
    }
    let Some(value) = try_get(namespace, key, JsValue::undefined(), context)? else { return Ok(false) };
    Ok(wanted.configurable() != Some(true)
        && wanted.enumerable() != Some(false)
        && wanted.writable() != Some(false)
        && !wanted.is_accessor_descriptor()
        && wanted.value().is_none_or(|wanted| JsValue::same_value(wanted, &value)))
}

fn own_property_keys(namespace: &JsObject, context: &mut Context) -> JsResult<Vec<PropertyKey>> {
    let names = namespace.downcast_ref::<ModuleNamespace>().map(|data| data.names.clone());
    Ok([names.unwrap_or_default(), ordinary_own_property_keys(namespace, context)?].concat())
}

impl JsData for ModuleNamespace {
    fn internal_methods(&self) -> &'static InternalObjectMethods {
        static METHODS: InternalObjectMethods = InternalObjectMethods {
            intercepts_names: true,
            __get_prototype_of__: |_, _| Ok(None),
            __set_prototype_of__: |_, prototype, _| Ok(prototype.is_none()),
            __is_extensible__: |_, _| Ok(false),
            __prevent_extensions__: |_, _| Ok(true),
            __get_own_property__: get_own_property,
            __define_own_property__: define_own_property,
            __has_property__: |namespace, key, context| {
                Ok(target(namespace, key).is_some()
                    || ordinary_get_own_property(namespace, key, context)?.is_some())
            },
            __try_get__: try_get,
            __get__: |namespace, key, this, context| {
                Ok(try_get(namespace, key, this, context)?.unwrap_or_default())
            },
            __set__: |_, _, _, _, _| Ok(false),
            __delete__: |namespace, key, context| {
                Ok(target(namespace, key).is_none() && ordinary_delete(namespace, key, context)?)
            },
            __own_property_keys__: own_property_keys,
            ..ORDINARY_INTERNAL_METHODS
        };
        &METHODS
    }
}
