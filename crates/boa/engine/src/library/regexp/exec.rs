//! Running a pattern, and the array that `exec` returns.

use std::ops::Range;

use super::RegExpFlags;
use regress::program::Stopped;

use super::Pattern;
use crate::builtins::{Array, OrdinaryObject, RegExp};
use crate::library::library;
use crate::library::slots::{is_shaped_like, put};
use crate::string::JsStrVariant;
use crate::{Context, JsObject, JsResult, JsString, JsValue, js_error, js_string};

impl Pattern {
    /// The range of the first match from `from` on. Its groups become the realm's last match.
    pub(super) fn search(
        &self,
        input: &JsString,
        from: usize,
        sticky: bool,
        context: &mut Context,
    ) -> JsResult<Option<Range<usize>>> {
        let mut captures = library(context).regexps.spare.take();
        let mut polled = Ok(());
        let mut poll = || {
            polled = context.poll_interrupt();
            polled.is_ok()
        };
        let found = match input.variant() {
            JsStrVariant::Latin1(units) => self.program.search(units, from, sticky, &mut captures, &mut poll),
            JsStrVariant::Utf16(units) => self.program.search(units, from, sticky, &mut captures, &mut poll),
        };
        polled?;
        if found == Err(Stopped::TooDeep) {
            return Err(js_error!(RangeError: "Maximum call stack size exceeded"));
        }
        let regexps = &library(context).regexps;
        let range = captures.group(0).filter(|_| found == Ok(true));
        if range.is_some() {
            regexps.last_match.borrow_mut().exchange(input, self.program.group_count(), &mut captures);
        }
        regexps.spare.set(captures);
        Ok(range)
    }

    /// What `describe` makes of each group of the match that this pattern just made, the whole match first.
    fn map_groups<C: FromIterator<JsValue>>(
        &self,
        context: &Context,
        describe: impl Fn(Range<usize>) -> JsValue,
    ) -> C {
        let last_match = library(context).regexps.last_match.borrow();
        (0..self.program.group_count())
            .map(|group| last_match.group(group).map(&describe).unwrap_or_default())
            .collect()
    }

    /// The text of each group of the match that this pattern just made in `input`.
    pub(super) fn captures<C: FromIterator<JsValue>>(&self, input: &JsString, context: &Context) -> C {
        self.map_groups(context, |range| input.slice(range.start, range.end).into())
    }

    /// The `groups` object, from one value for each group.
    pub(super) fn by_name(&self, values: &[JsValue], context: &Context) -> JsValue {
        if self.names.is_empty() {
            return JsValue::undefined();
        }
        let object =
            JsObject::from_proto_and_data_with_shared_shape(context.root_shape(), None, OrdinaryObject)
                .upcast();
        for (name, groups) in &self.names {
            let value =
                groups.iter().filter_map(|group| values.get(*group)).find(|value| !value.is_undefined());
            put(&object, name, value.cloned().unwrap_or_default());
        }
        object.into()
    }

    /// The array for the match that this pattern just made at `index`.
    pub(super) fn result(&self, input: &JsString, index: usize, context: &Context) -> JsObject {
        let by_name = || self.by_name(&self.captures::<Vec<_>>(input, context), context);
        let groups = if self.names.is_empty() { JsValue::undefined() } else { by_name() };
        let regexps = &library(context).regexps;
        let capture = |group| {
            let range = regexps.last_match.borrow().group(group);
            range.map(|range| input.slice(range.start, range.end).into()).unwrap_or_default()
        };
        let (named, captures) =
            ([index.into(), input.clone().into(), groups], (0..self.program.group_count()).map(capture));
        let result = regexps.result.create_with_elements(Array, named, captures);
        if self.flags.contains(RegExpFlags::HAS_INDICES) {
            let pairs: Vec<_> = self.map_groups(context, |range| {
                Array::create_array_from_list([range.start.into(), range.end.into()], context).into()
            });
            let groups = self.by_name(&pairs, context);
            let indices = Array::create_array_from_list(pairs, context);
            put(&indices, &js_string!("groups").into(), groups);
            put(&result, &js_string!("indices").into(), indices.into());
        }
        result
    }

    /// Searches as `exec` does: from `last_index` and updating it, if the pattern is global or sticky.
    pub(super) fn advance(
        &self,
        regexp: &JsObject,
        input: &JsString,
        last_index: usize,
        context: &mut Context,
    ) -> JsResult<Option<Range<usize>>> {
        if !self.flags.intersects(RegExpFlags::GLOBAL | RegExpFlags::STICKY) {
            return self.search(input, 0, false, context);
        }
        let found = self.search(input, last_index, self.flags.contains(RegExpFlags::STICKY), context)?;
        set_last_index(regexp, found.as_ref().map_or(0, |range| range.end), context)?;
        Ok(found)
    }
}

/// The `lastIndex` of a `RegExp` that is as a literal makes it, if it is a plain index.
pub(super) fn plain_last_index(regexp: &JsObject, context: &Context) -> Option<usize> {
    let properties = &regexp.borrow().properties;
    is_shaped_like(properties, context.intrinsics().templates().regexp()).then_some(())?;
    usize::try_from(properties.slot(0).as_i32()?).ok()
}

pub(super) fn set_last_index(regexp: &JsObject, index: usize, context: &mut Context) -> JsResult<()> {
    if plain_last_index(regexp, context).is_none() {
        return regexp.set(js_string!("lastIndex"), index, true, context).map(drop);
    }
    regexp.set_slot(0, index.into());
    Ok(())
}

/// The specification's `RegExpBuiltinExec`.
pub(crate) fn exec(
    regexp: JsObject<RegExp>,
    input: &JsString,
    context: &mut Context,
) -> JsResult<Option<JsObject>> {
    let object = regexp.clone().upcast();
    let last_index = match plain_last_index(&object, context) {
        Some(index) => index,
        None => usize::try_from(object.get(js_string!("lastIndex"), context)?.to_length(context)?)
            .unwrap_or(usize::MAX),
    };
    // Converting `lastIndex` may have recompiled the object, so its pattern is read only now.
    let pattern = regexp.borrow().data().matcher.clone();
    Ok(pattern
        .advance(&object, input, last_index, context)?
        .map(|range| pattern.result(input, range.start, context)))
}
