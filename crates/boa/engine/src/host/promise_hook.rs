//! Tells the host about the life of each promise, at the points where V8 does.

use std::mem;

use crate::{Context, JsObject, builtins::Promise};

/// What is happening to a promise.
#[derive(Debug, Clone, Copy)]
pub enum PromiseEvent<'a> {
    /// It was just made.
    Init {
        /// The promise that it continues.
        parent: Option<&'a JsObject<Promise>>,
    },
    /// A job that works towards its result is about to run.
    Before,
    /// That job has run.
    After,
    /// It is about to be fulfilled or rejected.
    Settled,
}

/// It may run scripts. It cannot throw, but it can [terminate](Context::terminate).
pub type PromiseHook = fn(PromiseEvent<'_>, &JsObject<Promise>, &mut Context);

#[derive(Debug, Default)]
pub(crate) struct PromiseHooks {
    installed: Option<PromiseHook>,
    is_muted: bool,
    /// The installed hook unless it is muted, so that an event takes one test.
    active: Option<PromiseHook>,
}

impl PromiseHooks {
    fn update(&mut self) {
        self.active = self.installed.filter(|_| !self.is_muted);
    }
}

impl Context {
    /// Sets what hears of the promises of every realm, from the next event on.
    ///
    /// While there is a hook, `await` makes the promises that V8 makes for it.
    pub fn set_promise_hook(&mut self, hook: Option<PromiseHook>) {
        self.vm.promise_hooks.installed = hook;
        self.vm.promise_hooks.update();
    }

    /// Runs `body` unheard by the promise hook, for promises that are the host's own business.
    pub fn without_promise_hook<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let was_muted = mem::replace(&mut self.vm.promise_hooks.is_muted, true);
        self.vm.promise_hooks.update();
        let result = body(self);
        self.vm.promise_hooks.is_muted = was_muted;
        self.vm.promise_hooks.update();
        result
    }

    #[inline(always)]
    pub(crate) fn has_promise_hook(&self) -> bool {
        self.vm.promise_hooks.active.is_some()
    }

    #[inline(always)]
    pub(crate) fn report_promise(&mut self, event: PromiseEvent<'_>, promise: &JsObject<Promise>) {
        if let Some(hook) = self.vm.promise_hooks.active {
            hook(event, promise, self);
        }
    }
}
