//! The suspended functions that wait for a promise, which a stack trace shows as `async` frames.

use super::{
    Promise,
    capability::Unresolved,
    combinators::Element,
    reactions::{Derived, Reaction, Waiter},
};
use crate::{
    JsObject, builtins::async_generator::AsyncGenerator, native_function::NativeFunctionObject,
    vm::TraceFrame,
};

/// A cycle of promises that wait for each other must not keep a trace from ending.
const MOST_LINKS: usize = 1000;

/// `coroutine` if it is a promise, and otherwise the one that it, an async generator, settles next.
pub(crate) fn promise_of(coroutine: JsObject) -> Option<JsObject<Promise>> {
    let generator = match coroutine.downcast() {
        Ok(promise) => return Some(promise),
        Err(other) => other.downcast::<AsyncGenerator>().ok()?,
    };
    generator.try_borrow().ok()?.data().current_promise()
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

type Link = (Option<TraceFrame>, Option<JsObject<Promise>>);

fn follow(promise: &JsObject<Promise>) -> Option<Link> {
    let promise = promise.try_borrow().ok()?;
    let [Reaction { waiter, .. }] = &promise.data().reactions[..] else { return None };
    match waiter {
        Waiter::Await(function) => Some((function.as_awaiter(), function.coroutine().and_then(promise_of))),
        Waiter::Then(on_fulfilled, on_rejected, derived) => {
            let mut handlers = [on_fulfilled, on_rejected].into_iter().flatten();
            let through = handlers.clone().find_map(|handler| through_combinator(handler));
            let through =
                through.or_else(|| through_resolver(handlers.next().filter(|_| on_fulfilled.is_some())?));
            through.or_else(|| {
                if let Derived::Native(next) = derived { Some((None, Some(next.clone()))) } else { None }
            })
        }
    }
}

fn through_combinator(handler: &JsObject) -> Option<Link> {
    let Element { gathering, index, .. } = handler.immutable_data::<NativeFunctionObject>()?.f.captures()?;
    let frame = gathering
        .function
        .clone()
        .map(|function| TraceFrame::awaiter(function, gathering.class.clone(), *index as u32));
    Some((frame, gathering.capability.promise.clone().downcast().ok()))
}

fn through_resolver(handler: &JsObject) -> Option<Link> {
    let Unresolved(promise) = handler.immutable_data::<NativeFunctionObject>()?.f.captures()?;
    Some((None, promise.borrow().clone()))
}
