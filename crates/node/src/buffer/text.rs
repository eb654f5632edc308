//! Between Buffers and strings.

use coil_core::codec::{self, Encoding};
use coil_core::native::{View, *};

use super::{bounded, coerced, method, out_of_bounds};

/// The stems of `utf8Slice`, `utf8Write` and their like.
const STEMS: [(&str, Encoding); 7] = [
    ("ascii", Encoding::Ascii),
    ("base64", Encoding::Base64),
    ("base64url", Encoding::Base64Url),
    ("latin1", Encoding::Latin1),
    ("hex", Encoding::Hex),
    ("ucs2", Encoding::Utf16Le),
    ("utf8", Encoding::Utf8),
];

pub(super) fn define(exports: &mut Exports<'_>) {
    for (stem, encoding) in STEMS {
        method(exports, &format!("{stem}Slice"), 0, move |view, args, context| {
            slice_as(&view, encoding, args, context)
        });
        method(exports, &format!("{stem}Write"), 1, move |view, args, context| {
            write_as(&view, encoding, args, context)
        });
    }
    let to_string = method(exports, "toString", 3, to_string);
    exports.value("toLocaleString", to_string);
    method(exports, "write", 4, write);
}

fn decoded(view: &View, encoding: Encoding, context: &mut Context) -> JsResult<JsValue> {
    view.read(|bytes| codec::try_decode(bytes, encoding)).into_js(context)
}

fn written(view: &View, text: &JsValue, encoding: Encoding, context: &mut Context) -> JsResult<JsValue> {
    let not_text = || CodedError::type_error("ERR_INVALID_ARG_TYPE", "argument must be a string");
    let text = text.as_string().ok_or_else(not_text);
    text.map(|text| view.write(|target| codec::encode_into(&text, encoding, target).written)).into_js(context)
}

fn to_string(view: View, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let start = coerced(args.get_or_undefined(1), 0, context)?.max(0);
    let end = coerced(args.get_or_undefined(2), view.len(), context)?.max(0);
    let part = view.part(start as usize, end as usize);
    if part.is_empty() {
        return Ok(js_string!().into());
    }
    decoded(&part, Encoding::from_arg(args.get_or_undefined(0), "encoding", context)?, context)
}

/// `write(string[, offset[, length]][, encoding])`
fn write(view: View, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let absent = JsValue::undefined();
    let [text, offset, length, encoding] = [0, 1, 2, 3].map(|index| args.get_or_undefined(index));
    let (offset, length, encoding) = match () {
        () if offset.is_undefined() => (&absent, &absent, &absent),
        () if offset.is_string() && length.is_undefined() => (&absent, &absent, offset),
        () if length.is_string() => (offset, &absent, length),
        () => (offset, length, encoding),
    };
    let offset = bounded(offset, "offset", 0, view.len(), context)?;
    let length = bounded(length, "length", view.len(), view.len(), context)?;
    let encoding =
        Encoding::from_arg(if encoding.to_boolean() { encoding } else { &absent }, "encoding", context)?;
    written(&view.part(offset, offset + length), text, encoding, context)
}

fn slice_as(view: &View, encoding: Encoding, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let start = coerced(args.get_or_undefined(0), 0, context)?;
    let end = coerced(args.get_or_undefined(1), view.len(), context)?;
    if start > view.len() as i64 {
        return Err(out_of_bounds(None, context));
    }
    if start < 0 || end < 0 || end > view.len() as i64 {
        return Err(CodedError::range_error("ERR_OUT_OF_RANGE", "Index out of range").into_error(context));
    }
    decoded(&view.part(start as usize, end as usize), encoding, context)
}

fn write_as(view: &View, encoding: Encoding, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let offset =
        usize::try_from(coerced(args.get_or_undefined(1), 0, context)?).ok().filter(|&at| at <= view.len());
    let offset = offset.ok_or_else(|| out_of_bounds(Some("offset"), context))?;
    let room = view.len() - offset;
    let is_strict = matches!(encoding, Encoding::Ascii | Encoding::Latin1 | Encoding::Utf8);
    let length = usize::try_from(coerced(args.get_or_undefined(2), room, context)?).ok();
    let length = length
        .filter(|&length| length <= room || !is_strict)
        .ok_or_else(|| out_of_bounds(Some("length"), context))?;
    written(&view.part(offset, offset + length), args.get_or_undefined(0), encoding, context)
}

pub(super) fn byte_length(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (value, encoding) = (args.get_or_undefined(0), args.get_or_undefined(1));
    if let Some(text) = value.as_string() {
        let encoding =
            if encoding.to_boolean() { Encoding::from_name(&encoding.to_string(context)?) } else { None };
        return Ok(codec::byte_length(&text, encoding.unwrap_or_default()).into());
    }
    match View::of(value) {
        Some(view) => Ok(view.len().into()),
        None => Err(invalid_arg_type("string", &["string", "Buffer", "ArrayBuffer"], value, context)),
    }
}

/// The canonical name, or `undefined` for one that is not known. No name at all means UTF-8.
pub(super) fn normalize_encoding(name: JsValue, context: &mut Context) -> JsResult<Option<&'static str>> {
    let name = if name.is_null_or_undefined() { js_string!() } else { name.to_string(context)? };
    Ok(if name.is_empty() { Some(Encoding::Utf8) } else { Encoding::from_name(&name) }.map(Encoding::name))
}

/// The web's base64, for `atob`: `undefined` where `Buffer` would skip something other than space.
pub(super) fn decode_strict_base64(text: JsString) -> JsResult<Option<JsString>> {
    let bytes = base64_simd::forgiving_decode_to_vec(&codec::encoded(&text, Encoding::Utf8)).ok();
    bytes.map(|bytes| codec::decode(&bytes, Encoding::Latin1)).transpose()
}
