//! What arrays share with typed arrays and with the interpreter, and what they keep for each realm.

pub(crate) mod join;
pub(crate) mod sort;

use std::cell::RefCell;

use boa_gc::{Finalize, Trace};

use super::library;
use super::slots::{Watched, bits};
use crate::builtins::Array;
pub(crate) use crate::object::MOST_ELEMENTS;
use crate::object::{CONSTRUCTOR, PropertyCache, Read};
use crate::realm::Realm;
use crate::{Context, JsError, JsObject, JsResult, JsSymbol, JsValue, js_error};

#[derive(Trace, Finalize)]
pub(super) struct Arrays {
    constructor: JsValue,
    constructor_cache: PropertyCache,
    species: Watched,
    /// The addresses of the arrays that are being joined, so that a cycle ends.
    #[unsafe_ignore_trace]
    joining: RefCell<Vec<u64>>,
}

pub(super) fn install(realm: &Realm) -> Arrays {
    let constructor = realm.intrinsics().constructors().array().constructor();
    Arrays {
        species: Watched::new(constructor.clone(), [JsSymbol::species().into()]),
        constructor: constructor.into(),
        constructor_cache: PropertyCache::default(),
        joining: RefCell::default(),
    }
}

/// Whether `object` is an array whose methods make plain arrays of this realm.
#[inline]
pub(crate) fn has_default_species(object: &JsObject, context: &Context) -> bool {
    let Arrays { constructor, constructor_cache: cache, species, .. } = &library(context).arrays;
    let found = cache.try_get(object).map_or_else(|| cache.get(object, &CONSTRUCTOR.into()), Read::Value);
    object.is_array()
        && matches!(found, Read::Value(found) if bits(&found) == bits(constructor))
        && species.is_intact()
}

/// Adds to `target` the elements from `first` on of an array that has no holes.
pub(crate) fn copy_elements(array: &JsObject, first: usize, target: &mut impl Extend<JsValue>) -> Option<()> {
    array.properties().array_elements().filter(|elements| elements.is_laid_out())?.peek(|run| {
        let values = run.get(first..).filter(|values| !values.iter().any(JsValue::is_uninitialized))?;
        target.extend(values.iter().cloned());
        Some(())
    })
}

/// Refuses to collect more values than an array can hold.
#[inline]
pub(crate) fn check_count(count: usize) -> JsResult<()> {
    let fits = count <= MOST_ELEMENTS && crate::host::may_allocate(count * size_of::<JsValue>());
    if fits { Ok(()) } else { Err(too_many()) }
}

#[cold]
fn too_many() -> JsError {
    js_error!(RangeError: "Invalid array length")
}

/// An empty array with room for the results of a typical search, for [`append_element`].
#[inline]
pub(crate) fn growing(context: &Context) -> JsObject {
    let array = Array::from_values(std::iter::empty(), context);
    array.properties().elements().map(|elements| elements.try_reserve_exact(16));
    array
}

/// Adds an element to an array that no script has seen.
#[inline(always)]
pub(crate) fn append_element(array: &JsObject, value: JsValue) -> JsResult<()> {
    if array.push_value(value) { Ok(()) } else { Err(too_many()) }
}
