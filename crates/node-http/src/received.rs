//! The forms in which a program reads received fields, made from the lines that the parser stored.

use boa_engine::property::PropertyKey;
use coil_core::native::{Context, IntoJs, JsObject, JsResult, JsString, JsValue};
use coil_http::{Fields, Repetition};

use super::text;

const USUAL_NAME_SIZE: usize = 32;

/// A name in lower case, and its values.
type Group<'a> = (Vec<u8>, Vec<&'a [u8]>);

/// Groups values by name, in the order in which the names first appear.
///
/// Sorting needs no hashing, which suits a handful of fields, and no choice of names can slow it.
fn groups(lines: &[u8]) -> Vec<Group<'_>> {
    let fields = Fields::from_bytes(lines).iter().enumerate();
    let mut fields: Vec<_> =
        fields.map(|(place, (name, value))| (name.to_ascii_lowercase(), place, value)).collect();
    fields.sort_unstable();
    let mut groups: Vec<(usize, Group<'_>)> = Vec::with_capacity(fields.len());
    for (name, place, value) in fields {
        match groups.last_mut() {
            Some((_, (last_name, values))) if *last_name == name => values.push(value),
            _ => groups.push((place, (name, vec![value]))),
        }
    }
    groups.sort_unstable_by_key(|(place, _)| *place);
    groups.into_iter().map(|(_, group)| group).collect()
}

fn array(values: Vec<&[u8]>, context: &mut Context) -> JsResult<JsValue> {
    values.into_iter().map(text::from_bytes).collect::<Vec<_>>().into_js(context)
}

fn repetition(name: &[u8], join_duplicates: &JsValue) -> Repetition {
    match Repetition::of(name) {
        Repetition::KeepFirst if join_duplicates.to_boolean() => Repetition::Join(", "),
        rule => rule,
    }
}

/// `rawHeaders`.
pub(super) fn list(lines: JsString) -> Vec<JsString> {
    let lines = text::bytes(&lines).unwrap_or_default();
    Fields::from_bytes(&lines).iter().flat_map(|(name, value)| [name, value]).map(text::from_bytes).collect()
}

/// [`join`] in one pass, for the usual message. `None` if a name is repeated.
fn join_unrepeated(lines: &[u8], context: &mut Context) -> JsResult<Option<JsObject>> {
    let headers = JsObject::with_object_proto(context.intrinsics());
    let mut name = Vec::with_capacity(USUAL_NAME_SIZE);
    for (spelling, value) in Fields::from_bytes(lines).iter() {
        name.clear();
        name.extend(spelling.iter().map(u8::to_ascii_lowercase));
        let key = PropertyKey::from(text::from_bytes(&name));
        if name == b"__proto__" || headers.borrow().properties().contains_key(&key) {
            return Ok(None);
        }
        let is_list = matches!(Repetition::of(&name), Repetition::List);
        let value = if is_list { array(vec![value], context)? } else { text::from_bytes(value).into() };
        headers.create_data_property(key, value, context)?;
    }
    Ok(Some(headers))
}

/// `headers`.
pub(super) fn join(lines: JsString, join_duplicates: JsValue, context: &mut Context) -> JsResult<JsObject> {
    let lines = text::bytes(&lines).unwrap_or_default();
    if let Some(headers) = join_unrepeated(&lines, context)? {
        return Ok(headers);
    }
    let headers = JsObject::with_object_proto(context.intrinsics());
    // Code that copies the headers by assignment would take this name for the prototype.
    for (name, values) in groups(&lines).into_iter().filter(|(name, _)| name != b"__proto__") {
        let value = match (repetition(&name, &join_duplicates), &values[..]) {
            (Repetition::List, _) => array(values, context)?,
            (Repetition::Join(separator), [_, _, ..]) => {
                text::from_bytes(&values.join(separator.as_bytes())).into()
            }
            (_, values) => text::from_bytes(values.first().copied().unwrap_or_default()).into(),
        };
        headers.create_data_property(text::from_bytes(&name), value, context)?;
    }
    Ok(headers)
}

/// `headersDistinct`.
pub(super) fn group(lines: JsString, context: &mut Context) -> JsResult<JsObject> {
    let lines = text::bytes(&lines).unwrap_or_default();
    let headers = JsObject::with_null_proto();
    for (name, values) in groups(&lines) {
        headers.create_data_property(text::from_bytes(&name), array(values, context)?, context)?;
    }
    Ok(headers)
}

/// `"first"`, `"list"`, or the separator that joins the values of `name`.
pub(super) fn describe_repetition(name: String, join_duplicates: JsValue) -> &'static str {
    match repetition(name.as_bytes(), &join_duplicates) {
        Repetition::KeepFirst => "first",
        Repetition::List => "list",
        Repetition::Join(separator) => separator,
    }
}
