//! The request that an async generator is serving.

use super::AsyncGenerator;
use crate::{JsObject, builtins::Promise};

impl AsyncGenerator {
    /// The promise that the generator settles next.
    pub(crate) fn current_promise(&self) -> Option<JsObject<Promise>> {
        self.queue.front()?.capability.promise().clone().downcast().ok()
    }
}
