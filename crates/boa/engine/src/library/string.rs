//! Joining, repeating and replacing text, with an error for a result that is too long.

use crate::string::TextBuffer;
use crate::{Context, JsError, JsObject, JsResult, JsStr, JsString, JsValue, js_error, js_string};

/// A result of many parts is written out at once up to this length, and is a rope beyond it.
const LONGEST_COPY: usize = 256;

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
    if parts.len() > 2 && parts.iter().map(JsString::len).sum::<usize>() <= LONGEST_COPY {
        return Ok(parts.into());
    }
    parts.iter().try_fold(JsString::default(), |joined, part| append(&joined, part))
}

/// The first `len` units of `text` repeated without end. It is a rope of a few doublings until it is read.
pub(crate) fn cycled(text: &JsString, len: u64) -> JsResult<JsString> {
    let len = usize::try_from(len).ok().filter(|len| *len <= JsString::MAX_LENGTH).ok_or_else(too_long)?;
    let Some(mut count) = len.checked_div(text.len()) else { return Ok(js_string!()) };
    if let (Some(units), true) = (text.as_str().as_latin1(), len <= LONGEST_COPY) {
        let mut short = [units[0]; LONGEST_COPY];
        if units.len() > 1 {
            short[..len].iter_mut().zip(units.iter().cycle()).for_each(|(place, unit)| *place = *unit);
        }
        return Ok(JsStr::latin1(&short[..len]).into());
    }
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
    pub(crate) input: &'a JsString,
    pub(crate) position: usize,
    pub(crate) text: &'a JsString,
    pub(crate) captures: &'a [JsValue],
    /// An object, or `undefined` if the pattern names no groups.
    pub(crate) groups: &'a JsValue,
}

/// What takes the place of a match.
pub(crate) enum Replacement {
    Literal(JsString),
    /// A string with `$` patterns.
    Template(JsString),
    Function(JsObject),
}

impl Replacement {
    pub(crate) fn new(value: &JsValue, context: &mut Context) -> JsResult<Self> {
        if let Some(function) = value.as_callable() {
            return Ok(Self::Function(function));
        }
        let text = value.to_string(context)?;
        Ok(if text.contains(b'$') { Self::Template(text) } else { Self::Literal(text) })
    }

    pub(crate) fn write(
        &self,
        matched: &Matched<'_>,
        out: &mut TextBuffer,
        context: &mut Context,
    ) -> JsResult<()> {
        match self {
            Self::Literal(_) if matched.groups.is_null() => {
                return matched.groups.require_object_coercible().map(drop);
            }
            Self::Literal(text) => out.push(text.as_str()),
            Self::Template(template) if matched.groups.is_undefined() => {
                matched.substitute(template.as_str(), out, context)?
            }
            Self::Template(template) => {
                let groups = &matched.groups.to_object(context)?.into();
                Matched { groups, ..*matched }.substitute(template.as_str(), out, context)?;
            }
            Self::Function(function) => {
                let mut args = Vec::with_capacity(matched.captures.len() + 4);
                args.push(matched.text.clone().into());
                args.extend_from_slice(matched.captures);
                args.extend([matched.position.into(), matched.input.clone().into()]);
                args.extend(Some(matched.groups).filter(|groups| !groups.is_undefined()).cloned());
                out.push(function.call(&JsValue::undefined(), &args, context)?.to_string(context)?.as_str());
            }
        }
        if out.is_too_long() { Err(too_long()) } else { Ok(()) }
    }
}

impl Matched<'_> {
    /// Writes `template` to `out`, with each `$` pattern replaced.
    fn substitute(&self, template: JsStr<'_>, out: &mut TextBuffer, context: &mut Context) -> JsResult<()> {
        let mut at = 0;
        while let Some(dollar) = template.index_of(JsStr::latin1(b"$"), at) {
            out.push_range(template, at, dollar);
            at = dollar + 2;
            match template.get(dollar + 1).and_then(|unit| u8::try_from(unit).ok()) {
                Some(b'$') => out.push_byte(b'$'),
                Some(b'&') => out.push(self.text.as_str()),
                Some(b'`') => out.push_range(self.input.as_str(), 0, self.position),
                Some(b'\'') => {
                    out.push_range(self.input.as_str(), self.position + self.text.len(), self.input.len())
                }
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
