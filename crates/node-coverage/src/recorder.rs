//! Starts, reads and stops a runtime's counters. The inspector's sessions and `NODE_V8_COVERAGE` all share them.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use boa_engine::host::{Counting, live_functions};
use coil_compiler::Source;
use coil_compiler::coverage::{Counted, Heading};
use coil_core::library::PATH_PREFIX;
use coil_core::native::{Context, ContextExt};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::ranges::{self, Range};
use crate::report::{Listing, ScriptCoverage};

/// How much precise coverage tells.
#[derive(Debug, Clone, Copy)]
pub struct Mode {
    /// The protocol's `callCount`. Without it, a count is 0 or 1.
    pub counts_calls: bool,
    /// The protocol's `detailed`. Without it, only whole functions are reported.
    pub has_blocks: bool,
}

impl Mode {
    pub(crate) const FULL: Self = Self { counts_calls: true, has_blocks: true };
}

#[derive(Default)]
struct Recorder {
    /// Present while precise coverage is on.
    mode: Cell<Option<Mode>>,
    /// By the number of their source.
    scripts: RefCell<BTreeMap<u32, Script>>,
}

struct Script {
    source: Rc<Source>,
    path: Option<Rc<Path>>,
    functions: Vec<Function>,
}

struct Function {
    counted: Counted,
    /// Whether a report has said that it ran. With neither counts nor blocks, only one does.
    was_reported: bool,
}

/// What the protocol answers with, and what a file of coverage holds.
#[derive(Serialize)]
pub(crate) struct Report {
    pub(crate) result: Vec<ScriptCoverage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    timestamp: Option<f64>,
    #[serde(rename = "source-map-cache", skip_serializing_if = "Map::is_empty")]
    pub(crate) source_maps: Map<String, Value>,
}

impl Report {
    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a report has only strings for keys")
    }
}

fn is_builtin(path: &Path) -> bool {
    path.starts_with(PATH_PREFIX)
}

fn timestamp(context: &Context) -> f64 {
    context.event_loop().clock().now().as_secs_f64()
}

/// `Profiler.startPreciseCoverage`. It counts the code that is compiled from now on, and gives the time in seconds.
pub fn start(mode: Mode, context: &mut Context) -> f64 {
    if !context.has_data::<Counting>() {
        context.insert_data(Counting::new(is_builtin));
    }
    let recorder = gather(context);
    if recorder.mode.replace(Some(mode)).is_none() {
        for function in recorder.scripts.borrow_mut().values_mut().flat_map(|script| &mut script.functions) {
            function.counted.counts.iter().for_each(|count| count.set(0));
            function.was_reported = false;
        }
    }
    set_counting(true, context);
    timestamp(context)
}

/// `Profiler.stopPreciseCoverage`. The counting for `NODE_V8_COVERAGE` goes on.
pub fn stop(context: &mut Context) {
    let goes_on = crate::is_writing(context);
    context.state::<Recorder>().mode.set(goes_on.then_some(Mode::FULL));
    set_counting(goes_on, context);
}

fn set_counting(is_on: bool, context: &Context) {
    if let Some(counting) = context.get_data::<Counting>() {
        counting.is_on.set(is_on);
    }
}

/// The JSON of the result of `Profiler.takePreciseCoverage`, if that has started. The counts start again from zero.
pub fn take(context: &mut Context) -> Option<String> {
    take_report(context).map(|report| report.to_json())
}

pub(crate) fn take_report(context: &mut Context) -> Option<Report> {
    let recorder = gather(context);
    let mode = recorder.mode.get()?;
    let mut scripts = recorder.scripts.borrow_mut();
    let mut result = Vec::new();
    scripts.retain(|_, script| {
        let can_run = script.can_run();
        result.extend(script.take(mode));
        can_run
    });
    Some(Report { result, timestamp: Some(timestamp(context)), source_maps: Map::new() })
}

/// Files what the engine has compiled since the last time.
fn gather(context: &mut Context) -> Rc<Recorder> {
    let recorder = context.state::<Recorder>();
    let compiled = context.get_data::<Counting>().map(|counting| counting.compiled.take());
    for (path, counted) in compiled.unwrap_or_default() {
        let (mut scripts, source) = (recorder.scripts.borrow_mut(), counted.source.clone());
        let script = scripts.entry(source.id()).or_insert(Script { source, path, functions: Vec::new() });
        script.functions.push(Function { counted, was_reported: false });
    }
    recorder
}

impl Script {
    fn take(&mut self, mode: Mode) -> Option<ScriptCoverage> {
        let mut listing = Listing::default();
        for Function { counted, was_reported } in &mut self.functions {
            let mut counts = counted.counts.iter().map(|count| count.take());
            let limit = if mode.counts_calls { u64::MAX } else { 1 };
            let mut calls = counts.next().unwrap_or_default().min(limit);
            let blocks: Vec<_> =
                counted.blocks.iter().copied().zip(counts.map(|count| count.min(limit))).collect();
            if !mode.counts_calls && !mode.has_blocks && calls > 0 && std::mem::replace(was_reported, true) {
                calls = 0;
            }
            let whole =
                Range { start: counted.heading.range.start, end: counted.heading.range.end, count: calls };
            listing.record(
                &counted.heading,
                calls,
                mode.has_blocks.then(|| ranges::within(whole, blocks.into_iter())),
            );
            counted.inner.iter().for_each(|heading| listing.mention(heading, mode.has_blocks));
        }
        listing.finish(&self.source, self.path.as_deref())
    }

    /// Whether anything besides this record holds the source, as each of its functions does.
    fn can_run(&self) -> bool {
        Rc::strong_count(&self.source) > self.functions.len() + 1
    }
}

/// The JSON of the result of `Profiler.getBestEffortCoverage`: which of the functions that are still alive have run.
#[must_use]
pub fn best_effort(context: &Context) -> String {
    let mut scripts = BTreeMap::new();
    for (path, function, has_run) in live_functions(context) {
        if path.as_deref().is_some_and(is_builtin) {
            continue;
        }
        let source = function.source();
        let (.., listing) = scripts.entry(source.id()).or_insert((source.clone(), path, Listing::default()));
        let heading = function.heading();
        if !heading.is_root {
            // The top level has run, and may be gone since.
            let range = 0..source.text().len() as u32;
            listing.record(&Heading { name: "".into(), range, is_root: true, is_eager: false }, 1, None);
        }
        listing.mention(&heading, false);
        if !has_run {
            continue;
        }
        listing.record(&heading, 1, None);
        if let Ok(bytecode) = function.bytecode(&mut || false) {
            bytecode.functions.iter().for_each(|inner| listing.mention(&inner.heading(), false));
        }
    }
    let result =
        scripts.into_values().filter_map(|(source, path, listing)| listing.finish(&source, path.as_deref()));
    Report { result: result.collect(), timestamp: None, source_maps: Map::new() }.to_json()
}
