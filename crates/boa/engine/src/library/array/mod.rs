//! Arrays whose elements lie in one vector: element access for every builtin, and shortcuts for
//! the methods that move or search many elements.

pub(crate) mod join;
mod methods;
pub(crate) mod sort;

use std::cell::RefCell;

use boa_gc::{Finalize, Trace};
use thin_vec::ThinVec;

use super::library;
use super::slots::{Watched, has_elements, is_shaped_like};
use crate::builtins::Array;
use crate::object::{CONSTRUCTOR, IndexedProperties, PropertyMap};
use crate::property::PropertyKey;
use crate::realm::Realm;
use crate::{Context, JsError, JsObject, JsResult, JsSymbol, JsValue, js_error};

/// The most elements that an array holds, as in V8. Its `length` may be greater.
pub(crate) const MOST_ELEMENTS: usize = (1 << 27) - 2;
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
    super::define::replace(&constructors.array().constructor(), crate::js_string!("from"), methods::from);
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

/// Adds to `target` the elements from `first` on of an array that is dense and has no holes.
pub(crate) fn copy_elements(array: &JsObject, first: usize, target: &mut impl Extend<JsValue>) -> Option<()> {
    packed_length(array)?;
    with_dense!(&array.borrow().properties.indexed_properties, |elements| {
        target.extend(elements.get(first..)?.iter().cloned().map(JsValue::new));
    })
}

fn from_elements(elements: ThinVec<JsValue>, context: &Context) -> JsObject {
    let (length, template) = (vec![elements.len().into()], context.intrinsics().templates().array());
    template.create_with_indexed_properties(Array, length, IndexedProperties::from_dense_js_value(elements))
}

impl JsObject {
    /// The element at `key`, if it is stored densely or in a buffer. Every loop of a builtin over
    /// elements comes through here or [`Self::store_element`], so these also poll for interrupts.
    #[inline]
    pub(crate) fn load_element(&self, key: &PropertyKey, context: &mut Context) -> JsResult<Option<JsValue>> {
        let PropertyKey::Index(index) = key else { return Ok(None) };
        context.poll_interrupt()?;
        Ok(self.element(index.get()))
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
            return Ok(self.set_element(index.get(), value) || check_room(self, index.get()).and(Ok(false))?);
        }
        if !self.is_array() {
            return Ok(false);
        }
        if self.borrow_mut().properties.set_dense_property(index.get(), value) {
            return Ok(true);
        }
        if !is_plain(self, context) {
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
    let fits = count <= MOST_ELEMENTS && crate::host::may_allocate(count * size_of::<JsValue>());
    if fits { Ok(()) } else { Err(too_many_elements()) }
}

/// The arguments that an array-like of `len` supplies, if they can be copied without running a script.
pub(crate) fn argument_list(list: &JsObject, len: u64) -> JsResult<Option<Vec<JsValue>>> {
    if len > MOST_ARGUMENTS {
        return Err(js_error!(RangeError: "Maximum call stack size exceeded"));
    }
    let mut arguments = Vec::new();
    Ok(copy_elements(list, 0, &mut arguments).map(|()| arguments))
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

/// Adds the values of a spread to the array that a literal is building.
pub(crate) fn append_all(array: &JsValue, values: Vec<JsValue>, context: &mut Context) -> JsResult<()> {
    let array = array.to_object(context)?;
    let len = array.length_of_array_like(context)?;
    check_count(len as usize + values.len())?;
    if packed_length(&array).is_none() {
        return (len..)
            .zip(values)
            .try_for_each(|(index, value)| array.create_data_property(index, value, context).map(drop));
    }
    let properties = &mut array.borrow_mut().properties;
    properties.storage[0] = (len as usize + values.len()).into();
    match &mut properties.indexed_properties {
        elements if len == 0 => *elements = IndexedProperties::from_dense_js_value(values.into()),
        IndexedProperties::DenseElement(elements) => elements.extend(values),
        elements => values.iter().for_each(|value| _ = elements.push_dense(value)),
    }
    Ok(())
}

/// Adds an element to the array that a literal is building, unless the literal has had a hole.
#[inline(never)]
pub(crate) fn push_to_literal(array: &JsObject, value: &JsValue) -> Option<()> {
    let properties = &mut array.borrow_mut().properties;
    let len = stored_length(properties)?;
    properties.indexed_properties.push_dense(value).then(|| properties.storage[0] = (len + 1).into())
}

/// Refuses to store past the end of an array that holds all that it can.
fn check_room(object: &JsObject, index: u32) -> JsResult<()> {
    let is_full = index as usize == MOST_ELEMENTS && object.is_array() && object.element(index - 1).is_some();
    if is_full { Err(too_many_elements()) } else { Ok(()) }
}

/// Whether setting the length of `array` to `len` is known to delete nothing. A script that ran
/// during a method may have added elements beyond the length that the method counted on.
pub(crate) fn has_nothing_from(array: &JsObject, len: u64) -> bool {
    const MOST_TO_CHECK: u64 = 1024;
    let properties = &array.borrow().properties;
    let old_len = properties.storage[0].as_number().unwrap_or_default() as u64;
    old_len.saturating_sub(len) <= MOST_TO_CHECK
        && !(len..old_len).any(|index| properties.contains_key(&index.into()))
}
