//! `--explore`: runs a program under many seeds, and explains how the outcomes differ.

mod explain;
mod runner;
mod shrink;

use std::fmt::Write;
use std::io::IsTerminal;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use coil_core::SetupError;
use coil_core::mutex::lock;
use coil_core::settings::Settings;

use runner::{Outcome, Runner};

/// The rest are counted, not replayed and shown.
const OUTCOMES_SHOWN: usize = 5;
/// A seed that collided with another run is no witness, so a few more get a chance.
const REPLAY_ATTEMPTS: usize = 3;
const INTERRUPTED: i32 = 130;

/// The seeds that ended alike.
struct Group {
    outcome: Outcome,
    seeds: Vec<u64>,
}

/// Returns the exit code.
pub fn run(settings: &Settings) -> Result<i32, SetupError> {
    let count = settings.options.simulation.explore.map_or(1, u64::from);
    let runner = Runner::new(settings)?;
    let mut groups = search(&runner, count, settings)?;
    confirm(&mut groups, &runner)?;
    // The first is what the others are compared with: the most common of those that succeeded.
    groups.sort_by_key(|group| (!group.outcome.is_success(), std::cmp::Reverse(group.seeds.len())));

    let runs: usize = groups.iter().map(|group| group.seeds.len()).sum();
    let print = |text: &str| settings.stdio.write(1, text.as_bytes());
    let is_steady = groups.len() <= 1 && groups.iter().all(|group| group.outcome.is_success());
    if runner.is_interrupted() {
        print(&format!("Interrupted after {runs} of {count} seeds.\n"))?;
    }
    if is_steady {
        print(&format!("All {runs} seeds ended alike, with status 0.\n"))?;
    } else {
        print(&summarise(&groups, runs, &runner))?;
    }
    if let [usual, others @ ..] = &*groups
        && let Some(odd) = others.iter().find(|group| !group.outcome.is_success()).or(others.first())
        && !runner.is_interrupted()
    {
        print(&explain::culprits(odd, usual, &runner)?)?;
    }
    Ok(if runner.is_interrupted() { INTERRUPTED } else { i32::from(!is_steady) })
}

fn file(groups: &mut Vec<Group>, outcome: Outcome, seed: u64) {
    match groups.iter_mut().find(|group| group.outcome == outcome) {
        Some(group) => group.seeds.insert(group.seeds.partition_point(|earlier| *earlier < seed), seed),
        None => groups.push(Group { outcome, seeds: vec![seed] }),
    }
}

/// Runs seeds 1 to `count`, on all cores.
fn search(runner: &Runner, count: u64, settings: &Settings) -> Result<Vec<Group>, SetupError> {
    let (groups, next_seed) = (Mutex::new(Vec::new()), AtomicU64::new(1));
    let shows_progress = settings.stdio.inherited(2).is_some_and(|stream| stream.is_terminal());
    let show = |text: &str| shows_progress.then(|| settings.stdio.report(&format!("\r\x1b[K{text}")));
    let work = || {
        while let seed = next_seed.fetch_add(1, Ordering::Relaxed)
            && seed <= count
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
/// A seed that then ends differently moves to that outcome.
fn confirm(groups: &mut Vec<Group>, runner: &Runner) -> Result<(), SetupError> {
    if groups.len() == 1 && groups[0].outcome.is_success() {
        return Ok(());
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.seeds.len()));
    for index in 0..groups.len().min(OUTCOMES_SHOWN * REPLAY_ATTEMPTS) {
        while let Some(&seed) = groups[index].seeds.first()
            && let Some(alone) = runner.run(seed, &[])?
            && alone != groups[index].outcome
        {
            groups[index].seeds.remove(0);
            file(groups, alone, seed);
        }
    }
    groups.retain(|group| !group.seeds.is_empty());
    Ok(())
}

fn summarise(groups: &[Group], runs: usize, runner: &Runner) -> String {
    let mut text = match groups.len() {
        1 => format!("All {runs} seeds failed alike.\n"),
        outcomes => format!("{runs} seeds gave {outcomes} different outcomes.\n"),
    };
    for (index, Group { outcome, seeds }) in groups.iter().enumerate().take(OUTCOMES_SHOWN) {
        _ = write!(text, "\nOutcome {}: {}, under {} of the seeds\n", index + 1, outcome.ending, seeds.len());
        text += &explain::difference(outcome, (index > 0).then(|| &groups[0].outcome));
        _ = writeln!(text, "  replay: {}", runner.command_line(seeds[0], &[]));
    }
    if groups.len() > OUTCOMES_SHOWN {
        let hidden = groups.len() - OUTCOMES_SHOWN;
        _ = writeln!(
            text,
            "\n{hidden} more are not shown. If the output is meant to vary, add --explore-status-only."
        );
    }
    text
}
