//! The methods that take a string or a regular expression.

use super::called_on_nothing;
use crate::builtins::{Array, RegExp};
use crate::library::array::{append_element, check_count, growing};
use crate::library::string::{Matched, Replacement, append, finish, too_long};
use crate::string::TextBuffer;
use crate::{Context, JsArgs, JsResult, JsString, JsSymbol, JsValue, js_error, js_string};

/// Lets the first argument do the work, if it is an object with the method `key`.
#[inline]
fn delegate(
    method: &str,
    key: fn() -> JsSymbol,
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<Option<JsValue>> {
    if this.is_null_or_undefined() {
        return Err(called_on_nothing(method));
    }
    let pattern = args.get_or_undefined(0);
    let Some(object) = pattern.object_ref() else { return Ok(None) };
    if matches!(method, "matchAll" | "replaceAll") && RegExp::is_reg_exp(pattern, context)? {
        let flags = object.get(js_string!("flags"), context)?;
        if !flags.require_object_coercible()?.to_string(context)?.contains(b'g') {
            return Err(
                js_error!(TypeError: "String.prototype.{} called with a non-global RegExp argument", method),
            );
        }
    }
    let passed = [this.clone(), args.get_or_undefined(1).clone()];
    let passed =
        if matches!(method, "replace" | "replaceAll" | "split") { &passed[..] } else { &passed[..1] };
    object.get_method(key(), context)?.map(|worker| worker.call(pattern, passed, context)).transpose()
}

/// A method that makes a regular expression of an argument that is not like one.
#[inline]
fn with_regexp(
    method: &str,
    key: fn() -> JsSymbol,
    flags: JsString,
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    if let Some(result) = delegate(method, key, this, args, context)? {
        return Ok(result);
    }
    let text = this.to_string(context)?;
    RegExp::initialize(None, args.get_or_undefined(0), &flags.into(), context)?.invoke(
        key(),
        &[text.into()],
        context,
    )
}

pub(super) fn r#match(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    with_regexp("match", JsSymbol::r#match, js_string!(), this, args, context)
}

pub(super) fn match_all(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    with_regexp("matchAll", JsSymbol::match_all, js_string!("g"), this, args, context)
}

pub(super) fn search(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    with_regexp("search", JsSymbol::search, js_string!(), this, args, context)
}

pub(super) fn replace<const ALL: bool>(
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    /// In a longer string, a single replacement shares the text around it.
    const LONGEST_COPIED: usize = 256;
    if let Some(result) =
        delegate(if ALL { "replaceAll" } else { "replace" }, JsSymbol::replace, this, args, context)?
    {
        return Ok(result);
    }
    let (text, needle) = (this.to_string(context)?, args.get_or_undefined(0).to_string(context)?);
    let replacement = Replacement::new(args.get_or_undefined(1), context)?;
    let mut found = text.index_of(needle.as_str(), 0);
    let Some(first) = found else { return Ok(text.into()) };

    let groups = JsValue::undefined();
    let write = |position, out: &mut TextBuffer, context: &mut Context| {
        replacement.write(
            &Matched { input: &text, position, text: &needle, captures: &[], groups: &groups },
            out,
            context,
        )
    };
    if !ALL && text.len() > LONGEST_COPIED {
        let mut out = TextBuffer::default();
        write(first, &mut out, context)?;
        let start = append(&text.slice(0, first), &out.finish().ok_or_else(too_long)?)?;
        return append(&start, &text.slice(first + needle.len(), text.len())).map(JsValue::from);
    }
    let (mut out, mut copied) = (TextBuffer::with_capacity(text.len() + 16), 0);
    while let Some(position) = found {
        context.poll_interrupt()?;
        out.push_range(text.as_str(), copied, position);
        write(position, &mut out, context)?;
        copied = position + needle.len();
        found = if ALL { text.index_of(needle.as_str(), copied.max(position + 1)) } else { None };
    }
    out.push_range(text.as_str(), copied, text.len());
    finish(out)
}

pub(super) fn split(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if let Some(result) = delegate("split", JsSymbol::split, this, args, context)? {
        return Ok(result);
    }
    let (text, limit) = (this.to_string(context)?, args.get_or_undefined(1));
    let limit = if limit.is_undefined() { u32::MAX } else { limit.to_u32(context)? } as usize;
    let separator = args.get_or_undefined(0).to_string(context)?;
    if separator.is_empty() {
        let count = text.len().min(limit);
        check_count(count)?;
        let units = (0..count).map(|at| JsString::from_unit(text.code_unit_at(at).unwrap_or(0)).into());
        return Ok(Array::create_array_from_list(units, context).into());
    }
    /// Up to this length, a look at each unit beats setting a search up for each part.
    const LONGEST_SCANNED: usize = 128;
    let (parts, has_separator) = (growing(context), !args.get_or_undefined(0).is_undefined());
    if let (Some(units), Some(&[separator])) = (text.as_str().as_latin1(), separator.as_str().as_latin1())
        && units.len() <= LONGEST_SCANNED
    {
        for part in units.split(|&unit| unit == separator).take(limit) {
            append_element(&parts, JsString::copy_of_latin1(part).into())?;
        }
        return Ok(parts.into());
    }
    let mut start = 0;
    for _ in 0..limit {
        let end = has_separator.then(|| text.index_of(separator.as_str(), start)).flatten();
        append_element(&parts, text.slice(start, end.unwrap_or(text.len())).into())?;
        let Some(end) = end else { break };
        start = end + separator.len();
        context.poll_interrupt()?;
    }
    Ok(parts.into())
}
