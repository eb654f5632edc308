//! The methods that make another form of a whole string.

use std::borrow::Cow;

use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};

use super::text_of;
use crate::library::standard::integer;
use crate::library::string::{append, cycled, finish, too_long};
use crate::string::{CodePoint, JsStrVariant, TextBuffer};
use crate::{Context, JsArgs, JsResult, JsStr, JsString, JsValue, js_error, js_string};

pub(super) fn to_case<const UPPER: bool>(text: JsString) -> JsResult<JsValue> {
    if let JsStrVariant::Latin1(units) = text.variant()
        && units.is_ascii()
    {
        if !units.iter().any(if UPPER { u8::is_ascii_lowercase } else { u8::is_ascii_uppercase }) {
            return Ok(text.into());
        }
        let change = if UPPER { <[u8]>::make_ascii_uppercase } else { <[u8]>::make_ascii_lowercase };
        return Ok(JsString::changed_latin1(units, change).into());
    }
    let mut out = TextBuffer::with_capacity(text.len());
    for part in text.to_std_string_with_surrogates() {
        match part {
            Ok(part) => out
                .push(JsString::from(if UPPER { part.to_uppercase() } else { part.to_lowercase() }).as_str()),
            Err(lone) => out.push_unit(lone),
        }
    }
    finish(out)
}

/// Compares code units. A host that has collation rules replaces this.
pub(super) fn locale_compare(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (text, other) =
        (text_of(this, "localeCompare", context)?, args.get_or_undefined(0).to_string(context)?);
    Ok((text.cmp(&other) as i32).into())
}

pub(super) fn normalize(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (text, form) = (text_of(this, "normalize", context)?, args.get_or_undefined(0));
    let form = if form.is_undefined() { js_string!("NFC") } else { form.to_string(context)? };
    let normalizer: fn(&[u16]) -> Cow<'_, [u16]> = match form.as_str().as_latin1() {
        Some(b"NFC") => |units| ComposingNormalizer::new_nfc().normalize_utf16(units),
        Some(b"NFKC") => |units| ComposingNormalizer::new_nfkc().normalize_utf16(units),
        Some(b"NFD") => |units| DecomposingNormalizer::new_nfd().normalize_utf16(units),
        Some(b"NFKD") => |units| DecomposingNormalizer::new_nfkd().normalize_utf16(units),
        _ => {
            return Err(
                js_error!(RangeError: "The normalization form should be one of NFC, NFD, NFKC, NFKD."),
            );
        }
    };
    if text.as_str().as_latin1().is_some_and(|units| form == "NFC" || units.is_ascii()) {
        return Ok(text.into());
    }
    // A normalizer would replace lone surrogates, so it gets the text between them.
    let (units, mut out, mut start) = (text.to_vec(), TextBuffer::default(), 0);
    for end in lone_surrogates(&text).chain([units.len()]) {
        // One character can become 18, so a long text goes in pieces.
        for piece in pieces(&units[start..end]) {
            if !crate::host::may_allocate(piece.len() * 18 * size_of::<u16>()) {
                return Err(too_long());
            }
            out.push(JsStr::utf16(&normalizer(piece)));
        }
        units.get(end).inspect(|&&lone| out.push_unit(lone));
        start = end + 1;
    }
    finish(out)
}

/// Cuts `units` before ASCII or Han characters, which combine with nothing before them.
fn pieces(mut units: &[u16]) -> impl Iterator<Item = &[u16]> {
    const USUAL: usize = 1 << 14;
    std::iter::from_fn(move || {
        let extra = units.iter().skip(USUAL).position(|unit| matches!(unit, ..0x80 | 0x4E00..=0x9FFF));
        units.split_off(..extra.map_or(units.len(), |extra| USUAL + extra)).filter(|piece| !piece.is_empty())
    })
}

fn lone_surrogates(text: &JsString) -> impl Iterator<Item = usize> {
    let wide = if text.as_str().is_latin1() { JsStr::EMPTY } else { text.as_str() };
    let mut end = 0;
    wide.code_points().filter_map(move |point| {
        end += point.code_unit_count();
        matches!(point, CodePoint::UnpairedSurrogate(_)).then_some(end - 1)
    })
}

pub(super) fn is_well_formed(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Ok(lone_surrogates(&text_of(this, "isWellFormed", context)?).next().is_none().into())
}

pub(super) fn to_well_formed(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = text_of(this, "toWellFormed", context)?;
    let mut mended = None;
    lone_surrogates(&text).for_each(|lone| mended.get_or_insert_with(|| text.to_vec())[lone] = 0xFFFD);
    Ok(mended.map_or(text, |units| units[..].into()).into())
}

pub(super) fn pad<const AT_START: bool>(
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let text = text_of(this, if AT_START { "padStart" } else { "padEnd" }, context)?;
    let Ok(missing @ 1..) =
        u64::try_from(integer(args.get_or_undefined(0), context)?.saturating_sub(text.len() as i64))
    else {
        return Ok(text.into());
    };
    let filler = args.get_or_undefined(1);
    let filler = if filler.is_undefined() { js_string!(" ") } else { filler.to_string(context)? };
    let padding = cycled(&filler, missing)?;
    if AT_START { append(&padding, &text) } else { append(&text, &padding) }.map(JsValue::from)
}

pub(super) fn repeat(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (text, count) = (text_of(this, "repeat", context)?, args.get_or_undefined(0).to_number(context)?);
    if count <= -1.0 || count.is_infinite() {
        return Err(
            js_error!(RangeError: "Invalid count value: {}", JsString::from(count).to_std_string_lossy()),
        );
    }
    cycled(&text, (count as u64).saturating_mul(text.len() as u64)).map(JsValue::from)
}

/// Wraps the string in an HTML element, which has no attribute if `attribute` is empty.
pub(super) fn html(
    [method, tag, attribute]: [&str; 3],
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let (text, mut out) = (text_of(this, method, context)?, TextBuffer::default());
    out.push_ascii(&format!("<{tag}"));
    if !attribute.is_empty() {
        out.push_ascii(&format!(" {attribute}=\""));
        for unit in &args.get_or_undefined(0).to_string(context)? {
            if unit == u16::from(b'"') { out.push_ascii("&quot;") } else { out.push_unit(unit) }
        }
        out.push_byte(b'"');
    }
    out.push_byte(b'>');
    out.push(text.as_str());
    out.push_ascii(&format!("</{tag}>"));
    finish(out)
}
