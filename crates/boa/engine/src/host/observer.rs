//! Tells a profiler of what interrupts miss: native calls, awaits, and the time that compiling takes.

use std::{
    cell::{Cell, OnceCell},
    time::{Duration, Instant},
};

use crate::Context;

/// Watches a context from its own thread. It may read the stack, and cannot run a script.
pub trait Observer {
    /// An interrupt has been requested, and the stack is about to change without a poll. It is as it was when the
    /// request came. The request stays in force.
    fn offer_sample(&self, context: &Context);

    /// A native closure is on top of the stack, and about to run. The engine's builtins are not closures.
    fn closure_started(&self, context: &Context);

    /// The innermost closure that started has returned.
    fn closure_ended(&self);

    /// The running function stops at an `await`. `call` stands for this call of it until that returns.
    fn suspended(&self, call: usize, context: &Context);

    /// The running function goes on after an `await`.
    fn resumed(&self, call: usize, context: &Context);
}

/// What an [`Observer`] is told, besides when it could sample.
#[derive(Debug, Clone, Copy, Default)]
pub struct Interests {
    /// The start and the end of each native closure.
    pub closures: bool,
    /// Each `await`.
    pub awaits: bool,
}

#[derive(Default)]
pub(crate) struct Observation {
    observer: OnceCell<Box<dyn Observer>>,
    interests: Cell<Interests>,
    time_compiling: Duration,
    compiling_since: Option<Instant>,
}

impl Observation {
    pub(crate) fn is_on(&self) -> bool {
        self.observer.get().is_some()
    }

    pub(crate) fn of_closures(&self) -> Option<&dyn Observer> {
        self.observer.get().filter(|_| self.interests.get().closures).map(|observer| &**observer)
    }
}

impl Context {
    /// Gives the context its one observer. A second is dropped.
    pub fn set_observer(&self, observer: impl Observer + 'static, interests: Interests) {
        if self.vm.observation.observer.set(Box::new(observer)).is_ok() {
            self.vm.observation.interests.set(interests);
            self.vm.interrupts.diverts_natives.set(true);
        }
    }

    /// How long this context has spent parsing and compiling, in all.
    #[must_use]
    pub fn time_compiling(&self) -> Duration {
        let Observation { time_compiling, compiling_since, .. } = self.vm.observation;
        time_compiling + compiling_since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    /// Runs `compile`, and counts its time if there is an observer.
    pub(crate) fn timing_compiler<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        // An interrupt's handler may compile too.
        if !self.vm.observation.is_on() || self.vm.observation.compiling_since.is_some() {
            return compile(self);
        }
        self.vm.observation.compiling_since = Some(Instant::now());
        let result = compile(self);
        self.offer_sample();
        self.vm.observation.time_compiling = self.time_compiling();
        self.vm.observation.compiling_since = None;
        result
    }

    /// Call this after work that can take long and does not poll, so that the next function is not charged for it.
    #[inline(always)]
    pub(crate) fn offer_sample(&self) {
        #[cold]
        fn offer(context: &Context) {
            if let Some(observer) = context.vm.observation.observer.get() {
                observer.offer_sample(context);
            }
        }
        if self.interrupt_handle().is_requested() {
            offer(self);
        }
    }

    /// Tells the observer that the running function is suspended, or resumed.
    #[inline(always)]
    pub(crate) fn report_await(&self, is_resumed: bool) {
        #[cold]
        fn report(context: &Context, is_resumed: bool) {
            let Some(observer) = context.vm.observation.observer.get() else { return };
            let Some(coroutine) = context.running_coroutine() else { return };
            let call = coroutine.address();
            if is_resumed {
                observer.resumed(call, context);
            } else {
                context.offer_sample();
                observer.suspended(call, context);
            }
        }
        if self.vm.observation.interests.get().awaits {
            report(self, is_resumed);
        }
    }
}
