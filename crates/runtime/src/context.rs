//! The state of one runtime, reached through the engine's `Context`.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use boa_engine::Context;

use crate::bindings::process::signals::ListenedSignals;
use crate::diagnostics::Probe;
use crate::door::Door;
use crate::flags::Flags;
use crate::halt::Halt;
use crate::process::Process;
use crate::remote::Remote;
use crate::settings::Settings;

pub(crate) type EventLoop = coil_loop::Loop<Context>;

/// What nearly every binding needs. What one module needs goes in [`ContextExt::state`].
pub(crate) struct Core {
    pub(crate) settings: Settings,
    pub(crate) event_loop: EventLoop,
    pub(crate) door: Door,
    pub(crate) halt: RefCell<Option<Halt>>,
    pub(crate) remote: Remote,
    pub(crate) probe: OnceCell<Probe>,
    pub(crate) listened_signals: Arc<ListenedSignals>,
}

pub(crate) trait ContextExt {
    fn core(&self) -> &Rc<Core>;

    /// This runtime's one `T`, made on first use and dropped with the runtime.
    fn state<T: Default + 'static>(&mut self) -> Rc<T>;

    fn event_loop(&self) -> &EventLoop {
        &self.core().event_loop
    }

    fn settings(&self) -> &Settings {
        &self.core().settings
    }

    fn process(&self) -> &Process {
        &self.settings().process
    }

    fn flags(&self) -> &Flags {
        &self.settings().flags
    }
}

impl ContextExt for Context {
    fn core(&self) -> &Rc<Core> {
        self.get_data().expect("every context is made by Instance::new, which gives it a core")
    }

    fn state<T: Default + 'static>(&mut self) -> Rc<T> {
        self.get_data::<Rc<T>>().cloned().unwrap_or_else(|| {
            let state = Rc::<T>::default();
            self.insert_data(state.clone());
            state
        })
    }
}
