//! Arrays whose elements lie in one vector: element access for every builtin, and shortcuts for
//! the methods that move or search many elements.

pub(crate) mod join;
mod methods;
pub(crate) mod sort;

use std::cell::RefCell;

use boa_gc::{Finalize, Trace};

use super::library;
use super::slots::{Watched, has_elements, is_shaped_like};
use crate::object::{CONSTRUCTOR, PropertyMap};
use crate::property::PropertyKey;
use crate::realm::Realm;
use crate::{Context, JsError, JsObject, JsResult, JsSymbol, JsValue, js_error};

/// The most elements that an array holds, as in V8. Its `length` may be greater.
const MOST_ELEMENTS: usize = (1 << 27) - 2;
/// The most arguments that an array-like can supply to a call.
const MOST_ARGUMENTS: u64 = 1 << 24;

/// Evaluates to `Some($body)` with `$vector` bound to the elements, whatever their type, if they are dense.
macro_rules! with_dense {
    ($elements:expr, |$vector:ident| $body:expr) => {
        match $elements {
            $crate::object::IndexedProperties::DenseI32($vector) => Some($body),
            $crate::object::IndexedProperties::DenseF64($vector) => Some($body),
            $crate::object::IndexedProperties::DenseElement($vector) => Some($body),
            _ => None,
        }
    };
}
use with_dense;

#[derive(Trace, Finalize)]
pub(super) struct Arrays {
    prototype: JsObject,
    object_prototype: JsObject,
    constructor: Watched,
    species: Watched,
    /// The addresses of the arrays that are being joined, so that a cycle ends.
    #[unsafe_ignore_trace]
    joining: RefCell<Vec<u64>>,
}

pub(super) fn install(realm: &Realm) -> Arrays {
    let constructors = realm.intrinsics().constructors();
    let prototype = constructors.array().prototype();
    methods::install(&prototype);
    Arrays {
        constructor: Watched::new(prototype.clone(), [CONSTRUCTOR.into()]),
        species: Watched::new(constructors.array().constructor(), [JsSymbol::species().into()]),
        object_prototype: constructors.object().prototype(),
        prototype,
        joining: RefCell::default(),
    }
}

#[cold]
fn too_many_elements() -> JsError {
    js_error!(RangeError: "Invalid array length")
}

/// Whether no prototype of a plain array has an element, which a hole would show or a store would meet.
#[inline]
fn inherits_no_elements(context: &Context) -> bool {
    let Arrays { prototype, object_prototype, .. } = &library(context).arrays;
    let prototype = prototype.borrow();
    !has_elements(&prototype.properties)
        && prototype.prototype().as_ref() == Some(object_prototype)
        && !has_elements(&object_prototype.borrow().properties)
}

/// Whether `object` is an extensible array of this realm, with no named property but a writable `length`.
#[inline]
fn is_plain(object: &JsObject, context: &Context) -> bool {
    let borrowed = object.borrow();
    object.is_array()
        && borrowed.extensible
        && is_shaped_like(&borrowed.properties, context.intrinsics().templates().array())
}

/// Whether the methods of `object` make ordinary arrays.
#[inline]
pub(crate) fn has_default_species(object: &JsObject, context: &Context) -> bool {
    let arrays = &library(context).arrays;
    is_plain(object, context) && arrays.constructor.is_intact() && arrays.species.is_intact()
}

#[inline]
fn stored_length(properties: &PropertyMap) -> Option<usize> {
    usize::try_from(properties.storage.first()?.as_i32()?).ok()
}

/// The length of an array that is dense and has no holes.
#[inline]
fn packed_length(object: &JsObject) -> Option<usize> {
    if !object.is_array() {
        return None;
    }
    let properties = &object.borrow().properties;
    with_dense!(&properties.indexed_properties, |elements| elements.len())
        .filter(|len| stored_length(properties) == Some(*len))
}

/// The elements of an array that is dense and has no holes.
fn packed_elements(object: &JsObject) -> Option<Vec<JsValue>> {
    packed_length(object)?;
    with_dense!(&object.borrow().properties.indexed_properties, |elements| elements
        .iter()
        .cloned()
        .map(JsValue::new)
        .collect())
}

impl JsObject {
    /// The element at `key`, if this is an array that holds it densely. Every loop of a builtin over
    /// elements comes through here or [`Self::store_element`], so these also poll for interrupts.
    #[inline]
    pub(crate) fn load_element(&self, key: &PropertyKey, context: &mut Context) -> JsResult<Option<JsValue>> {
        let PropertyKey::Index(index) = key else { return Ok(None) };
        context.poll_interrupt()?;
        Ok(if self.is_array() { self.borrow().properties.get_dense_property(index.get()) } else { None })
    }

    /// Overwrites or appends an element of a dense array, if that is all that an assignment (or,
    /// without `assign`, a definition) would do.
    #[inline]
    pub(crate) fn store_element(
        &self,
        key: &PropertyKey,
        value: &JsValue,
        assign: bool,
        context: &mut Context,
    ) -> JsResult<bool> {
        let PropertyKey::Index(index) = key else { return Ok(false) };
        if assign {
            context.poll_interrupt()?;
        }
        if !self.is_array() {
            return Ok(false);
        }
        if self.borrow_mut().properties.set_dense_property(index.get(), value) {
            return Ok(true);
        }
        if !is_plain(self, context) || (assign && !inherits_no_elements(context)) {
            return Ok(false);
        }
        let (index, properties) = (index.get() as usize, &mut self.borrow_mut().properties);
        if with_dense!(&properties.indexed_properties, |elements| elements.len()) != Some(index) {
            return Ok(false);
        }
        if index >= MOST_ELEMENTS {
            return Err(too_many_elements());
        }
        properties.indexed_properties.push_dense(value);
        if stored_length(properties) == Some(index) {
            properties.storage[0] = JsValue::new(index + 1);
        }
        Ok(true)
    }
}

/// Refuses to collect more values than an array can hold.
#[inline]
pub(crate) fn check_count(count: usize) -> JsResult<()> {
    if count > MOST_ELEMENTS { Err(too_many_elements()) } else { Ok(()) }
}

/// The arguments that an array-like of `len` supplies, if they can be copied without running a script.
pub(crate) fn argument_list(list: &JsObject, len: u64) -> JsResult<Option<Vec<JsValue>>> {
    if len > MOST_ARGUMENTS {
        return Err(js_error!(RangeError: "Maximum call stack size exceeded"));
    }
    Ok(packed_elements(list))
}

/// Adds an element to the array that a literal is building.
pub(crate) fn append(array: &JsValue, element: JsValue, context: &mut Context) -> JsResult<()> {
    let array = array.to_object(context)?;
    array.create_data_property(array.length_of_array_like(context)?, element, context).map(drop)
}

/// Drops the dense elements from `len` on, when an array's `length` shrinks.
pub(crate) fn truncate(array: &JsObject, len: u32) {
    with_dense!(&mut array.borrow_mut().properties.indexed_properties, |elements| elements
        .truncate(len as usize));
}

/// The indices from `first` on of an array that is not dense.
pub(crate) fn sparse_keys_from(array: &JsObject, first: u32) -> Vec<u32> {
    let properties = &array.borrow().properties;
    let none = with_dense!(&properties.indexed_properties, |_elements| Vec::new());
    none.unwrap_or_else(|| properties.index_property_keys().filter(|index| *index >= first).collect())
}
