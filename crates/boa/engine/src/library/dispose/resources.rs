//! The resources of one block or stack, and the order and errors of their disposal.

use boa_gc::{Finalize, Trace};

use super::suppressed_error;
use crate::object::builtins::JsPromise;
use crate::{Context, JsData, JsError, JsObject, JsResult, JsSymbol, JsValue, js_error};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wait {
    /// `using`.
    No,
    /// `await using`.
    ForResult,
    /// `await using` of a value with only `Symbol.dispose`, whose result is ignored.
    ForOutcome,
}

#[derive(Debug, Trace, Finalize)]
pub(crate) struct Resource {
    pub(super) receiver: JsValue,
    /// `None` for `await using x = null`, which only makes the block wait a turn.
    pub(super) method: Option<JsObject>,
    pub(super) argument: Option<JsValue>,
    #[unsafe_ignore_trace]
    pub(super) wait: Wait,
}

impl Resource {
    /// Looks up how to dispose of `value`.
    pub(crate) fn of(value: &JsValue, is_async: bool, context: &mut Context) -> JsResult<Self> {
        let (mut method, mut wait) = (None, if is_async { Wait::ForResult } else { Wait::No });
        if !value.is_null_or_undefined() {
            let object = value
                .as_object()
                .ok_or_else(|| js_error!(TypeError: "An object is expected with `using` declarations"))?;
            if is_async {
                method = object.get_method(JsSymbol::async_dispose(), context)?;
            }
            if method.is_none() {
                let dispose = object.get_method(JsSymbol::dispose(), context)?;
                method = Some(
                    dispose
                        .ok_or_else(|| js_error!(TypeError: "Symbol(Symbol.dispose) is not a function"))?,
                );
                wait = if is_async { Wait::ForOutcome } else { Wait::No };
            }
        }
        Ok(Self { receiver: value.clone(), method, argument: None, wait })
    }
}

#[derive(Debug, Default, Trace, Finalize, JsData)]
pub(crate) struct Resources {
    pub(crate) pending: Vec<Resource>,
    /// What the block will throw.
    error: Option<JsValue>,

    owes_a_turn: bool,
    has_waited: bool,
}

impl Resources {
    pub(crate) fn holding(pending: Vec<Resource>) -> JsObject<Self> {
        JsObject::new_unique(None, Self { pending, error: None, owes_a_turn: false, has_waited: false })
    }
}

impl JsObject<Resources> {
    /// Notes an error. One noted earlier becomes its `suppressed`.
    pub(crate) fn record_error(&self, mut error: JsValue, context: &mut Context) -> JsResult<()> {
        let earlier = self.borrow_mut().data_mut().error.take();
        if let Some(earlier) = earlier {
            error = suppressed_error::during_disposal(error, earlier, context)?;
        }
        self.borrow_mut().data_mut().error = Some(error);
        Ok(())
    }

    /// Disposes of resources, newest first, until there is a value to await. At the end it gives
    /// `None`, or throws what was recorded.
    pub(crate) fn dispose_until_await(&self, context: &mut Context) -> JsResult<Option<JsValue>> {
        loop {
            let resource = {
                let mut borrowed = self.borrow_mut();
                let state = borrowed.data_mut();
                let next_is_async = state.pending.last().is_some_and(|next| next.wait != Wait::No);
                if !next_is_async && std::mem::take(&mut state.owes_a_turn) && !state.has_waited {
                    return Ok(Some(JsValue::undefined()));
                }
                let Some(resource) = state.pending.pop() else {
                    return state.error.take().map_or(Ok(None), |error| Err(JsError::from_opaque(error)));
                };
                state.owes_a_turn |= resource.method.is_none() && next_is_async;
                resource
            };
            let Some(method) = &resource.method else { continue };
            let awaited =
                match (method.call(&resource.receiver, resource.argument.as_slice(), context), resource.wait)
                {
                    (Ok(_), Wait::No) => continue,
                    (Ok(result), Wait::ForResult) => result,
                    (Ok(_), Wait::ForOutcome) => JsValue::undefined(),
                    (Err(error), Wait::ForOutcome) => JsPromise::reject(error, context)?.into(),
                    (Err(error), _) => {
                        self.record_error(error.into_opaque(context)?, context)?;
                        continue;
                    }
                };
            self.borrow_mut().data_mut().has_waited = true;
            return Ok(Some(awaited));
        }
    }
}
