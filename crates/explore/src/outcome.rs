//! How a run ended, and whether two ended alike.

use std::collections::HashSet;
use std::fmt;
use std::process::ExitStatus;
use std::time::Duration;

use anstream::adapter::strip_str;

/// What test runners and programs put first on a line that reports a failure.
const FAILURE_MARKS: [&str; 7] = ["not ok", "FAIL", "error:", "●", "✘", "✖", "✕"];
/// The [`gist`] of headings that have a mark, but stand alike over any failure of a file.
const HEADINGS: [&str; 2] = ["FAIL", "●Console"];
/// How much is shown before the first line that reports a failure, which is often the test's name.
const LINES_OF_CONTEXT: usize = 3;

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Ending {
    Status(ExitStatus),
    Hung(Duration),
    Endless(Duration),
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status(status) => match status.code() {
                Some(code) => write!(formatter, "status {code}"),
                None => status.fmt(formatter),
            },
            Self::Hung(limit) => write!(formatter, "hung, and was stopped after {} ms", limit.as_millis()),
            Self::Endless(limit) => {
                write!(formatter, "still computing when it was stopped after {} ms", limit.as_millis())
            }
        }
    }
}

pub(super) struct Outcome {
    pub(super) ending: Ending,
    pub(super) output: String,
    /// Both outputs without their colours, which some runners also write to a pipe.
    report: String,
    /// Tells failures with one status apart: the first test that failed, and the first error.
    complaints: [Option<String>; 2],
    compares_output: bool,
}

/// Failures are alike if their first complaints are, since the rest of a report holds times and temporary names.
impl PartialEq for Outcome {
    fn eq(&self, other: &Self) -> bool {
        self.ending == other.ending
            && self.complaints == other.complaints
            && (!self.is_success() || !self.compares_output || self.output == other.output)
    }
}

impl Outcome {
    pub(super) fn new(ending: Ending, output: String, errors: &str, compares_output: bool) -> Self {
        let report = format!("{}\n{}", strip_str(&output), strip_str(errors));
        let mut outcome = Self { ending, output, report, complaints: [None, None], compares_output };
        if matches!(ending, Ending::Status(status) if !status.success()) {
            let test = outcome
                .lines()
                .filter(|line| is_marked(line))
                .map(gist)
                .find(|it| !HEADINGS.contains(&&**it));
            let error = outcome.lines().find(|line| names_error(line)).map(gist);
            outcome.complaints = [test, error];
        }
        outcome
    }

    pub(super) fn is_success(&self) -> bool {
        matches!(self.ending, Ending::Status(status) if status.success())
    }

    fn lines(&self) -> impl Iterator<Item = &str> {
        self.report.lines()
    }

    /// What a failing run printed and a `passing` one did not, from its first complaint on, or else
    /// the `most` lines that came last.
    pub(super) fn failure_report(&self, passing: Option<&Self>, most: usize) -> Vec<&str> {
        let usual: HashSet<_> = passing.into_iter().flat_map(Self::lines).map(without_numbers).collect();
        let is_news = |line: &&str| {
            !line.trim().is_empty() && !is_foreign_frame(line) && !usual.contains(&without_numbers(line))
        };
        let mut lines: Vec<_> = self.lines().filter(is_news).collect();
        if lines.is_empty() {
            // Only a number tells it from the passing run.
            lines = self.lines().filter(|line| !line.trim().is_empty()).collect();
        }
        let first =
            lines.iter().position(|line| names_error(line)).or(lines.iter().position(|line| is_marked(line)));
        let start = first.map_or(lines.len().saturating_sub(most), |at| at.saturating_sub(LINES_OF_CONTEXT));
        lines.split_off(if lines.len() <= most { 0 } else { start })
    }
}

fn names_error(line: &str) -> bool {
    let words = line.split_whitespace().find(|word| *word != "Uncaught");
    words.is_some_and(|word| word.trim_end_matches(':').ends_with("Error"))
}

fn is_marked(line: &str) -> bool {
    FAILURE_MARKS.iter().any(|mark| line.trim_start().starts_with(mark))
}

/// A line of a stack trace that is in the runtime, a runner or another package.
fn is_foreign_frame(line: &str) -> bool {
    line.trim_start().starts_with("at ")
        && ["node:", "node_modules/", "(<anonymous>)"].iter().any(|it| line.contains(it))
}

/// The words of a line that can be no time, port or path.
fn gist(line: &str) -> String {
    without_time(line)
        .split_whitespace()
        .filter(|word| !word.contains(|it: char| it.is_ascii_digit() || it == '/'))
        .collect()
}

/// A runner adds a time to the name of a test only when it was slow, so that goes too.
fn without_time(line: &str) -> &str {
    let is_time = |end: &str| end.starts_with(|it: char| it.is_ascii_digit()) && end.ends_with("s)");
    line.rsplit_once(" (").filter(|(_, end)| is_time(end)).map_or(line, |(name, _)| name)
}

fn without_numbers(line: &str) -> String {
    without_time(line).chars().filter(|it| !it.is_ascii_digit()).collect()
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::ExitStatusExt;

    use super::*;

    fn outcome(code: i32, output: &str) -> Outcome {
        Outcome::new(Ending::Status(ExitStatus::from_raw(code << 8)), output.into(), "", true)
    }

    #[test]
    fn failures_differ_by_their_complaint_alone() {
        let missing = outcome(1, "took 3 ms\nError: no file /tmp/aX");
        assert!(missing == outcome(1, "took 9 ms\nError: no file /tmp/bY"));
        assert!(missing != outcome(1, "took 3 ms\nError: wrong order"));
        assert!(outcome(0, "took 3 ms") != outcome(0, "took 9 ms"));
    }

    #[test]
    fn failures_of_one_file_differ_by_their_test_and_their_error() {
        let saves = outcome(1, "FAIL ./a.js\n  ● Console\n  ✕ saves\nTypeError: no user");
        assert!(saves == outcome(1, "FAIL ./a.js (5.2 s)\n  ✕ saves (4 ms)\nTypeError: no user"));
        assert!(saves != outcome(1, "FAIL ./a.js\n  ● Console\n  ✕ loads\nTypeError: no user"));
        assert!(saves != outcome(1, "FAIL ./a.js\n  ● Console\n  ✕ saves\nError: read ECONNRESET"));
    }

    #[test]
    fn colours_hide_no_complaint() {
        let red = |message| outcome(1, &format!("\x1b[31m\x1b[1mAssertionError\x1b[22m: {message}\x1b[39m"));
        assert!(red("wrong order") != red("not saved"));
        assert_eq!(red("not saved").failure_report(None, 10), ["AssertionError: not saved"]);
    }

    #[test]
    fn a_report_has_the_assertion_however_much_was_printed_before_it() {
        let noise: String = (b'a'..=b'z').map(|letter| format!("log {}\n", letter as char)).collect();
        let failing = outcome(
            1,
            &format!("one (80ms)\n{noise}two\nAssertionError: B\n  at run (node:test)\n  at a.js:1"),
        );
        let report = failing.failure_report(Some(&outcome(0, "one\n")), 10);
        assert_eq!(report, ["log y", "log z", "two", "AssertionError: B", "  at a.js:1"]);
    }
}
