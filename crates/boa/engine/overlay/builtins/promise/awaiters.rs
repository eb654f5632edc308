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

/// The function that awaits `promise`, with the promise that this function settles.
pub(crate) fn first_awaiter(promise: JsObject<Promise>) -> Option<(TraceFrame, JsObject<Promise>)> {
    let links = std::iter::successors(follow(&promise), |link| follow(link.1.as_ref()?));
    links.take(MOST_LINKS).find_map(|(frame, next)| frame.filter(|it| it.code().is_some()).zip(next))
}

/// For a debugger: whether a script would catch a rejection of `promise`. `None` if nothing waits for it.
pub(crate) fn will_be_caught(promise: &JsObject<Promise>) -> Option<bool> {
    promise.try_borrow().ok()?.data().reactions.first()?;
    let mut waiting = vec![promise.clone()];
    for _ in 0..MOST_LINKS {
        let Some(promise) = waiting.pop() else { break };
        let Ok(promise) = promise.try_borrow() else { continue };
        for Reaction { waiter, .. } in &promise.data().reactions {
            let is_caught = match waiter {
                Waiter::Await(function) => function.as_awaiter().is_some_and(|frame| {
                    frame.code().is_some_and(|code| code.function.catches_at(frame.address))
                }),
                Waiter::Then(_, on_rejected, _) => {
                    on_rejected.as_ref().is_some_and(|handler| !handler.is::<NativeFunctionObject>())
                }
            };
            if is_caught {
                return Some(true);
            }
            waiting.extend(follow_waiter(waiter).and_then(|link| link.1));
        }
    }
    Some(false)
}

type Link = (Option<TraceFrame>, Option<JsObject<Promise>>);

fn follow(promise: &JsObject<Promise>) -> Option<Link> {
    let promise = promise.try_borrow().ok()?;
    let [Reaction { waiter, .. }] = &promise.data().reactions[..] else { return None };
    follow_waiter(waiter)
}

fn follow_waiter(waiter: &Waiter) -> Option<Link> {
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
