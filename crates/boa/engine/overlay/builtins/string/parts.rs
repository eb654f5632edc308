//! The methods that pick out or find a part of a string.

use super::text_of;
use crate::builtins::RegExp;
use crate::library::standard::{clamped, from_either_end, integer, relative, span};
use crate::library::string::append;
use crate::{Context, JsArgs, JsResult, JsString, JsValue, js_error};

/// The string, and the position that the first argument gives.
#[inline]
fn text_and_position(
    method: &str,
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<(JsString, i64)> {
    Ok((text_of(this, method, context)?, args.first().map_or(Ok(0), |position| integer(position, context))?))
}

#[inline]
fn unit_at(text: &JsString, position: i64) -> Option<u16> {
    text.code_unit_at(position.try_into().ok()?)
}

pub(super) fn at(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (text, position) = text_and_position("at", this, args, context)?;
    Ok(unit_at(&text, from_either_end(position, text.len()))
        .map(|unit| JsString::from_unit(unit).into())
        .unwrap_or_default())
}

pub(super) fn char_at(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (text, position) = text_and_position("charAt", this, args, context)?;
    Ok(unit_at(&text, position).map(JsString::from_unit).unwrap_or_default().into())
}

#[inline(never)]
pub(super) fn char_code_at(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (text, position) = text_and_position("charCodeAt", this, args, context)?;
    Ok(unit_at(&text, position).map_or(JsValue::nan(), JsValue::from))
}

pub(super) fn code_point_at(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (text, position) = text_and_position("codePointAt", this, args, context)?;
    Ok(match unit_at(&text, position) {
        Some(0xD800..0xDC00) => text.code_point_at(position as usize).as_u32().into(),
        unit => unit.map(JsValue::from).unwrap_or_default(),
    })
}

pub(super) fn concat(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = text_of(this, "concat", context)?;
    args.iter().try_fold(text, |text, next| append(&text, &next.to_string(context)?)).map(JsValue::from)
}

pub(super) fn slice(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = text_of(this, "slice", context)?;
    let range = span(args, text.len(), context)?;
    Ok(text.slice(range.start, range.end).into())
}

pub(super) fn substring(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = text_of(this, "substring", context)?;
    let one = clamped(args.get_or_undefined(0), text.len(), 0, context)?;
    let other = clamped(args.get_or_undefined(1), text.len(), text.len(), context)?;
    Ok(text.slice(one.min(other), one.max(other)).into())
}

pub(super) fn substr(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = text_of(this, "substr", context)?;
    let start = relative(args.get_or_undefined(0), text.len(), 0, context)?;
    let count = clamped(args.get_or_undefined(1), text.len(), text.len(), context)?;
    Ok(text.slice(start, start + count).into())
}

/// The string and what is sought in it, for the methods that refuse a regular expression.
#[inline]
fn text_and_needle(
    method: &str,
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<(JsString, JsString)> {
    let (text, needle) = (text_of(this, method, context)?, args.get_or_undefined(0));
    if needle.is_object() && RegExp::is_reg_exp(needle, context)? {
        return Err(
            js_error!(TypeError: "First argument to String.prototype.{} must not be a regular expression", method),
        );
    }
    Ok((text, needle.to_string(context)?))
}

#[inline]
fn is_at(text: &JsString, needle: &JsString, at: usize) -> bool {
    text.as_str().get(at..at + needle.len()) == Some(needle.as_str())
}

pub(super) fn starts_with(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (text, needle) = text_and_needle("startsWith", this, args, context)?;
    Ok(is_at(&text, &needle, clamped(args.get_or_undefined(1), text.len(), 0, context)?).into())
}

pub(super) fn ends_with(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (text, needle) = text_and_needle("endsWith", this, args, context)?;
    let end = clamped(args.get_or_undefined(1), text.len(), text.len(), context)?;
    Ok(end.checked_sub(needle.len()).is_some_and(|at| is_at(&text, &needle, at)).into())
}

pub(super) fn includes(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (text, needle) = text_and_needle("includes", this, args, context)?;
    let from = clamped(args.get_or_undefined(1), text.len(), 0, context)?;
    Ok(text.index_of(needle.as_str(), from).is_some().into())
}

#[inline]
fn found(position: Option<usize>) -> JsResult<JsValue> {
    Ok(position.map_or(-1, |position| position as i32).into())
}

pub(super) fn index_of(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (text, needle) = (text_of(this, "indexOf", context)?, args.get_or_undefined(0).to_string(context)?);
    found(text.index_of(needle.as_str(), clamped(args.get_or_undefined(1), text.len(), 0, context)?))
}

pub(super) fn last_index_of(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (text, needle) =
        (text_of(this, "lastIndexOf", context)?, args.get_or_undefined(0).to_string(context)?);
    let latest = args.get_or_undefined(1).to_number(context)?;
    found(
        text.as_str()
            .last_index_of(needle.as_str(), if latest.is_nan() { usize::MAX } else { latest as usize }),
    )
}
