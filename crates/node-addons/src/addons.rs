//! What the addons of one runtime share, and the way from Rust into their code.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr;

use coil_core::door::{self, uncaught};
use coil_core::instance::Teardown;
use coil_core::native::{Context, JsError, JsResult, JsValue};
use coil_core::resource::Resource;

use crate::abi::{Id, Value};
use crate::api::{CleanupHooks, References};
use crate::attachments::AttachmentTable;
use crate::finalizers::Finalizers;
use crate::handles::Handles;
use crate::status::{Failure, Outcome, Status};
use crate::teardown::tear_down;

/// An addon is written for a whole thread's stack, and cannot grow it as the engine does.
const LEAST_STACK: usize = 1 << 20;
const FRESH_STACK: usize = 8 << 20;

thread_local! {
    /// Those of this thread that have not ended.
    static LIVING: RefCell<Vec<&'static Addons>> = const { RefCell::new(Vec::new()) };
}

/// This is emptied when the runtime ends, but never freed: addons call in from their static destructors.
/// What only a running addon needs is in the runtime's own state.
#[derive(Default)]
pub struct Addons {
    /// Null unless an addon's code is on the stack. A context may move between calls.
    context: Cell<*mut Context>,
    pub handles: RefCell<Handles>,
    pub exception: RefCell<Option<JsValue>>,
    /// A panic that waits for the addon's frames to be left.
    panic: Cell<Option<Box<dyn Any + Send>>>,
    last_id: Cell<Id>,
    pub references: References,
    pub finalizers: Finalizers,
    pub attachments: AttachmentTable,
    pub cleanup_hooks: CleanupHooks,
}

impl Addons {
    pub fn of(context: &mut Context) -> &'static Self {
        if let Some(addons) = context.get_data::<&'static Self>() {
            return addons;
        }
        let addons: &'static Self = Box::leak(Box::default());
        addons.finalizers.open(context);
        addons.attachments.open();
        LIVING.with_borrow_mut(|living| living.push(addons));
        context.insert_data(addons);
        context.insert_data(Teardown(tear_down));
        addons
    }

    /// Those whose code is on this thread's stack.
    pub fn running() -> Option<&'static Self> {
        let is_running = |addons: &&Self| !addons.context.get().is_null();
        LIVING.try_with(|living| living.borrow().iter().copied().rfind(is_running)).ok()?
    }

    /// Lets go of everything that belongs to the runtime.
    pub fn close(&self) {
        _ = LIVING.try_with(|living| living.borrow_mut().retain(|addons| !ptr::eq(*addons, self)));
        self.finalizers.close();
        self.attachments.close();
        self.references.clear();
        self.cleanup_hooks.clear();
        drop((self.handles.take(), self.exception.take()));
    }

    /// Later ones are greater, and none is null.
    pub fn next_id(&self) -> Id {
        self.last_id.set(self.last_id.get() + 1);
        self.last_id.get()
    }

    /// Gives `value` a handle in the innermost scope.
    #[inline]
    pub fn keep(&self, value: impl Into<JsValue>) -> Value {
        let value = value.into();
        let word = Value::of(&value);
        self.handles.borrow_mut().push(value);
        word
    }

    /// Runs an addon's code in a scope of its own, and gives what it returned or threw.
    #[inline(always)]
    pub fn enter(&self, context: &mut Context, code: impl FnOnce() -> Value) -> JsResult<JsValue> {
        let depth = self.handles.borrow().depth();
        let outer = self.context.replace(context);
        let returned = stacker::maybe_grow(LEAST_STACK, FRESH_STACK, code);
        self.context.set(outer);
        let result = if self.exception.borrow().is_some() || context.is_terminating() {
            Err(self.take_error(context))
        } else {
            Ok(returned.optional().cloned().unwrap_or_default())
        };
        self.handles.borrow_mut().release(depth);
        result
    }

    /// As [`enter`](Self::enter), for code that returns nothing.
    pub fn run(&self, context: &mut Context, code: impl FnOnce()) -> JsResult<()> {
        let code = || {
            code();
            Value::NULL
        };
        self.enter(context, code).map(drop)
    }

    /// Runs an addon's callback from the loop, unless the runtime has halted.
    pub fn call_back(&self, resource: &Resource, context: &mut Context, code: impl FnOnce()) {
        door::enter(resource, context, |context| self.run(context, code));
    }

    #[cold]
    fn take_error(&self, context: &mut Context) -> JsError {
        let exception = self.exception.take();
        if let Some(panic) = self.panic.take() {
            resume_unwind(panic);
        }
        match exception {
            Some(exception) if !context.is_terminating() => JsError::from_opaque(exception),
            _ => context.terminate(),
        }
    }

    /// Lends the context to a function that an addon has called.
    #[inline]
    pub fn with_context<T>(&self, body: impl FnOnce(&mut Context) -> Outcome<T>) -> Outcome<T> {
        // SAFETY: `enter` has lent it for as long as the addon's code runs. If `body` runs a script that
        // enters again, that replaces the pointer with one that comes from this reference.
        body(unsafe { self.context.get().as_mut() }.ok_or(Status::GenericFailure)?)
    }

    /// Runs the body of a function that an addon has called. A panic must not unwind through C, so it
    /// stops the script, and goes on once the addon has returned.
    #[inline(always)]
    pub fn guard<T>(&self, body: impl FnOnce() -> Outcome<T>) -> Result<T, Status> {
        catch_unwind(AssertUnwindSafe(|| body().map_err(|failure| self.absorb(failure))))
            .unwrap_or_else(|panic| Err(self.hold(panic)))
    }

    #[cold]
    fn absorb(&self, Failure { status, thrown }: Failure) -> Status {
        if let Some(error) = thrown {
            _ = self.with_context(|context| {
                if !context.is_terminating() {
                    self.exception.replace(Some(uncaught::thrown_value(*error, context)));
                }
                Ok(())
            });
        }
        status
    }

    #[cold]
    fn hold(&self, panic: Box<dyn Any + Send>) -> Status {
        self.panic.set(Some(panic));
        _ = self.with_context(|context| Ok(context.terminate()));
        Status::GenericFailure
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_goes_on_after_the_addon() {
        let (addons, mut context, status) = (Addons::default(), Context::default(), Cell::new(None));
        let addon = || status.set(addons.guard::<()>(|| panic!("a flaw")).err());
        let panic = catch_unwind(AssertUnwindSafe(|| addons.run(&mut context, addon))).unwrap_err();
        assert_eq!(status.get(), Some(Status::GenericFailure));
        assert_eq!(coil_core::panics::message(&*panic), "a flaw");
    }
}
