//! Remembers what a program asked for and did not get: a part of Node that Coil lacks, or an addon.
//!
//! Packages catch such errors and fail later with a message of their own, which hides the cause.
//! Many others fall back on something else, so the errors are shown only if the program fails.

use std::sync::{Arc, Mutex};

use boa_engine::Context;

use super::stacks;
use crate::context::ContextExt;
use crate::mutex::lock;

/// For `--disable-warning`.
const CODE: &str = "COIL_MISSING_FEATURE";
const MAX_GAPS: usize = 16;

struct Gap {
    message: String,
    /// The call that met it, as a line of a stack trace.
    place: Option<String>,
}

/// The gaps that a runtime and its workers have met.
#[derive(Clone, Default)]
pub struct Gaps(Arc<Mutex<Vec<Gap>>>);

impl Gaps {
    /// Records the message of an error that is about to be thrown. `--trace-warnings` prints it at once.
    pub fn note(message: &str, context: &Context) {
        let errors = &context.options().errors;
        if errors.no_warnings || errors.disabled_warnings.iter().any(|code| code == CODE) {
            return;
        }
        let mut gaps = lock(&context.settings().gaps.0);
        if gaps.len() == MAX_GAPS || gaps.iter().any(|gap| gap.message == message) {
            return;
        }
        let caller = stacks::current(context).into_iter().find(|frame| frame.is_users());
        gaps.push(Gap { message: message.into(), place: caller.map(|frame| format!("    at {frame}\n")) });
        drop(gaps);
        if errors.trace_warnings {
            stacks::warn_with_stack(&format!("[{CODE}] {message}"), context);
        }
    }

    /// Drops those that the user has read in `text`.
    pub fn forget_those_in(&self, text: &str) {
        lock(&self.0).retain(|gap| !text.contains(&gap.message));
    }

    /// The warning for a program that has failed, if it met any.
    pub fn warning(&self) -> Option<String> {
        let describe = |gap: &Gap| format!("  {}\n{}", gap.message, gap.place.as_deref().unwrap_or_default());
        let list: String = lock(&self.0).iter().map(describe).collect();
        let pid = std::process::id();
        (!list.is_empty()).then(|| {
            format!("(node:{pid}) [{CODE}] Warning: The program may have failed for lack of this:\n{list}")
        })
    }
}
