//! Telling a script that its call is no longer wanted.

use std::cell::RefCell;

use coil_core::library;
use coil_core::native::{Context, ContextExt, JsObject, JsResult, JsValue, invoke, js_string};
use serde::{Serialize, Serializer};

use crate::convert::{ConvertError, Converted, transit};

/// Stands for the call's own `AbortSignal`, anywhere in the arguments of a call or a stream.
///
/// The signal is aborted if the call is dropped before its result comes, or with a `TimeoutError` if it runs
/// out of time.
///
/// ```
/// use coiljs::{AbortSignal, Runtime};
///
/// let script = "
///     import { setTimeout as sleep } from 'node:timers/promises';
///     let nap;
///     export const doze = (ms, signal) => (nap = sleep(ms, 'rested', { signal }));
///     export const outcome = () => nap.catch((error) => error.name);
/// ";
/// let handle = Runtime::builder().source("app", script).spawn()?;
///
/// drop(handle.call::<String>("app", "doze", (60_000, AbortSignal)));
/// assert_eq!(handle.call::<String>("app", "outcome", ()).wait()?, "AbortError");
/// # Ok::<(), coiljs::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct AbortSignal;

impl Serialize for AbortSignal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        transit::send(serializer, "AbortSignal", signal)
    }
}

/// `Some` while a call's arguments are converted. It then holds the controller, once one is needed.
#[derive(Default)]
struct Offer(RefCell<Option<Option<Controller>>>);

#[derive(Clone)]
pub(super) struct Controller(JsObject);

fn construct(class: JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsObject> {
    class.to_object(context)?.construct(args, None, context)
}

fn signal(context: &mut Context) -> Converted {
    let offer = context.state::<Offer>();
    let made = offer.0.borrow().clone().ok_or_else(|| {
        ConvertError::mismatch(
            "an AbortSignal can only be an argument of a call through a Handle or a Function",
        )
    })?;
    let controller = match made {
        Some(controller) => controller,
        None => Controller(construct(
            library::export("events/abort.js", "AbortController", context)?,
            &[],
            context,
        )?),
    };
    offer.0.replace(Some(Some(controller.clone())));
    Ok(controller.0.get(js_string!("signal"), context)?)
}

impl Controller {
    /// Also gives the controller, if `convert` met an [`AbortSignal`].
    pub(super) fn offered_to<T>(
        context: &mut Context,
        convert: impl FnOnce(&mut Context) -> T,
    ) -> (T, Option<Self>) {
        let offer = context.state::<Offer>();
        offer.0.replace(Some(None));
        (convert(context), offer.0.take().flatten())
    }

    pub(super) fn abort(&self, is_late: bool, context: &mut Context) -> JsResult<()> {
        let mut reason = JsValue::undefined();
        if is_late {
            let words = [js_string!("The operation was aborted due to timeout"), js_string!("TimeoutError")];
            let class = library::export("internal/dom-exception.js", "DOMException", context)?;
            reason = construct(class, &words.map(JsValue::from), context)?.into();
        }
        invoke(&self.0, js_string!("abort"), &[reason], context).map(drop)
    }
}
