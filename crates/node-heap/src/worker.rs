//! What a worker does with its heap when its parent asks.

use std::cell::Cell;
use std::rc::Rc;

use coil_core::native::{Context, ContextExt, IntoJs, JsResult, JsValue, SysResult};

use crate::profile::{start_profile, stop_profile};
use crate::snapshot::Spool;

/// What a worker sends back. As a JavaScript value it is an array of one result, or of `undefined` and an error.
pub struct Answer(Outcome);

enum Outcome {
    Snapshot(SysResult<Spool>),
    /// False if a profile had been started already.
    Started(bool),
    Profile(Option<String>),
}

/// The profile that the parent has started.
#[derive(Default)]
struct ParentsProfile(Cell<Option<u32>>);

/// Runs on the worker's thread, perhaps in the middle of its script. `None` if the question is not about its heap.
pub fn answer(question: &str, context: &mut Context) -> Option<Answer> {
    let profile = context.state::<ParentsProfile>();
    Some(Answer(match question {
        "heap snapshot" => Outcome::Snapshot(Spool::of_heap(&[], context)),
        "start heap profile" if profile.0.get().is_some() => Outcome::Started(false),
        "start heap profile" => {
            profile.0.set(Some(start_profile(None, false, context)));
            Outcome::Started(true)
        }
        "stop heap profile" => {
            Outcome::Profile(profile.0.take().and_then(|number| stop_profile(number, context)))
        }
        _ => return None,
    }))
}

impl IntoJs for Answer {
    fn into_js(self, context: &mut Context) -> JsResult<JsValue> {
        let result = match self.0 {
            Outcome::Snapshot(spool) => spool.map(Rc::new).into_js(context),
            Outcome::Started(is_new) => is_new.into_js(context),
            Outcome::Profile(text) => text.into_js(context),
        };
        match result {
            Ok(value) => vec![value].into_js(context),
            Err(error) => vec![JsValue::undefined(), error.into_opaque(context)?].into_js(context),
        }
    }
}
