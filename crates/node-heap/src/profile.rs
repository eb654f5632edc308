//! Heap profiles: where the memory that is still alive was allocated, as a `.heapprofile`.

use coil_core::native::Context;
use rustc_hash::FxHashMap;
use serde_json::json;

use crate::sampling::{Place, Sample, Samples, Stack, Tracker};

/// Node's, in bytes.
const DEFAULT_INTERVAL: u64 = 512 << 10;

/// A profile that is being taken.
pub(crate) struct Recording {
    interval: f64,
    first_serial: u64,
    /// The bytes that each stack allocated and that are gone, if those are wanted too.
    freed: Option<FxHashMap<Stack, f64>>,
}

impl Recording {
    pub(crate) fn interval(&self) -> f64 {
        self.interval
    }

    pub(crate) fn freed(&mut self, sample: &Sample) {
        if let Some(freed) = self.freed.as_mut().filter(|_| sample.serial >= self.first_serial) {
            *freed.entry(sample.stack).or_default() += sample.weight;
        }
    }

    pub(crate) fn move_stacks(&mut self, moved: &mut dyn FnMut(Stack) -> Stack) {
        let freed = self.freed.take();
        self.freed =
            freed.map(|freed| freed.into_iter().map(|(stack, bytes)| (moved(stack), bytes)).collect());
    }
}

/// Returns the number by which the profile is known. It has a sample for every `interval` bytes or fewer.
pub(crate) fn start_profile(interval: Option<u64>, keeps_freed: bool, context: &mut Context) -> u32 {
    let tracker = Tracker::of(context);
    let mut samples = tracker.samples.borrow_mut();
    let recording = Recording {
        interval: interval.unwrap_or(DEFAULT_INTERVAL).max(1) as f64,
        first_serial: samples.taken,
        freed: keeps_freed.then(FxHashMap::default),
    };
    let number = samples.recordings.keys().max().map_or(0, |last| last + 1);
    samples.recordings.insert(number, recording);
    drop(samples);
    tracker.update(context);
    number
}

/// The profile so far, as JSON. Dead cycles are collected first.
pub(crate) fn read_profile(number: u32, context: &Context) -> Option<String> {
    let tracker = Tracker::existing(context)?;
    boa_gc::force_collect();
    let samples = tracker.samples.borrow();
    Some(to_json(samples.recordings.get(&number)?, &samples))
}

/// Ends the profile, and returns it as JSON.
pub(crate) fn stop_profile(number: u32, context: &Context) -> Option<String> {
    let (profile, tracker) = (read_profile(number, context), Tracker::existing(context)?);
    tracker.samples.borrow_mut().recordings.remove(&number);
    tracker.update(context);
    profile
}

/// A function under one chain of callers. Its id is its index, plus one.
#[derive(Default)]
struct Node<'a> {
    place: Option<&'a Place>,
    bytes: u64,
    children: Vec<usize>,
}

fn to_json(recording: &Recording, samples: &Samples) -> String {
    let alive = samples.alive.values().filter(|sample| sample.serial >= recording.first_serial);
    let mut found: Vec<_> = alive.map(|sample| (sample.serial, sample.stack, sample.weight)).collect();
    found.sort_unstable_by_key(|(serial, ..)| *serial);
    let freed = recording.freed.iter().flatten().zip(samples.taken..);
    found.extend(freed.map(|((stack, bytes), serial)| (serial, *stack, *bytes)));

    let (mut nodes, mut children, mut leaves) =
        (vec![Node::default()], FxHashMap::default(), FxHashMap::default());
    let mut listed = Vec::with_capacity(found.len());
    for (serial, stack, weight) in found {
        let leaf = *leaves.entry(stack).or_insert_with(|| {
            let places: Vec<_> = samples.calls.places(stack).collect();
            places.into_iter().rfold(0, |parent, place| {
                *children
                    .entry((parent, &place.frame.function, &place.frame.file, place.start))
                    .or_insert_with(|| {
                        let child = nodes.len();
                        nodes[parent].children.push(child);
                        nodes.push(Node { place: Some(place), ..Node::default() });
                        child
                    })
            })
        });
        let bytes = weight.round() as u64;
        nodes[leaf].bytes += bytes;
        listed.push(format!(r#"{{"size":{bytes},"nodeId":{},"ordinal":{}}}"#, leaf + 1, serial + 1));
    }
    let mut text = String::from(r#"{"head":"#);
    write_node(0, &nodes, &mut FxHashMap::default(), &mut text);
    text + r#","samples":["# + &listed.join(",") + "]}"
}

fn write_node<'a>(
    index: usize,
    nodes: &[Node<'a>],
    scripts: &mut FxHashMap<&'a str, usize>,
    text: &mut String,
) {
    let Node { place, bytes, children } = &nodes[index];
    let (name, file) = place.map_or(("(root)", ""), |place| (&place.frame.function, &place.frame.file));
    let (line, column) = place.map_or((0, 0), |place| place.start);
    let unused = scripts.len() + 1;
    let script = if file.is_empty() { 0 } else { *scripts.entry(file).or_insert(unused) };
    let frame = json!({
        "functionName": name,
        "scriptId": script.to_string(),
        "url": url::Url::from_file_path(file).map_or_else(|()| file.to_owned(), String::from),
        "lineNumber": i64::from(line) - 1,
        "columnNumber": i64::from(column) - 1,
    });
    *text += &format!(r#"{{"callFrame":{frame},"selfSize":{bytes},"id":{},"children":["#, index + 1);
    for (position, &child) in children.iter().enumerate() {
        *text += if position == 0 { "" } else { "," };
        write_node(child, nodes, scripts, text);
    }
    *text += "]}";
}
