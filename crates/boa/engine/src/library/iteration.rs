//! The builtin iterators' prototypes, and stepping those iterators without calling `next` or
//! making a result object.

use boa_gc::{Finalize, Trace};

use super::slots::bits;
use super::{define, library};
use crate::builtins::array::ArrayIterator;
use crate::builtins::iterable::{IteratorRecord, create_iter_result_object};
use crate::builtins::map::MapIterator;

use crate::builtins::set::SetIterator;
use crate::builtins::string::StringIterator;
use crate::object::shape::template::ObjectTemplate;
use crate::object::{NativeObject, PropertyCache, Read, RefMut};
use crate::property::PropertyKey;
use crate::realm::Realm;
use crate::{Context, JsObject, JsResult, JsSymbol, JsValue, js_error, js_string};

/// The state of a builtin iterator.
pub(crate) trait Step: NativeObject + Sized {
    /// The next value, or `None` at the end.
    fn step(iterator: &JsObject<Self>, context: &mut Context) -> JsResult<Option<JsValue>>;
}

/// One kind of iterator that scripts can hold.
#[derive(Trace, Finalize)]
pub(crate) struct Kind {
    template: ObjectTemplate,
    prototype: JsObject,
    original_next: JsValue,
}

impl Kind {
    fn new<T: Step>(realm: &Realm, prototype: JsObject, tag: &str) -> Self {
        let original_next = define::function(realm, js_string!("next"), 0, next::<T>);
        prototype.set_prototype(Some(realm.intrinsics().constructors().iterator().prototype()));
        define::hidden(&prototype, js_string!("next"), original_next.clone());
        define::tag(&prototype, tag.into());
        let mut template = realm.intrinsics().templates().ordinary_object().clone();
        template.set_prototype(prototype.clone());
        Self { template, prototype, original_next: original_next.into() }
    }

    pub(crate) fn create(&self, state: impl Step) -> JsValue {
        self.template.create(state, Vec::new()).into()
    }
}

#[derive(Trace, Finalize)]
pub(crate) struct Iterators {
    pub(crate) array: Kind,
    pub(crate) map: Kind,
    pub(crate) set: Kind,
    pub(crate) string: Kind,
    /// `Array.prototype.values`, as it began.
    array_values: JsValue,
    /// Where arrays have their `Symbol.iterator`, and their iterators `next`.
    caches: [PropertyCache; 2],
}

impl Iterators {
    /// Whether `object` is an array whose iteration only reads its elements, one after another.
    #[inline]
    pub(crate) fn iterates_plainly(&self, object: &JsObject) -> bool {
        #[inline(always)]
        fn has(
            object: &JsObject,
            key: impl FnOnce() -> PropertyKey,
            original: &JsValue,
            cache: &PropertyCache,
        ) -> bool {
            let read = cache.try_get(object).map_or_else(|| cache.get(object, &key()), Read::Value);
            matches!(read, Read::Value(value) if bits(&value) == bits(original))
        }
        object.is_array()
            && has(object, || JsSymbol::iterator().into(), &self.array_values, &self.caches[0])
            && has(
                &self.array.prototype,
                || js_string!("next").into(),
                &self.array.original_next,
                &self.caches[1],
            )
    }
}

pub(super) fn install(realm: &Realm) -> Iterators {
    let prototypes = realm.intrinsics().objects().iterator_prototypes();
    Iterators {
        array: Kind::new::<ArrayIterator>(realm, prototypes.array(), "Array Iterator"),
        map: Kind::new::<MapIterator>(realm, prototypes.map(), "Map Iterator"),
        set: Kind::new::<SetIterator>(realm, prototypes.set(), "Set Iterator"),
        string: Kind::new::<StringIterator>(realm, prototypes.string(), "String Iterator"),
        array_values: realm.intrinsics().objects().array_prototype_values().into(),
        caches: Default::default(),
    }
}

#[inline]
pub(crate) fn iterators(context: &Context) -> &Iterators {
    &library(context).iterators
}

pub(crate) fn next<T: Step>(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some(iterator) = this.as_object().and_then(|object| object.downcast::<T>().ok()) else {
        return Err(js_error!(TypeError: "next method called on incompatible receiver"));
    };
    let value = T::step(&iterator, context)?;
    let done = value.is_none();
    Ok(create_iter_result_object(value.unwrap_or_default(), done, context))
}

/// Steps `iterator` if it is a builtin one and `next` is its original method.
#[inline]
pub(crate) fn step_directly(
    iterator: &JsObject,
    next: &JsValue,
    context: &mut Context,
) -> Option<JsResult<Option<JsValue>>> {
    #[inline]
    fn step<T: Step>(iterator: &JsObject, context: &mut Context) -> Option<JsResult<Option<JsValue>>> {
        let iterator = iterator.clone().downcast::<T>().ok()?;
        Some(context.poll_interrupt().and_then(|()| T::step(&iterator, context)))
    }
    let Iterators { array, map, set, string, .. } = iterators(context);
    match bits(next) {
        next if next == bits(&array.original_next) => step::<ArrayIterator>(iterator, context),
        next if next == bits(&map.original_next) => step::<MapIterator>(iterator, context),
        next if next == bits(&set.original_next) => step::<SetIterator>(iterator, context),
        next if next == bits(&string.original_next) => step::<StringIterator>(iterator, context),

        _ => None,
    }
}

/// The iterator that a loop over `array` would have at `index`, if a script has given such iterators a `return`.
pub(crate) fn closable_array_iterator(array: JsObject, index: u32, context: &Context) -> Option<JsObject> {
    let kind = &iterators(context).array;
    if matches!(kind.prototype.read_name(&js_string!("return").into()), Read::Missing) {
        return None;
    }
    kind.create(ArrayIterator::at(array, index)).into_object()
}

/// The state of the iterator of `record`, if it is an array's and has its original `next`.
#[inline]
pub(crate) fn array_iterator<'a>(
    record: &'a IteratorRecord,
    realm: &Realm,
) -> Option<RefMut<'a, ArrayIterator>> {
    let is_original = bits(record.next_method()) == bits(&realm.library().iterators.array.original_next);
    is_original.then(|| record.iterator().downcast_mut())?
}
