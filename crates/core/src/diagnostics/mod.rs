//! Connects a runtime to `coil_diagnostics`: the door reports what runs, and the engine gives stacks.

mod alive;
mod family;
mod files;
mod gaps;
mod memory;
mod outputs;
mod processes;
mod requests;
mod sampler;
mod sampling;
mod source_maps;
mod stacks;
mod start;
mod watchdog;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use boa_engine::Context;
use coil_diagnostics::{Handover, Keeper, Queue, Recorder, Site, describe_keepers};

use crate::SetupError;
use crate::context::ContextExt;
use crate::resource::{AsyncId, Kind, Listing, Resource};
pub use family::{Child, Kinship};
pub use gaps::Gaps;
pub(crate) use outputs::{Occasion, Outputs};
pub(crate) use requests::Exchange;
pub use requests::{Connection, Peer};
pub use source_maps::{SourceMapsWanted, read_source_map};
pub(crate) use stacks::warn_of_sync_io;
pub use stacks::{poll_from, print_with_stack, warn_with_stack};
pub(crate) use start::start_from_flags;
use watchdog::Watchdog;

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
    sampler: sampler::Sampler,
    sampling: sampling::Sampling,
    /// Present if a report is being made.
    requests: Option<Rc<requests::Requests>>,
    /// Present if what keeps the runtime alive may be listed.
    timers: Option<alive::Timers>,
    is_tracing: bool,
    is_finished: Cell<bool>,
    is_loading: Cell<bool>,
    polls_left: Cell<u32>,
    /// Where the running task was scheduled, if what it starts is a further step of the same work.
    running_site: RefCell<Site>,
    /// What `--why-alive` printed last.
    last_keepers: RefCell<Vec<Keeper>>,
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

/// Whether the runtime has a part in a report, by its own flags or by those of a thread or a process above it.
pub fn is_reporting(context: &Context) -> bool {
    context.core().probe.get().is_some_and(|probe| probe.outputs.options.loop_report.is_some())
}

/// Writes what the flags asked for, once. A signal that was held back for that then ends the process.
pub fn finish(context: &Context) {
    let Some(probe) = context.core().probe.get().filter(|probe| !probe.is_finished.replace(true)) else {
        return;
    };
    let handover = probe.requests.is_some().then(|| probe.hand_over(context));
    memory::write_profile(context);
    probe.outputs.write_with(handover, Occasion::END);
    // The program may have reached its end before the watchdog could act on a signal.
    if let Some(signal) = context.core().listened_signals.take_unheard() {
        coil_sys::signals::act_by_default(signal);
    }
}

/// The script's listeners are about to hear a signal, and may close what keeps the runtime alive.
pub fn note_signal(number: i32, context: &Context) {
    if let Some(probe) =
        context.core().probe.get().filter(|_| context.core().listened_signals.is_intercepted(number))
        && let Some(name) = coil_sys::signals::names(number).next()
    {
        probe.outputs.explain_signal(name, true, Some(&probe.keepers(context)));
    }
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
        match probe.sampler.stack(context).iter().rfind(|place| place.is_users()) {
            Some(place) => probe.recorder.task_reached(&place.frame),
            None => probe.poll_again(context),
        }
    }
    probe.offer_sample(context);
}

impl Probe {
    /// Starts a profile for the inspector, unless a flag has started one.
    pub fn start_profile(&self, interval: Duration, context: &Context) {
        if self.recorder.start_profile(interval) {
            self.sampling.take_pauses(context);
            self.watchdog.shared.set_interval(interval);
            // As in V8, even the shortest profile has the stack that started it.
            self.watchdog.shared.wants_sample.store(true, std::sync::atomic::Ordering::Relaxed);
            self.offer_sample(context);
        }
    }

    /// The profile as a `.cpuprofile`.
    pub fn stop_profile(&self) -> Option<String> {
        let is_last = !self.outputs.options.needs_profile();
        if is_last {
            self.watchdog.shared.set_interval(IDLE_CHECK_INTERVAL);
        }
        self.recorder.read_profile(is_last, coil_diagnostics::Profile::to_cpuprofile)
    }

    /// Whether resources are described, so that those which keep the runtime alive can be listed.
    pub fn lists_resources(&self) -> bool {
        self.timers.is_some()
    }

    /// A timer now holds the loop for this many milliseconds, or no longer does.
    pub fn note_timer(&self, resource: &Resource, delay: Option<f64>) {
        self.timers.iter().for_each(|timers| timers.note(resource, delay));
    }

    /// Where the program is now, for a resource that it is making.
    pub(crate) fn site(&self, kind: Kind, id: AsyncId, context: &Context) -> Site {
        let is_wanted = match kind {
            // These are too many to pay for, unless they are shown or lead to what is.
            Kind::Microtask | Kind::Scripted => self.is_tracing,
            Kind::Tick => self.is_tracing || self.lists_resources(),
            _ => true,
        };
        let site = is_wanted.then(|| self.origin(context))?;
        if let Some(requests) = &self.requests {
            let is_wait = is_one_step(kind)
                && !matches!(kind, Kind::Tick | Kind::Microtask | Kind::Immediate | Kind::Runtime);
            requests.resource_made(is_wait.then_some(id), &site, context);
        }
        site
    }

    /// The running code's stack or, if the program has no function on that, the one that scheduled it.
    fn origin(&self, context: &Context) -> Site {
        let site = self.sampler.origin(context);
        let is_own = |site: &Site| site.as_ref().is_some_and(|origin| origin.lead().is_own());
        let running = self.running_site.borrow();
        if !is_own(&site) && (is_own(&running) || site.is_none()) { running.clone() } else { site }
    }

    pub(crate) fn callback_started(&self, resource: &Resource, context: &Context) {
        self.sampling
            .callback_started(resource.kind() == Kind::Script || resource.label() == "import", context);
        self.running_site.replace(is_one_step(resource.kind()).then(|| resource.site()).flatten());
        self.recorder.callback_started(resource.label(), resource.site());
        self.requests.iter().for_each(|requests| requests.callback_started(resource));
        self.look_for_position(context);
    }

    pub(crate) fn task_started(&self, queue: Queue, site: Site, context: &Context) {
        self.running_site.replace(site.clone());
        self.recorder.task_started(queue, site);
        self.look_for_position(context);
    }

    pub(crate) fn callback_ended(&self, context: &Context) {
        // Otherwise the next callback would be charged for the end of this one.
        self.offer_sample(context);
        self.running_site.take();
        self.recorder.callback_ended(self.requests.as_ref().map_or(0, |requests| requests.callback_ended()));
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

    fn keepers(&self, context: &Context) -> Vec<Keeper> {
        self.timers.as_ref().map(|timers| alive::keepers(timers, &self.recorder, context)).unwrap_or_default()
    }

    /// `--why-alive`. A list that has not changed is not printed again.
    fn explain_idleness(&self, time: Duration, context: &Context) {
        self.watchdog.shared.is_asked_why.store(false, Ordering::Relaxed);
        let keepers = self.keepers(context);
        if self.last_keepers.replace(keepers.clone()) != keepers {
            let occasion = format!("nothing has happened for {} ms", time.as_millis());
            (self.outputs.warnings)(&describe_keepers(&occasion, &keepers));
        }
    }

    /// Tells the recorder of memory, and gives the rest of what only this thread can find out.
    fn hand_over(&self, context: &Context) -> Handover {
        let began = Instant::now();
        let unanswered = self.requests.as_ref().map(|requests| requests.unanswered());
        if unanswered.is_some() {
            let mut memory = memory::for_report(context);
            let allocations =
                memory.iter_mut().flat_map(|memory| &mut memory.leak).flat_map(|leak| &mut leak.allocations);
            allocations
                .flat_map(|allocation| &mut allocation.stack)
                .for_each(|frame| self.sampler.translate(frame));
            self.recorder.set_memory(memory);
        }
        if !self.is_finished.get() {
            memory::write_profile(context);
        }
        let handover =
            Handover { keepers: self.keepers(context), unanswered: unanswered.unwrap_or_default() };
        self.sampling.take_pauses(context);
        self.recorder.excuse(began.elapsed());
        handover
    }
}

/// Whether a resource of this kind is one step of a piece of work, and not a channel that many share.
fn is_one_step(kind: Kind) -> bool {
    let is_shared = matches!(
        kind,
        Kind::HttpServerParser
            | Kind::HttpClientParser
            | Kind::Tls
            | Kind::ScriptStream
            | Kind::Signal
            | Kind::Scripted
    );
    !is_shared && kind.listing() != Listing::Handle
}
