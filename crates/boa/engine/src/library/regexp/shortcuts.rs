//! `test`, `search`, `match`, `replace` and `split` without calling `exec` or making its result, for a
//! `RegExp` on which no script could tell the difference.

use std::ops::Range;
use std::rc::Rc;

use super::RegExpFlags;

use super::exec::{plain_last_index, set_last_index};
use super::{Pattern, is_unicode};
use crate::builtins::RegExp;
use crate::library::array::{append_element, growing};
use crate::library::string::{Matched, Replacement, finish};
use crate::library::{define, library};
use crate::string::TextBuffer;
use crate::{Context, JsArgs, JsObject, JsResult, JsString, JsSymbol, JsValue, js_string};

pub(super) fn install(prototype: &JsObject) {
    define::replace(prototype, js_string!("test"), test);
    define::replace(prototype, JsSymbol::r#match(), r#match);
    define::replace(prototype, JsSymbol::replace(), replace);
    define::replace(prototype, JsSymbol::search(), search);
    define::replace(prototype, JsSymbol::split(), split);
}

/// The pattern and the `lastIndex` of `regexp`, if it and its prototype are as a literal makes them.
#[inline]
pub(crate) fn unmodified(regexp: &JsObject, context: &Context) -> Option<(Rc<Pattern>, usize)> {
    let pattern = regexp.downcast_ref::<RegExp>()?.matcher.clone();
    let last_index = plain_last_index(regexp, context)?;
    library(context).regexps.prototype.is_intact().then_some((pattern, last_index))
}

/// As [`unmodified`], if its species is `RegExp` too.
pub(crate) fn unmodified_with_species(regexp: &JsObject, context: &Context) -> Option<(Rc<Pattern>, usize)> {
    unmodified(regexp, context).filter(|_| library(context).regexps.species.is_intact())
}

/// An unmodified `RegExp` at work on a string.
struct Scan {
    regexp: JsObject,
    pattern: Rc<Pattern>,
    input: JsString,
    /// Where the next search starts.
    from: usize,
}

impl Scan {
    fn new(this: &JsValue, args: &[JsValue], context: &Context) -> Option<Self> {
        let (regexp, input) = (this.as_object()?, args.first()?.as_string()?);
        unmodified(&regexp, context).map(|(pattern, from)| Self { regexp, pattern, input, from })
    }

    fn is_global(&self) -> bool {
        self.pattern.flags.contains(RegExpFlags::GLOBAL)
    }

    /// The one match that `exec` would find.
    fn once(&self, context: &mut Context) -> JsResult<Option<Range<usize>>> {
        self.pattern.advance(&self.regexp, &self.input, self.from, context)
    }

    /// The first of all the matches of a global pattern.
    fn first(&mut self, context: &mut Context) -> JsResult<Option<Range<usize>>> {
        self.from = 0;
        set_last_index(&self.regexp, 0, context)?;
        self.next(context)
    }

    fn next(&mut self, context: &mut Context) -> JsResult<Option<Range<usize>>> {
        context.poll_interrupt()?;
        let found = self.pattern.search(
            &self.input,
            self.from,
            self.pattern.flags.contains(RegExpFlags::STICKY),
            context,
        )?;
        if let Some(range) = &found {
            self.from = if range.is_empty() { self.after(range.end) } else { range.end };
        }
        Ok(found)
    }

    /// The position after the character at `at`.
    fn after(&self, at: usize) -> usize {
        let joins_pairs = is_unicode(self.pattern.flags) && at < self.input.len();
        at + if joins_pairs { self.input.code_point_at(at).code_unit_count() } else { 1 }
    }
}

fn test(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    match Scan::new(this, args, context) {
        Some(scan) => Ok(scan.once(context)?.is_some().into()),
        None => RegExp::test(this, args, context),
    }
}

fn search(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some(Scan { pattern, input, .. }) = Scan::new(this, args, context) else {
        return RegExp::search(this, args, context);
    };
    let found = pattern.search(&input, 0, pattern.flags.contains(RegExpFlags::STICKY), context)?;
    Ok(found.map_or(-1, |range| range.start as i32).into())
}

fn r#match(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some(mut scan) = Scan::new(this, args, context) else { return RegExp::r#match(this, args, context) };
    if !scan.is_global() {
        return Ok(scan
            .once(context)?
            .map_or(JsValue::null(), |range| scan.pattern.result(&scan.input, range.start, context).into()));
    }
    let mut found = scan.first(context)?;
    if found.is_none() {
        return Ok(JsValue::null());
    }
    let matches = growing(context);
    while let Some(range) = found {
        append_element(&matches, scan.input.slice(range.start, range.end).into())?;
        found = scan.next(context)?;
    }
    Ok(matches.into())
}

fn replace(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let replacement = args.get_or_undefined(1);
    let Some(mut scan) =
        Scan::new(this, args, context).filter(|_| replacement.is_string() || replacement.is_callable())
    else {
        return RegExp::replace(this, args, context);
    };
    let mut found = if scan.is_global() { scan.first(context)? } else { scan.once(context)? };
    if found.is_none() {
        return Ok(scan.input.into());
    }

    let (input, replacement) = (scan.input.clone(), Replacement::new(replacement, context)?);
    let (mut out, mut copied) = (TextBuffer::with_capacity(input.len() + 16), 0);
    while let Some(range) = found {
        out.push_range(input.as_str(), copied, range.start);
        copied = range.end;
        match &replacement {
            Replacement::Literal(literal) if !out.is_too_long() => out.push(literal.as_str()),
            _ => {
                let has_groups = scan.pattern.program.group_count() > 1;
                let values: Vec<_> =
                    if has_groups { scan.pattern.captures(&input, context) } else { Vec::new() };
                let matched = Matched {
                    input: &input,
                    position: range.start,
                    text: &input.slice(range.start, range.end),
                    captures: values.get(1..).unwrap_or_default(),
                    groups: &scan.pattern.by_name(&values, context),
                };
                replacement.write(&matched, &mut out, context)?;
            }
        }
        found = if scan.is_global() { scan.next(context)? } else { None };
    }
    out.push_range(input.as_str(), copied, input.len());
    finish(out)
}

fn split(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let limit = args.get_or_undefined(1);
    let Some(scan) = Scan::new(this, args, context)
        .filter(|_| !limit.is_object() && library(context).regexps.species.is_intact())
    else {
        return RegExp::split(this, args, context);
    };
    let limit = if limit.is_undefined() { u32::MAX } else { limit.to_u32(context)? };
    let (Scan { pattern, input, .. }, parts) = (&scan, growing(context));
    if input.is_empty() && pattern.search(input, 0, true, context)?.is_some() {
        return Ok(parts.into());
    }

    let has_room = || parts.array_length() < Some(limit);
    let add = |part| if has_room() { append_element(&parts, part) } else { Ok(()) };
    let (mut part_start, mut from) = (0, 0);
    while has_room() && from < input.len() {
        context.poll_interrupt()?;
        let Some(range) =
            pattern.search(input, from, false, context)?.filter(|range| range.start < input.len())
        else {
            break;
        };
        if range.end == part_start {
            from = scan.after(from);
            continue;
        }
        add(input.slice(part_start, range.start).into())?;
        if pattern.program.group_count() > 1 {
            pattern.captures::<Vec<_>>(input, context).into_iter().skip(1).try_for_each(add)?;
        }
        (part_start, from) = (range.end, range.end);
    }
    add(input.slice(part_start, input.len()).into())?;
    Ok(parts.into())
}
