//! References, which hold a value past its scope: strongly while their count is above zero.

use std::cell::RefCell;

use boa_engine::host::WeakValue;
use coil_core::native::{Context, JsValue};
use rustc_hash::FxHashMap;

use crate::abi::{Id, Out, Value};
use crate::env::EnvPtr;
use crate::status::{Outcome, Status};

/// A value that is held strongly, weakly or no longer.
pub(super) enum Held {
    Strong(JsValue),
    Weak(WeakValue),
    Gone,
}

impl Held {
    /// A symbol from `Symbol.for` lives for ever, and any other primitive goes at once.
    pub(super) fn weakly(value: &JsValue, context: &mut Context) -> Self {
        match WeakValue::new(value, context) {
            Some(weak) => Self::Weak(weak),
            None if value.is_symbol() => Self::Strong(value.clone()),
            None => Self::Gone,
        }
    }

    pub(super) fn get(&self) -> Option<JsValue> {
        match self {
            Self::Strong(value) => Some(value.clone()),
            Self::Weak(weak) => weak.get(),
            Self::Gone => None,
        }
    }
}

struct Reference {
    count: u32,
    held: Held,
}

/// The references of one runtime's addons. One that came with a finalizer has that finalizer's id.
#[derive(Default)]
pub struct References(RefCell<FxHashMap<Id, Reference>>);

impl References {
    pub(super) fn add(&self, id: Id, value: &JsValue, count: u32, context: &mut Context) {
        let held = if count == 0 { Held::weakly(value, context) } else { Held::Strong(value.clone()) };
        self.0.borrow_mut().insert(id, Reference { count, held });
    }

    /// The count, and the value unless it has gone.
    fn read(&self, id: Id) -> Outcome<(u32, Option<JsValue>)> {
        let references = self.0.borrow();
        let reference = references.get(&id).ok_or(Status::InvalidArg)?;
        Ok((reference.count, reference.held.get()))
    }

    pub fn clear(&self) {
        self.0.take();
    }
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_reference(env: EnvPtr, value: Value, count: u32, result: Out<Id>) -> Status {
    env.call(|env, context| {
        let (value, id) = (value.get()?, env.addons.next_id());
        Status::InvalidArg.unless(env.version >= 10 || value.is_object() || value.is_symbol())?;
        result.set(id)?;
        env.addons.references.add(id, value, count, context);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_delete_reference(env: EnvPtr, reference: Id) -> Status {
    env.basic(|env| {
        env.addons.finalizers.take(reference);
        env.addons.references.0.borrow_mut().remove(&reference);
        Status::InvalidArg.unless(reference != 0)
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_reference_ref(env: EnvPtr, reference: Id, result: Out<u32>) -> Status {
    env.call(|env, context| {
        let references = &env.addons.references;
        match references.read(reference)? {
            (count, Some(value)) => {
                references.add(reference, &value, count.saturating_add(1), context);
                result.offer(count.saturating_add(1));
            }
            (_, None) => result.offer(0),
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_reference_unref(env: EnvPtr, reference: Id, result: Out<u32>) -> Status {
    env.call(|env, context| {
        let (count, value) = env.addons.references.read(reference)?;
        let count = count.checked_sub(1).ok_or(Status::GenericFailure)?;
        env.addons.references.add(reference, &value.unwrap_or_default(), count, context);
        result.offer(count);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_reference_value(env: EnvPtr, reference: Id, result: Out<Value>) -> Status {
    env.call(|env, _| {
        result.set(env.addons.references.read(reference)?.1.map_or(Value::NULL, |it| env.keep(it)))
    })
}
