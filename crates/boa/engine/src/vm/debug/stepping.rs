//! Steps. A step puts a trap at every stop of each function that it could end in.

use std::rc::Rc;

use coil_compiler::{Action, Function, Stop};

use crate::{
    Context, JsObject,
    builtins::promise::awaiters::{first_awaiter, promise_of},
};

/// Where a step ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StepKind {
    /// At the next statement, even one of a function that is called.
    Into,
    /// At the next statement of this function, or in its caller.
    Over,
    /// In the caller.
    Out,
    /// At the next stop of any function.
    Anywhere,
    /// At the next stop in the top level of a script or module.
    TopLevel,
}

pub(super) struct Step {
    kind: StepKind,
    /// Of the frame that it started in, until that returns.
    depth: usize,
    /// The promise or the generator of the suspended function that it goes on in.
    awaited: Option<JsObject>,
}

impl Context {
    /// Starts a step from the innermost frame that the debugger sees, or with `None` gives up the one in progress.
    pub fn set_step(&mut self, kind: Option<StepKind>) {
        if kind.is_some() {
            self.turn_jit_off();
        }
        let (debug, mut depth) = (&mut *self.vm.debug, 0);
        debug.traps.drain();
        debug.step = None;
        let Some(kind) = kind.filter(|_| self.vm.is_debugging) else { return };
        for (index, frame) in self.vm.stack.frames().iter().enumerate() {
            let Some(function) = frame.body().map(|body| &body.function) else { continue };
            if debug.scripts.known.contains_key(&function.source().id()) {
                depth = index + 1;
            }
            if kind != StepKind::TopLevel && debug.scripts.is_followed(function) {
                debug.traps.flood(function);
            }
        }
        // From ignored code, the next stop may be in a callback of that code.
        let running = depth.checked_sub(1).and_then(|index| self.vm.stack.frames()[index].body());
        let is_followed = running.is_some_and(|body| debug.scripts.is_followed(&body.function));
        let kind = if kind == StepKind::Over && !is_followed { StepKind::Into } else { kind };
        debug.step = Some(Step { kind, depth, awaited: None });
        self.keep_watching_calls();
    }

    pub(super) fn is_stepping_in(&self) -> bool {
        let enters =
            |step: &Step| step.awaited.is_none() && !matches!(step.kind, StepKind::Over | StepKind::Out);
        !self.vm.debug.is_muted && self.vm.debug.step.as_ref().is_some_and(enters)
    }

    pub(super) fn step_into_running_function(&mut self) {
        let debug = &mut *self.vm.debug;
        if let Some(body) = self.vm.stack.top().body()
            && debug.scripts.is_followed(&body.function)
        {
            let wants_top_level = debug.step.as_ref().is_some_and(|step| step.kind == StepKind::TopLevel);
            if !wants_top_level || body.function.is_whole_source() {
                debug.traps.flood(&body.function);
            }
        }
    }

    pub(super) fn ends_step(&mut self, function: &Rc<Function>, stop: Stop) -> bool {
        let (depth, coroutine) = (self.vm.stack.depth(), self.running_coroutine());
        let is_followed = self.vm.debug.scripts.is_followed(function);
        let Some(step) = &mut self.vm.debug.step else { return false };
        if step.awaited.is_some() {
            if step.awaited != coroutine {
                return false;
            }
            (step.awaited, step.depth) = (None, depth);
        }
        // The calls of a statement are passed over, unless the step has come to them from another frame.
        let is_new = stop.starts_statement || stop.action != Action::Call || depth != step.depth;
        let has_arrived = match step.kind {
            StepKind::Into => is_new,
            StepKind::Over => is_new && depth <= step.depth,
            StepKind::Out => depth < step.depth,
            StepKind::Anywhere => true,
            StepKind::TopLevel => function.is_whole_source(),
        };
        self.keep_watching_calls();
        has_arrived && is_followed && stop.can_pause()
    }

    /// Makes the step follow the running function through an `await` or a return.
    pub(super) fn step_past(&mut self, stop: Stop) {
        if !matches!(stop.action, Action::Await | Action::Return(_)) {
            return;
        }
        let (depth, coroutine) = (self.vm.stack.depth(), self.running_coroutine());
        let debug = &mut *self.vm.debug;
        let Some(step) = debug.step.as_mut().filter(|step| step.awaited.is_none()) else { return };
        let is_own = match step.kind {
            StepKind::Into => true,
            StepKind::Over | StepKind::Out => depth <= step.depth,
            StepKind::Anywhere | StepKind::TopLevel => false,
        };
        if !is_own {
            return;
        }
        let mut callers = self.vm.stack.frames()[..depth - 1].iter().filter_map(|frame| frame.body());
        let has_caller = callers.any(|body| debug.scripts.is_followed(&body.function));
        if stop.action == Action::Await {
            if step.kind != StepKind::Out || !has_caller {
                step.awaited = coroutine;
            }
            return;
        }
        if step.kind == StepKind::Out && has_caller {
            return;
        }
        (step.kind, step.depth) = (StepKind::Into, usize::MAX);
        if let Some((awaiter, promise)) = coroutine.and_then(promise_of).and_then(first_awaiter)
            && let Some(code) = awaiter.code().filter(|code| debug.scripts.is_followed(&code.function))
            && !code.function.is_generator()
        {
            debug.traps.flood(&code.function);
            step.awaited = Some(promise.upcast());
        }
        self.keep_watching_calls();
    }
}
