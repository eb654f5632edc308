//! JavaScript values on a store's heap, and that heap's structs and arrays in JavaScript.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::{Arc, Mutex};

use boa_engine::object::IntegrityLevel;
use boa_engine::{Finalize, Trace, js_error};
use boa_gc::{Gc, WeakGc};
use coil_core::mutex::lock;
use coil_core::native::{Context, JsError, JsObject, JsResult, JsString, JsValue};
use rustc_hash::FxHashMap;
use wasmtime::{AnyRef, ArrayRef, ExternRef, HeapType, I31, OwnedRooted, Ref, RefType, Rooted, Val};

use super::values::no_js_form;
use super::{Access, Store};
use crate::api;

const FEWEST_BETWEEN_COLLECTIONS: usize = 32;

#[derive(Default, Finalize, Trace)]
pub(super) struct References {
    /// The values that the store refers to. They are here, where the engine's collector sees them.
    values: RefCell<Vec<JsValue>>,
    /// Places among those that wasmtime's collector has let go of.
    #[unsafe_ignore_trace]
    released: Arc<Mutex<Vec<usize>>>,
    vacant: RefCell<Vec<usize>>,
    /// How many values there may be before wasmtime is made to collect. It goes by its own bytes, not theirs.
    next_collection: Cell<usize>,
    /// The structs and arrays that JavaScript holds, by their places in the store's heap, which never change.
    objects: RefCell<FxHashMap<u32, WeakGc<Opaque>>>,
    /// How many of those there may be before the dead ones are forgotten.
    next_sweep: Cell<usize>,
}

/// What an `externref` holds: a place in [`References::values`].
struct Ticket(usize, Arc<Mutex<Vec<usize>>>);

impl Drop for Ticket {
    fn drop(&mut self) {
        lock(&self.1).push(self.0);
    }
}

/// A struct or an array, which JavaScript can only hand back.
#[derive(Finalize, Trace)]
struct Opaque {
    store: Store,
    #[unsafe_ignore_trace]
    reference: OwnedRooted<AnyRef>,
    object: OnceCell<JsObject>,
}

/// Wasmtime's heap fails only when it is full.
#[cold]
pub(super) fn failure(error: wasmtime::Error) -> JsError {
    js_error!(RangeError: "WebAssembly: {}", error.root_cause())
}

fn small_integer(value: &JsValue) -> Option<I31> {
    let number = value.as_number()?;
    I31::new_i32(number as i32).filter(|_| f64::from(number as i32).to_bits() == number.to_bits())
}

impl References {
    /// Lets go of the values that wasmtime has, and counts those that are left.
    fn release(&self) -> usize {
        let (mut values, mut vacant) = (self.values.borrow_mut(), self.vacant.borrow_mut());
        for place in std::mem::take(&mut *lock(&self.released)) {
            values[place] = JsValue::undefined();
            vacant.push(place);
        }
        values.len() - vacant.len()
    }

    fn keep(&self, value: &JsValue, access: &mut Access<'_>) -> wasmtime::Result<Ticket> {
        if self.release() > self.next_collection.get() {
            access.gc(None)?;
            self.next_collection.set(2 * self.release() + FEWEST_BETWEEN_COLLECTIONS);
        }
        let mut values = self.values.borrow_mut();
        let place = self.vacant.borrow_mut().pop().unwrap_or_else(|| {
            values.push(JsValue::undefined());
            values.len() - 1
        });
        values[place] = value.clone();
        Ok(Ticket(place, self.released.clone()))
    }
}

impl Store {
    pub(crate) fn reference_to_wasm(
        &self,
        value: &JsValue,
        ty: &RefType,
        access: &mut Access<'_>,
        context: &mut Context,
    ) -> JsResult<Ref> {
        let reference = match ty.heap_type().top() {
            HeapType::Exn | HeapType::Cont => return Err(no_js_form()),
            _ if value.is_null() => Ref::null(ty.heap_type()),
            HeapType::Func => match value.as_object().zip(api::export_of(value, context)?) {
                Some((object, export)) => self.function_to_wasm(&object, &export, access).into(),
                None => {
                    return Err(js_error!(
                        TypeError: "function-typed object must be null (if nullable) or a Wasm function object"
                    ));
                }
            },
            HeapType::Any => self.any_to_wasm(value, access).map_err(failure)?.into(),
            _ => {
                let reference = self.any_to_wasm(value, access).map_err(failure)?;
                ExternRef::convert_any(&mut *access, reference).map_err(failure)?.into()
            }
        };
        if reference.matches_ty(&*access, ty).map_err(failure)? { Ok(reference) } else { Err(no_js_form()) }
    }

    fn any_to_wasm(&self, value: &JsValue, access: &mut Access<'_>) -> wasmtime::Result<Rooted<AnyRef>> {
        if let Some(number) = small_integer(value) {
            return Ok(AnyRef::from_i31(access, number));
        }
        if let Some(opaque) = api::state_of::<Opaque>(value).filter(|opaque| opaque.store == *self) {
            return Ok(opaque.reference.to_rooted(access));
        }
        let ticket = self.references.keep(value, access)?;
        let reference = ExternRef::new(&mut *access, ticket)?;
        AnyRef::convert_extern(access, reference)
    }

    pub(super) fn reference_to_js(
        &self,
        reference: Rooted<AnyRef>,
        access: &mut Access<'_>,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        if let Some(number) = reference.as_i31(&*access).map_err(failure)? {
            return Ok(number.get_i32().into());
        }
        let external = ExternRef::convert_any(&mut *access, reference).map_err(failure)?;
        let data = external.data(&*access).map_err(failure)?;
        if let Some(Ticket(place, _)) = data.and_then(|data| data.downcast_ref()) {
            return Ok(self.references.values.borrow()[*place].clone());
        }
        self.opaque_object(reference, access, context).map(Into::into)
    }

    fn opaque_object(
        &self,
        reference: Rooted<AnyRef>,
        access: &mut Access<'_>,
        context: &mut Context,
    ) -> JsResult<JsObject> {
        let References { objects, next_sweep, .. } = &self.references;
        let place = reference.to_raw(&mut *access).map_err(failure)?;
        let known = objects.borrow().get(&place).and_then(WeakGc::upgrade);
        if let Some(object) = known.and_then(|opaque| opaque.object.get().cloned()) {
            return Ok(object);
        }
        let reference = reference.to_owned_rooted(access).map_err(failure)?;
        let opaque = Gc::new(Opaque { store: self.clone(), reference, object: OnceCell::new() });
        let object = api::wrap(opaque.clone(), None, context);
        object.set_integrity_level(IntegrityLevel::Frozen, context)?;
        opaque.object.get_or_init(|| object.clone());
        let mut objects = objects.borrow_mut();
        if objects.len() >= next_sweep.get() {
            objects.retain(|_, opaque| opaque.is_upgradable());
            next_sweep.set(2 * objects.len() + 64);
        }
        objects.insert(place, WeakGc::new(&opaque));
        Ok(object)
    }
}

/// Lends `work` the array behind `value`, if that is one with the elements up to `end`.
fn with_array<T>(
    value: &JsValue,
    end: u32,
    work: impl FnOnce(Rooted<ArrayRef>, &mut Access<'_>) -> Option<T>,
) -> Option<T> {
    let opaque = api::state_of::<Opaque>(value)?;
    opaque.store.with(|access| {
        let array = opaque.reference.to_rooted(&mut *access).as_array(&*access).ok()??;
        if end <= array.len(&*access).ok()? { work(array, access) } else { None }
    })
}

/// The string in a part of an array of `i16`.
pub(crate) fn read_char_codes(array: JsValue, start: u32, end: u32) -> Option<JsString> {
    with_array(&array, end, |array, access| {
        let units = (start..end).map(|index| Some(array.get(&mut *access, index).ok()?.i32()? as u16));
        Some(JsString::from(&units.collect::<Option<Vec<_>>>().filter(|_| start <= end)?[..]))
    })
}

/// Whether `text` could be stored in an array of `i16`.
pub(crate) fn write_char_codes(text: JsString, array: JsValue, start: u32) -> bool {
    let Some(end) = start.checked_add(text.len() as u32) else { return false };
    let stored = with_array(&array, end, |array, access| {
        let mut units = (start..end).zip(text.iter());
        units.try_for_each(|(index, unit)| array.set(&mut *access, index, Val::I32(unit.into())).ok())
    });
    stored.is_some()
}
