//! `--seed` and `--virtual-time`: which clock and schedule a runtime's loop gets.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use boa_engine::Context;
use coil_loop::{Options, Seed, Simulation};

use crate::SetupError;
use crate::context::ContextExt;
use crate::flags::Flags;
use crate::settings::Settings;

/// While one of these is active, something outside the loop is at work, so time does not jump.
const OUTSIDE_HANDLES: &[&str] = &["ProcessWrap", "Worker"];

/// The simulation that the settings ask for. A worker is outside its parent's, and keeps real time.
pub(crate) fn from_settings(settings: &Settings) -> Result<Option<Rc<Simulation>>, SetupError> {
    let (seed, skips_waits) = (seed(&settings.flags)?, settings.flags.has("--virtual-time"));
    let is_wanted = (seed.is_some() || skips_waits) && !settings.is_worker();
    Ok(is_wanted.then(|| Rc::new(Simulation::new(seed, skips_waits, OUTSIDE_HANDLES))))
}

pub(crate) fn loop_options(simulation: Option<&Rc<Simulation>>, settings: &Settings) -> Options {
    let pool = settings.pool.clone();
    match simulation {
        Some(simulation) => Options { clock: simulation.clone(), schedule: simulation.clone(), pool },
        None => Options { pool, ..Options::default() },
    }
}

fn seed(flags: &Flags) -> Result<Option<Seed>, SetupError> {
    let only = flags.value("--seed-choices").map(parse_ranges).transpose()?;
    Ok(flags.number("--seed")?.map(|value| Seed { value, only }))
}

/// Reads what [`format_ranges`] writes.
fn parse_ranges(text: &str) -> Result<Vec<Range<u64>>, SetupError> {
    let range = |text: &str| {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        Some(first.parse().ok()?..last.parse::<u64>().ok()?.checked_add(1)?)
    };
    let ranges = text.split(',').filter(|part| *part != "none").map(range).collect::<Option<_>>();
    ranges.ok_or_else(|| {
        SetupError::InvalidOption(format!("invalid value for --seed-choices: '{text}' is not like 1,4-7"))
    })
}

/// Writes ranges as `--seed-choices` takes them: `1,4-7`.
pub fn format_ranges(ranges: &[Range<u64>]) -> String {
    let part = |it: &Range<u64>| {
        if it.end - it.start == 1 { it.start.to_string() } else { format!("{}-{}", it.start, it.end - 1) }
    };
    if ranges.is_empty() { "none".into() } else { ranges.iter().map(part).collect::<Vec<_>>().join(",") }
}

#[derive(Default)]
struct Noted(Cell<bool>);

/// Says, once, that a seeded run depends on something that no seed controls.
pub fn note_outside(what: &str, context: &mut Context) {
    let is_seeded = context.flags().has("--seed") && !context.settings().is_worker();
    // Under `--test` the children are the seeded runs.
    if is_seeded && !context.flags().has("--test") && !context.state::<Noted>().0.replace(true) {
        context
            .settings()
            .stdio
            .report(&format!("coil: this run uses {what}, which no seed controls, so it may not replay\n"));
    }
}
