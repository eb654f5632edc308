//! Connects a runtime to `coil_diagnostics`: the door reports what runs, and interrupts give stacks.

mod memory;
mod outputs;
mod stacks;
mod watchdog;

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use boa_engine::Context;
use coil_diagnostics::{Config, Frame, Queue, Recorder, Sink, Site};

use crate::SetupError;
use crate::context::ContextExt;
use crate::options::DiagnosticOptions;
use crate::resource::{Kind, Resource};
pub(crate) use outputs::Outputs;
pub(crate) use stacks::warn_of_sync_io;
pub use stacks::warn_with_stack;
use watchdog::Watchdog;

const DEFAULT_SAMPLE_INTERVAL: Duration = Duration::from_millis(1);
/// How often the watchdog looks when it only keeps metrics.
const IDLE_CHECK_INTERVAL: Duration = Duration::from_millis(4);
/// How many calls and loop steps a task may take to reach the program's own code and be named for it.
const MAX_POSITION_POLLS: u32 = 2000;

/// A runtime has one only once a diagnostic is on, so that the rest pay one branch.
pub struct Probe {
    /// Gathers the loop's events.
    pub recorder: Arc<Recorder>,
    watchdog: Watchdog,
    outputs: Arc<Outputs>,
    is_tracing: bool,
    is_finished: Cell<bool>,
    /// Whether the program's first script is running, which spends most of its time loading others.
    is_starting: Cell<bool>,
    is_loading: Cell<bool>,
    polls_left: Cell<u32>,
    last_sample: Cell<Instant>,
    time_collecting: Cell<Duration>,
}

/// Starts the probe if a flag asks for it. Output paths are tried now, before the script runs.
pub(crate) fn start_from_flags(context: &mut Context) -> Result<(), SetupError> {
    if !context.settings().is_worker() && context.options().diagnostics.needs_probe() {
        probe(context)?;
    }
    Ok(())
}

/// The runtime's probe, started now if it was not.
pub fn probe(context: &Context) -> Result<&Probe, SetupError> {
    let core = context.core();
    if let Some(probe) = core.probe.get() {
        return Ok(probe);
    }
    let probe = Probe::start(context)?;
    if core.door.is_open() {
        probe.callback_started(&Resource::root("callback"), context);
    }
    Ok(core.probe.get_or_init(|| probe))
}

pub(crate) fn outputs(context: &Context) -> Option<Arc<Outputs>> {
    context.core().probe.get().map(|probe| probe.outputs.clone())
}

/// Writes what the flags asked for, once.
pub fn finish(context: &Context) {
    let Some(probe) = context.core().probe.get().filter(|probe| !probe.is_finished.replace(true)) else {
        return;
    };
    probe.recorder.set_memory(memory::for_report(context));
    probe.outputs.write();
}

/// Where the program is now, for work that it is starting.
pub(crate) fn site(kind: Kind, context: &Context) -> Site {
    let probe = context.core().probe.get()?;
    // These are too many to pay for, and only a trace shows where each one came from.
    let is_task = matches!(kind, Kind::Tick | Kind::Microtask | Kind::Scripted);
    (probe.is_tracing || !is_task).then(|| stacks::innermost_user_frame(context))?.map(Arc::new)
}

/// Runs `load`, whose time is not the program's fault.
pub fn while_loading<T>(context: &mut Context, load: impl FnOnce(&mut Context) -> T) -> T {
    let core = context.core().clone();
    let Some(probe) = core.probe.get().filter(|probe| !probe.is_loading.replace(true)) else {
        return load(context);
    };
    probe.recorder.set_loading(true);
    let result = load(context);
    probe.recorder.set_loading(false);
    probe.is_loading.set(false);
    result
}

pub(crate) fn on_interrupt(context: &Context) {
    let Some(probe) = context.core().probe.get() else { return };
    if probe.is_tracing && probe.recorder.wants_position() {
        match stacks::outermost_user_frame(context) {
            Some(frame) => probe.recorder.task_reached(&frame),
            None => probe.poll_again(context),
        }
    }
    if probe.watchdog.shared.wants_sample.swap(false, Ordering::Relaxed) {
        probe.sample(context);
    }
}

impl Probe {
    fn start(context: &Context) -> Result<Self, SetupError> {
        let settings = context.settings();
        // A worker inherits the flags, but the files and reports that they name are its parent's.
        let none = DiagnosticOptions::default();
        let options = if settings.is_worker() { &none } else { &settings.options.diagnostics };
        let stdio = settings.stdio.clone();
        let warnings: Sink = Arc::new(move |text| stdio.report(text));
        let (warn_blocked, warn_pool_wait) = (options.warn_blocked, options.warn_pool_wait);
        let trace = outputs::open_trace(options, &settings.process.cwd(), &warnings)?;
        let is_tracing = trace.is_some();
        let recorder = Arc::new(Recorder::new(Config {
            warn_blocked,
            warn_pool_wait,
            trace,
            warnings: warnings.clone(),
        }));
        recorder.expect_job(None, settings.pool.size());
        context.event_loop().set_observer(recorder.clone());

        let outputs = Arc::new(Outputs::new(options, settings, recorder.clone(), warnings)?);
        let interval = if outputs.needs_profile() {
            recorder.start_profile();
            options.cpu_prof_interval.unwrap_or(DEFAULT_SAMPLE_INTERVAL)
        } else {
            warn_blocked
                .into_iter()
                .chain(warn_pool_wait)
                .map(|limit| limit / 4)
                .fold(IDLE_CHECK_INTERVAL, Duration::min)
        };
        Ok(Self {
            watchdog: Watchdog::start(interval, recorder.clone(), outputs.clone(), context)?,
            recorder,
            outputs,
            is_tracing,
            is_finished: Cell::new(false),
            is_starting: Cell::new(false),
            is_loading: Cell::new(false),
            polls_left: Cell::new(0),
            last_sample: Cell::new(Instant::now()),
            time_collecting: Cell::new(stacks::time_collecting()),
        })
    }

    /// Starts a profile for the inspector, unless a flag has started one.
    pub fn start_profile(&self, interval: Duration) {
        if self.recorder.start_profile() {
            self.watchdog.set_interval(interval);
        }
    }

    /// The profile as a `.cpuprofile`.
    pub fn stop_profile(&self) -> Option<String> {
        let is_last = !self.outputs.needs_profile();
        if is_last {
            self.watchdog.set_interval(IDLE_CHECK_INTERVAL);
        }
        self.recorder.read_profile(is_last, coil_diagnostics::Profile::to_cpuprofile)
    }

    pub(crate) fn callback_started(&self, resource: &Resource, context: &Context) {
        self.is_starting.set(resource.kind() == Kind::Script);
        self.recorder.callback_started(resource.label(), resource.site());
        self.look_for_position(context);
    }

    pub(crate) fn task_started(&self, queue: Queue, site: Site, context: &Context) {
        self.recorder.task_started(queue, site);
        self.look_for_position(context);
    }

    pub(crate) fn callback_ended(&self, context: &Context) {
        self.recorder.callback_ended();
        self.outputs.handles.store(context.event_loop().handle_count(), Ordering::Relaxed);
    }

    /// A task is often a builtin's callback or a promise reaction, which does not say what it will
    /// call. So the trace interrupts at every step until the program's own code is on the stack.
    fn look_for_position(&self, context: &Context) {
        if self.is_tracing {
            self.polls_left.set(MAX_POSITION_POLLS);
            self.poll_again(context);
        }
    }

    fn poll_again(&self, context: &Context) {
        if self.polls_left.replace(self.polls_left.get().saturating_sub(1)) > 0 {
            context.interrupt_handle().request();
        }
    }

    fn sample(&self, context: &Context) {
        let stack = stacks::current(context);
        let collected = stacks::time_collecting();
        let since_last = self.last_sample.replace(Instant::now()).elapsed();
        if self.is_starting.get() && !self.is_loading.get() && is_waiting_for_package(&stack) {
            self.recorder.excuse(since_last);
        }
        self.recorder.sample(&stack, collected.saturating_sub(self.time_collecting.replace(collected)));
    }
}

/// Whether the first script is only waiting for a package to load.
fn is_waiting_for_package(stack: &[Frame]) -> bool {
    let is_require = |frame: &Frame| !frame.is_users() && frame.function == "require";
    stack.iter().any(is_require)
        || stack.iter().rfind(|frame| frame.is_users()).is_some_and(|it| it.file.contains("/node_modules/"))
}
