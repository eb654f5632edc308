//! Making arrays.

use std::iter;

use super::{Array, List, define, length::valid_length, set_length};
use crate::{
    Context, JsArgs, JsObject, JsResult, JsSymbol, JsValue,
    context::intrinsics::StandardConstructors,
    js_error,
    library::{array::has_default_species, originals},
    object::{CONSTRUCTOR, internal_methods::get_prototype_from_constructor},
    vm::messages,
};

pub(super) fn construct(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsObject> {
    let prototype = if new_target.is_undefined() || is_intrinsic(new_target, context) {
        None
    } else {
        Some(get_prototype_from_constructor(new_target, StandardConstructors::array, context)?)
    };
    match args {
        [length] if length.is_number() => {
            Array::array_create(valid_length(length, context)?.into(), prototype, context)
        }
        _ if prototype.is_none() => Ok(Array::from_values(args.iter().cloned(), context)),
        _ => {
            let array = Array::array_create(0, prototype, context)?;
            array.properties().elements().inspect(|elements| elements.extend(args.iter().cloned()));
            Ok(array)
        }
    }
}

#[inline]
fn is_intrinsic(constructor: &JsValue, context: &Context) -> bool {
    constructor
        .object_ref()
        .is_some_and(|object| *object == context.intrinsics().constructors().array().constructor())
}

/// What `new this(len)` makes, or `new this()` without a length. It is a plain array if `this` is no constructor.
fn construct_from(this: &JsValue, len: Option<u64>, context: &mut Context) -> JsResult<JsObject> {
    match this.as_constructor().filter(|_| !is_intrinsic(this, context)) {
        Some(constructor) => constructor.construct(len.map(JsValue::from).as_slice(), None, context),
        None => Array::array_create(len.unwrap_or(0), None, context),
    }
}

impl Array {
    /// An array of `length` holes.
    #[inline]
    pub(crate) fn array_create(
        length: u64,
        prototype: Option<JsObject>,
        context: &mut Context,
    ) -> JsResult<JsObject> {
        let length = u32::try_from(length).map_err(|_| js_error!(RangeError: "Invalid array length"))?;
        let array = match prototype {
            Some(prototype) => JsObject::from_proto_and_data(prototype, Self),
            // A few holes are stored, so that their room is in the array's own allocation.
            None => Self::from_values(
                iter::repeat_n(JsValue::UNINITIALIZED, if length <= 8 { length as usize } else { 0 }),
                context,
            ),
        };
        array.properties().elements().map(|elements| elements.set_length(length));
        Ok(array)
    }

    pub(crate) fn create_array_from_list(
        values: impl IntoIterator<Item = JsValue>,
        context: &Context,
    ) -> JsObject {
        let mut values = values.into_iter();
        // The number that is certain gets its room at once.
        let certain = (0..values.size_hint().0).map(|_| values.next().unwrap_or_default());
        let array = Self::from_values(certain, context);
        values.for_each(|value| _ = array.push_value(value));
        array
    }

    /// The array of `length` holes that a method of `original` returns.
    #[inline]
    pub(crate) fn array_species_create(
        original: &JsObject,
        length: u64,
        context: &mut Context,
    ) -> JsResult<JsObject> {
        if has_default_species(original, context) || !original.is_array_abstract()? {
            return Self::array_create(length, None, context);
        }
        create_by_species(original, length, context)
    }

    pub(super) fn is_array(_: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
        Ok(args
            .get_or_undefined(0)
            .object_ref()
            .map_or(Ok(false), |object| object.is_array_abstract())?
            .into())
    }

    pub(super) fn of(this: &JsValue, items: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let result = construct_from(this, Some(items.len() as u64), context)?;
        (0..).zip(items).try_for_each(|(index, item)| define(&result, index, item.clone(), context))?;
        set_length(&result, items.len() as u64, context)?;
        Ok(result.into())
    }

    pub(super) fn from(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let [items, mapper, mapper_this] = [0, 1, 2].map(|index| args.get_or_undefined(index));
        if !mapper.is_undefined() && !mapper.is_callable() {
            return Err(messages::not_a_callback(mapper));
        }
        if items.is_null_or_undefined() {
            let name = if items.is_null() { "object null" } else { "undefined" };
            return Err(
                js_error!(TypeError: "{} is not iterable (cannot read property Symbol(Symbol.iterator))", name),
            );
        }
        let add = |result: &JsObject, index: u64, mut value: JsValue, context: &mut Context| {
            if let Some(mapper) = mapper.object_ref() {
                value = mapper.call(mapper_this, &[value, index.into()], context)?;
            }
            define(result, index, value, context)
        };
        let Some(iterate) = items.get_method(JsSymbol::iterator(), context)? else {
            let list = List::of(items, context)?;
            let result = construct_from(this, Some(list.len), context)?;
            (0..list.len).try_for_each(|index| add(&result, index, list.get(index, context)?, context))?;
            return set_length(&result, list.len, context).map(|()| result.into());
        };
        if mapper.is_undefined() && is_intrinsic(this, context) {
            let values = originals::list(items, &iterate, context)?;
            return Ok(Self::from_values(values.into_iter(), context).into());
        }
        let result = construct_from(this, None, context)?;
        let (mut iterator, mut len) = (items.get_iterator_from_method(&iterate, context)?, 0);
        while let Some(value) = iterator.step_value(context)? {
            if let Err(error) = add(&result, len, value, context) {
                return iterator.close(Err(error), context);
            }
            len += 1;
        }
        set_length(&result, len, context).map(|()| result.into())
    }
}

#[cold]
fn create_by_species(original: &JsObject, length: u64, context: &mut Context) -> JsResult<JsObject> {
    let mut species = original.get(CONSTRUCTOR, context)?;
    if let Some(constructor) = species.as_object() {
        // Another realm's arrays make this realm's.
        let realm =
            constructor.is_constructor().then(|| constructor.get_function_realm(context)).transpose()?;
        let is_foreign = realm.is_some_and(|realm| {
            realm != *context.realm()
                && constructor == realm.intrinsics().constructors().array().constructor()
        });
        species = if is_foreign { JsValue::null() } else { constructor.get(JsSymbol::species(), context)? };
        if species.is_null() {
            species = JsValue::undefined();
        }
    }
    match species.as_constructor() {
        Some(species) => species.construct(&[length.into()], None, context),
        None if species.is_undefined() => Array::array_create(length, None, context),
        None => Err(js_error!(TypeError: "object.constructor[Symbol.species] is not a constructor")),
    }
}
