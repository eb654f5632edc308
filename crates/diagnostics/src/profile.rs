//! Stack samples as a call tree, and the forms in which it is written.

use std::fmt::Write;
use std::time::Duration;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::{Frame, milliseconds};

/// Past this, neighbouring samples merge, which keeps the totals and blurs the timeline.
const MAX_SAMPLES: usize = 1 << 20;
/// Past this, a new call counts towards its caller.
const MAX_NODES: usize = 200_000;
const FUNCTIONS_IN_SUMMARY: usize = 40;
const ROOT: usize = 0;

struct Node {
    /// Its line is where the function starts, or the first at which it was seen.
    frame: Frame,
    parent: usize,
    children: Vec<usize>,
    own_time: Duration,
    hits: u64,
    hits_by_line: FxHashMap<u32, u64>,
}

/// Where a program's time went.
pub struct Profile {
    nodes: Vec<Node>,
    /// Each sample's node, and the time since the one before.
    samples: Vec<(usize, Duration)>,
    start: Duration,
    end: Duration,
}

impl Profile {
    pub(crate) const IDLE: &str = "(idle)";

    pub(crate) fn new(now: Duration) -> Self {
        let mut profile = Self { nodes: Vec::new(), samples: Vec::new(), start: now, end: now };
        profile.add_node(Frame::label("(root)"), ROOT);
        profile
    }

    fn add_node(&mut self, frame: Frame, parent: usize) -> usize {
        let (children, hits_by_line) = Default::default();
        self.nodes.push(Node { frame, parent, children, own_time: Duration::ZERO, hits: 0, hits_by_line });
        self.nodes.len() - 1
    }

    fn child(&mut self, parent: usize, frame: &Frame) -> usize {
        let is_same = |child: &usize| {
            let known = &self.nodes[*child].frame;
            // Only a line tells one anonymous function from another.
            known.function == frame.function
                && known.file == frame.file
                && (!frame.function.is_empty() || known.line == frame.line)
        };
        match self.nodes[parent].children.iter().copied().find(is_same) {
            Some(child) => child,
            None if self.nodes.len() >= MAX_NODES => parent,
            None => {
                let child = self.add_node(frame.clone(), parent);
                self.nodes[parent].children.push(child);
                child
            }
        }
    }

    /// Charges the time since the last sample to `stack`, which is innermost first.
    pub(crate) fn add(&mut self, stack: &[Frame], now: Duration) {
        let time = now.saturating_sub(self.end);
        self.end += time;
        let leaf = stack.iter().rev().fold(ROOT, |parent, frame| self.child(parent, frame));
        let node = &mut self.nodes[leaf];
        node.own_time += time;
        node.hits += 1;
        if let Some(frame) = stack.first().filter(|frame| frame.line > 0) {
            *node.hits_by_line.entry(frame.line).or_default() += 1;
        }
        if self.samples.len() == MAX_SAMPLES {
            self.samples =
                self.samples.chunks_exact(2).map(|pair| (pair[1].0, pair[0].1 + pair[1].1)).collect();
        }
        self.samples.push((leaf, time));
    }

    pub(crate) fn end(&self) -> Duration {
        self.end
    }

    /// A node and its callers, innermost first.
    fn stack(&self, node: usize) -> impl Iterator<Item = &Frame> {
        let path = std::iter::successors(Some(node), |node| Some(self.nodes[*node].parent));
        path.take_while(|node| *node != ROOT).map(|node| &self.nodes[node].frame)
    }

    /// The `.cpuprofile` format of Chrome DevTools.
    pub fn to_cpuprofile(&self) -> String {
        let node = |(index, node): (usize, &Node)| {
            let Frame { function, file, line, column } = &node.frame;
            let url = if file.starts_with('/') { format!("file://{file}") } else { file.clone() };
            let ticks: Vec<_> = node
                .hits_by_line
                .iter()
                .map(|(line, ticks)| json!({ "line": line, "ticks": ticks }))
                .collect();
            json!({
                "id": index + 1,
                "callFrame": {
                    "functionName": function,
                    "scriptId": "0",
                    "url": url,
                    "lineNumber": i64::from(*line) - 1,
                    "columnNumber": i64::from(*column) - 1,
                },
                "hitCount": node.hits,
                "children": node.children.iter().map(|child| child + 1).collect::<Value>(),
                "positionTicks": ticks,
            })
        };
        let microseconds = |time: &Duration| time.as_micros() as u64;
        let profile = json!({
            "nodes": self.nodes.iter().enumerate().map(node).collect::<Value>(),
            "startTime": microseconds(&self.start),
            "endTime": microseconds(&self.end),
            "samples": self.samples.iter().map(|(node, _)| node + 1).collect::<Value>(),
            "timeDeltas": self.samples.iter().map(|(_, time)| microseconds(time)).collect::<Value>(),
        });
        profile.to_string()
    }

    /// Each function with its own time and its time with callees, by falling own time.
    fn functions(&self) -> Vec<(&Frame, Duration, Duration)> {
        let mut functions = FxHashMap::<_, (&Frame, Duration, Duration)>::default();
        for (index, node) in self.nodes.iter().enumerate().filter(|(_, node)| node.hits > 0) {
            let mut seen = rustc_hash::FxHashSet::default();
            for (depth, frame) in self.stack(index).enumerate() {
                let key = (&frame.function, &frame.file, frame.function.is_empty().then_some(frame.line));
                let entry = functions.entry(key).or_insert((frame, Duration::ZERO, Duration::ZERO));
                entry.1 += if depth == 0 { node.own_time } else { Duration::ZERO };
                entry.2 += if seen.insert(key) { node.own_time } else { Duration::ZERO };
            }
        }
        let mut functions: Vec<_> = functions.into_values().collect();
        functions.sort_by_key(|(_, own, total)| std::cmp::Reverse((*own, *total)));
        functions
    }

    /// The program's own function that was running for the longest, with the builtins that it called.
    pub(crate) fn busiest(&self) -> Option<&Frame> {
        let mut times = FxHashMap::<_, (&Frame, Duration)>::default();
        for (index, node) in self.nodes.iter().enumerate() {
            if let Some(frame) = self.stack(index).find(|frame| frame.is_users()) {
                times.entry((&frame.function, &frame.file)).or_insert((frame, Duration::ZERO)).1 +=
                    node.own_time;
            }
        }
        times.into_values().max_by_key(|(_, time)| *time).map(|(frame, _)| frame)
    }

    /// A table of the costliest functions.
    pub fn to_summary(&self) -> String {
        let length = milliseconds(self.end - self.start).max(f64::EPSILON);
        let mut text =
            format!("Coil profile, version 1: {length:.0} ms in {} samples\n\n", self.samples.len());
        text += "   self ms  self %  total ms  total %  function\n";
        for (frame, own, total) in self.functions().into_iter().take(FUNCTIONS_IN_SUMMARY) {
            let (own, total) = (milliseconds(own), milliseconds(total));
            _ = writeln!(
                text,
                "{own:10.1}  {:6.1}  {total:8.1}  {:7.1}  {frame}",
                own / length * 100.0,
                total / length * 100.0
            );
        }
        text
    }

    /// An SVG flame graph of the time that was not idle. `None` if there was none, or in a build
    /// without the `flame-graph` feature. An `interactive` one can be zoomed and searched.
    pub fn to_flame_graph(&self, interactive: bool) -> Option<String> {
        let is_work = |(_, node): &(usize, &Node)| node.hits > 0 && node.frame.function != Self::IDLE;
        let fold = |(index, node): (usize, &Node)| {
            let name = |frame: &Frame| {
                let file = frame.file.rsplit('/').next().unwrap_or_default().into();
                Frame { file, ..frame.clone() }.to_string().replace(';', ",")
            };
            let mut names: Vec<_> = self.stack(index).map(name).collect();
            names.reverse();
            format!("{} {}", names.join(";"), node.own_time.as_micros())
        };
        draw_flames(&self.nodes.iter().enumerate().filter(is_work).map(fold).collect::<Vec<_>>(), interactive)
    }
}

#[cfg(feature = "flame-graph")]
fn draw_flames(folded_stacks: &[String], interactive: bool) -> Option<String> {
    let mut options = inferno::flamegraph::Options::default();
    options.count_name = "µs".into();
    options.title = "Where the time went".into();
    options.deterministic = true;
    options.no_javascript = !interactive;
    let mut image = Vec::new();
    inferno::flamegraph::from_lines(&mut options, folded_stacks.iter().map(String::as_str), &mut image)
        .ok()?;
    let image = String::from_utf8(image).ok()?;
    // inferno calls its script even where it leaves the script out.
    Some(if interactive { image } else { image.replacen(r#" onload="init(evt)""#, "", 1) })
}

#[cfg(not(feature = "flame-graph"))]
fn draw_flames(_: &[String], _: bool) -> Option<String> {
    None
}
