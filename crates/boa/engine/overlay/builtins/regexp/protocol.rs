//! The methods of `RegExp` in their general form, which works on any object through `exec`,
//! `flags` and `lastIndex`. `library::regexp` has the shortcuts for an unmodified `RegExp`.

use super::{CompiledRegExp, RegExp, RegExpStringIterator};
use crate::builtins::Array;
use crate::library::array::check_count;
use crate::library::regexp::unmodified_with_species;
use crate::library::standard::{Standard, clamped, incompatible};
use crate::library::string::{Matched, Replacement, append, finish};
use crate::string::TextBuffer;
use crate::vm::messages::describe;
use crate::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_error, js_string};

const LAST_INDEX: JsString = js_string!("lastIndex");

/// Something like a `RegExp` at work on a string.
#[derive(Debug, Clone, boa_gc::Trace, boa_gc::Finalize)]
pub(super) struct Search {
    regexp: JsObject,
    input: JsString,
    pub(super) is_global: bool,
    joins_pairs: bool,
}

impl Search {
    fn new(this: &JsValue, args: &[JsValue], method: &str, context: &mut Context) -> JsResult<Self> {
        let regexp = this.as_object().ok_or_else(|| incompatible("RegExp", method, this))?;
        Ok(Self {
            regexp,
            input: args.get_or_undefined(0).to_string(context)?,
            is_global: false,
            joins_pairs: false,
        })
    }

    fn take_flags(&mut self, flags: &JsString) {
        (self.is_global, self.joins_pairs) =
            (flags.contains(b'g'), flags.contains(b'u') || flags.contains(b'v'));
    }

    fn read_flags(&mut self, context: &mut Context) -> JsResult<JsString> {
        let flags = self.regexp.get(js_string!("flags"), context)?.to_string(context)?;
        self.take_flags(&flags);
        Ok(flags)
    }

    fn last_index(&self, context: &mut Context) -> JsResult<u64> {
        self.regexp.get(LAST_INDEX, context)?.to_length(context)
    }

    fn move_to(&self, index: impl Into<JsValue>, context: &mut Context) -> JsResult<()> {
        self.regexp.set(LAST_INDEX, index, true, context).map(drop)
    }

    pub(super) fn exec(&self, context: &mut Context) -> JsResult<Option<JsObject>> {
        context.poll_interrupt()?;
        let (this, args) = (self.regexp.clone().into(), [self.input.clone().into()]);
        let result = match self.regexp.get(js_string!("exec"), context)?.as_callable() {
            Some(exec) => exec.call(&this, &args, context)?,
            None => RegExp::exec(&this, &args, context)?,
        };
        if result.is_null() || result.is_object() {
            return Ok(result.as_object());
        }
        Err(js_error!(TypeError: "{} is not an object or null", describe(&result)))
    }

    /// The position after the character at `at`.
    fn after(&self, at: u64) -> u64 {
        let is_inside = self.joins_pairs && at < self.input.len() as u64;
        at + if is_inside { self.input.code_point_at(at as usize).code_unit_count() as u64 } else { 1 }
    }

    /// The text of a global match. After an empty one, the search moves on by a character.
    pub(super) fn pass(&self, result: &JsObject, context: &mut Context) -> JsResult<JsString> {
        let text = result.get(0, context)?.to_string(context)?;
        if text.is_empty() {
            self.move_to(self.after(self.last_index(context)?), context)?;
        }
        Ok(text)
    }
}

impl RegExp {
    pub(crate) fn test(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        Ok(Search::new(this, args, "test", context)?.exec(context)?.is_some().into())
    }

    pub(crate) fn search(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let search = Search::new(this, args, "@@search", context)?;
        let exchange = |wanted: JsValue, context: &mut Context| -> JsResult<JsValue> {
            let found = search.regexp.get(LAST_INDEX, context)?;
            if JsValue::same_value(&found, &wanted) {
                Ok(found)
            } else {
                search.move_to(wanted, context).map(|()| found)
            }
        };
        let before = exchange(0.into(), context)?;
        let result = search.exec(context)?;
        exchange(before, context)?;
        result.map_or(Ok((-1).into()), |result| result.get(js_string!("index"), context))
    }

    pub(crate) fn r#match(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let mut search = Search::new(this, args, "@@match", context)?;
        search.read_flags(context)?;
        if !search.is_global {
            return Ok(search.exec(context)?.map_or(JsValue::null(), JsValue::from));
        }
        search.move_to(0, context)?;
        let mut matches = Vec::new();
        while let Some(result) = search.exec(context)? {
            check_count(matches.len())?;
            matches.push(search.pass(&result, context)?.into());
        }
        Ok(if matches.is_empty() {
            JsValue::null()
        } else {
            Array::create_array_from_list(matches, context).into()
        })
    }

    pub(super) fn match_all(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let mut search = Search::new(this, args, "@@matchAll", context)?;
        let (copy, last_index) = if let Some((pattern, last_index)) =
            unmodified_with_species(&search.regexp, context)
        {
            search.take_flags(&pattern.letters);
            (Self::from_compiled(&CompiledRegExp(pattern), context), last_index as u64)
        } else {
            let species = search.regexp.species_constructor(Self::INTRINSIC, context)?;
            let flags = search.read_flags(context)?;
            (species.construct(&[this.clone(), flags.into()], None, context)?, search.last_index(context)?)
        };
        search.regexp = copy;
        search.move_to(last_index, context)?;
        Ok(RegExpStringIterator::create(search, context))
    }

    pub(crate) fn replace(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let mut search = Search::new(this, args, "@@replace", context)?;
        let replacement = Replacement::new(args.get_or_undefined(1), context)?;
        search.read_flags(context)?;
        let mut results = Vec::new();
        if search.is_global {
            search.move_to(0, context)?;
            while let Some(result) = search.exec(context)? {
                check_count(results.len())?;
                search.pass(&result, context)?;
                results.push(result);
            }
        } else {
            results.extend(search.exec(context)?);
        }

        let (input, mut out, mut copied) = (&search.input, TextBuffer::default(), 0);
        for result in results {
            let count = result.length_of_array_like(context)?;
            check_count(count as usize)?;
            let text = &result.get(0, context)?.to_string(context)?;
            let position = clamped(&result.get(js_string!("index"), context)?, input.len(), 0, context)?;
            let captures = (1..count).map(|group| {
                context.poll_interrupt()?;
                let capture = result.get(group, context)?;
                if capture.is_undefined() {
                    Ok(capture)
                } else {
                    capture.to_string(context).map(JsValue::from)
                }
            });
            let captures = &captures.collect::<JsResult<Vec<_>>>()?;
            let matched = Matched {
                input,
                position,
                text,
                captures,
                groups: &result.get(js_string!("groups"), context)?,
            };
            if position < copied {
                // A match that goes backwards is left out, but its replacement is still computed.
                replacement.write(&matched, &mut TextBuffer::default(), context)?;
                continue;
            }
            out.push_range(input.as_str(), copied, position);
            replacement.write(&matched, &mut out, context)?;
            copied = position + text.len();
        }
        out.push_range(input.as_str(), copied, input.len());
        finish(out)
    }

    pub(crate) fn split(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let mut search = Search::new(this, args, "@@split", context)?;
        let species = search.regexp.species_constructor(Self::INTRINSIC, context)?;
        let flags = search.read_flags(context)?;
        let flags = if flags.contains(b'y') { flags } else { append(&flags, &js_string!("y"))? };
        search.regexp = species.construct(&[this.clone(), flags.into()], None, context)?;
        let limit = args.get_or_undefined(1);
        let limit = if limit.is_undefined() { u32::MAX } else { limit.to_u32(context)? } as usize;

        let (input, mut parts) = (&search.input, Vec::<JsValue>::new());
        if limit == 0 || input.is_empty() && search.exec(context)?.is_some() {
            return Ok(Array::create_array_from_list(parts, context).into());
        }
        let (mut start, mut at) = (0, 0);
        while at < input.len() && parts.len() < limit {
            search.move_to(at, context)?;
            let result = search.exec(context)?;
            let end = if result.is_some() {
                search.last_index(context)?.min(input.len() as u64) as usize
            } else {
                start
            };
            let Some(result) = result.filter(|_| end != start) else {
                at = search.after(at as u64) as usize;
                continue;
            };
            parts.push(input.slice(start, at).into());
            let count = if parts.len() < limit { result.length_of_array_like(context)? } else { 0 };
            for group in (1..count).take(limit - parts.len()) {
                context.poll_interrupt()?;
                check_count(parts.len())?;
                parts.push(result.get(group, context)?);
            }
            (start, at) = (end, end);
        }
        parts.push(input.slice(start, input.len()).into());
        parts.truncate(limit);
        Ok(Array::create_array_from_list(parts, context).into())
    }
}
