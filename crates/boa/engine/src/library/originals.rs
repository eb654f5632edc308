//! Telling when iterating over a builtin collection, or adding to one, would run no script.

use boa_gc::{Finalize, Trace};

use super::array::copy_elements;
use super::library;
use super::slots::{Watched, own_value};
use crate::builtins::set::ordered_set::OrderedSet;
use crate::property::PropertyKey;
use crate::realm::Realm;
use crate::{Context, JsObject, JsResult, JsSymbol, JsValue, js_string};

/// How the instances of a class were iterated over when the realm began.
#[derive(Trace, Finalize)]
pub(crate) struct Iteration {
    method: JsValue,
    next: Watched,
}

impl Iteration {
    /// Whether `method`, which was read from `Symbol.iterator`, would visit just what is stored.
    pub(crate) fn is_plain(&self, method: &JsObject) -> bool {
        self.method.object_ref().is_some_and(|original| *original == *method) && self.next.is_intact()
    }
}

#[derive(Trace, Finalize)]
pub(crate) struct Originals {
    array: Iteration,
    pub(crate) map: Iteration,
    pub(crate) set: Iteration,
    pub(crate) map_set: JsValue,
    pub(crate) set_add: JsValue,
}

pub(super) fn install(realm: &Realm) -> Originals {
    let (classes, iterators) =
        (realm.intrinsics().constructors(), realm.intrinsics().objects().iterator_prototypes());
    let read = |prototype: JsObject, key: PropertyKey| own_value(&prototype, &key).unwrap_or_default();
    let iteration = |prototype, iterator| Iteration {
        method: read(prototype, JsSymbol::iterator().into()),
        next: Watched::new(iterator, [js_string!("next").into()]),
    };
    Originals {
        array: iteration(classes.array().prototype(), iterators.array()),
        map: iteration(classes.map().prototype(), iterators.map()),
        set: iteration(classes.set().prototype(), iterators.set()),
        map_set: read(classes.map().prototype(), js_string!("set").into()),
        set_add: read(classes.set().prototype(), js_string!("add").into()),
    }
}

pub(crate) fn originals(context: &Context) -> &Originals {
    &library(context).originals
}

/// The `Symbol.iterator` method of `source`, which must have one.
pub(crate) fn iterator_method(source: &JsValue, context: &mut Context) -> JsResult<JsObject> {
    source.get_v(JsSymbol::iterator(), context)?.as_callable().ok_or_else(|| {
        let shown = match source.type_of() {
            kind @ ("object" | "function" | "undefined" | "symbol" | "bigint") => kind.to_owned(),
            kind => format!("{kind} {}", crate::vm::messages::describe(source)),
        };
        crate::js_error!(TypeError: "{} is not iterable (cannot read property Symbol(Symbol.iterator))", shown)
    })
}

/// The elements of `source`, if it is an array without holes and `method` would visit just those.
pub(crate) fn plain_list(source: &JsValue, method: &JsObject, context: &Context) -> Option<Vec<JsValue>> {
    originals(context).array.is_plain(method).then_some(())?;
    let mut values = Vec::new();
    copy_elements(&*source.object_ref()?, 0, &mut values).map(|()| values)
}

/// The members of `source`, if it is a set and `method` would visit just those.
fn plain_members(source: &JsValue, method: &JsObject, context: &Context) -> Option<Vec<JsValue>> {
    let source = source.object_ref().filter(|_| originals(context).set.is_plain(method))?;
    let set = source.downcast_ref::<OrderedSet>()?;
    let mut members = Vec::with_capacity(set.len());
    members.extend(set.iter().cloned());
    Some(members)
}

/// Everything that the iterator from `method` gives.
pub(crate) fn list(source: &JsValue, method: &JsObject, context: &mut Context) -> JsResult<Vec<JsValue>> {
    match plain_list(source, method, context).or_else(|| plain_members(source, method, context)) {
        Some(values) => Ok(values),
        None => source.get_iterator_from_method(method, context)?.into_list(context),
    }
}

/// Gives `visit` each value of the iterator from `method`, and closes that iterator if `visit` fails.
pub(crate) fn each(
    source: &JsValue,
    method: &JsObject,
    context: &mut Context,
    mut visit: impl FnMut(JsValue, &mut Context) -> JsResult<()>,
) -> JsResult<()> {
    let mut iterator = source.get_iterator_from_method(method, context)?;
    while let Some(value) = iterator.step_value(context)? {
        if let Err(error) = visit(value, context) {
            return iterator.close(Err(error), context).map(drop);
        }
    }
    Ok(())
}
