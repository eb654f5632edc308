//! `--seed` and `--virtual-time`: which clock and schedule a runtime's loop gets, and what they are told.

mod faults;
pub mod journal;
mod offspring;
mod origin;

use std::cell::Cell;
use std::io;
use std::rc::Rc;
use std::time::Duration;

use boa_engine::Context;
use coil_loop::{Listener, Options, Plan, Seed, Simulation};

use crate::context::ContextExt;
use crate::resource::Kind;
use crate::settings::Settings;
pub use faults::{fault, is_disk_full};
use journal::Journal;
pub use offspring::{SEED_VARIABLE, inherit, options_for_worker, variable_for_child};
pub(crate) use origin::{Origin, Origins, name_file};
pub use origin::{attribute_to, name_subject, subject_of};

/// While one of these is active, something outside the loop is at work, so time does not jump.
const OUTSIDE_HANDLES: &[&str] = &[Kind::ChildProcess.class_name(), Kind::Worker.class_name()];

/// Half of Mocha's timeout, which is the shortest among the common test runners.
const DEFAULT_DELAY: Duration = Duration::from_secs(1);

/// A seed means the same only within one release.
pub const RELEASE: &str = concat!("Coil ", env!("CARGO_PKG_VERSION"));

/// What a runtime has under a seed or virtual time.
pub struct Simulated {
    /// Its loop's clock and schedule.
    pub simulation: Rc<Simulation>,
    /// Present under a seed.
    pub(crate) origins: Option<Origins>,
    /// How many workers and children it has started.
    offspring: Cell<u64>,
    has_noted_outside: Cell<bool>,
}

impl Simulated {
    pub(crate) fn from_settings(settings: &Settings) -> io::Result<Option<Self>> {
        let options = &settings.options.simulation;
        let seed = options.own_seed();
        // A worker cannot tell whether its parent is about to send it something.
        let skips_waits = options.virtual_time && !settings.is_worker();
        if seed.is_none() && !skips_waits {
            return Ok(None);
        }
        let open = |path| Journal::open(path, options.seed_branch.unwrap_or(0)).map(Rc::new);
        let journal = options.seed_journal.as_deref().map(open).transpose()?;
        let listener = journal.clone().map(|journal| -> Listener {
            Box::new(move |number, deviation, cause| journal.note_choice(number, deviation, cause))
        });
        let simulation = Rc::new(Simulation::new(Plan {
            seed: seed.map(|value| Seed { value, only: options.seed_choices.clone().map(|it| it.0) }),
            most_delay: options.explore_delay.unwrap_or(DEFAULT_DELAY),
            has_faults: options.explore_faults,
            skips_waits,
            outside_kinds: OUTSIDE_HANDLES,
            listener,
        }));
        let origins = seed.map(|_| Origins::new(settings, simulation.clone(), journal));
        Ok(Some(Self { simulation, origins, offspring: Cell::new(0), has_noted_outside: Cell::new(false) }))
    }
}

pub(crate) fn loop_options(simulated: Option<&Simulated>, settings: &Settings) -> Options {
    let pool = settings.pool.clone();
    match simulated {
        Some(Simulated { simulation, .. }) => {
            Options { clock: simulation.clone(), schedule: simulation.clone(), pool }
        }
        None => Options { pool, ..Options::default() },
    }
}

/// Lets logical time pass for a transfer of `count` bytes.
pub fn move_bytes(count: usize, context: &Context) {
    if let Some(simulated) = &context.core().simulated {
        simulated.simulation.move_bytes(count);
    }
}

/// Lets logical time pass for a sleep or a timeout that has blocked the thread.
pub fn pass_time(time: Duration, context: &Context) {
    if let Some(simulated) = &context.core().simulated {
        simulated.simulation.pass(time);
    }
}

/// Whether the user gave this runtime its seed. The standard error of a child or a worker is its parent's to read.
fn is_first_seeded(settings: &Settings) -> bool {
    let options = &settings.options.simulation;
    options.seed.is_some() && options.seed_branch.is_none() && !settings.is_worker()
}

/// The line with which the command starts a seeded run.
pub fn banner(seed: u64) -> String {
    format!("coil: seed {seed} of {RELEASE}\n")
}

/// Names the release that the command's seed belongs to.
pub fn announce(settings: &Settings) {
    if let Some(seed) = settings.options.simulation.seed
        && settings.process.is_real
        && is_first_seeded(settings)
    {
        settings.stdio.report(&banner(seed));
    }
}

/// Says, once, that a seeded run depends on something whose timing no seed controls.
pub fn note_outside(what: &str, context: &Context) {
    // Under `--test` the children are the runs that matter, and this process only gathers their reports.
    if let Some(simulated) = &context.core().simulated
        && is_first_seeded(context.settings())
        && !context.options().test.is_on
        && !simulated.has_noted_outside.replace(true)
    {
        let note =
            format!("coil: this run uses {what}, whose timing no seed controls, so it may not replay\n");
        context.settings().stdio.report(&note);
    }
}
