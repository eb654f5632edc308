//! `Array`.
//!
//! Each method has a general form, which works on any array-like through its properties. Where moving or searching
//! the stored elements is known to come to the same, it does that instead.

mod array_iterator;
mod callbacks;
mod construct;
mod copying;
#[cfg(feature = "experimental")]
mod from_async;
mod length;
mod mutating;
mod searching;
mod sorting;

use boa_gc::{Finalize, Trace};

pub(crate) use self::{array_iterator::ArrayIterator, length::ARRAY_EXOTIC_INTERNAL_METHODS};
use super::{BuiltInBuilder, BuiltInConstructor, BuiltInObject, IntrinsicObject, OrdinaryObject};
use crate::{
    Context, JsData, JsObject, JsResult, JsString, JsSymbol, JsValue,
    context::intrinsics::{Intrinsics, StandardConstructor, StandardConstructors},
    js_error, js_string,
    library::{array::join, slots::put},
    native_function::NativeFunctionPointer,
    object::internal_methods::InternalObjectMethods,
    property::{Attribute, PropertyNameKind},
    realm::Realm,
    string::StaticJsStrings,
};

/// The greatest length of an array-like.
const LONGEST: u64 = (1 << 53) - 1;

/// The data of an array. It is empty, since the elements are kept with the properties.
#[derive(Debug, Clone, Copy, Trace, Finalize)]
#[boa_gc(empty_trace)]
pub(crate) struct Array;

impl JsData for Array {
    fn internal_methods(&self) -> &'static InternalObjectMethods {
        &ARRAY_EXOTIC_INTERNAL_METHODS
    }
}

macro_rules! methods {
    ($($name:literal $length:literal $body:path,)*) => {
        [$((js_string!($name), $length, $body as NativeFunctionPointer),)*]
    };
}

impl IntrinsicObject for Array {
    fn init(realm: &Realm) {
        let objects = realm.intrinsics().objects();
        let intrinsic = |function: crate::object::JsFunction, name, body| {
            BuiltInBuilder::callable_with_object(realm, function.into(), body).name(name).build()
        };
        let values = intrinsic(objects.array_prototype_values(), js_string!("values"), Self::values);
        let to_string =
            intrinsic(objects.array_prototype_to_string(), js_string!("toString"), Self::to_string);
        let species = BuiltInBuilder::callable(realm, |this, _, _| Ok(this.clone()));
        let species = species.name(js_string!("get [Symbol.species]")).build();

        let mut builder = BuiltInBuilder::from_standard_constructor::<Self>(realm)
            .static_method(Self::is_array, js_string!("isArray"), 1)
            .static_method(Self::from, js_string!("from"), 1)
            .static_method(Self::of, js_string!("of"), 0)
            .static_accessor(JsSymbol::species(), Some(species), None, Attribute::CONFIGURABLE)
            .property(StaticJsStrings::LENGTH, 0, Attribute::WRITABLE);
        #[cfg(feature = "experimental")]
        {
            builder = builder.static_method(Self::from_async, js_string!("fromAsync"), 1);
        }
        for (name, length, body) in methods! {
            "at" 1 Self::at, "concat" 1 Self::concat, "copyWithin" 2 Self::copy_within, "fill" 1 Self::fill,
            "find" 1 Self::find, "findIndex" 1 Self::find_index, "findLast" 1 Self::find_last,
            "findLastIndex" 1 Self::find_last_index, "lastIndexOf" 1 Self::last_index_of, "pop" 0 Self::pop,
            "push" 1 Self::push, "reverse" 0 Self::reverse, "shift" 0 Self::shift, "unshift" 1 Self::unshift,
            "slice" 2 Self::slice, "sort" 1 Self::sort, "splice" 2 Self::splice, "includes" 1 Self::includes,
            "indexOf" 1 Self::index_of, "join" 1 join::join, "keys" 0 Self::keys, "entries" 0 Self::entries,
            "forEach" 1 Self::for_each, "filter" 1 Self::filter, "flat" 0 Self::flat, "flatMap" 1 Self::flat_map,
            "map" 1 Self::map, "every" 1 Self::every, "some" 1 Self::some, "reduce" 1 Self::reduce,
            "reduceRight" 1 Self::reduce_right, "toReversed" 0 Self::to_reversed, "toSorted" 1 Self::to_sorted,
            "toSpliced" 2 Self::to_spliced, "with" 2 Self::with, "toLocaleString" 0 join::to_locale_string,
        } {
            builder = builder.method(body, name, length);
        }
        let hidden = Attribute::WRITABLE | Attribute::CONFIGURABLE;
        builder
            .property(js_string!("values"), values.clone(), hidden)
            .property(js_string!("toString"), to_string, hidden)
            .property(JsSymbol::iterator(), values, hidden)
            .property(JsSymbol::unscopables(), unscopables(), Attribute::CONFIGURABLE)
            .build();
    }

    fn get(intrinsics: &Intrinsics) -> JsObject {
        intrinsics.constructors().array().constructor()
    }
}

/// The methods that `with` does not see, because they are newer than code that uses their names for variables.
fn unscopables() -> JsObject {
    let names = "at copyWithin entries fill find findIndex findLast findLastIndex flat flatMap includes keys \
                 toReversed toSorted toSpliced values";
    let object = JsObject::with_null_proto();
    names.split(' ').for_each(|name| put(&object, &JsString::from(name).into(), true.into()));
    object
}

impl BuiltInObject for Array {
    const NAME: JsString = StaticJsStrings::ARRAY;
}

impl BuiltInConstructor for Array {
    const PROTOTYPE_STORAGE_SLOTS: usize = 41;
    const CONSTRUCTOR_STORAGE_SLOTS: usize = 6;
    const CONSTRUCTOR_ARGUMENTS: usize = 1;
    const STANDARD_CONSTRUCTOR: fn(&StandardConstructors) -> &StandardConstructor =
        StandardConstructors::array;

    fn constructor(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        construct::construct(new_target, args, context).map(Into::into)
    }
}

impl Array {
    pub(crate) fn values(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        Ok(ArrayIterator::create_array_iterator(this.to_object(context)?, PropertyNameKind::Value, context))
    }

    fn keys(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        Ok(ArrayIterator::create_array_iterator(this.to_object(context)?, PropertyNameKind::Key, context))
    }

    fn entries(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        Ok(ArrayIterator::create_array_iterator(
            this.to_object(context)?,
            PropertyNameKind::KeyAndValue,
            context,
        ))
    }

    pub(crate) fn to_string(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let array = this.to_object(context)?;
        match array.get(js_string!("join"), context)?.as_callable() {
            Some(join) => join.call(&array.into(), &[], context),
            None => OrdinaryObject::to_string(&array.into(), &[], context),
        }
    }

    /// Where an index that may count from the end points in `len` elements. `undefined` is the start.
    #[inline]
    pub(super) fn get_relative_start(context: &mut Context, index: &JsValue, len: u64) -> JsResult<u64> {
        let index = integer(index, context)?;
        Ok(if index < 0 { len.saturating_add_signed(index) } else { len.min(index as u64) })
    }

    /// As [`get_relative_start`](Self::get_relative_start), but `undefined` is the end.
    #[inline]
    pub(super) fn get_relative_end(context: &mut Context, index: &JsValue, len: u64) -> JsResult<u64> {
        if index.is_undefined() { Ok(len) } else { Self::get_relative_start(context, index, len) }
    }
}

/// `ToIntegerOrInfinity`, where the infinities are the ends of the type.
#[inline]
fn integer(value: &JsValue, context: &mut Context) -> JsResult<i64> {
    match value.small_integer() {
        Some(integer) => Ok(integer.into()),
        None if value.is_undefined() => Ok(0),
        None => Ok(value.to_number(context)? as i64),
    }
}

fn check_length(len: u64) -> JsResult<u64> {
    if len <= LONGEST { Ok(len) } else { Err(js_error!(TypeError: "Invalid array length")) }
}

/// The receiver of a method, with the length that it had when the method began.
struct List {
    object: JsObject,
    len: u64,
}

impl List {
    #[inline(always)]
    fn of(this: &JsValue, context: &mut Context) -> JsResult<Self> {
        let object = match this.object_ref() {
            Some(object) => object.clone(),
            None => this.to_object(context)?,
        };
        Ok(Self { len: object.length_of_array_like(context)?, object })
    }

    #[inline(always)]
    fn stored(&self, index: u64) -> Option<JsValue> {
        self.object.try_element(index.try_into().ok()?)
    }

    /// The element `index`, unless that is a hole.
    #[inline(always)]
    fn element(&self, index: u64, context: &mut Context) -> JsResult<Option<JsValue>> {
        context.poll_interrupt()?;
        self.stored(index).map_or_else(|| self.object.try_get(index, context), |value| Ok(Some(value)))
    }

    /// The element `index`, or `undefined` for a hole.
    #[inline(always)]
    fn get(&self, index: u64, context: &mut Context) -> JsResult<JsValue> {
        context.poll_interrupt()?;
        self.stored(index).map_or_else(|| self.object.get(index, context), Ok)
    }

    /// Assigns an element, or deletes it for `None`.
    fn set(&self, index: u64, value: Option<JsValue>, context: &mut Context) -> JsResult<()> {
        match value {
            Some(value) => self.object.set(index, value, true, context).map(drop),
            None => self.object.delete_property_or_throw(index, context).map(drop),
        }
    }

    /// The stored elements, if they are all that reading could show, and the length has not changed.
    #[inline(always)]
    fn readable(&self) -> Option<&crate::object::Elements> {
        let properties = self.object.properties();
        let elements =
            properties.array_elements().filter(|elements| u64::from(elements.length()) == self.len)?;
        (elements.is_dense() && properties.shape.inherits_no_elements()).then_some(elements)
    }

    /// The stored elements, if they can also be changed freely, and each index has a place in their run.
    #[inline(always)]
    fn movable(&self) -> Option<&crate::object::Elements> {
        let elements =
            self.object.open_elements().filter(|elements| u64::from(elements.length()) == self.len)?;
        (elements.is_laid_out() || elements.lay_out()).then_some(elements)
    }
}

/// `CreateDataPropertyOrThrow` for an element of a result.
#[inline(always)]
fn define(result: &JsObject, index: u64, mut value: JsValue, context: &mut Context) -> JsResult<()> {
    if let Some(elements) = result.open_elements().filter(|_| index < u32::MAX.into()) {
        let Err(refused) = elements.put_plain(index as u32, value) else { return Ok(()) };
        value = refused;
    }
    result.create_data_property_or_throw(index, value, context).map(drop)
}

#[inline]
fn set_length(array: &JsObject, len: u64, context: &mut Context) -> JsResult<()> {
    if array
        .open_elements()
        .zip(u32::try_from(len).ok())
        .is_some_and(|(elements, len)| elements.set_length(len))
    {
        return Ok(());
    }
    array.set(StaticJsStrings::LENGTH, len, true, context).map(drop)
}
