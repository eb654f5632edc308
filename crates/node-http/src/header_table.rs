//! The headers that a program has set on an outgoing message. A message without any has `null`.

use boa_engine::{Finalize, JsData, Trace};
use coil_core::native::{Context, JsObject, JsResult, JsString, JsValue, new_object};

use super::text;

#[derive(Clone, Finalize, Trace)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Header {
    /// As the program spelt it.
    pub(super) name: JsString,
    /// As the program gave it, since `getHeader` gives back the same array or number.
    pub(super) value: JsValue,
}

/// A list, since a message has so few headers that a search beats a hash.
#[derive(Default, Finalize, JsData, Trace)]
struct HeaderTable(Vec<Header>);

impl HeaderTable {
    fn position(&self, name: &JsString) -> Option<usize> {
        let wanted = text::bytes(name)?;
        let is_wanted = |name: &JsString| {
            name.len() == wanted.len() && text::bytes(name).is_some_and(|it| it.eq_ignore_ascii_case(&wanted))
        };
        self.0.iter().position(|header| is_wanted(&header.name))
    }
}

/// The headers in `table`, if it is a table.
pub(super) fn headers(table: &JsObject) -> Option<Vec<Header>> {
    Some(table.downcast_ref::<HeaderTable>()?.0.clone())
}

/// Gives the table, which is new if there was none, or nothing if the name or the value is not valid.
pub(super) fn put(
    table: Option<JsObject>,
    name: JsValue,
    value: JsValue,
    keeps_name: Option<bool>,
    context: &mut Context,
) -> JsResult<Option<JsObject>> {
    let Some(name) = name.as_string().filter(|name| text::token(name).is_some()) else { return Ok(None) };
    if value.is_undefined() || !(value.is_number() || text::field_value(&value.to_string(context)?).is_some())
    {
        return Ok(None);
    }
    let object = table.unwrap_or_else(|| new_object(None, HeaderTable::default(), context));
    if let Some(mut table) = object.downcast_mut::<HeaderTable>() {
        match table.position(&name) {
            Some(place) if keeps_name == Some(true) => table.0[place].value = value,
            Some(place) => table.0[place] = Header { name, value },
            None => table.0.push(Header { name, value }),
        }
    }
    Ok(Some(object))
}

pub(super) fn find(table: Option<JsObject>, name: JsString) -> Option<JsValue> {
    let object = table?;
    let table = object.downcast_ref::<HeaderTable>()?;
    Some(table.0[table.position(&name)?].value.clone())
}

pub(super) fn delete(table: Option<JsObject>, name: JsString) {
    if let Some(mut table) = table.as_ref().and_then(|table| table.downcast_mut::<HeaderTable>())
        && let Some(place) = table.position(&name)
    {
        table.0.remove(place);
    }
}

/// Names and values, in turn.
pub(super) fn list(table: Option<JsObject>) -> Vec<JsValue> {
    let headers = table.as_ref().and_then(headers).unwrap_or_default();
    headers.into_iter().flat_map(|Header { name, value }| [name.into(), value]).collect()
}
