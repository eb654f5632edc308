//! Runs a graph of modules, each after those that it imports, with cycles and top-level `await`.
//!
//! A depth-first walk finds the cycles, as in Tarjan's algorithm, and the modules of one cycle end together.

use std::{cell::Cell, mem};

use boa_gc::{Finalize, Trace};

use super::{Body, Module, Status};
use crate::{
    Context, JsArgs, JsError, JsExpect, JsObject, JsResult, JsValue, NativeFunction,
    builtins::{Promise, function::OrdinaryFunction},
    host::with_room,
    js_error,
    object::builtins::JsPromise,
};

thread_local! {
    /// Modules that become ready together run in the order in which they began to wait.
    static LAST_TURN: Cell<u64> = const { Cell::new(0) };
}

#[derive(Default, Trace, Finalize)]
pub(super) struct Evaluation {
    /// The module at which the walk entered this one's cycle, unless that is this one.
    root: Option<Module>,
    /// The lowest place on the walk's stack that it is known to reach.
    lowest: usize,
    /// Set from when it is known to be asynchronous until it ends.
    turn: Option<u64>,
    /// How many of its dependencies it waits for.
    pending: usize,
    /// The modules that wait for it.
    waiters: Vec<Module>,
    /// What `evaluate` gave, if that was called on this module.
    promise: Option<JsObject<Promise>>,
}

impl Module {
    fn evaluation<T>(&self, work: impl FnOnce(&mut Evaluation) -> T) -> T {
        work(&mut self.0.evaluation.borrow_mut())
    }

    fn root(&self) -> Self {
        self.evaluation(|state| state.root.clone()).unwrap_or_else(|| self.clone())
    }

    fn error(&self) -> Option<JsError> {
        if let Status::Errored(error) = self.status() { Some(error) } else { None }
    }

    /// Runs the module, which must be linked, unless it has been run. The promise tells how that ends.
    pub fn evaluate(&self, context: &mut Context) -> JsResult<JsPromise> {
        let module = match self.status() {
            Status::Unlinked => return Err(js_error!(Error: "The module is not linked")),
            Status::Evaluating => return JsPromise::resolve(JsValue::undefined(), context),
            _ => self.root(),
        };
        if let Some(promise) = module.evaluation(|state| state.promise.clone()) {
            return JsPromise::from_object(promise.upcast());
        }
        let promise = Promise::create(None, context);
        if module.outline().is_none() {
            // The host reads a synthetic module's error from its status.
            promise.borrow_mut().data_mut().mark_handled();
        }
        module.evaluation(|state| state.promise = Some(promise.clone()));

        let mut stack = Vec::new();
        match module.visit(&mut stack, context).map_err(|error| context.materialize(error)) {
            Ok(()) if matches!(module.status(), Status::EvaluatingAsync) => {}
            Ok(()) => Promise::complete(&promise, Ok(JsValue::undefined()), context)?,
            Err(error) => {
                stack.iter().for_each(|module| module.set_status(Status::Errored(error.clone())));
                let reason = error
                    .into_opaque(context)
                    .inspect_err(|_| module.evaluation(|state| state.promise = None))?;
                Promise::complete(&promise, Err(reason), context)?;
            }
        }
        JsPromise::from_object(promise.upcast())
    }

    fn visit(&self, stack: &mut Vec<Self>, context: &mut Context) -> JsResult<()> {
        match self.status() {
            Status::Linked => {}
            Status::Errored(error) => return Err(error),
            _ => return Ok(()),
        }
        let place = stack.len();
        self.set_status(Status::Evaluating);
        self.evaluation(|state| state.lowest = place);
        stack.push(self.clone());

        for dependency in self.dependencies() {
            with_room(|| dependency.visit(stack, context))?;
            self.depend_on(dependency, stack)?;
        }
        let is_waiting = self.evaluation(|state| state.pending > 0);
        if is_waiting || self.has_top_level_await() {
            LAST_TURN.set(LAST_TURN.get() + 1);
            self.evaluation(|state| state.turn = Some(LAST_TURN.get()));
        }
        if !is_waiting {
            self.run(context)?;
        }

        if self.evaluation(|state| state.lowest == place) {
            for member in stack.drain(place..) {
                let is_async = member.evaluation(|state| {
                    state.root = (member != *self).then(|| self.clone());
                    state.turn.is_some()
                });
                member.set_status(if is_async { Status::EvaluatingAsync } else { Status::Evaluated });
            }
        }
        Ok(())
    }

    /// Notes what follows from importing `dependency`, which has been visited.
    fn depend_on(&self, mut dependency: Self, stack: &[Self]) -> JsResult<()> {
        if matches!(dependency.status(), Status::Evaluating) {
            // It may belong to another walk, further out on the native stack, whose module required this graph.
            if !stack.iter().rev().any(|module| *module == dependency) {
                return Ok(());
            }
            let lowest = dependency.evaluation(|state| state.lowest);
            self.evaluation(|state| state.lowest = state.lowest.min(lowest));
        } else {
            dependency = dependency.root();
            dependency.error().map_or(Ok(()), Err)?;
        }
        if dependency.evaluation(|state| state.turn.is_some()) {
            dependency.evaluation(|state| state.waiters.push(self.clone()));
            self.evaluation(|state| state.pending += 1);
        }
        Ok(())
    }

    /// Runs the module's own code, or starts to if that has an `await`.
    fn run(&self, context: &mut Context) -> JsResult<()> {
        let body = match &self.0.body {
            Body::Synthetic(steps) => return steps.run(self, context),
            Body::Source(code, _) => {
                // A debugger may have been attached since it was compiled.
                context.report_script(code);
                OrdinaryFunction::create(code.clone(), Some(self.0.scope.clone()))
            }
        };
        let result = body.call(&JsValue::undefined(), &[], context)?;
        if !self.has_top_level_await() {
            return Ok(());
        }
        let reaction = |step: fn(&Self, &JsValue, &mut Context) -> JsResult<()>| {
            let body = move |_: &JsValue, args: &[JsValue], module: &Self, context: &mut Context| {
                step(module, args.get_or_undefined(0), context).map(|()| JsValue::undefined())
            };
            Some(
                NativeFunction::from_copy_closure_with_captures(body, self.clone())
                    .to_js_function(context.realm()),
            )
        };
        let (on_end, on_error) =
            (reaction(|module, _, context| module.finish_async(context)), reaction(Self::fail_async));
        let promise = result.as_promise_object().js_expect("an async module gives a promise")?;
        Promise::perform_promise_then(&promise, on_end, on_error, None, context);
        Ok(())
    }

    fn end(&self, outcome: Result<JsValue, JsValue>, context: &mut Context) -> JsResult<()> {
        self.set_status(
            outcome
                .clone()
                .map_or_else(|reason| Status::Errored(JsError::from_opaque(reason)), |_| Status::Evaluated),
        );
        let promise = self.evaluation(|state| {
            state.turn = None;
            state.promise.clone()
        });
        promise.map_or(Ok(()), |promise| Promise::complete(&promise, outcome, context))
    }

    fn finish_async(&self, context: &mut Context) -> JsResult<()> {
        if self.error().is_some() {
            return Ok(());
        }
        self.end(Ok(JsValue::undefined()), context)?;
        for module in self.newly_ready().into_iter().filter(|module| module.error().is_none()) {
            match module.run(context) {
                Ok(()) if module.has_top_level_await() => {}
                Ok(()) => module.end(Ok(JsValue::undefined()), context)?,
                Err(error) => module.fail_async(&error.into_opaque(context)?, context)?,
            }
        }
        Ok(())
    }

    /// The modules that waited only for this one, or for others among them that have no `await`.
    fn newly_ready(&self) -> Vec<Self> {
        let (mut ready, mut ended) = (Vec::new(), vec![self.clone()]);
        while let Some(module) = ended.pop() {
            for waiter in module.evaluation(|state| state.waiters.clone()) {
                if waiter.root().error().is_some() || waiter.error().is_some() {
                    continue;
                }
                let was_last = waiter.evaluation(|state| {
                    state.pending = state.pending.saturating_sub(1);
                    state.pending == 0
                });
                if was_last {
                    ended.extend((!waiter.has_top_level_await()).then(|| waiter.clone()));
                    ready.push(waiter);
                }
            }
        }
        ready.sort_by_cached_key(|module| module.evaluation(|state| state.turn));
        ready
    }

    fn fail_async(&self, reason: &JsValue, context: &mut Context) -> JsResult<()> {
        let mut failing = vec![self.clone()];
        while let Some(module) = failing.pop() {
            if matches!(module.status(), Status::EvaluatingAsync) {
                module.end(Err(reason.clone()), context)?;
                failing.extend(module.evaluation(|state| mem::take(&mut state.waiters)).into_iter().rev());
            }
        }
        Ok(())
    }
}
