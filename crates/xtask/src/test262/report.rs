//! The results of a run: saving them, the score, and what changed since another run.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

const FORMAT_VERSION: u32 = 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    Pass,
    Fail,
    Timeout,
    Panic,
    Abort,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub verdict: Verdict,
    pub reason: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    version: u32,
    /// By path from the checkout's `test` folder.
    tests: BTreeMap<String, Outcome>,
}

impl Report {
    pub fn new(tests: BTreeMap<String, Outcome>) -> Self {
        Self { version: FORMAT_VERSION, tests }
    }

    pub fn load(path: &Path) -> Result<Self> {
        let report: Self = serde_json::from_slice(
            &fs::read(path).with_context(|| format!("cannot read {}", path.display()))?,
        )?;
        ensure!(
            report.version == FORMAT_VERSION,
            "{} is in format {}, not {FORMAT_VERSION}",
            path.display(),
            report.version
        );
        Ok(report)
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        fs::write(path, serde_json::to_vec_pretty(self)?)
            .with_context(|| format!("cannot write {}", path.display()))
    }

    fn count(&self, verdict: Verdict) -> usize {
        self.tests.values().filter(|outcome| outcome.verdict == verdict).count()
    }

    /// Prints the score and each test that ended the host, and gives the number of panics and aborts.
    pub fn print_score(&self) -> usize {
        for (test, Outcome { verdict, reason }) in &self.tests {
            if !matches!(verdict, Verdict::Pass | Verdict::Fail) {
                println!("{verdict:?}: {test} {reason}");
            }
        }
        let [passed, timeouts, panics, aborts] =
            [Verdict::Pass, Verdict::Timeout, Verdict::Panic, Verdict::Abort]
                .map(|verdict| self.count(verdict));
        let share = 100.0 * passed as f64 / self.tests.len() as f64;
        println!(
            "{passed} of {} pass ({share:.2}%); {timeouts} timeouts, {panics} panics, {aborts} aborts",
            self.tests.len()
        );
        panics + aborts
    }

    /// Prints the tests that passed `before` and do not now, and gives their number.
    pub fn print_changes(&self, before: &Self) -> usize {
        let (mut lost, mut gained) = (0, 0);
        for (test, now) in &self.tests {
            let Some(then) = before.tests.get(test) else { continue };
            match (then.verdict == Verdict::Pass, now.verdict == Verdict::Pass) {
                (true, false) => {
                    println!("lost: {test} {}", now.reason);
                    lost += 1;
                }
                (false, true) => gained += 1,
                _ => {}
            }
        }
        println!("{gained} gained, {lost} lost");
        lost
    }
}
