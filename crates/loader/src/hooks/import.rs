//! The hooks of an `import`, and the steps at the end of their chains.

use boa_engine::{Context, JsObject, JsResult, JsString, JsValue};
use coil_core::native::buffer_of;

use super::super::esm::{self, Request, Resolved};
use super::super::format::Format;
use super::super::values::{define, get, get_text, keys, text};
use super::super::{host, source, state};
use super::{conditions_for, conditions_in, dispatch, format_value, object, parse_url};

fn attributes_value(attributes: &[(String, String)]) -> JsValue {
    let object = JsObject::with_null_proto();
    for (name, value) in attributes {
        define(&object, name, text(value));
    }
    object.into()
}

fn attributes_in(holder: &JsValue, context: &mut Context) -> JsResult<Option<Vec<(String, String)>>> {
    let given = get(holder, "importAttributes", context)?;
    let mut attributes = Vec::new();
    for name in keys(&given, context)?.iter().map(JsString::to_std_string_lossy) {
        attributes.extend(get_text(&given, &name, context)?.map(|value| (name, value)));
    }
    Ok(given.is_object().then_some(attributes))
}

/// Starts the resolve hooks. [`resolved`] reads their result, which is a promise only if `may_wait`.
pub(crate) fn resolve_import(request: &Request, may_wait: bool, context: &mut Context) -> JsResult<JsValue> {
    let entries = [
        ("parentURL", request.parent.as_ref().map_or(JsValue::undefined(), |url| text(url.as_str()))),
        ("importAttributes", attributes_value(&request.attributes)),
        ("conditions", conditions_for("import", context)),
    ];
    let details = object(entries, context);
    dispatch("forImport", &[text("resolve"), text(&request.specifier), details, may_wait.into()], context)
}

pub(crate) fn resolved(result: &JsValue, request: &Request, context: &mut Context) -> JsResult<Resolved> {
    Ok(Resolved {
        url: parse_url(&get_text(result, "url", context)?.unwrap_or_default(), context)?,
        format: get_text(result, "format", context)?,
        attributes: attributes_in(result, context)?.unwrap_or_else(|| request.attributes.clone()),
    })
}

/// Starts the load hooks. [`loaded`](super::loaded) reads their result, which is a promise only if `may_wait`.
pub(crate) fn load_import(resolved: &Resolved, may_wait: bool, context: &mut Context) -> JsResult<JsValue> {
    let entries = [
        ("format", resolved.format.as_deref().map_or(JsValue::null(), text)),
        ("importAttributes", attributes_value(&resolved.attributes)),
        ("conditions", conditions_for("import", context)),
    ];
    let details = object(entries, context);
    dispatch("forImport", &[text("load"), text(resolved.url.as_str()), details, may_wait.into()], context)
}

/// The `nextResolve` of the last hook.
pub fn resolve_by_default(specifier: String, details: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let parent = get(&details, "parentURL", context)?;
    let parent = if parent.is_null_or_undefined() {
        None
    } else {
        Some(parse_url(&parent.to_string(context)?.to_std_string_lossy(), context)?)
    };
    let conditions =
        conditions_in(&details, context)?.unwrap_or_else(|| state(context).resolver.conditions("import"));
    let url = esm::resolve(&specifier, parent.as_ref(), &conditions, true, context)?;
    let format = match esm::format_of(&url, context) {
        // Only the source can tell.
        Ok(Format::JavaScript | Format::TypeScript) => JsValue::null(),
        format => format_value(format.ok()),
    };
    Ok(object([("url", text(url.as_str())), ("format", format)], context))
}

/// The `nextLoad` of the last hook.
pub fn load_by_default(url: String, details: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let resolved = Resolved {
        url: parse_url(&url, context)?,
        format: get_text(&details, "format", context)?,
        attributes: attributes_in(&details, context)?.unwrap_or_default(),
    };
    let (format, bytes) = if host::name_of(&resolved.url).is_some() {
        esm::fetch(&resolved, context).map(|loaded| (loaded.format, loaded.source.into_bytes()))?
    } else {
        esm::fetch_bytes(&resolved, context)?
    };
    let format = match format {
        Format::JavaScript | Format::TypeScript => {
            esm::detect_format(&source::decode(&bytes), resolved.url.path(), format, context)
        }
        declared => declared,
    };
    let source = match format {
        Format::Builtin | Format::Addon => JsValue::null(),
        _ => buffer_of(bytes, context)?.into(),
    };
    Ok(object(
        [("format", format_value(Some(format))), ("responseURL", text(&url)), ("source", source)],
        context,
    ))
}
