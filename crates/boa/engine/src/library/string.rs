//! String methods that keep Latin-1 narrow, and refuse a result that is too long.

use super::define;
use crate::builtins::string::String as BoaString;
use crate::realm::Realm;
use crate::string::{JsStrVariant, TextBuffer};
use crate::value::IntegerOrInfinity;
use crate::{Context, JsArgs, JsError, JsResult, JsStr, JsString, JsValue, js_error, js_string};

pub(super) fn install(realm: &Realm) {
    let string = realm.intrinsics().constructors().string();
    let prototype = string.prototype();
    define::replace(&string.constructor(), js_string!("fromCharCode"), from_char_code);
    define::replace(&prototype, js_string!("charCodeAt"), char_code_at);
    define::replace(&prototype, js_string!("toLowerCase"), to_case::<false>);
    define::replace(&prototype, js_string!("toUpperCase"), to_case::<true>);
}

#[cold]
pub(crate) fn too_long() -> JsError {
    js_error!(RangeError: "Invalid string length")
}

pub(crate) fn finish(buffer: TextBuffer) -> JsResult<JsValue> {
    buffer.finish().map(JsValue::from).ok_or_else(too_long)
}

/// `left + right`.
#[inline]
pub(crate) fn append(left: &JsString, right: &JsString) -> JsResult<JsString> {
    left.append(right).ok_or_else(too_long)
}

/// Joins the parts of a template literal. Long parts are shared, so `s = `${s}x`` is linear too.
pub(crate) fn concatenate(parts: &[JsString]) -> JsResult<JsString> {
    const LONGEST_COPY: usize = 256;
    if parts.len() > 2 && parts.iter().map(JsString::len).sum::<usize>() <= LONGEST_COPY {
        return Ok(parts.into());
    }
    parts.iter().try_fold(JsString::default(), |joined, part| append(&joined, part))
}

fn from_char_code(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    match args {
        [code] => Ok(JsString::from_unit(code.to_i32(context)? as u16).into()),
        _ => BoaString::from_char_code(this, args, context),
    }
}

fn char_code_at(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    match this.string_ref().zip(args.first().and_then(JsValue::as_i32)) {
        Some((text, index)) => Ok(text.code_unit_at(index as usize).map_or(JsValue::nan(), JsValue::from)),
        None => BoaString::char_code_at(this, args, context),
    }
}

fn to_case<const UPPER: bool>(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = this.as_string();
    let Some(JsStrVariant::Latin1(units)) = text.as_ref().map(JsString::variant) else {
        return BoaString::to_case::<UPPER>(this, args, context);
    };
    if !units.is_ascii() {
        return BoaString::to_case::<UPPER>(this, args, context);
    }
    if !units.iter().any(if UPPER { u8::is_ascii_lowercase } else { u8::is_ascii_uppercase }) {
        return Ok(this.clone());
    }
    let changed = if UPPER { units.to_ascii_uppercase() } else { units.to_ascii_lowercase() };
    Ok(JsString::from(JsStr::latin1(&changed)).into())
}

pub(crate) fn repeat(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = this.require_object_coercible()?.to_string(context)?;
    let count = args.get_or_undefined(0).to_number(context)?;
    let IntegerOrInfinity::Integer(count @ 0..) = IntegerOrInfinity::from(count) else {
        return Err(
            js_error!(RangeError: "Invalid count value: {}", JsString::from(count).to_std_string_lossy()),
        );
    };
    Ok(cycled(&text, (count as u64).saturating_mul(text.len() as u64))?.into())
}

/// The first `len` units of `text` repeated without end. It is a rope of a few doublings until it is read.
pub(crate) fn cycled(text: &JsString, len: u64) -> JsResult<JsString> {
    let len = usize::try_from(len).ok().filter(|len| *len <= JsString::MAX_LENGTH).ok_or_else(too_long)?;
    let Some(mut count) = len.checked_div(text.len()) else { return Ok(js_string!()) };
    let (mut result, mut power) = (text.slice(0, len % text.len()), text.clone());
    loop {
        if count % 2 == 1 {
            result = append(&power, &result)?;
        }
        count /= 2;
        if count == 0 {
            return Ok(result);
        }
        power = append(&power, &power)?;
    }
}

/// One match, as the `$` patterns of a replacement see it.
pub(crate) struct Matched<'a> {
    pub(crate) input: JsStr<'a>,
    pub(crate) position: usize,
    pub(crate) text: JsStr<'a>,
    pub(crate) captures: &'a [JsValue],
    /// An object, or `undefined` if the pattern names no groups.
    pub(crate) groups: &'a JsValue,
}

impl Matched<'_> {
    /// What `template` stands for.
    pub(crate) fn substituted(&self, template: &JsString, context: &mut Context) -> JsResult<JsString> {
        if !template.contains(b'$') {
            return Ok(template.clone());
        }
        let mut out = TextBuffer::default();
        self.substitute(template.as_str(), &mut out, context)?;
        out.finish().ok_or_else(too_long)
    }

    /// Writes `template` to `out`, with each `$` pattern replaced.
    pub(crate) fn substitute(
        &self,
        template: JsStr<'_>,
        out: &mut TextBuffer,
        context: &mut Context,
    ) -> JsResult<()> {
        let mut at = 0;
        while let Some(dollar) = template.index_of(JsStr::latin1(b"$"), at) {
            out.push_range(template, at, dollar);
            at = dollar + 2;
            match template.get(dollar + 1).and_then(|unit| u8::try_from(unit).ok()) {
                Some(b'$') => out.push_byte(b'$'),
                Some(b'&') => out.push(self.text),
                Some(b'`') => out.push_range(self.input, 0, self.position),
                Some(b'\'') => out.push_range(self.input, self.position + self.text.len(), self.input.len()),
                _ => at = self.substitute_group(template, dollar + 1, out, context)?,
            }
        }
        out.push_range(template, at, template.len());
        Ok(())
    }

    /// Writes the group that is numbered or named at `at`, or else a plain `$`. Gives the position after it.
    fn substitute_group(
        &self,
        template: JsStr<'_>,
        at: usize,
        out: &mut TextBuffer,
        context: &mut Context,
    ) -> JsResult<usize> {
        let digit = |at: usize| template.get(at).and_then(|unit| char::from_u32(unit.into())?.to_digit(10));
        let capture = |number: u32| self.captures.get((number as usize).wrapping_sub(1)).cloned();
        let two_digits = digit(at).zip(digit(at + 1)).and_then(|(tens, ones)| capture(tens * 10 + ones));

        let (value, end) = if let Some(value) = two_digits {
            (value, at + 2)
        } else if let Some(value) = digit(at).and_then(capture) {
            (value, at + 1)
        } else if let Some(groups) = self.groups.as_object().filter(|_| template.get(at) == Some(b'<'.into()))
            && let Some(close) = template.index_of(JsStr::latin1(b">"), at)
        {
            (groups.get(template.get(at + 1..close).unwrap_or(JsStr::EMPTY), context)?, close + 1)
        } else {
            (js_string!("$").into(), at)
        };
        if !value.is_undefined() {
            out.push(value.to_string(context)?.as_str());
        }
        Ok(end)
    }
}

/// `left + right`, if both are strings and the result is not too long.
#[inline(never)]
pub(crate) fn add(left: &JsValue, right: &JsValue) -> Option<JsValue> {
    Some(left.string_ref()?.append(&*right.string_ref()?)?.into())
}

/// Normalizes the text between lone surrogates, which a normalizer would replace.
pub(crate) fn normalize(units: &[u16], normalizer: impl Fn(&[u16]) -> Vec<u16>) -> Vec<u16> {
    let (mut result, mut start, mut end) = (Vec::new(), 0, 0);
    for character in char::decode_utf16(units.iter().copied()) {
        match character {
            Ok(character) => end += character.len_utf16(),
            Err(lone) => {
                result.extend(normalizer(&units[start..end]));
                result.push(lone.unpaired_surrogate());
                end += 1;
                start = end;
            }
        }
    }
    result.extend(normalizer(&units[start..]));
    result
}
