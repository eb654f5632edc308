//! The stacks that started the work which is running now: its timer, its `then`, or its async function's call.

use std::collections::VecDeque;

use boa_gc::Gc;
use rustc_hash::FxHashMap;

use super::Site;
use crate::{Context, JsObject, JsString, host::ObjectMap, vm::Code};

/// Older stacks are forgotten, so that an endless chain of timers takes bounded memory.
const MOST_STACKS: usize = 1 << 16;
const MOST_FRAMES: usize = 32;

/// The calls that scheduled a piece of work.
#[derive(Debug, Clone)]
pub struct AsyncStack {
    /// The kind of work, such as `Timeout`.
    pub description: JsString,
    /// Innermost first.
    pub sites: Vec<Site>,
}

struct Captured {
    description: JsString,
    frames: Vec<(Gc<Code>, u32)>,
    parent: Option<usize>,
    task: Option<i64>,
}

#[derive(Default)]
pub(super) struct AsyncStacks {
    /// Present while stacks are captured.
    of_promises: Option<ObjectMap<usize>>,
    of_tasks: FxHashMap<i64, usize>,
    captured: VecDeque<Captured>,
    /// The number of the first of those.
    first: usize,
}

impl Context {
    /// Says whether the stacks that start asynchronous work are kept.
    pub fn keep_async_stacks(&mut self, are_kept: bool) {
        let stacks = self.vm.debug.async_stacks.get_mut();
        if are_kept != stacks.of_promises.is_some() {
            *stacks =
                AsyncStacks { of_promises: are_kept.then(ObjectMap::default), ..AsyncStacks::default() };
        }
    }

    fn running_stack(&self, stacks: &AsyncStacks) -> Option<usize> {
        match &self.vm.task {
            Some(task) => stacks.of_promises.as_ref()?.get(task),
            None => stacks.of_tasks.get(&(self.vm.debug.debugger?.running_task)(self)).copied(),
        }
    }

    /// Keeps the calls in progress, without the innermost `skipped`, and gives their number.
    fn capture(&self, description: &str, skipped: usize, task: Option<i64>) -> Option<usize> {
        let stacks = &mut *self.vm.debug.async_stacks.try_borrow_mut().ok()?;
        stacks.of_promises.as_ref()?;
        let is_known =
            |code: &&Gc<Code>| self.vm.debug.scripts.known.contains_key(&code.function.source().id());
        let calls = self.vm.trace().skip(skipped);
        let frames = calls.filter_map(|call| Some((call.code().filter(is_known)?.clone(), call.address)));
        let (frames, parent): (Vec<_>, _) = (frames.take(MOST_FRAMES).collect(), self.running_stack(stacks));
        if stacks.captured.len() == MOST_STACKS {
            stacks.first += 1;
            if let Some(task) = stacks.captured.pop_front().and_then(|oldest| oldest.task) {
                stacks.of_tasks.remove(&task);
            }
        }
        let number = stacks.first + stacks.captured.len();
        stacks.captured.push_back(Captured { description: description.into(), frames, parent, task });
        stacks.of_tasks.extend(task.map(|task| (task, number)));
        Some(number)
    }

    /// The running script has scheduled a callback, which the host knows by `task`.
    #[cold]
    pub fn note_task(&self, task: i64, description: &str) {
        self.capture(description, 0, Some(task));
    }

    /// The running function has made `promise`, which later jobs will work towards.
    #[cold]
    pub(crate) fn note_continuation(&self, promise: &JsObject, description: &str) {
        if let Some(number) = self.capture(description, 1, None)
            && let Some(promises) = &self.vm.debug.async_stacks.borrow().of_promises
        {
            promises.insert(promise, number);
        }
    }

    /// Up to `limit` stacks that led to the running callback, latest first.
    #[must_use]
    pub fn async_stacks(&self, limit: usize) -> Vec<AsyncStack> {
        let stacks = self.vm.debug.async_stacks.borrow();
        let find = |number: Option<usize>| stacks.captured.get(number?.checked_sub(stacks.first)?);
        let site = |(code, address): &(Gc<Code>, u32)| Site::new(code, code.function.offset_at(*address));
        let describe = |stack: &Captured| AsyncStack {
            description: stack.description.clone(),
            sites: stack.frames.iter().map(site).collect(),
        };
        let chain = std::iter::successors(find(self.running_stack(&stacks)), |stack| find(stack.parent));
        chain.filter(|stack| !stack.frames.is_empty()).take(limit).map(describe).collect()
    }
}
