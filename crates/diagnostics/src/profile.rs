//! Stack samples as a call tree, and the forms in which it is written.

use std::fmt::Write;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};
use url::Url;

use crate::place::{self, Owner};
use crate::{Frame, Place, milliseconds};

/// Past this, neighbouring samples merge, which keeps the totals and blurs the timeline.
const MAX_SAMPLES: usize = 1 << 20;
/// Past this, a new call counts towards its caller.
const MAX_NODES: usize = 200_000;
const FUNCTIONS_IN_SUMMARY: usize = 40;
/// A call that is narrower than one part in this many is drawn as part of its caller.
const FLAME_RESOLUTION: u32 = 2000;
const ROOT: usize = 0;

struct Node {
    place: Arc<Place>,
    /// It comes earlier in the list of nodes.
    parent: usize,
    children: Vec<usize>,
    own_time: Duration,
    time_by_line: FxHashMap<u32, Duration>,
}

/// Where a program's time went.
pub struct Profile {
    nodes: Vec<Node>,
    /// By the parent and the function.
    calls: FxHashMap<(usize, u64), usize>,
    /// Each sample's node, and the time since the one before.
    samples: Vec<(usize, Duration)>,
    interval: Duration,
    start: Duration,
    end: Duration,
}

impl Profile {
    pub(crate) fn new(now: Duration, interval: Duration) -> Self {
        let (nodes, calls, samples) = Default::default();
        let mut profile = Self { nodes, calls, samples, interval, start: now, end: now };
        profile.add_node(&place::ROOT, ROOT);
        profile
    }

    fn add_node(&mut self, place: &Arc<Place>, parent: usize) -> usize {
        let (children, time_by_line) = Default::default();
        self.nodes.push(Node {
            place: place.clone(),
            parent,
            children,
            own_time: Duration::ZERO,
            time_by_line,
        });
        self.nodes.len() - 1
    }

    fn child(&mut self, parent: usize, place: &Arc<Place>) -> usize {
        match self.calls.get(&(parent, place.function)) {
            Some(&child) => child,
            None if self.nodes.len() >= MAX_NODES => parent,
            None => {
                let child = self.add_node(place, parent);
                self.nodes[parent].children.push(child);
                self.calls.insert((parent, place.function), child);
                child
            }
        }
    }

    /// Charges the next `time` to `leaf`, which `callers` called. Those are innermost first.
    pub(crate) fn add(&mut self, leaf: &Arc<Place>, callers: &[Arc<Place>], time: Duration) {
        if time.is_zero() {
            return;
        }
        self.end += time;
        let caller = callers.iter().rev().fold(ROOT, |parent, place| self.child(parent, place));
        let index = self.child(caller, leaf);
        let node = &mut self.nodes[index];
        node.own_time += time;
        if leaf.frame.line > 0 {
            *node.time_by_line.entry(leaf.frame.line).or_default() += time;
        }
        if self.samples.len() == MAX_SAMPLES {
            self.samples =
                self.samples.chunks_exact(2).map(|pair| (pair[1].0, pair[0].1 + pair[1].1)).collect();
        }
        match self.samples.last_mut() {
            Some((last, length)) if *last == index => *length += time,
            _ => self.samples.push((index, time)),
        }
    }

    /// The time up to `now` that no sample stands for yet.
    pub(crate) fn unsampled(&self, now: Duration) -> Duration {
        now.saturating_sub(self.end)
    }

    /// A node and its callers, innermost first.
    fn stack(&self, node: usize) -> impl Iterator<Item = &Arc<Place>> {
        let path = std::iter::successors(Some(node), |node| Some(self.nodes[*node].parent));
        path.take_while(|node| *node != ROOT).map(|node| &self.nodes[node].place)
    }

    /// How many samples `time` is written as. Tools count samples, so a long call must be many.
    fn ticks(&self, time: Duration) -> u32 {
        let interval =
            self.interval.max((self.end - self.start) / MAX_SAMPLES as u32).max(Duration::from_micros(1));
        (time.div_duration_f64(interval).round() as u32).max(1)
    }

    /// The `.cpuprofile` format of Chrome DevTools.
    pub fn to_cpuprofile(&self) -> String {
        let microseconds = |time: Duration| time.as_micros() as u64;
        let (mut hits, mut samples, mut deltas) = (vec![0; self.nodes.len()], Vec::new(), Vec::new());
        for &(node, time) in &self.samples {
            let ticks = self.ticks(time);
            hits[node] += ticks;
            samples.extend(std::iter::repeat_n(node + 1, ticks as usize));
            deltas.extend(std::iter::repeat_n(microseconds(time / ticks), ticks as usize));
        }
        let mut scripts = FxHashMap::from_iter([(String::new(), 0)]);
        let node = |(index, node): (usize, &Node)| {
            let Frame { function, file, line, column } = node.place.head();
            let url = Url::from_file_path(&file).map_or(file, String::from);
            let next_script = scripts.len();
            let lines = node.time_by_line.iter();
            json!({
                "id": index + 1,
                "callFrame": {
                    "functionName": function,
                    "scriptId": scripts.entry(url.clone()).or_insert(next_script).to_string(),
                    "url": url,
                    "lineNumber": i64::from(line) - 1,
                    "columnNumber": i64::from(column) - 1,
                },
                "hitCount": hits[index],
                "children": node.children.iter().map(|child| child + 1).collect::<Value>(),
                "positionTicks": lines.map(|(line, time)| json!({ "line": line, "ticks": self.ticks(*time) })).collect::<Value>(),
            })
        };
        let nodes: Value = self.nodes.iter().enumerate().map(node).collect();
        let (start, end) = (microseconds(self.start), microseconds(self.end));
        json!({ "nodes": nodes, "startTime": start, "endTime": end, "samples": samples, "timeDeltas": deltas }).to_string()
    }

    /// Each function with its own time and its time with callees, by falling own time.
    fn functions(&self) -> Vec<(&Place, Duration, Duration)> {
        let mut functions = FxHashMap::<_, (&Place, Duration, Duration)>::default();
        for (index, node) in self.nodes.iter().enumerate().filter(|(_, node)| !node.own_time.is_zero()) {
            let mut seen = FxHashSet::default();
            for (depth, place) in self.stack(index).enumerate() {
                let entry =
                    functions.entry(place.function).or_insert((&**place, Duration::ZERO, Duration::ZERO));
                entry.1 += if depth == 0 { node.own_time } else { Duration::ZERO };
                entry.2 += if seen.insert(place.function) { node.own_time } else { Duration::ZERO };
            }
        }
        let mut functions: Vec<_> = functions.into_values().collect();
        functions.sort_by_key(|(_, own, total)| std::cmp::Reverse((*own, *total)));
        functions
    }

    /// The time in which the innermost frame was one that `is_wanted`.
    pub(crate) fn time_in(&self, is_wanted: impl Fn(&Place) -> bool) -> Duration {
        self.nodes.iter().filter(|node| is_wanted(&node.place)).map(|node| node.own_time).sum()
    }

    /// A table of the costliest functions.
    pub fn to_summary(&self) -> String {
        let length = milliseconds(self.end - self.start).max(f64::EPSILON);
        let samples: u64 = self.samples.iter().map(|(_, time)| u64::from(self.ticks(*time))).sum();
        let mut text = format!("Coil profile, version 1: {length:.0} ms in {samples} samples\n\n");
        text += "   self ms  self %  total ms  total %  function\n";
        for (place, own, total) in self.functions().into_iter().take(FUNCTIONS_IN_SUMMARY) {
            let (own, total) = (milliseconds(own), milliseconds(total));
            _ = writeln!(
                text,
                "{own:10.1}  {:6.1}  {total:8.1}  {:7.1}  {}",
                own / length * 100.0,
                total / length * 100.0,
                place.head()
            );
        }
        text
    }

    /// A line for each stack that was not idle, with its microseconds, as flame graphs are drawn from.
    pub(crate) fn fold(&self) -> Vec<String> {
        let is_idle =
            |node: &Node| node.place.owner == Owner::Label && node.place.function == place::IDLE.function;
        let mut own: Vec<_> = self
            .nodes
            .iter()
            .map(|node| if is_idle(node) { Duration::ZERO } else { node.own_time })
            .collect();
        let (mut totals, narrowest) = (own.clone(), own.iter().sum::<Duration>() / FLAME_RESOLUTION);
        for (index, node) in self.nodes.iter().enumerate().skip(1).rev() {
            let total = totals[index];
            totals[node.parent] += total;
            if total < narrowest {
                own[index] = Duration::ZERO;
                own[node.parent] += total;
            }
        }
        let name = |place: &Arc<Place>| {
            let file = place.frame.file.rsplit('/').next().unwrap_or_default().into();
            Frame { file, ..place.head() }.to_string().replace(';', ",")
        };
        let line = |(index, time): (usize, &Duration)| {
            let mut names: Vec<_> = self.stack(index).map(name).collect();
            names.reverse();
            format!("{} {}", names.join(";"), time.as_micros())
        };
        own.iter().enumerate().skip(1).filter(|(_, time)| !time.is_zero()).map(line).collect()
    }

    /// An SVG flame graph, which can be zoomed and searched, of the time that was not idle. `None` if there was
    /// none, or in a build without the `flame-graph` feature.
    pub fn to_flame_graph(&self) -> Option<String> {
        draw_flames(&self.fold(), true)
    }
}

#[cfg(feature = "flame-graph")]
pub(crate) fn draw_flames(folded_stacks: &[String], interactive: bool) -> Option<String> {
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
pub(crate) fn draw_flames(_: &[String], _: bool) -> Option<String> {
    None
}
