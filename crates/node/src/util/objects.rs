//! What `inspect`, `util.types` and `assert` need to see inside objects.

use boa_engine::builtins::promise::PromiseState;
use boa_engine::host::{self, Kind};
use boa_engine::object::builtins::JsPromise;
use boa_engine::property::PropertyKey;
use coil_core::native::{
    Context, External, IntoJs, JsObject, JsResult, JsString, JsValue, Nullable, js_string, with_bytes,
};

fn kind_name(object: &JsObject) -> JsString {
    match host::kind(object) {
        Kind::Other if object.is::<External>() => js_string!("External"),
        Kind::Ordinary | Kind::Other => js_string!("Object"),
        Kind::Array => js_string!("Array"),
        Kind::Function | Kind::AsyncFunction | Kind::GeneratorFunction | Kind::AsyncGeneratorFunction => {
            js_string!("Function")
        }
        Kind::Generator | Kind::AsyncGenerator => js_string!("Generator"),
        Kind::ModuleNamespace => js_string!("Module"),
        other => format!("{other:?}").into(),
    }
}

/// What an object is, whatever its prototype says. A primitive has no kind.
pub(super) fn kind_of(value: JsValue) -> Option<JsString> {
    value.as_object().as_ref().map(kind_name)
}

pub(super) fn function_kind(function: JsObject) -> String {
    if host::is_class_constructor(&function) {
        "class".into()
    } else {
        format!("{:?}", host::kind(&function))
    }
}

/// The name of the class that made `object`, for when its prototype no longer says.
pub(super) fn original_class_name(object: JsObject) -> JsString {
    kind_name(&object)
}

/// In hexadecimal.
pub(super) fn external_address(external: JsObject) -> Option<String> {
    external.downcast_ref::<External>().map(|external| format!("{:x}", external.0.addr()))
}

pub(super) fn proxy_parts(proxy: JsObject) -> Nullable<(JsObject, JsObject)> {
    Nullable(host::proxy_parts(&proxy))
}

pub(super) fn promise_state(promise: JsObject) -> JsResult<(&'static str, JsValue)> {
    Ok(match JsPromise::from_object(promise)?.state() {
        PromiseState::Pending => ("pending", JsValue::undefined()),
        PromiseState::Fulfilled(value) => ("fulfilled", value),
        PromiseState::Rejected(reason) => ("rejected", reason),
    })
}

/// What an iterator of a map or a set has yet to give, and whether those items are pairs.
pub(super) fn preview_iterator(iterator: JsObject, context: &mut Context) -> JsResult<(JsValue, bool)> {
    let (items, are_pairs) = host::iterator_entries(&iterator).unwrap_or_default();
    let items = if are_pairs {
        items.chunks(2).map(<[JsValue]>::to_vec).collect::<Vec<_>>().into_js(context)?
    } else {
        items.into_js(context)?
    };
    Ok((items, are_pairs))
}

/// The pairs of a `WeakMap`, or the members of a `WeakSet`.
pub(super) fn weak_entries(collection: JsObject, context: &mut Context) -> JsResult<JsValue> {
    let entries = host::weak_entries(&collection).unwrap_or_default();
    if host::kind(&collection) == Kind::WeakMap {
        return entries.into_js(context);
    }
    entries.into_iter().map(|(member, _)| member).collect::<Vec<_>>().into_js(context)
}

fn listed(
    object: &JsObject,
    keys: Vec<PropertyKey>,
    with_hidden: bool,
    context: &mut Context,
) -> JsResult<Vec<JsValue>> {
    let mut kept = Vec::with_capacity(keys.len());
    for key in keys {
        if with_hidden || host::is_enumerable(object, &key, context)? {
            kept.push(match key {
                PropertyKey::Index(index) => JsString::from(index.get().to_string()).into(),
                other => other.into(),
            });
        }
    }
    Ok(kept)
}

/// The own keys, symbols included.
pub(super) fn own_keys(object: JsObject, with_hidden: bool, context: &mut Context) -> JsResult<Vec<JsValue>> {
    listed(&object, object.own_property_keys(context)?, with_hidden, context)
}

/// The own keys that are not indices.
pub(super) fn named_keys(
    object: JsObject,
    with_hidden: bool,
    context: &mut Context,
) -> JsResult<Vec<JsValue>> {
    listed(&object, host::own_non_index_keys(&object, context)?, with_hidden, context)
}

/// The indices that an array has, as numbers, in order.
pub(super) fn index_keys(object: JsObject, context: &mut Context) -> JsResult<Vec<u32>> {
    let index = |key| if let PropertyKey::Index(index) = key { Some(index.get()) } else { None };
    Ok(object.own_property_keys(context)?.into_iter().filter_map(index).collect())
}

pub(super) fn same_bytes(first: JsValue, second: JsValue, context: &mut Context) -> JsResult<bool> {
    let copy = with_bytes(&first, "first", context, <[u8]>::to_vec)?;
    with_bytes(&second, "second", context, |bytes| bytes == copy)
}
