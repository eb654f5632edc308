//! Shows how two outcomes differ, and which callbacks ran in another order.

use std::fmt::Write;
use std::io;

use serde_json::Value;
use similar::TextDiff;

use super::Group;
use super::runner::{Outcome, Runner};
use super::shrink::shrink;
use crate::simulation::format_ranges;

const LINES_SHOWN: usize = 12;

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
    let only = |kept: &[_]| vec![format!("--seed-choices={}", format_ranges(kept))];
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
        text += "\nThe same callbacks ran in the same order. Look at what they were given: how bytes were split,\n\
                 which job took effect first, the time, or Math.random.\n";
    }
    Ok(text)
}

/// The program's own callbacks in one run, in order.
fn callbacks(seed: u64, mut flags: Vec<String>, runner: &Runner) -> io::Result<Vec<String>> {
    let file = tempfile::NamedTempFile::new()?;
    flags.push(format!("--loop-trace={}", file.path().display()));
    runner.run(seed, &flags)?;
    let describe = |line: &str| {
        let event: Value = serde_json::from_str(line.trim_end_matches(',')).ok()?;
        let kind = event["name"].as_str()?.split(':').next()?;
        let origin = event["args"]["scheduledAt"].as_str().map(|site| format!(", scheduled at {site}"));
        Some(runner.shorten(&format!(
            "{kind}: {}{}",
            event["args"]["position"].as_str()?,
            origin.unwrap_or_default()
        )))
    };
    // One event stands on each line, so the trace of a run that was killed can be read too.
    Ok(String::from_utf8_lossy(&std::fs::read(&file)?).lines().filter_map(describe).collect())
}
