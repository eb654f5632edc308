//! One report on a program, with a part for each of its threads and processes.

mod charts;
mod page;
mod part;

use serde::{Deserialize, Serialize};
use serde_json::json;

pub use part::Part;
pub(crate) use part::{Bar, TimeSplit};

const VERSION: u32 = 1;
/// A pool that makes workers for ever still leaves a bounded report.
const MAX_PARTS: usize = 64;

/// Parts, the worst first.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Report {
    version: u32,
    parts: Vec<Part>,
    /// How many there were besides. None has a worse verdict than the last that was kept.
    left_out: usize,
}

impl Default for Report {
    fn default() -> Self {
        Self { version: VERSION, parts: Vec::new(), left_out: 0 }
    }
}

impl Report {
    /// Adds a part, after those that are as bad.
    pub fn add(&mut self, part: Part) {
        self.parts.insert(self.parts.partition_point(|known| known.rank() <= part.rank()), part);
        self.left_out += self.parts.drain(self.parts.len().min(MAX_PARTS)..).count();
    }

    /// Adds the parts of `other`.
    pub fn merge(&mut self, other: Self) {
        self.left_out += other.left_out;
        other.parts.into_iter().for_each(|part| self.add(part));
    }

    /// All of it, for another process to [read](Self::from_message).
    pub fn to_message(&self) -> String {
        json!(self).to_string()
    }

    /// `None` if `text` is not the message of a report of this version.
    pub fn from_message(text: &str) -> Option<Self> {
        let is_whole = |report: &Self| {
            report.version == VERSION && report.parts.iter().all(|part| !part.findings.is_empty())
        };
        serde_json::from_str(text).ok().filter(is_whole)
    }

    /// One self-contained HTML page about the program called `title`.
    pub fn to_html(&self, title: &str) -> String {
        page::render(title, self)
    }

    /// The same findings for a program to read, without the points of the charts.
    pub fn to_json(mut self, title: &str) -> String {
        for record in self.parts.iter_mut().filter_map(|part| part.record.as_mut()) {
            (record.timeline, record.flames) = Default::default();
        }
        let worst = self.parts.first().map(|part| &part.findings[0]);
        let report = json!({
            "version": VERSION,
            "program": title,
            "verdict": worst.map(|finding| finding.verdict),
            "responsible": worst.map(|finding| &finding.responsible),
            "parts": self.parts,
            "partsLeftOut": self.left_out,
        });
        format!("{report:#}\n")
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::time::Duration;

    use serde_json::Value;

    use super::*;
    use crate::place::stack_of;
    use crate::{Allocation, Config, Gauges, Leak, LiveBytes, Memory, Recorder};

    fn part(name: &str, memory: Option<Memory>) -> Part {
        let (warnings, time_stalled) = (Arc::new(|_: &str| ()), Box::new(|| Duration::ZERO));
        let recorder = Recorder::new(Config {
            is_worker: false,
            warn_blocked: None,
            warn_pool_wait: None,
            trace: None,
            warnings,
            time_stalled,
        });
        recorder.set_memory(memory);
        recorder.part(name, Gauges::default(), None)
    }

    #[test]
    fn a_leak_comes_first_with_the_function_that_allocates_and_the_path() {
        let allocation = |stack, bytes| Allocation {
            stack: stack_of(stack).iter().map(|it| it.frame.clone()).collect(),
            bytes,
        };
        let leak = Leak {
            growth: 9_000_000,
            period: Duration::from_secs(3),
            allocations: vec![allocation("log /a.js:9", 400), allocation("/a.js:4; from; open /a.js:4", 900)],
            path: vec!["settings".into(), "<change>".into()],
        };
        let live =
            (1..5).map(|at| LiveBytes { at: Duration::from_secs(at), bytes: at * 3_000_000 }).collect();
        let mut report = Report::default();
        report.add(part("main thread", None));
        report.add(Part::missing("process 7"));
        report.add(part("worker 1", Some(Memory { live, leak: Some(leak) })));
        let report = Report::from_message(&report.to_message()).unwrap();

        let page = report.to_html("a.js");
        for text in [
            "Verdict: leaking",
            "open (/a.js:4:1)",
            "settings → &lt;change&gt;",
            "9.0 MB in 3.0 s",
            "Live memory",
        ] {
            assert!(page.contains(text), "{text} is not in {page}");
        }
        let json: Value = serde_json::from_str(&report.to_json("a.js")).unwrap();
        let verdicts: Vec<_> =
            json["parts"].as_array().unwrap().iter().map(|part| &part["verdict"]).collect();
        assert_eq!(verdicts, ["leaking", "incomplete", "healthy"]);
        assert_eq!(json["parts"][2]["notWatched"][0], "memory");
    }
}
