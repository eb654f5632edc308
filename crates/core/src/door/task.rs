//! Ticks and `queueMicrotask` callbacks, as they wait in their queues.

use boa_engine::{Context, JsObject, JsValue};
use boa_gc::HeapBytes;

use super::run_guarded;
use crate::context::Core;
use crate::resource::{Kind, SlimResource};

pub(super) struct Task {
    pub(super) function: JsObject,
    pub(super) resource: SlimResource,
}

impl Task {
    /// False if it threw.
    #[inline(always)]
    pub(super) fn run(self, kind: Kind, args: &[JsValue], core: &Core, context: &mut Context) -> bool {
        let (function, resource) = (self.function, self.resource.widen(kind));
        let call = |context: &mut Context| function.call(&JsValue::undefined(), args, context);
        let has_returned = run_guarded(&resource, core, context, call).is_some();
        core.resources.end(resource.id());
        has_returned
    }
}

pub(super) struct Tick {
    pub(super) task: Task,
    pub(super) args: TickArguments,
}

/// A few lie in the queue itself.
pub(super) enum TickArguments {
    None,
    One([JsValue; 1]),
    Two([JsValue; 2]),
    Three([JsValue; 3]),
    More { values: Box<[JsValue]>, _bytes: Option<Box<HeapBytes>> },
}

impl TickArguments {
    #[inline(always)]
    pub(super) fn new(args: &[JsValue]) -> Self {
        match args {
            [] => Self::None,
            [a] => Self::One([a.clone()]),
            [a, b] => Self::Two([a.clone(), b.clone()]),
            [a, b, c] => Self::Three([a.clone(), b.clone(), c.clone()]),
            _ => {
                // Up to this many are little beside the queue's own room.
                let _bytes = (args.len() > 8).then(|| Box::new(HeapBytes::new(size_of_val(args))));
                Self::More { values: args.into(), _bytes }
            }
        }
    }

    #[inline(always)]
    pub(super) fn as_slice(&self) -> &[JsValue] {
        match self {
            Self::None => &[],
            Self::One(values) => values,
            Self::Two(values) => values,
            Self::Three(values) => values,
            Self::More { values, .. } => values,
        }
    }
}
