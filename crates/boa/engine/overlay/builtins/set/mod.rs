//! `Set`.

mod algebra;
pub mod ordered_set;
mod set_iterator;

use ordered_set::OrderedSet;
pub(crate) use set_iterator::SetIterator;

use super::map::adder;
use super::map::ordered_map::Cursor;
use crate::context::intrinsics::StandardConstructors;
use crate::library::originals::{each, iterator_method, originals, plain_list};
use crate::library::standard::{
    Intrinsic, Method, Standard, alias, callback, incompatible, instance, methods, prototype_for, require_new,
};
use crate::property::PropertyNameKind;
use crate::realm::Realm;
use crate::{Context, JsArgs, JsObject, JsResult, JsString, JsSymbol, JsValue, js_string};

pub(crate) struct Set;

impl Standard for Set {
    const CLASS: JsString = js_string!("Set");
    const INTRINSIC: Intrinsic = StandardConstructors::set;
    const LENGTH: usize = 0;
    const IS_TAGGED: bool = true;
    const HAS_SPECIES: bool = true;
    const GETTERS: &[Method] = methods!["size" 0 |this, _, _| with(this, "size", |set| set.len().into())];
    const METHODS: &[Method] = methods![
        "has" 1 |this, args, _| with(this, "has", |set| set.contains(args.get_or_undefined(0)).into()),
        "add" 1 Self::add,
        "delete" 1 |this, args, _| with(this, "delete", |set| set.delete(args.get_or_undefined(0)).into()),
        "clear" 0 |this, _, _| with(this, "clear", OrderedSet::clear).map(|()| JsValue::undefined()),
        "entries" 0 |this, _, context| iterate(this, "entries", PropertyNameKind::KeyAndValue, context),
        "forEach" 1 Self::for_each,
        "values" 0 Self::values,
        "union" 1 algebra::union,
        "intersection" 1 algebra::intersection,
        "difference" 1 algebra::difference,
        "symmetricDifference" 1 algebra::symmetric_difference,
        "isSubsetOf" 1 algebra::is_subset_of,
        "isSupersetOf" 1 algebra::is_superset_of,
        "isDisjointFrom" 1 algebra::is_disjoint_from,
    ];

    fn construct(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        /// A list may be mostly repeats, so no more room than this is made ahead.
        const MOST_RESERVED: usize = 4096;
        require_new::<Self>(new_target)?;
        let object =
            instance(prototype_for(new_target, Self::INTRINSIC, context)?, OrderedSet::new(), context);
        let (this, source) = (JsValue::from(object.clone()), args.get_or_undefined(0));
        if source.is_null_or_undefined() {
            return Ok(this);
        }
        let adder = adder(&object, js_string!("add"), context)?;
        let method = iterator_method(source, context)?;
        if Some(&*adder) != originals(context).set_add.as_object().as_ref() {
            each(source, &method, context, |member, context| {
                JsObject::call(&adder, &this, &[member], context).map(drop)
            })?;
        } else if let Some(members) = plain_list(source, &method, context) {
            with(&this, "add", |set| {
                set.reserve(members.len().min(MOST_RESERVED));
                for member in members {
                    set.add(member);
                }
            })?;
        } else if source.object_ref().is_some_and(|source| source.is::<OrderedSet>())
            && originals(context).set.is_plain(&method)
            && with(&this, "add", |set| set.full_len() == 0)?
        {
            let copy = with(source, "values", |set| set.clone())?;
            with(&this, "add", |set| *set = copy)?;
        } else {
            each(source, &method, context, |member, _| with(&this, "add", |set| set.add(member)).map(drop))?;
        }
        Ok(this)
    }

    fn complete(_: &Realm, _: &JsObject, prototype: &JsObject) {
        alias(prototype, js_string!("keys"), js_string!("values"));
        alias(prototype, JsSymbol::iterator(), js_string!("values"));
    }
}

/// Lends the members of `this` to `act`, which runs no script and makes no object.
#[inline]
fn with<T>(this: &JsValue, method: &str, act: impl FnOnce(&mut OrderedSet) -> T) -> JsResult<T> {
    let result =
        this.object_ref().and_then(|object| object.downcast_mut::<OrderedSet>().map(|mut set| act(&mut set)));
    result.ok_or_else(|| incompatible("Set", method, this))
}

fn iterate(this: &JsValue, method: &str, kind: PropertyNameKind, context: &Context) -> JsResult<JsValue> {
    let set = this
        .as_object()
        .and_then(|object| object.downcast().ok())
        .ok_or_else(|| incompatible("Set", method, this))?;
    Ok(SetIterator::create_set_iterator(set, kind, context))
}

impl Set {
    pub(crate) fn add(this: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
        with(this, "add", |set| set.add(args.get_or_undefined(0).clone())).map(|_| this.clone())
    }

    pub(crate) fn values(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        iterate(this, "values", PropertyNameKind::Value, context)
    }

    pub(crate) fn for_each(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        with(this, "forEach", |_| ())?;
        let (visit, mut passed) =
            (callback(args.get_or_undefined(0))?, [JsValue::undefined(), JsValue::undefined(), this.clone()]);
        Self::for_each_native(this, |member| {
            context.poll_interrupt()?;
            (passed[0], passed[1]) = (member.clone(), member);
            visit.call(args.get_or_undefined(1), &passed, context).map(drop)
        })?;
        Ok(JsValue::undefined())
    }

    pub(crate) fn for_each_native(
        this: &JsValue,
        mut visit: impl FnMut(JsValue) -> JsResult<()>,
    ) -> JsResult<()> {
        let mut cursor = Cursor::default();
        while let Some(member) = with(this, "forEach", |set| set.advance(&mut cursor))? {
            visit(member)?;
        }
        Ok(())
    }
}
