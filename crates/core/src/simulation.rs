//! `--seed` and `--virtual-time`: which clock and schedule a runtime's loop gets.

use std::cell::Cell;
use std::rc::Rc;

use boa_engine::Context;
use coil_loop::{Options, Seed, Simulation};

use crate::context::ContextExt;
use crate::resource::Kind;
use crate::settings::Settings;

/// While one of these is active, something outside the loop is at work, so time does not jump.
const OUTSIDE_HANDLES: &[&str] = &[Kind::ChildProcess.class_name(), Kind::Worker.class_name()];

/// The simulation that the settings ask for. A worker is outside its parent's, and keeps real time.
pub(crate) fn from_settings(settings: &Settings) -> Option<Rc<Simulation>> {
    let options = &settings.options.simulation;
    let seed = options.seed.map(|value| Seed { value, only: options.seed_choices.clone().map(|it| it.0) });
    let is_wanted = (seed.is_some() || options.virtual_time) && !settings.is_worker();
    is_wanted.then(|| Rc::new(Simulation::new(seed, options.virtual_time, OUTSIDE_HANDLES)))
}

pub(crate) fn loop_options(simulation: Option<&Rc<Simulation>>, settings: &Settings) -> Options {
    let pool = settings.pool.clone();
    match simulation {
        Some(simulation) => Options { clock: simulation.clone(), schedule: simulation.clone(), pool },
        None => Options { pool, ..Options::default() },
    }
}

#[derive(Default)]
struct Noted(Cell<bool>);

/// Says, once, that a seeded run depends on something that no seed controls.
pub fn note_outside(what: &str, context: &mut Context) {
    let is_seeded = context.options().simulation.seed.is_some() && !context.settings().is_worker();
    // Under `--test` the children are the seeded runs.
    if is_seeded && !context.options().test.is_on && !context.state::<Noted>().0.replace(true) {
        context
            .settings()
            .stdio
            .report(&format!("coil: this run uses {what}, which no seed controls, so it may not replay\n"));
    }
}
