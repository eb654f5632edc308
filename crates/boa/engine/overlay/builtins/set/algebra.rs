//! The methods that combine or compare a `Set` with anything that has `size`, `has` and `keys`.

use super::{Cursor, OrderedSet, Set, with};
use crate::builtins::iterable::IteratorRecord;
use crate::library::standard::{callback, plain_instance};
use crate::{Context, JsArgs, JsObject, JsResult, JsValue, js_error, js_string};

/// A set and the argument of its method. Any script that runs may change either.
struct Operands<'a> {
    this: &'a JsValue,
    method: &'static str,
    other: &'a JsValue,
    other_size: f64,
    has: JsObject,
    keys: JsObject,
}

impl<'a> Operands<'a> {
    fn new(
        this: &'a JsValue,
        args: &'a [JsValue],
        method: &'static str,
        context: &mut Context,
    ) -> JsResult<Self> {
        with(this, method, |_| ())?;
        let other = args.get_or_undefined(0);
        let object = other
            .as_object()
            .ok_or_else(|| js_error!(TypeError: "Set.prototype.{} argument must be an object", method))?;
        let other_size = object.get(js_string!("size"), context)?.to_number(context)?.trunc();
        if other_size.is_nan() {
            return Err(js_error!(TypeError: "The .size property is NaN"));
        }
        if other_size < 0.0 {
            return Err(js_error!(RangeError: "'{}' is an invalid size", other_size));
        }
        let has = callback(&object.get(js_string!("has"), context)?)?;
        Ok(Self {
            this,
            method,
            other,
            other_size,
            has,
            keys: callback(&object.get(js_string!("keys"), context)?)?,
        })
    }

    fn size(&self) -> JsResult<f64> {
        with(self.this, self.method, |set| set.len() as f64)
    }

    fn copy(&self) -> JsResult<OrderedSet> {
        with(self.this, self.method, |set| set.clone())
    }

    fn next(&self, cursor: &mut Cursor) -> JsResult<Option<JsValue>> {
        with(self.this, self.method, |set| set.advance(cursor))
    }

    fn this_has(&self, value: &JsValue) -> JsResult<bool> {
        with(self.this, self.method, |set| set.contains(value))
    }

    fn other_has(&self, value: &JsValue, context: &mut Context) -> JsResult<bool> {
        context.poll_interrupt()?;
        Ok(self.has.call(self.other, std::slice::from_ref(value), context)?.to_boolean())
    }

    fn other_keys(&self, context: &mut Context) -> JsResult<IteratorRecord> {
        self.other.get_iterator_from_method(&self.keys, context)
    }

    /// Whether the other's `has` answers `wanted` for every member.
    fn all_members(&self, wanted: bool, context: &mut Context) -> JsResult<bool> {
        let mut cursor = Cursor::default();
        while let Some(member) = self.next(&mut cursor)? {
            if self.other_has(&member, context)? != wanted {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether this set's answer is `wanted` for every key of the other.
    fn all_keys(&self, wanted: bool, context: &mut Context) -> JsResult<bool> {
        let mut keys = self.other_keys(context)?;
        while let Some(key) = keys.step_value(context)? {
            if self.this_has(&key)? != wanted {
                return keys.close(Ok(JsValue::undefined()), context).map(|_| false);
            }
        }
        Ok(true)
    }
}

/// Makes a `Set` of `result` once `change` has seen every one of `keys`.
fn folded(
    mut keys: IteratorRecord,
    mut result: OrderedSet,
    context: &mut Context,
    change: impl Fn(&mut OrderedSet, JsValue) -> JsResult<bool>,
) -> JsResult<JsValue> {
    while let Some(key) = keys.step_value(context)? {
        change(&mut result, key)?;
    }
    Ok(plain_instance::<Set>(result, context).into())
}

pub(super) fn union(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let sets = Operands::new(this, args, "union", context)?;
    folded(sets.other_keys(context)?, sets.copy()?, context, |result, key| Ok(result.add(key)))
}

pub(super) fn symmetric_difference(
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let sets = Operands::new(this, args, "symmetricDifference", context)?;
    folded(sets.other_keys(context)?, sets.copy()?, context, |result, key| {
        Ok(if sets.this_has(&key)? { result.delete(&key) } else { result.add(key) })
    })
}

pub(super) fn intersection(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let sets = Operands::new(this, args, "intersection", context)?;
    let (mut result, mut cursor) = (OrderedSet::new(), Cursor::default());
    if sets.size()? > sets.other_size {
        return folded(sets.other_keys(context)?, result, context, |result, key| {
            Ok(sets.this_has(&key)? && result.add(key))
        });
    }
    while let Some(member) = sets.next(&mut cursor)? {
        if sets.other_has(&member, context)? {
            result.add(member);
        }
    }
    Ok(plain_instance::<Set>(result, context).into())
}

pub(super) fn difference(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let sets = Operands::new(this, args, "difference", context)?;
    let (mut result, mut cursor) = (sets.copy()?, Cursor::default());
    if sets.size()? > sets.other_size {
        return folded(sets.other_keys(context)?, result, context, |result, key| Ok(result.delete(&key)));
    }
    while let Some(member) = result.advance(&mut cursor) {
        if sets.other_has(&member, context)? {
            result.delete(&member);
        }
    }
    Ok(plain_instance::<Set>(result, context).into())
}

pub(super) fn is_subset_of(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let sets = Operands::new(this, args, "isSubsetOf", context)?;
    Ok((sets.size()? <= sets.other_size && sets.all_members(true, context)?).into())
}

pub(super) fn is_superset_of(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let sets = Operands::new(this, args, "isSupersetOf", context)?;
    Ok((sets.size()? >= sets.other_size && sets.all_keys(true, context)?).into())
}

pub(super) fn is_disjoint_from(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let sets = Operands::new(this, args, "isDisjointFrom", context)?;
    if sets.size()? <= sets.other_size {
        sets.all_members(false, context)
    } else {
        sets.all_keys(false, context)
    }
    .map(JsValue::from)
}
