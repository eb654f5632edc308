//! `RegExp.$1`, `RegExp.lastMatch` and the other properties that describe the latest match.

use std::ops::Range;

use regress::program::Captures;

use crate::library::{define, library};
use crate::native_function::NativeFunctionPointer;
use crate::realm::Realm;
use crate::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};

#[derive(Default)]
pub(super) struct LastMatch {
    subject: JsString,
    /// What a script has since assigned to `RegExp.input`.
    assigned_input: Option<JsString>,
    group_count: usize,
    captures: Captures,
}

impl LastMatch {
    /// Takes `captures` as the latest match, and leaves the memory of the one before in its place.
    pub(super) fn exchange(&mut self, subject: &JsString, group_count: usize, captures: &mut Captures) {
        (self.subject, self.assigned_input, self.group_count) = (subject.clone(), None, group_count);
        std::mem::swap(&mut self.captures, captures);
    }

    pub(super) fn group(&self, group: usize) -> Option<Range<usize>> {
        self.captures.group(group).filter(|_| group < self.group_count)
    }
}

pub(super) fn install(realm: &Realm, constructor: &JsObject) {
    let ignore = define::function(realm, js_string!(), 1, |_, _, _| Ok(JsValue::undefined()));
    let add = |names: &[JsString], get: NativeFunctionPointer, set: &JsObject| {
        let get = define::function(realm, js_string!(), 0, get);
        names
            .iter()
            .for_each(|name| define::accessor(constructor, name.clone(), get.clone(), Some(set.clone())));
    };
    add(
        &[js_string!("input"), js_string!("$_")],
        input,
        &define::function(realm, js_string!(), 1, set_input),
    );
    add(&[js_string!("lastMatch"), js_string!("$&")], group::<0>, &ignore);
    add(&[js_string!("lastParen"), js_string!("$+")], last_group, &ignore);
    add(
        &[js_string!("leftContext"), js_string!("$`")],
        |_, _, context| part(context, |last| Some(0..last.group(0)?.start)),
        &ignore,
    );
    add(
        &[js_string!("rightContext"), js_string!("$'")],
        |_, _, context| part(context, |last| Some(last.group(0)?.end..usize::MAX)),
        &ignore,
    );
    let groups = [
        group::<1>, group::<2>, group::<3>, group::<4>, group::<5>, group::<6>, group::<7>, group::<8>,
        group::<9>,
    ];
    for (digit, get) in (b'1'..).zip(groups) {
        add(&[JsString::from(&[b'$'.into(), u16::from(digit)])], get, &ignore);
    }
}

fn part(context: &Context, choose: impl FnOnce(&LastMatch) -> Option<Range<usize>>) -> JsResult<JsValue> {
    let last = library(context).regexps.last_match.borrow();
    let range = choose(&last).unwrap_or_default();
    Ok(last.subject.slice(range.start, range.end).into())
}

fn group<const GROUP: usize>(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    part(context, |last| last.group(GROUP))
}

fn last_group(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    part(context, |last| last.group(last.group_count.checked_sub(1).filter(|group| *group > 0)?))
}

fn input(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let last = library(context).regexps.last_match.borrow();
    Ok(last.assigned_input.as_ref().unwrap_or(&last.subject).clone().into())
}

fn set_input(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let input = args.get_or_undefined(0).to_string(context)?;
    library(context).regexps.last_match.borrow_mut().assigned_input = Some(input);
    Ok(JsValue::undefined())
}
