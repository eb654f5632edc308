//! The head of an outgoing message, from its headers and its state.

use std::cell::RefCell;
use std::time::UNIX_EPOCH;

use boa_engine::property::PropertyKey;
use coil_core::native::{Context, ContextExt, FromArg, JsObject, JsResult, JsString, JsValue, js_string};
use coil_http::{DateCache, Delivery, HeadWriter, Outcome};

use super::header_table::{self, Header};
use super::text;

// What `render` answers. `http/outgoing/headers.js` has the same numbers.
const RENDERED: i32 = 0;
const EXPECTS: i32 = 1;
const NEEDS_CHUNKS: i32 = 2;
const INVALID_HEADER: i32 = 3;

/// Room for most heads, so that the buffer seldom grows.
const USUAL_SIZE: usize = 512;

fn elements(value: &JsValue, context: &mut Context) -> JsResult<Option<Vec<JsValue>>> {
    let is_array = value.as_object().is_some_and(|object| object.is_array());
    is_array.then(|| Vec::from_arg(value, "headers", context)).transpose()
}

/// The headers in a table, an object, a flat list or a list of pairs. `None` if a name is not a string.
fn collect(source: &JsValue, context: &mut Context) -> JsResult<Option<Vec<Header>>> {
    let Some(object) = source.as_object() else { return Ok(Some(Vec::new())) };
    if let Some(headers) = header_table::headers(&object) {
        return Ok(Some(headers));
    }
    let header =
        |pair: &[JsValue]| Some(Header { name: pair.first()?.as_string()?, value: pair.get(1)?.clone() });
    if let Some(items) = elements(source, context)? {
        if !items.first().is_some_and(JsValue::is_object) {
            return Ok(items.chunks(2).map(header).collect());
        }
        let pairs = items.iter().map(|pair| elements(pair, context)).collect::<JsResult<Vec<_>>>()?;
        return Ok(pairs.iter().map(|pair| header(pair.as_ref()?)).collect());
    }
    let mut headers = Vec::new();
    for key in object.own_property_keys(context)? {
        let name = match &key {
            PropertyKey::String(name) => name.clone(),
            PropertyKey::Index(index) => JsString::from(index.get().to_string()),
            PropertyKey::Symbol(_) => continue,
        };
        // A proxy has no properties of its own to look at, so all of its keys count.
        let property = object.borrow().properties().get(&key);
        if property.is_none_or(|property| property.enumerable() == Some(true)) {
            headers.push(Header { name, value: object.get(key, context)? });
        }
    }
    Ok(Some(headers))
}

/// Writes a line for each value, or one for all where the field may appear only once. Tells whether it could.
fn write_header(
    writer: &mut HeadWriter,
    header: &Header,
    unique_names: &[String],
    context: &mut Context,
) -> JsResult<bool> {
    let Some(name) = text::token(&header.name).filter(|_| !header.value.is_undefined()) else {
        return Ok(false);
    };
    let Some(items) = elements(&header.value, context)? else {
        let value = header.value.to_string(context)?;
        return Ok(text::field_value(&value).map(|value| writer.field(&name, &value)).is_some());
    };
    let mut values = Vec::new();
    for item in items {
        let text = item.to_string(context)?;
        let Some(value) = text::field_value(&text).filter(|_| !item.is_undefined()) else { return Ok(false) };
        values.push(value.into_owned());
    }
    let is = |other: &str| name.eq_ignore_ascii_case(other.as_bytes());
    if (is("cookie") && values.len() > 1) || unique_names.iter().any(|unique| is(unique)) {
        values = vec![values.join(&b"; "[..])];
    }
    for value in values {
        writer.field(&name, &value);
    }
    Ok(true)
}

fn delivery(message: &JsObject, start_line: &[u8], context: &mut Context) -> JsResult<Delivery<'static>> {
    let mut read = |name: JsString| message.get(name, context);
    let count =
        |value: JsValue| value.as_number().filter(|number| *number >= 0.0).map(|number| number as u64);
    let may_frame = read(js_string!("useChunkedEncodingByDefault"))?.to_boolean();
    Ok(Delivery {
        date: None,
        has_body: read(js_string!("_hasBody"))?.to_boolean(),
        forbids_chunks: start_line.starts_with(b"HTTP/1.1 204") || start_line.starts_with(b"HTTP/1.1 304"),
        length: count(read(js_string!("_contentLength"))?),
        may_frame,
        keep_alive: read(js_string!("shouldKeepAlive"))?.to_boolean(),
        persists_unframed: !may_frame && read(js_string!("agent"))?.to_boolean(),
        is_exhausted: read(js_string!("maxRequestsOnConnectionReached"))?.to_boolean(),
        idle_seconds: count(read(js_string!("_keepAliveTimeout"))?).filter(|&ms| ms > 0).map(|ms| ms / 1000),
        max_requests: count(read(js_string!("_maxRequestsPerSocket"))?).unwrap_or(0),
        omit_connection: read(js_string!("_removedConnection"))?.to_boolean(),
        omit_length: read(js_string!("_removedContLen"))?.to_boolean(),
        omit_coding: read(js_string!("_removedTE"))?.to_boolean(),
    })
}

fn record(
    message: &JsObject,
    head: &[u8],
    outcome: Outcome,
    wanted_more: bool,
    context: &mut Context,
) -> JsResult<()> {
    let mut write = |name: JsString, value: JsValue| message.set(name, value, true, context).map(drop);
    if outcome.chunked {
        write(js_string!("chunkedEncoding"), true.into())?;
    }
    if outcome.is_last {
        write(js_string!("_last"), true.into())?;
    }
    if outcome.keep_alive != wanted_more {
        write(js_string!("shouldKeepAlive"), outcome.keep_alive.into())?;
    }
    if let Some(length) = outcome.declared_length {
        write(js_string!("_contentLength"), length.into())?;
    }
    write(js_string!("_header"), text::from_bytes(head).into())
}

/// Sets `message._header`, and the fields of `message` that follow from it.
pub(super) fn render(
    message: JsObject,
    start_line: JsString,
    headers: JsValue,
    unique_names: Option<Vec<String>>,
    context: &mut Context,
) -> JsResult<i32> {
    let (Some(start_line), Some(headers)) = (text::bytes(&start_line), collect(&headers, context)?) else {
        return Ok(INVALID_HEADER);
    };
    let mut bytes = Vec::with_capacity(USUAL_SIZE);
    bytes.extend_from_slice(&start_line);
    let mut writer = HeadWriter::new(bytes);
    for header in &headers {
        if !write_header(&mut writer, header, unique_names.as_deref().unwrap_or_default(), context)? {
            return Ok(INVALID_HEADER);
        }
    }

    let delivery = delivery(&message, &start_line, context)?;
    let sends_date = message.get(js_string!("sendDate"), context)?.to_boolean();
    let now = UNIX_EPOCH + context.event_loop().clock().wall_time();
    let dates = context.state::<RefCell<DateCache>>();
    let finished =
        writer.finish(&Delivery { date: sends_date.then_some(dates.borrow_mut().format(now)), ..delivery });
    let Ok((head, outcome)) = finished else { return Ok(NEEDS_CHUNKS) };
    record(&message, &head, outcome, delivery.keep_alive, context)?;
    Ok(if outcome.expects { EXPECTS } else { RENDERED })
}
