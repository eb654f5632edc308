//! What the loop's thread has been busy with, by kind and by function.

use std::sync::Arc;
use std::time::Duration;

use crate::Place;
use crate::blame::{Blame, Suspects};
use crate::place::Owner;

/// Builtins whose time goes on their input, and which V8 runs as native code too. Its JIT shrinks the others.
const HEAVY_BUILTINS: [&str; 12] = [
    "parse",
    "stringify",
    "exec",
    "test",
    "match",
    "matchAll",
    "replace",
    "replaceAll",
    "search",
    "split",
    "sort",
    "wait",
];
/// No call that a JIT could do without takes this long.
const LONG_CALL: Duration = Duration::from_millis(20);

/// Whether a sample of `time` is of computation that Node's JIT would shrink.
pub(crate) fn is_plain_computation(stack: &[Arc<Place>], time: Duration) -> bool {
    stack.first().is_some_and(|leaf| match leaf.owner {
        Owner::Builtin => time < LONG_CALL && !HEAVY_BUILTINS.contains(&&*leaf.frame.function),
        Owner::Native | Owner::Label => false,
        _ => true,
    })
}

/// The samples since start-up. Weights are in microseconds.
#[derive(Default)]
pub(crate) struct Work {
    pub(crate) functions: Suspects,
    /// The same functions, with only what a JIT would leave.
    lasting: Suspects,
    pub(crate) collecting: Duration,
    pub(crate) total: Duration,
}

impl Work {
    pub(crate) fn add(
        &mut self,
        blame: Option<&Blame>,
        stack: &[Arc<Place>],
        time: Duration,
        is_plain: bool,
    ) {
        self.total += time;
        let Some(blame) = blame else { return };
        self.functions.add(blame, stack, time.as_micros() as u64, is_plain);
        if !is_plain {
            self.lasting.add(blame, stack, time.as_micros() as u64, false);
        }
    }

    pub(crate) fn add_collecting(&mut self, time: Duration) {
        self.collecting += time;
        self.total += time;
    }

    /// The largest cost that is no plain computation.
    pub(crate) fn largest_lasting(&self) -> Option<(String, Duration)> {
        let call = self.lasting.worst().map(|it| (it.blame().to_string(), Duration::from_micros(it.weight)));
        let costs = call.into_iter().chain([("garbage collection".into(), self.collecting)]);
        costs.max_by_key(|(_, time)| *time).filter(|(_, time)| *time >= Duration::from_millis(1))
    }
}
