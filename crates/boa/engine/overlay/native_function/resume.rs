//! Lets a native coroutine wait for a promise.

use std::ops::ControlFlow;

use super::{NativeCoroutine, NativeFunction};
use crate::{
    Context, JsArgs, JsError, JsValue, builtins::Promise, object::builtins::JsPromise, vm::CompletionRecord,
};

impl NativeCoroutine {
    /// Takes the next step when `promise` settles.
    pub(crate) fn resume_after(self, promise: &JsPromise, context: &mut Context) {
        let step = |completion: fn(JsValue) -> CompletionRecord| {
            let body = NativeFunction::from_copy_closure_with_captures(
                move |_, args, coroutine: &Self, context| {
                    match coroutine.call(completion(args.get_or_undefined(0).clone()), context) {
                        ControlFlow::Continue(next) => {
                            coroutine.clone().resume_after(&JsPromise::resolve(next, context)?, context);
                        }
                        ControlFlow::Break(result) => result?,
                    }
                    Ok(JsValue::undefined())
                },
                self.clone(),
            );
            Some(body.to_js_function(context.realm()))
        };
        let on_rejected = step(|reason| CompletionRecord::Throw(JsError::from_opaque(reason)));
        Promise::perform_promise_then(promise, step(CompletionRecord::Normal), on_rejected, None, context);
    }
}
