//! Lists the outcomes of a search, with the failures first.

use std::fmt::Write;
use std::io;
use std::time::Duration;

use coil_core::simulation::RELEASE;
use similar::TextDiff;

use super::outcome::Outcome;
use super::runner::Runner;
use super::{Group, explain};

/// The rest are counted, not replayed and shown.
pub(super) const OUTCOMES_SHOWN: usize = 5;
const LINES_OF_OUTPUT: usize = 12;
const LINES_OF_FAILURE: usize = 24;

pub(super) fn indented(lines: impl IntoIterator<Item = impl AsRef<str>>, most: usize) -> String {
    let mut text = String::new();
    for (index, line) in lines.into_iter().enumerate().take(most + 1) {
        _ = writeln!(text, "    {}", if index < most { line.as_ref() } else { "..." });
    }
    text
}

/// Why it failed, or else its output, as a change from the `passing` one if that is another.
fn excerpt(outcome: &Outcome, passing: Option<&Outcome>) -> String {
    match passing {
        _ if !outcome.is_success() => {
            indented(outcome.failure_report(passing, LINES_OF_FAILURE), LINES_OF_FAILURE)
        }
        Some(usual) if usual != outcome => {
            let diff = TextDiff::configure()
                .timeout(Duration::from_secs(1))
                .diff_lines(&usual.output, &outcome.output);
            indented(diff.unified_diff().context_radius(1).to_string().lines(), LINES_OF_OUTPUT)
        }
        _ => indented(outcome.output.lines(), LINES_OF_OUTPUT),
    }
}

fn count_seeds<'a>(groups: impl IntoIterator<Item = &'a Group>) -> usize {
    groups.into_iter().map(|group| group.seeds.len()).sum()
}

/// `groups` has the failures first, and the most common first within those and the rest.
pub(super) fn summarise(groups: &[Group], runner: &Runner) -> io::Result<String> {
    let (failures, passes) = groups.split_at(groups.partition_point(|group| !group.outcome.is_success()));
    let runs = count_seeds(groups);
    let mut text = match (groups.len(), failures.len()) {
        (1, _) => format!("All {runs} seeds failed alike.\n"),
        (outcomes, 0) => format!(
            "{runs} seeds gave {outcomes} different outcomes.\n\
             All ended with status 0, and differ only in printed text. If it is meant to vary, as the times in a\n\
             test report do, add --explore-status-only.\n"
        ),
        (_, kinds) => {
            let outcomes = kinds + usize::from(!passes.is_empty());
            format!("{runs} seeds gave {outcomes} different outcomes. {} failed.\n", count_seeds(failures))
        }
    };
    let listed = if failures.is_empty() { passes } else { failures };
    let shown = listed.len().min(OUTCOMES_SHOWN);
    for (index, Group { outcome, seeds }) in listed[..shown].iter().enumerate() {
        _ = write!(text, "\nOutcome {}: {}, under {} of the seeds\n", index + 1, outcome.ending, seeds.len());
        text += &runner.shorten(&excerpt(outcome, passes.first().map(|group| &group.outcome)));
        for fault in explain::faults(seeds[0], runner)? {
            _ = writeln!(text, "  {}", runner.shorten(&fault));
        }
        _ = writeln!(text, "  replay: {}", runner.command_line(seeds[0], &[]));
    }
    if listed.len() > shown {
        let noun = if failures.is_empty() { "texts" } else { "kinds of failure" };
        _ = writeln!(text, "\nRarer {noun} that are not shown: {}.", listed.len() - shown);
    }
    if let Some(usual) = passes.first().filter(|_| !failures.is_empty()) {
        _ = write!(
            text,
            "\nOutcome {}: status 0, under {} of the seeds\n",
            failures.len() + 1,
            count_seeds(passes)
        );
        _ = writeln!(text, "  replay: {}", runner.command_line(usual.seeds[0], &[]));
    }
    Ok(text
        + &format!("\nThese commands replay on {RELEASE}. Another release may read a seed differently.\n"))
}
