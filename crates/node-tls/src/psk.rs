//! Pre-shared keys. OpenSSL cannot pause for one, so the script is called in the middle of the handshake.
//!
//! That is safe only with the session lent out of its stream. So a session with such keys does not run when
//! bytes arrive: it sends an event, and the script runs it.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr::NonNull;

use coil_core::native::{
    Context, FromArg, Function, IntoJs, JsObject, JsResult, JsValue, Nullable, property,
};
use zeroize::Zeroizing;

use crate::arguments::{CText, Secret};

pub(crate) struct Answer {
    pub(crate) key: Zeroizing<Vec<u8>>,
    /// Empty from a server.
    pub(crate) identity: Vec<u8>,
}

struct Asker<'a> {
    callback: &'a Function,
    context: &'a mut Context,
    /// Whether a key was given. Neither a throw nor a panic may unwind through OpenSSL, so they wait here.
    outcome: std::thread::Result<JsResult<bool>>,
}

thread_local! {
    static ASKER: Cell<Option<NonNull<Asker<'static>>>> = const { Cell::new(None) };
}

/// Puts the earlier asker back, also in a panic.
struct Scope(Option<NonNull<Asker<'static>>>);

impl Drop for Scope {
    fn drop(&mut self) {
        ASKER.set(self.0);
    }
}

impl Asker<'_> {
    fn call(&mut self, name: Option<&str>, max_key: u32, max_identity: u32) -> JsResult<Option<Answer>> {
        let args = [Nullable(name).into_js(self.context)?, max_key.into(), max_identity.into()];
        let answer = self.callback.0.call(&JsValue::undefined(), &args, self.context)?;
        let Some(answer) = Option::<JsObject>::from_arg(&answer, "psk", self.context)? else {
            return Ok(None);
        };
        let Secret(key) = property(&answer, "psk", self.context)?;
        let CText(identity) = property(&answer, "identity", self.context)?;
        Ok(Some(Answer { key, identity: identity.into_bytes() }))
    }
}

/// Runs `step` with `callback` to answer [`ask`]. Returns whether it gave a key.
pub(crate) fn answering(callback: &Function, context: &mut Context, step: impl FnOnce()) -> JsResult<bool> {
    let mut asker = Asker { callback, context, outcome: Ok(Ok(false)) };
    let scope = Scope(ASKER.replace(Some(NonNull::from(&mut asker).cast())));
    step();
    drop(scope);
    asker.outcome.unwrap_or_else(|panic| resume_unwind(panic))
}

/// `name` is the server's hint, or the client's identity.
pub(crate) fn ask(name: Option<&[u8]>, max_key: u32, max_identity: u32) -> Option<Answer> {
    let name = name.map(str::from_utf8).transpose().ok()?;
    let scope = Scope(ASKER.take());
    // SAFETY: the pointer is set only while `answering` waits for its step, and leaves the asker alone.
    // It has been taken, so a handshake that the script runs meanwhile cannot reach it.
    let asker = unsafe { scope.0?.as_mut() };
    if !matches!(asker.outcome, Ok(Ok(_))) {
        return None;
    }
    let mut answer = None;
    asker.outcome = catch_unwind(AssertUnwindSafe(|| {
        answer = asker.call(name, max_key, max_identity)?;
        Ok(answer.is_some())
    }));
    answer
}
