//! Work that ends in one call of a function.

use boa_engine::{Finalize, Trace};

use super::{OpenResource, Resource};
use crate::native::{Context, Function, JsObject, JsResult, JsValue};

/// A function that awaits the result of a resource, which ends when this drops.
#[derive(Finalize, Trace)]
#[boa_gc(unsafe_no_drop)]
pub struct Request {
    function: JsObject,
    open: OpenResource,
}

impl Request {
    /// Announces `resource`, for work that keeps the loop alive by other means.
    pub fn new(Function(function): Function, resource: Resource, context: &mut Context) -> Self {
        Self { function, open: OpenResource::new(resource.announce(context), context) }
    }

    /// As [`new`](Self::new), and keeps the loop alive until the end.
    pub fn holding(Function(function): Function, resource: Resource, context: &mut Context) -> Self {
        Self { function, open: OpenResource::holding(resource.announce(context), context) }
    }

    /// Calls the function through the door, and ends the resource.
    pub fn finish(self, args: &[JsValue], context: &mut Context) {
        self.finish_with(context, |_| Ok(args.to_vec()));
    }

    /// As [`finish`](Self::finish), for arguments whose making can throw or run JavaScript.
    pub fn finish_with(
        self,
        context: &mut Context,
        args: impl FnOnce(&mut Context) -> JsResult<Vec<JsValue>>,
    ) {
        self.open.set_active(false);
        self.open.call(&self.function, context, args);
    }
}
