//! The engine's half of a debugger. See `docs/engine/interpreter.md`.
//!
//! A breakpoint is a trap in the bytecode, so code that has none runs at full speed. The host decides whether a
//! trap pauses the script, and pauses it by not returning from [`Debugger::report`]. Machine code has no traps, and
//! counts on what its registers hold, so the first trap or write to a register turns the JIT off.

mod async_stacks;
mod effects;
mod exceptions;
mod frames;
mod scripts;
mod stepping;
mod traps;

use std::cell::RefCell;

pub use coil_compiler::{Action, ScopeRole, compile_for_debugger};

pub use self::{
    async_stacks::AsyncStack,
    effects::SideEffect,
    frames::{DebugFrame, DebugScope, bound_parts, closure_scopes, function_site, private_fields},
    scripts::{DebugScript, Position, Site},
    stepping::StepKind,
};
use crate::{Context, JsResult, JsValue, realm::Realm};

/// What a debugger hears of.
#[derive(Debug)]
pub enum Event {
    /// A script was compiled. [`Context::take_new_scripts`] has it.
    Script(DebugScript),
    /// The running function has come to a trap.
    Trap {
        /// Whether the step that was asked for ends here.
        ends_step: bool,
        /// Whether it is a `debugger` statement.
        is_statement: bool,
    },
    /// A value is being thrown, or a promise rejected with it.
    Exception {
        /// The value.
        value: JsValue,
        /// Whether a `catch` or a handler of rejections is in sight.
        is_caught: bool,
        /// Whether it rejects a promise.
        is_rejection: bool,
    },
}

/// The host's half of a debugger.
#[derive(Debug, Clone, Copy)]
pub struct Debugger {
    /// It may run scripts, which meet no trap. An error is thrown where the script stands.
    pub report: fn(Event, &mut Context) -> JsResult<()>,
    /// The host's number for a realm, or `None` for one whose scripts the debugger must not see.
    pub realm_id: fn(&Realm, &Context) -> Option<u32>,
    /// The host's number for the callback that is running, as [`Context::note_task`] got it.
    pub running_task: fn(&Context) -> i64,
}

#[derive(Default)]
pub(crate) struct Debugging {
    debugger: Option<Debugger>,
    /// While the host handles an event.
    is_muted: bool,
    scripts: scripts::Scripts,
    traps: traps::Traps,
    step: Option<stepping::Step>,
    exceptions: exceptions::Exceptions,
    async_stacks: RefCell<async_stacks::AsyncStacks>,
    effects: effects::Effects,
    /// What the debugger has overwritten in registers. An instruction that is in progress may still be using it.
    replaced: Vec<JsValue>,
    /// How many compilations are in progress.
    pub(crate) compilations: u32,
    /// What waits for their end.
    pub(crate) after_compiling: Option<fn(&mut Context)>,
}

impl Context {
    /// Attaches a debugger, which is given the scripts that are alive. `None` detaches it, and removes every trap.
    pub fn set_debugger(&mut self, debugger: Option<Debugger>) {
        self.vm.is_debugging = debugger.is_some();
        let debug = &mut *self.vm.debug;
        debug.traps.clear();
        (debug.debugger, debug.step) = (debugger, None);
        (debug.scripts, debug.exceptions, debug.async_stacks) = Default::default();
        if debugger.is_some() {
            compile_for_debugger();
            self.find_living_scripts();
        }
    }

    /// Whether a debugger is attached.
    #[inline]
    #[must_use]
    pub fn is_debugging(&self) -> bool {
        self.vm.is_debugging
    }

    /// Runs `work` with no trap or exception reported.
    pub fn without_pausing<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_muted = std::mem::replace(&mut self.vm.debug.is_muted, true);
        let last_thrown = self.vm.last_thrown.take();
        let result = work(self);
        (self.vm.last_thrown, self.vm.debug.is_muted) = (last_thrown, was_muted);
        self.keep_watching_calls();
        result
    }

    /// Calls `work` now, or, from an interrupt of the compiler, as soon as that has ended. Only the last is kept.
    pub fn when_not_compiling(&mut self, work: fn(&mut Self)) {
        if self.vm.debug.compilations == 0 {
            work(self);
        } else {
            self.vm.debug.after_compiling = Some(work);
        }
    }

    fn report_to_debugger(&mut self, event: Event) -> JsResult<()> {
        let Some(debugger) = self.vm.debug.debugger else { return Ok(()) };
        self.without_pausing(|context| (debugger.report)(event, context))
    }

    /// Makes the next call poll for interrupts, if the debugger must hear of it.
    fn keep_watching_calls(&self) {
        if self.vm.debug.effects.are_forbidden || self.is_stepping_in() {
            self.interrupt_handle().poll_again();
        }
    }

    /// Called at each poll that takes the slow path, and so as each function starts while calls are watched.
    pub(crate) fn poll_debugger(&mut self) -> JsResult<()> {
        self.keep_watching_calls();
        if self.is_stepping_in() {
            self.step_into_running_function();
        }
        self.check_script_effects()
    }
}
