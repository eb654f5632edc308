//! `--explore`: runs a program under many seeds, and explains how the outcomes differ.

mod explain;
mod outcome;
mod patience;
mod runner;
mod shrink;
mod summary;

use std::cmp::Reverse;
use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::Duration;

use coil_core::SetupError;
use coil_core::mutex::lock;
use coil_core::options::Shard;
use coil_core::settings::Settings;

use outcome::Outcome;
use runner::Runner;
use summary::OUTCOMES_SHOWN;

/// A seed that collided with another run is no witness, so a few more outcomes get a chance.
const REPLAY_ATTEMPTS: usize = 3;
const INTERRUPTED: i32 = 130;

/// The seeds that ended alike.
struct Group {
    outcome: Outcome,
    seeds: Vec<u64>,
}

/// Returns the exit code.
pub fn run(settings: &Settings) -> Result<i32, SetupError> {
    let options = &settings.options.simulation;
    let mut runner = Runner::new(settings)?;
    let Shard { index, total } = options.explore_shard.unwrap_or(Shard { index: 1, total: 1 });
    let last = options.explore.map_or(1, u64::from);
    let seeds = (index..=last).step_by(total.try_into().unwrap_or(usize::MAX));
    let count = last.checked_sub(index).map_or(0, |span| span / total + 1);
    let print = |text: &str| settings.stdio.write(1, text.as_bytes());
    if count == 0 {
        print(&format!("Shard {index}/{total} gets none of the {last} seeds, so nothing was run.\n"))?;
        return Ok(0);
    }
    let run_time = if options.explore_timeout.is_none() { runner.calibrate()? } else { Duration::ZERO };
    let mut groups = search(&runner, seeds, count, settings)?;
    let unrepeated = confirm(&mut groups, &runner)?;
    rank(&mut groups);

    let runs: usize = groups.iter().map(|group| group.seeds.len()).sum();
    let is_steady = is_steady(&groups);
    if runner.is_interrupted() {
        print(&format!("Interrupted after {runs} of {count} seeds.\n"))?;
    }
    if is_steady {
        print(&format!("All {runs} seeds ended alike, with status 0.\n"))?;
    } else {
        print(&summary::summarise(&groups, &runner)?)?;
    }
    if let Some(seed) = unrepeated.first() {
        print(&format!(
            "\n{} of the seeds, such as {seed}, failed beside other runs and passed alone. Runs may share a port or a\n\
             file, or depend on real time.\n",
            unrepeated.len()
        ))?;
    }
    if !is_steady && !runner.is_interrupted() {
        print(&explain::explain(&groups, run_time, &runner)?)?;
    }
    Ok(if runner.is_interrupted() { INTERRUPTED } else { i32::from(!is_steady) })
}

fn is_steady(groups: &[Group]) -> bool {
    groups.len() <= 1 && groups.iter().all(|group| group.outcome.is_success())
}

/// Failures first, and the more common before the rarer.
fn rank(groups: &mut [Group]) {
    groups.sort_by_key(|group| {
        (group.outcome.is_success(), Reverse(group.seeds.len()), group.seeds.first().copied())
    });
}

fn file(groups: &mut Vec<Group>, outcome: Outcome, seed: u64) {
    match groups.iter_mut().find(|group| group.outcome == outcome) {
        Some(group) => {
            let place = group.seeds.partition_point(|earlier| *earlier < seed);
            group.seeds.insert(place, seed);
            // The text that is shown is that of the seed that is offered.
            if place == 0 {
                group.outcome = outcome;
            }
        }
        None => groups.push(Group { outcome, seeds: vec![seed] }),
    }
}

/// Runs the `count` seeds, on all cores.
fn search(
    runner: &Runner,
    seeds: impl Iterator<Item = u64> + Send,
    count: u64,
    settings: &Settings,
) -> Result<Vec<Group>, SetupError> {
    let (groups, seeds) = (Mutex::new(Vec::new()), Mutex::new(seeds));
    let shows_progress = settings.stdio.inherited(2).is_some_and(|stream| stream.is_terminal());
    let show = |text: &str| shows_progress.then(|| settings.stdio.report(&format!("\r\x1b[K{text}")));
    let next_seed = || lock(&seeds).next();
    let work = || {
        while let Some(seed) = next_seed()
            && let Some(outcome) = runner.run(seed, &[])?
        {
            let mut groups = lock(&groups);
            file(&mut groups, outcome, seed);
            let done: usize = groups.iter().map(|group| group.seeds.len()).sum();
            show(&format!("{done} of {count} seeds, outcomes so far: {}", groups.len()));
        }
        Ok::<_, SetupError>(())
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().unwrap_or(Ok(())))
    })?;
    show("");
    Ok(std::mem::take(&mut lock(&groups)))
}

/// Runs that share a port or a file can collide, so each outcome must also come from a run alone.
/// A seed that then ends differently moves to that outcome. Returns the seeds that no longer fail.
fn confirm(groups: &mut Vec<Group>, runner: &Runner) -> Result<Vec<u64>, SetupError> {
    let mut unrepeated = Vec::new();
    if is_steady(groups) {
        return Ok(unrepeated);
    }
    rank(groups);
    // Beside a failure, passing runs are only counted.
    let failures = groups.partition_point(|group| !group.outcome.is_success());
    let listed = if failures > 0 { failures } else { groups.len() };
    for index in 0..listed.min(OUTCOMES_SHOWN * REPLAY_ATTEMPTS) {
        while let Some(&seed) = groups[index].seeds.first()
            && let Some(alone) = runner.run(seed, &[])?
        {
            if alone == groups[index].outcome {
                groups[index].outcome = alone;
                break;
            }
            if index < failures && alone.is_success() {
                unrepeated.push(seed);
            }
            groups[index].seeds.remove(0);
            file(groups, alone, seed);
        }
    }
    groups.retain(|group| !group.seeds.is_empty());
    Ok(unrepeated)
}
