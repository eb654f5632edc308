//! The local time zone of a runtime.

use std::cell::RefCell;

use boa_engine::TimeZone;

use super::Env;

/// Follows the runtime's own `TZ` variable, so assigning `process.env.TZ` takes effect at once.
pub(crate) struct LocalZone {
    env: Env,
    /// The zone, and the value of the variable that it was found for.
    known: RefCell<Option<(Option<String>, TimeZone)>>,
}

impl LocalZone {
    pub(crate) fn new(env: Env) -> Self {
        Self { env, known: RefCell::default() }
    }

    pub(crate) fn current(&self) -> TimeZone {
        let (variable, mut known) = (self.env.get("TZ"), self.known.borrow_mut());
        known.take_if(|(earlier, _)| *earlier != variable);
        known.get_or_insert_with(|| (variable.clone(), TimeZone::for_variable(variable.as_deref()))).1.clone()
    }
}
