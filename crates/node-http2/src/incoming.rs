//! The forms in which a program gets received fields.

use boa_engine::JsSymbol;
use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::string::JsStr;
use coil_core::native::{Context, JsResult, JsString, JsValue, js_string, new_object};

use crate::fields::{Fields, is_single};

/// One character stands for each byte.
pub(crate) fn text(bytes: &[u8]) -> JsString {
    JsString::from(JsStr::latin1(bytes))
}

/// The names that every message has need no new string.
fn name_text(name: &[u8]) -> JsString {
    match name {
        b":authority" => js_string!(":authority"),
        b":method" => js_string!(":method"),
        b":path" => js_string!(":path"),
        b":scheme" => js_string!(":scheme"),
        b":status" => js_string!(":status"),
        _ => text(name),
    }
}

/// The object of headers, which lists its sensitive names under `sensitive_key`, and the flat list.
pub(crate) fn describe(
    fields: &Fields,
    sensitive_key: &JsSymbol,
    context: &mut Context,
) -> JsResult<[JsValue; 2]> {
    let headers = new_object(None, OrdinaryObject, context);
    let (mut raw, mut sensitive) = (Vec::with_capacity(fields.len() * 2), Vec::new());
    let mut cookies: Option<JsArray> = None;
    for field in fields.iter() {
        let (name, value) = (name_text(field.name), text(field.value));
        raw.extend([JsValue::from(name.clone()), value.clone().into()]);
        if field.is_sensitive {
            sensitive.push(JsValue::from(name.clone()));
        }
        let key = PropertyKey::from(name);
        let joined: JsValue = match field.name {
            b":status" => JsValue::from(value).to_i32(context)?.into(),
            // nghttp2 has refused a second one.
            [b':', ..] => value.into(),
            b"set-cookie" => {
                let list = cookies.get_or_insert_with(|| JsArray::from_iter([], context));
                let index = list.length(context)?;
                list.create_data_property(index, value, context)?;
                list.clone().into()
            }
            name => match headers.get(key.clone(), context)?.as_string() {
                None => value.into(),
                Some(_) if is_single(name) => continue,
                Some(earlier) => {
                    let separator = text(if name == b"cookie" { b"; " } else { b", " });
                    js_string!(&earlier, &separator, &value).into()
                }
            },
        };
        headers.create_data_property(key, joined, context)?;
    }
    headers.create_data_property(sensitive_key.clone(), JsArray::from_iter(sensitive, context), context)?;
    Ok([headers.into(), JsArray::from_iter(raw, context).into()])
}
