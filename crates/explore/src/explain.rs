//! Shows how two outcomes differ, and which callbacks ran in another order.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::io;

use coil_core::options::SeedChoices;
use serde_json::Value;
use similar::TextDiff;

use super::Group;
use super::runner::{Outcome, Runner};
use super::shrink::shrink;

const LINES_SHOWN: usize = 12;
const RUNTIMES_OWN: &str = "the runtime's own work";

fn indented(text: &str) -> String {
    let mut shown: String = text.lines().take(LINES_SHOWN).flat_map(|line| ["    ", line, "\n"]).collect();
    if text.lines().count() > LINES_SHOWN {
        shown += "    ...\n";
    }
    shown
}

/// The outcome's output, as a change from the `usual` one if there is one, and why it failed.
pub(super) fn difference(outcome: &Outcome, usual: Option<&Outcome>) -> String {
    let output = match usual {
        Some(usual) => TextDiff::configure()
            .timeout(std::time::Duration::from_secs(1))
            .diff_lines(&usual.output, &outcome.output)
            .unified_diff()
            .context_radius(1)
            .to_string(),
        None => outcome.output.clone(),
    };
    indented(&output) + &if outcome.is_success() { String::new() } else { indented(&outcome.errors) }
}

/// Shrinks the schedule of `odd`, and compares its callbacks with those of a run that ends otherwise.
pub(super) fn culprits(odd: &Group, usual: &Group, runner: &Runner) -> io::Result<String> {
    let seed = odd.seeds[0];
    let only = |kept: &[_]| vec![format!("--seed-choices={}", SeedChoices(kept.to_vec()))];
    let kept = shrink(|kept| {
        runner.run(seed, &only(kept)).is_ok_and(|outcome| outcome.as_ref() == Some(&odd.outcome))
    });
    let odd_flags = kept.as_deref().map(only).unwrap_or_default();
    let mut text =
        match kept.as_ref().map(|kept| kept.iter().map(|range| range.end - range.start).sum::<u64>()) {
            None => format!("\nSeed {seed} could not be shrunk.\n"),
            Some(count) => format!(
                "\nSeed {seed} shrinks to {count} of its choices:\n  replay: {}\n",
                runner.command_line(seed, &odd_flags)
            ),
        };
    // The calm schedule differs from the shrunk one in the fewest places, unless it is that one.
    let other = match kept {
        Some(kept) if !kept.is_empty() => callbacks(seed, only(&[]), runner)?,
        _ => callbacks(usual.seeds[0], Vec::new(), runner)?,
    };
    let own = callbacks(seed, odd_flags, runner)?;
    let parting = own.iter().zip(&other).take_while(|(a, b)| a == b).count();
    if parting < own.len().max(other.len()) {
        let at =
            |callbacks: &[String]| callbacks.get(parting).cloned().unwrap_or("nothing: the run ended".into());
        _ = write!(text, "\nThe order of these callbacks matters:\n  this run went on with  {}\n", at(&own));
        _ = writeln!(text, "  where another ran      {}", at(&other));
    } else if !own.is_empty() {
        text += "\nThe same functions ran in the same order, but were given other things: the results of jobs in\n\
                 another order, bytes split otherwise, the time, or Math.random. Look at these:\n";
        text += &indented(&tally(&own));
    }
    Ok(text)
}

/// Each of the program's callbacks once, with its count. The most frequent come first, since they can trade places.
fn tally(callbacks: &[String]) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    for callback in callbacks.iter().filter(|callback| !callback.ends_with(RUNTIMES_OWN)) {
        *counts.entry(callback).or_default() += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, count)| Reverse(*count));
    counts.iter().map(|(callback, count)| format!("{count} × {callback}")).collect::<Vec<_>>().join("\n")
}

/// The callbacks of one run, in order, without the runtime's own ticks and microtasks.
fn callbacks(seed: u64, mut flags: Vec<String>, runner: &Runner) -> io::Result<Vec<String>> {
    let file = tempfile::NamedTempFile::new()?;
    flags.push(format!("--loop-trace={}", file.path().display()));
    runner.run(seed, &flags)?;
    let describe = |line: &str| {
        let event: Value = serde_json::from_str(line.trim_end_matches(',')).ok()?;
        let (kind, details) = (event["name"].as_str()?.split(':').next()?, &event["args"]);
        let is_from_loop = details["phase"].is_string() && !matches!(kind, "microtask" | "nextTick");
        let function = details["position"].as_str().or(is_from_loop.then_some(RUNTIMES_OWN))?;
        let origin = details["scheduledAt"].as_str().map(|site| format!(", scheduled at {site}"));
        Some(runner.shorten(&format!("{kind}: {function}{}", origin.unwrap_or_default())))
    };
    // One event stands on each line, so the trace of a run that was killed can be read too.
    Ok(String::from_utf8_lossy(&std::fs::read(&file)?).lines().filter_map(describe).collect())
}
