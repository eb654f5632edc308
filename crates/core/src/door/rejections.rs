//! Notes which rejected promises have no handler. `process/rejections.js` decides what follows.

use std::cell::{Cell, RefCell};

use boa_engine::builtins::promise::PromiseState;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsError, JsObject, JsResult, JsValue};
use rustc_hash::FxHashMap;

use super::run_guarded;
use crate::context::ContextExt;
use crate::halt::is_halted;
use crate::library::call_export;
use crate::resource::Resource;

const POLICY: &str = "process/rejections.js";

#[derive(Default)]
pub(super) struct Rejections {
    /// Each with its place in the order of rejection.
    unreported: RefCell<FxHashMap<JsObject, (u64, Resource)>>,
    count: Cell<u64>,
    handled_late: RefCell<Vec<JsObject>>,
}

impl Rejections {
    pub(super) fn rejected(&self, promise: JsObject, resource: Resource) {
        let place = self.count.replace(self.count.get() + 1);
        self.unreported.borrow_mut().insert(promise, (place, resource));
    }

    pub(super) fn handled(&self, promise: JsObject) {
        if self.unreported.borrow_mut().remove(&promise).is_none() {
            self.handled_late.borrow_mut().push(promise);
        }
    }

    pub(super) fn clear(&self) {
        drop((self.unreported.take(), self.handled_late.take()));
    }

    /// True if it ran any JavaScript, which may have queued more work.
    pub(super) fn report(&self, context: &mut Context) -> bool {
        if self.unreported.borrow().is_empty() && self.handled_late.borrow().is_empty() {
            return false;
        }
        for promise in self.handled_late.take() {
            report("reportHandled", &[promise.into()], &Resource::root("rejectionHandled"), context);
        }
        let mut batch: Vec<_> =
            self.unreported.borrow().iter().map(|(promise, at)| (at.0, promise.clone())).collect();
        batch.sort_unstable_by_key(|(place, _)| *place);
        for (_, promise) in batch {
            // The listener for an earlier promise may have handled this one.
            let Some((_, resource)) = self.unreported.borrow_mut().remove(&promise) else { continue };
            if let Ok(PromiseState::Rejected(reason)) =
                JsPromise::from_object(promise.clone()).map(|it| it.state())
            {
                report("reportUnhandled", &[promise.into(), reason], &resource, context);
            }
        }
        true
    }
}

fn report(export: &str, args: &[JsValue], resource: &Resource, context: &mut Context) {
    if !is_halted(context) {
        run_guarded(resource, &context.core().clone(), context, |context| {
            call_export(POLICY, export, args, context)
        });
    }
}

/// The outcome of a promise that Rust takes charge of, or `None` while it is pending.
/// Its rejection no longer counts as unhandled.
pub fn take_outcome(promise: &JsPromise, context: &Context) -> Option<JsResult<JsValue>> {
    match promise.state() {
        PromiseState::Pending => None,
        PromiseState::Fulfilled(value) => Some(Ok(value)),
        PromiseState::Rejected(reason) => {
            context.core().door.rejections.unreported.borrow_mut().remove(&JsObject::from(promise.clone()));
            Some(Err(JsError::from_opaque(reason)))
        }
    }
}
