//! Closures that handles have posted. One that waits for a promise runs later ones on top of itself.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use boa_engine::builtins::promise::PromiseState;
use boa_engine::object::builtins::JsPromise;
use coil_core::context::ContextExt;
use coil_core::mutex::lock;

use crate::Runtime;

/// A post starts with at least this much stack, on a new segment if need be.
const STACK_ROOM: usize = 1 << 20;
const STACK_SEGMENT: usize = 8 << 20;

/// Under steady load the posts at the bottom would never return. So once they could, a post that waits
/// takes no more on top of itself, until it has waited so long that it may be waiting for one of them.
const PATIENCE: Duration = Duration::from_millis(250);

type Work = Box<dyn FnOnce(&mut Runtime) + Send>;
pub(crate) type Queue = Mutex<VecDeque<Work>>;

#[derive(Default)]
pub(crate) struct Posts {
    /// The runtime owns it, so what is still waiting drops with the runtime.
    pub(crate) queue: Arc<Queue>,
    /// How many are on the stack.
    depth: usize,
    /// Those of them that wait for a promise, from the bottom up.
    waiting: Vec<Waiting>,
}

struct Waiting {
    promise: JsPromise,
    since: Instant,
    depth: usize,
}

impl Waiting {
    fn is_over(&self) -> bool {
        self.promise.state() != PromiseState::Pending
    }
}

impl Posts {
    pub(crate) fn is_empty(&self) -> bool {
        lock(&self.queue).is_empty()
    }

    pub(crate) fn is_inside_one(&self) -> bool {
        self.depth > 0
    }

    /// How long it is until the next post may start. `None` if there is none.
    pub(crate) fn delay(&self) -> Option<Duration> {
        if self.is_empty() {
            return None;
        }
        Some(match self.top() {
            Some((top, below))
                if [below.first(), below.last()].into_iter().flatten().any(Waiting::is_over) =>
            {
                PATIENCE.saturating_sub(top.since.elapsed())
            }
            _ => Duration::ZERO,
        })
    }

    /// The wait of the post that is turning the loop, if it has one, and the waits below it.
    fn top(&self) -> Option<(&Waiting, &[Waiting])> {
        self.waiting.split_last().filter(|(top, _)| top.depth == self.depth)
    }

    /// Runs `wait`, which turns the loop until `promise` settles.
    pub(crate) fn awaiting<T>(
        runtime: &mut Runtime,
        promise: &JsPromise,
        wait: impl FnOnce(&mut Runtime) -> T,
    ) -> T {
        let below = runtime.posts.waiting.len();
        if runtime.posts.is_inside_one() {
            let depth = runtime.posts.depth;
            runtime.posts.waiting.push(Waiting { promise: promise.clone(), since: Instant::now(), depth });
        }
        let result = wait(runtime);
        runtime.posts.waiting.truncate(below);
        result
    }

    /// Runs those that are there now. Later ones wait for the next turn.
    pub(crate) fn run(runtime: &mut Runtime) {
        let count = lock(&runtime.posts.queue).len();
        for _ in 0..count {
            let posts = &mut runtime.posts;
            let is_held =
                posts.delay() != Some(Duration::ZERO) && runtime.instance.context.event_loop().is_alive();
            if is_held || posts.top().is_some_and(|(top, _)| top.is_over()) {
                return;
            }
            let Some(work) = lock(&posts.queue).pop_front() else { return };
            posts.depth += 1;
            if runtime.driver.is_some() {
                runtime.instance.context.core().watch.is_shared.set(true);
            }
            stacker::maybe_grow(STACK_ROOM, STACK_SEGMENT, || work(runtime));
            runtime.posts.depth -= 1;
        }
    }
}
