//! A realm whose global object forwards to an object of the host's, as `node:vm` needs.

use boa_gc::{Finalize, Trace};
use rustc_hash::FxHashSet;

use crate::{
    Context, JsData, JsExpect, JsObject, JsResult, JsValue, builtins,
    context::{HostHooks, intrinsics::Intrinsics},
    object::internal_methods::{
        InternalMethodPropertyContext as Access, InternalObjectMethods, ORDINARY_INTERNAL_METHODS,
        ordinary_define_own_property, ordinary_delete, ordinary_get_own_property, ordinary_has_property,
        ordinary_own_property_keys, ordinary_set, ordinary_try_get,
    },
    property::{PropertyDescriptor, PropertyKey},
    realm::Realm,
};

#[derive(Debug, Default, Trace, Finalize)]
struct Global {
    /// It is absent while the realm's own builtins are being defined.
    sandbox: Option<JsObject>,
    /// What was made read-only through the global object, and not on the sandbox itself.
    #[unsafe_ignore_trace]
    locked_inside: FxHashSet<PropertyKey>,
}

impl JsData for Global {
    fn internal_methods(&self) -> &'static InternalObjectMethods {
        static METHODS: InternalObjectMethods = InternalObjectMethods {
            intercepts_names: true,
            __get_own_property__: get_own_property,
            __define_own_property__: define_own_property,
            __has_property__: has_property,
            __try_get__: try_get,
            __get__: |global, key, receiver, context| {
                Ok(try_get(global, key, receiver, context)?.unwrap_or_default())
            },
            __set__: set,
            __delete__: delete,
            __own_property_keys__: own_property_keys,
            __prevent_extensions__: |_, _| Ok(false),
            ..ORDINARY_INTERNAL_METHODS
        };
        &METHODS
    }
}

struct Hooks;

impl HostHooks for Hooks {
    fn create_global_object(&self, intrinsics: &Intrinsics) -> JsObject {
        JsObject::from_proto_and_data(intrinsics.constructors().object().prototype(), Global::default())
    }
}

/// Makes a realm whose global object looks in `sandbox` first, and then at the realm's own builtins.
///
/// Assignments to globals, and global `var` and function declarations, land on the sandbox.
pub fn create_sandbox_realm(sandbox: JsObject, context: &mut Context) -> JsResult<Realm> {
    let outer = context.enter_realm(Realm::create(&Hooks, context.root_shape())?);
    let defined = builtins::set_default_global_bindings(context);
    let realm = context.enter_realm(outer);
    defined?;
    realm.global_object().downcast_mut::<Global>().js_expect("the hooks made it")?.sandbox = Some(sandbox);
    Ok(realm)
}

fn sandbox_of(global: &JsObject, context: &Context) -> JsResult<Option<JsObject>> {
    // The sandbox may inherit from this very object.
    context.check_native_stack()?;
    Ok(global.downcast_ref::<Global>().and_then(|global| global.sandbox.clone()))
}

fn get_own_property(
    global: &JsObject,
    key: &PropertyKey,
    context: &mut Access<'_>,
) -> JsResult<Option<PropertyDescriptor>> {
    if let Some(sandbox) = sandbox_of(global, context)?
        && let Some(property) = sandbox.__get_own_property__(key, context)?
    {
        return Ok(Some(property));
    }
    ordinary_get_own_property(global, key, context)
}

fn has_read_only(global: &JsObject, key: &PropertyKey) -> bool {
    global.borrow().properties().get(key).is_some_and(|property| property.writable() == Some(false))
}

fn define_own_property(
    global: &JsObject,
    key: &PropertyKey,
    property: PropertyDescriptor,
    context: &mut Access<'_>,
) -> JsResult<bool> {
    match sandbox_of(global, context)? {
        Some(sandbox) if !has_read_only(global, key) => {
            if property.is_data_descriptor()
                && property.writable() != Some(true)
                && let Some(mut data) = global.downcast_mut::<Global>()
            {
                data.locked_inside.insert(key.clone());
            }
            sandbox.__define_own_property__(key, property, context)
        }
        _ => ordinary_define_own_property(global, key, property, context),
    }
}

/// Whether `global` has a sandbox that has or inherits `key`. What it inherits is a variable, though `in` denies it.
pub(crate) fn has_variable(global: &JsObject, key: &PropertyKey, context: &mut Context) -> JsResult<bool> {
    sandbox_of(global, context)?.map_or(Ok(false), |sandbox| sandbox.has_property(key.clone(), context))
}

/// Whether `global` has a sandbox on which the host made `key` read-only. V8 has other words for a write to that.
pub(crate) fn is_read_only(global: &JsObject, key: &PropertyKey) -> bool {
    let data = global.downcast_ref::<Global>().filter(|data| !data.locked_inside.contains(key));
    let sandbox = data.and_then(|data| data.sandbox.clone());
    sandbox.is_some_and(|sandbox| has_read_only(&sandbox, key))
}

fn has_property(global: &JsObject, key: &PropertyKey, context: &mut Access<'_>) -> JsResult<bool> {
    match sandbox_of(global, context)? {
        Some(sandbox) if sandbox.__get_own_property__(key, context)?.is_some() => Ok(true),
        _ => ordinary_has_property(global, key, context),
    }
}

fn try_get(
    global: &JsObject,
    key: &PropertyKey,
    receiver: JsValue,
    context: &mut Access<'_>,
) -> JsResult<Option<JsValue>> {
    if let Some(sandbox) = sandbox_of(global, context)?.map(JsValue::from)
        && let Some(value) = sandbox.to_object(context)?.__try_get__(key, sandbox.clone(), context)?
    {
        // A script never sees the sandbox itself as a global.
        return Ok(Some(if value.is_identical(&sandbox) { global.clone().into() } else { value }));
    }
    ordinary_try_get(global, key, receiver, context)
}

fn set(
    global: &JsObject,
    key: PropertyKey,
    value: JsValue,
    receiver: JsValue,
    context: &mut Access<'_>,
) -> JsResult<bool> {
    match sandbox_of(global, context)? {
        Some(sandbox) if receiver.as_object().as_ref() == Some(global) && !has_read_only(global, &key) => {
            sandbox.__set__(key, value, sandbox.clone().into(), context)
        }
        _ => ordinary_set(global, key, value, receiver, context),
    }
}

fn delete(global: &JsObject, key: &PropertyKey, context: &mut Access<'_>) -> JsResult<bool> {
    match sandbox_of(global, context)? {
        Some(sandbox) if !sandbox.__delete__(key, context)? => Ok(false),
        _ => ordinary_delete(global, key, context),
    }
}

fn own_property_keys(global: &JsObject, context: &mut Context) -> JsResult<Vec<PropertyKey>> {
    let mut keys = ordinary_own_property_keys(global, context)?;
    if let Some(sandbox) = sandbox_of(global, context)? {
        let builtins: FxHashSet<_> = keys.iter().cloned().collect();
        keys.extend(
            sandbox.__own_property_keys__(context)?.into_iter().filter(|key| !builtins.contains(key)),
        );
    }
    Ok(keys)
}
