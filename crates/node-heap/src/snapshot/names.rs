//! What DevTools calls each kind of node and edge.

use std::borrow::Cow;

use boa_engine::host::heap::{Identity, StringForm};
use coil_core::native::{JsString, JsValue};

/// A longer string is cut, as V8 cuts it.
pub(super) const LONGEST_NAME: usize = 1024;

/// In the order of the format's `node_types`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NodeType {
    Hidden = 0,
    String = 2,
    Object = 3,
    Code = 4,
    Closure = 5,
    Synthetic = 9,
    ConcatenatedString = 10,
    Symbol = 12,
    BigInt = 13,
    Shape = 14,
}

/// In the order of the format's `edge_types`.
#[derive(Clone, Copy)]
pub(super) enum EdgeType {
    Context = 0,
    Element = 1,
    Property = 2,
    Internal = 3,
    Shortcut = 5,
    Weak = 6,
}

/// The start of a string. Reading a rope would join it, and so change the graph.
pub(crate) fn text_of(string: &JsString) -> Option<String> {
    let text = (string.form() == StringForm::Text).then(|| string.as_str())?;
    Some(text.get(0..text.len().min(LONGEST_NAME))?.to_std_string_lossy())
}

/// The name of a property, as a string, a private name or a symbol gives it.
pub(crate) fn key_name(key: &JsValue) -> String {
    let Some(symbol) = key.as_symbol() else {
        return key.as_string().as_ref().and_then(text_of).unwrap_or_default();
    };
    match symbol.description().as_ref().and_then(text_of) {
        Some(name) if name.starts_with('#') => name,
        Some(description) => format!("<symbol {description}>"),
        None => "<symbol>".into(),
    }
}

/// `a::b::Record<c::D>` is a `Record`, but some of the engine's types say little without their module.
fn short_type_name(name: &'static str) -> &'static str {
    let path = name.split('<').next().unwrap_or(name).trim_matches(['[', ']']);
    match path.rsplit("::").next().unwrap_or(path) {
        "Parts" => "NativeContext",
        "Record" => "Module",
        "Table" => "EphemeronHashTable",
        "Closure" => "NativeClosure",
        name => name,
    }
}

/// A string that has a text is its own name, and gets `None`.
pub(super) fn describe(identity: &Identity) -> (NodeType, Option<Cow<'static, str>>) {
    let text = |name| Cow::Owned(text_of(name).unwrap_or_default());
    let (node_type, name) = match identity {
        Identity::Object(_, class) => (NodeType::Object, text(class)),
        Identity::Function(_, name) => (NodeType::Closure, text(name)),
        Identity::Primitive(value) => match value.as_string().map(|string| string.form()) {
            Some(StringForm::Text) => return (NodeType::String, None),
            Some(StringForm::Rope) => (NodeType::ConcatenatedString, "(concatenated string)".into()),
            Some(StringForm::Buffer) => (NodeType::String, "(string buffer)".into()),
            None if value.is_symbol() => (NodeType::Symbol, "symbol".into()),
            None => (NodeType::BigInt, "bigint".into()),
        },
        Identity::Scope { .. } => (NodeType::Object, "system / Context".into()),
        Identity::Code(name) => (NodeType::Code, text(name)),
        Identity::Script(path) => (
            NodeType::Code,
            path.as_ref().map_or("(script)".into(), |path| path.display().to_string().into()),
        ),
        Identity::Shape => (NodeType::Shape, "system / Map".into()),
        Identity::Other(name) => (NodeType::Hidden, format!("system / {}", short_type_name(name)).into()),
    };
    (node_type, Some(name))
}
