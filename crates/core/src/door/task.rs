//! Ticks and `queueMicrotask` callbacks, as they wait in their queues.

use boa_engine::{Context, JsObject, JsValue};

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
        let (function, id) = (self.function, self.resource.id());
        let call = |context: &mut Context| function.call(&JsValue::undefined(), args, context);
        let result = self.resource.with_whole(kind, |resource| run_guarded(resource, core, context, call));
        core.resources.end(id);
        result.is_some()
    }
}

pub(super) struct Tick {
    pub(super) task: Task,
    /// How many arguments it has at the front of the door's queue of them.
    pub(super) count: usize,
}
