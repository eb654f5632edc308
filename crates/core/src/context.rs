//! The state of one runtime, reached through the engine's `Context`.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use boa_engine::Context;

use crate::Hooks;
use crate::diagnostics::Probe;
use crate::door::Door;
use crate::halt::Halt;
use crate::limits::Watch;
use crate::options::Options;
use crate::process::{ListenedSignals, Process};
use crate::remote::Remote;
use crate::resource::Tracker;
use crate::settings::Settings;
use crate::simulation::{Origins, Simulated};

/// The loop, whose callbacks are given the engine.
pub type EventLoop = coil_loop::Loop<Context>;

/// What nearly every binding needs. What one module needs goes in [`ContextExt::state`].
pub struct Core {
    /// What the runtime started with.
    pub settings: Settings,
    pub(crate) hooks: &'static Hooks,
    /// Its loop.
    pub event_loop: EventLoop,
    /// The queues of ticks and microtasks.
    pub door: Door,
    /// Everything asynchronous that is running or open.
    pub resources: Rc<Tracker>,
    /// Why no more JavaScript runs, once that is so.
    pub halt: RefCell<Option<Halt>>,
    /// Stops code that has run out of time.
    pub watch: Watch,
    /// How other threads reach this runtime.
    pub remote: Remote,
    /// Diagnostics, once something has asked for them.
    pub probe: OnceCell<Probe>,
    /// The signals that are spoken for.
    pub listened_signals: Arc<ListenedSignals>,
    /// Present under a seed or virtual time.
    pub simulated: Option<Simulated>,
}

impl Core {
    /// Present under a seed.
    #[inline]
    pub(crate) fn origins(&self) -> Option<&Origins> {
        self.simulated.as_ref()?.origins.as_ref()
    }
}

/// Reaches a runtime's state from the engine's `Context`.
pub trait ContextExt {
    /// What all of the runtime shares.
    fn core(&self) -> &Rc<Core>;

    /// This runtime's one `T`, made on first use and dropped with the runtime.
    fn state<T: Default + 'static>(&mut self) -> Rc<T>;

    /// The runtime's loop.
    fn event_loop(&self) -> &EventLoop {
        &self.core().event_loop
    }

    /// The runtime's asynchronous resources.
    fn resources(&self) -> &Rc<Tracker> {
        &self.core().resources
    }

    /// What the runtime started with.
    fn settings(&self) -> &Settings {
        &self.core().settings
    }

    /// Its working directory, environment and descriptors.
    fn process(&self) -> &Process {
        &self.settings().process
    }

    /// What its flags ask for.
    fn options(&self) -> &Options {
        &self.settings().options
    }
}

impl ContextExt for Context {
    #[inline]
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
