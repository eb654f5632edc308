//! The suspended functions that wait for a promise, which a stack trace shows as `async` frames.

use super::Promise;
use super::reactions::{Derived, Reaction, Waiter};
use crate::{
    JsObject, JsValue,
    vm::{CallFrame, Stack, TraceFrame},
};

/// A cycle of promises that wait for each other must not keep a trace from ending.
const MOST_LINKS: usize = 1000;

/// The promise of a frame, if it is that of an async function.
pub(crate) fn promise_of(frame: &CallFrame, stack: &Stack) -> Option<JsObject<Promise>> {
    let code = Some(frame.code_block()).filter(|code| code.is_async() && !code.is_async_generator());
    let register =
        code.and(stack.get_register(frame, CallFrame::PROMISE_CAPABILITY_PROMISE_REGISTER_INDEX))?;
    register.as_promise_object()
}

/// The function that awaits `promise`, the one that awaits that function, and so on while there is only one.
pub(crate) fn awaiters(mut promise: Option<JsObject<Promise>>) -> impl Iterator<Item = TraceFrame> {
    let links = std::iter::from_fn(move || {
        let (frame, next) = follow(&promise.take()?)?;
        promise = next;
        Some(frame)
    });
    links.take(MOST_LINKS).flatten()
}

fn follow(promise: &JsObject<Promise>) -> Option<(Option<TraceFrame>, Option<JsObject<Promise>>)> {
    match &promise.try_borrow().ok()?.data().reactions[..] {
        [Reaction { waiter: Waiter::Then(_, _, Derived::Native(next)), .. }] => {
            Some((None, Some(next.clone())))
        }
        [Reaction { waiter: Waiter::Await(function), .. }] => {
            let (frame, stack) = (function.call_frame.as_ref()?, &function.stack);
            let awaiter = TraceFrame {
                code: Some(frame.code_block.clone()),
                pc: frame.pc,
                function: JsValue::as_object(stack.at(frame.this_index() + 1)),
                this: stack.at(frame.this_index()).clone(),
                is_construct: false,
                is_async: true,
            };
            Some((Some(awaiter), promise_of(frame, stack)))
        }
        _ => None,
    }
}
