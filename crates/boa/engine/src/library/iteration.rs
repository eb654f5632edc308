//! The builtin iterators' prototypes, and stepping those iterators without calling `next` or
//! making a result object.

use boa_gc::{Finalize, Trace};

use super::slots::bits;
use super::{define, library};
use crate::builtins::array::ArrayIterator;
use crate::builtins::iterable::{IteratorRecord, create_iter_result_object};
use crate::builtins::map::MapIterator;
use crate::builtins::object::for_in_iterator::ForIn;
use crate::builtins::set::SetIterator;
use crate::builtins::string::StringIterator;
use crate::object::shape::template::ObjectTemplate;
use crate::object::{NativeObject, RefMut};
use crate::realm::Realm;
use crate::{Context, JsObject, JsResult, JsValue, js_error, js_string};

/// The state of a builtin iterator.
pub(crate) trait Step: NativeObject + Sized {
    /// The next value, or `None` at the end.
    fn step(iterator: &JsObject<Self>, context: &mut Context) -> JsResult<Option<JsValue>>;
}

/// One kind of iterator that scripts can hold.
#[derive(Trace, Finalize)]
pub(crate) struct Kind {
    template: ObjectTemplate,
    original_next: JsValue,
}

impl Kind {
    fn new<T: Step>(realm: &Realm, prototype: JsObject, tag: &str) -> Self {
        let original_next = define::function(realm, js_string!("next"), 0, next::<T>);
        prototype.set_prototype(Some(realm.intrinsics().constructors().iterator().prototype()));
        define::hidden(&prototype, js_string!("next"), original_next.clone());
        define::tag(&prototype, tag.into());
        let mut template = realm.intrinsics().templates().ordinary_object().clone();
        template.set_prototype(prototype);
        Self { template, original_next: original_next.into() }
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
}

pub(super) fn install(realm: &Realm) -> Iterators {
    let prototypes = realm.intrinsics().objects().iterator_prototypes();
    Iterators {
        array: Kind::new::<ArrayIterator>(realm, prototypes.array(), "Array Iterator"),
        map: Kind::new::<MapIterator>(realm, prototypes.map(), "Map Iterator"),
        set: Kind::new::<SetIterator>(realm, prototypes.set(), "Set Iterator"),
        string: Kind::new::<StringIterator>(realm, prototypes.string(), "String Iterator"),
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
    let Iterators { array, map, set, string } = iterators(context);
    match bits(next) {
        next if next == bits(&array.original_next) => step::<ArrayIterator>(iterator, context),
        next if next == bits(&map.original_next) => step::<MapIterator>(iterator, context),
        next if next == bits(&set.original_next) => step::<SetIterator>(iterator, context),
        next if next == bits(&string.original_next) => step::<StringIterator>(iterator, context),
        // No script sees the iterator of a `for`-`in` loop, so it has no method.
        _ if next.is_undefined() => step::<ForIn>(iterator, context),
        _ => None,
    }
}

/// The result of the innermost loop's last step, made now if the step made none. `for await` awaits it.
pub(crate) fn last_result(context: &mut Context) -> JsValue {
    let Some(record) = context.vm.frame().iterators.last() else { return JsValue::undefined() };
    match record.stepped.clone() {
        Some(value) => create_iter_result_object(value, record.done(), context),
        None => record.last_result().object().clone().into(),
    }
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
