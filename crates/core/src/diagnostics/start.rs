//! Puts a runtime's probe together from its flags, and from those of the threads and processes above it.

use std::cell::{Cell, RefCell};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use boa_engine::Context;
use boa_engine::host::Interests;
use coil_diagnostics::{Config, Recorder, Sink};
use coil_sys::process::StallClock;

use super::family::Family;
use super::files::Files;
use super::requests::Requests;
use super::sampler::Sampler;
use super::sampling::{EngineObserver, Sampling};
use super::{IDLE_CHECK_INTERVAL, Outputs, Probe, Watchdog, probe};
use crate::SetupError;
use crate::context::ContextExt;
use crate::options::DiagnosticOptions;
use crate::settings::Settings;

const DEFAULT_SAMPLE_INTERVAL: Duration = Duration::from_millis(1);

/// Starts the probe if a flag asks for it. Output paths are tried now, before the script runs.
pub(crate) fn start_from_flags(context: &Context) -> Result<(), SetupError> {
    let settings = context.settings();
    // Under `--watch` the program runs in children, and each of those writes the outputs afresh.
    if !settings.is_worker()
        && !settings.options.process.watches()
        && let Some(family) = Family::found(settings)
    {
        _ = settings.kinship.0.set(Arc::new(family));
    }
    if options_of(settings).needs_probe() {
        probe(context)?;
    }
    Ok(())
}

/// A worker has the flags of the main thread, whatever its `execArgv` says. That can add warnings, and a profile
/// unless permissions are enforced, since outputs need no grant.
fn options_of(settings: &Settings) -> DiagnosticOptions {
    let mut options = settings.kinship.0.get().map(|family| family.options.clone()).unwrap_or_default();
    let own = &settings.options.diagnostics;
    if settings.is_worker() {
        options.warn_blocked = own.warn_blocked.or(options.warn_blocked);
        options.warn_pool_wait = own.warn_pool_wait.or(options.warn_pool_wait);
        options.heap_prof = own.heap_prof;
        if own.why_alive.is_given {
            options.why_alive = own.why_alive.clone();
        }
        if own.cpu_prof && !settings.permissions.is_enforced() {
            (options.cpu_prof, options.cpu_prof_interval) = (true, own.cpu_prof_interval);
            (options.cpu_prof_dir, options.cpu_prof_name) =
                (own.cpu_prof_dir.clone(), own.cpu_prof_name.clone());
        }
    }
    options
}

/// What to call the runtime, unless it is the main thread of the first process.
fn name_of(settings: &Settings, family: Option<&Family>) -> Option<String> {
    let descendant = family.filter(|family| family.legacy.is_some());
    let process =
        descendant.map(|it| it.child_name.clone().unwrap_or(format!("process {}", std::process::id())));
    match (settings.is_worker(), process) {
        (true, Some(process)) => Some(format!("worker {} of {process}", settings.thread_id)),
        (true, None) => Some(format!("worker {}", settings.thread_id)),
        (false, process) => process,
    }
}

/// Standard error, on which each message says whose it is.
fn warnings_of(name: Option<&str>, settings: &Settings, family: Option<&Family>) -> Sink {
    let stdio = family.map_or(&settings.stdio, |family| &family.stdio).clone();
    let Some(label) = name.map(|name| format!("[{}] ", name.escape_debug())) else {
        return Arc::new(move |text| stdio.report(text));
    };
    Arc::new(move |text| {
        let labelled = |line: &str| format!("{}{line}", if line.starts_with(' ') { "" } else { &label });
        stdio.report(&text.split_inclusive('\n').map(labelled).collect::<String>());
    })
}

impl Probe {
    pub(super) fn start(context: &Context) -> Result<Self, SetupError> {
        let settings = context.settings();
        let (options, family) = (options_of(settings), settings.kinship.0.get().cloned());
        let name = name_of(settings, family.as_deref());
        let warnings = warnings_of(name.as_deref(), settings, family.as_deref());
        let files = Files { options: &options, settings, family: family.as_deref() };
        let (trace, files) = (files.open_trace(&warnings)?, files.open_outputs()?);
        let DiagnosticOptions { warn_blocked, warn_pool_wait, .. } = options;
        let (is_tracing, is_reporting, stalls) =
            (trace.is_some(), options.loop_report.is_some(), StallClock::of_this_thread());
        let recorder = Arc::new(Recorder::new(Config {
            is_worker: settings.is_worker(),
            warn_blocked,
            warn_pool_wait,
            trace,
            warnings: warnings.clone(),
            time_stalled: Box::new(move || stalls.read()),
        }));
        recorder.expect_job(None, settings.pool.size());
        context.event_loop().set_observer(recorder.clone());

        let interval = if options.needs_profile() {
            let interval = options.cpu_prof_interval.unwrap_or(DEFAULT_SAMPLE_INTERVAL);
            recorder.start_profile(interval);
            interval
        } else {
            warn_blocked
                .into_iter()
                .chain(warn_pool_wait)
                .map(|limit| limit / 4)
                .fold(IDLE_CHECK_INTERVAL, Duration::min)
        };
        let (sampler, sampling) =
            (Sampler::new(recorder.clone(), warn_blocked.is_some()), Sampling::default());
        sampling.take_pauses(context);
        let lists_resources = is_reporting || options.why_alive.is_given;
        let interests =
            Interests { closures: lists_resources || warn_blocked.is_some(), awaits: is_reporting };
        let outputs = Arc::new(Outputs {
            options,
            recorder: recorder.clone(),
            family,
            is_worker: settings.is_worker(),
            name: name.unwrap_or("main thread".into()),
            warnings,
            remote: context.core().remote.clone(),
            native_calls: sampler.native_calls.clone(),
            files: Mutex::new(Some(files)),
            handles: Default::default(),
            signals_seen: Mutex::default(),
            programs: Mutex::default(),
        });
        let watchdog = Watchdog::start(interval, outputs.clone(), context)?;
        outputs
            .family
            .iter()
            .filter(|_| outputs.is_worker)
            .for_each(|family| family.worker_started(&outputs));
        context.set_observer(EngineObserver(sampler.native_calls.clone()), interests);
        Ok(Self {
            requests: is_reporting.then(|| Requests::new(recorder.clone())),
            timers: lists_resources.then(Default::default),
            recorder,
            watchdog,
            outputs,
            sampler,
            sampling,
            is_tracing,
            is_finished: Cell::new(false),
            is_loading: Cell::new(false),
            polls_left: Cell::new(0),
            running_site: RefCell::default(),
            last_keepers: RefCell::default(),
        })
    }
}
