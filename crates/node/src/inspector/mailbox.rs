//! What other threads have sent to a runtime's inspector.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use coil_core::mutex::lock;
use coil_core::native::{Context, ContextExt, Exports, JsResult};
use coil_core::remote::Remote;

use super::{Inspector, call_protocol};

/// A wait for a letter comes back this often, so that the runtime can still be ended.
const WAIT_SLICE: Duration = Duration::from_millis(50);

/// Its kind, the client or the thread that it is from, and its text.
pub(super) type Letter = (&'static str, usize, String);

pub(super) struct Mailbox {
    letters: Mutex<VecDeque<Letter>>,
    has_changed: Condvar,
    remote: Remote,
    is_simulated: bool,
}

pub(super) fn of(context: &mut Context) -> Arc<Mailbox> {
    let make = |context: &Context| Mailbox {
        letters: Mutex::default(),
        has_changed: Condvar::new(),
        remote: context.core().remote.clone(),
        is_simulated: context.core().simulated.is_some(),
    };
    context.state::<Inspector>().mailbox.get_or_init(|| Arc::new(make(context))).clone()
}

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.function("receive", ["waits"], |waits: bool, context: &mut Context| of(context).take(waits));
}

fn read_letters(context: &mut Context) -> JsResult<()> {
    // The compiler holds its source's names, which the debugger needs.
    context.when_not_compiling(|context| {
        if !context.state::<Inspector>().is_busy.get() && !lock(&of(context).letters).is_empty() {
            // The protocol answers its own errors, and a termination stays in force.
            _ = call_protocol("readLetters", Vec::new(), context);
        }
    });
    Ok(())
}

impl Mailbox {
    pub(super) fn post(&self, letter: Letter) {
        let mut letters = lock(&self.letters);
        letters.push_back(letter);
        self.has_changed.notify_all();
        self.remote.interrupt(read_letters);
        // A seed would count the loop's waking as an event, so a script that runs or is paused gets the first chance.
        if self.is_simulated {
            let waited = self.has_changed.wait_timeout_while(letters, WAIT_SLICE * 4, |it| !it.is_empty());
            if waited.unwrap_or_else(PoisonError::into_inner).0.is_empty() {
                return;
            }
        }
        self.remote.wake();
    }

    /// Has the letters read that came while the protocol's code was busy.
    pub(super) fn remind(&self) {
        if !lock(&self.letters).is_empty() {
            self.remote.interrupt(read_letters);
            if !self.is_simulated {
                self.remote.wake();
            }
        }
    }

    fn take(&self, waits: bool) -> Option<Letter> {
        let patience = if waits { WAIT_SLICE } else { Duration::ZERO };
        let waited = self.has_changed.wait_timeout_while(lock(&self.letters), patience, |it| it.is_empty());
        let letter = waited.unwrap_or_else(PoisonError::into_inner).0.pop_front();
        self.has_changed.notify_all();
        letter
    }
}
