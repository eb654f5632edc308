//! The report finds leaks of many shapes, and the memory tools keep to limits and permissions.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use serde_json::Value;

use crate::{Project, assert_mentions};

const SHAPES: &str = include_str!("fixtures/memory-shapes.cjs");
const HOARD: &str = "class Hoard { rows = new Array(1000).fill(0) }
    function hoard(count) { for (globalThis.kept ??= []; kept.length < count; ) kept.push(new Hoard()) }";

fn report_of(shape: &str) -> Value {
    let project = Project::new(SHAPES);
    let run = project.run(&["--loop-report=report.json", "main.js", shape]);
    assert_eq!(run.code, Some(0), "{}", run.errors);
    serde_json::from_str(&project.read("report.json")).unwrap()
}

/// An element's index is left out of `path`.
#[track_caller]
fn assert_leaks(shape: &str, path: &str) {
    let report = report_of(shape);
    let found = (report["verdict"].as_str(), report["responsible"]["function"].as_str());
    let words = report["parts"][0]["memory"]["path"].as_array().unwrap().iter().filter_map(Value::as_str);
    let words: Vec<_> = words.map(|word| if word.starts_with('[') { "[]" } else { word }).collect();
    assert_eq!(found.0, Some("leaking"), "{shape}: {report:#}");
    assert!(words.join(" ").starts_with(path), "{shape}: {words:?}");
    let allocators = report["parts"][0]["memory"]["allocators"].to_string();
    assert!(found.1.is_some() && allocators.contains(&format!("{shape} (")), "{shape}: {allocators}");
}

#[test]
fn collections_that_grow_are_leaks() {
    assert_leaks("strings", "sessions (value)");
    assert_leaks("buffers", "sessions (value)");
    assert_leaks("objects", "history [] rows");
    assert_leaks("numbers", "latencies");
    assert_leaks("keys", "byKey");
    assert_leaks("weak", "history [] (its value in a WeakMap)");
    assert_leaks("service", "Prices #seen (value)");
    assert_leaks("late", "history []");
}

#[test]
fn callbacks_that_stay_are_leaks() {
    assert_leaks("listeners", "settings _events change [] rows");
    assert_leaks("timers", "Timeout rows");
    assert_leaks("closures", "latest describe previous");
    assert_leaks("promises", "shutdown (then)");
    assert_leaks("awaits", "shutdown rows");
}

#[test]
fn memory_that_levels_off_is_no_leak() {
    for shape in ["evicting", "evictingCycles", "warming", "filling", "flushing", "expiring", "cycles"] {
        let memory = &report_of(shape)["parts"][0]["memory"];
        assert_eq!(memory["growthBytes"], 0, "{shape}: {memory:#}");
    }
}

fn outputs(project: &Project, extension: &str) -> Vec<String> {
    let names = std::fs::read_dir(project.0.path()).unwrap().map(|entry| entry.unwrap().file_name());
    let names = names.filter_map(|name| name.into_string().ok());
    names.filter(|name| name.ends_with(extension)).map(|name| project.read(&name)).collect()
}

#[test]
fn a_snapshot_comes_before_the_memory_limit_ends_the_run() {
    let project = Project::new(&format!("{HOARD} hoard(Infinity)"));
    let run = project.run(&["--max-memory=20", "--heapsnapshot-near-heap-limit=3", "main.js"]);
    assert_eq!(run.code, Some(125), "{}", run.errors);
    let [snapshot] = &outputs(&project, ".heapsnapshot")[..] else { panic!("{}", run.errors) };
    let snapshot: Value = serde_json::from_str(snapshot).unwrap();
    let sizes = snapshot["nodes"].as_array().unwrap().iter().skip(3).step_by(6).filter_map(Value::as_u64);
    assert!((19 << 20..23 << 20).contains(&sizes.sum::<u64>()));

    let run = project.run(&["--heapsnapshot-near-heap-limit=1", "-e", "0"]);
    assert_mentions(&run.errors, &["--heapsnapshot-near-heap-limit has no effect", "--max-memory"]);
}

#[test]
fn a_script_needs_permission_for_each_file_that_it_asks_for() {
    let project = Project::new(&format!(
        "{HOARD}
         const v8 = require('node:v8');
         try {{ v8.writeHeapSnapshot() }} catch (error) {{ console.log(error.code) }}
         new (require('node:worker_threads').Worker)('', {{ eval: true, execArgv: ['--heap-prof'] }})
           .on('error', (error) => console.log(error.message))
           .on('exit', () => hoard(Infinity, v8.setHeapSnapshotNearHeapLimit(1)));"
    ));
    let run = project.run(&["--permission", "--allow-worker", "--max-memory=20", "main.js"]);
    assert_mentions(&run.output, &["ERR_ACCESS_DENIED", "--heap-prof: cannot write", "--allow-fs-write"]);
    assert_mentions(&run.errors, &[".heapsnapshot: it needs --allow-fs-write"]);
    assert_eq!(outputs(&project, "").len(), 1);
}

#[test]
fn a_server_writes_its_profile_on_a_signal() {
    let project =
        Project::new(&format!("{HOARD} hoard(1000); console.log('ready'); setInterval(() => {{}}, 1000)"));
    let mut child = project.command(&["--heap-prof", "main.js"]).stdout(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    // SAFETY: the child has not been waited for, so the id is still its own.
    unsafe { libc::kill(child.id().cast_signed(), libc::SIGTERM) };
    assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGTERM));
    assert_mentions(&outputs(&project, ".heapprofile").concat(), &[r#""functionName":"hoard""#]);
}

#[test]
fn a_snapshot_takes_less_memory_than_the_heap() {
    let project = Project::new(include_str!("../../../../bench/heap-snapshot.cjs"));
    for kind in ["objects", "closures", "strings"] {
        let run = project.run(&["main.js", kind]);
        let figures: Vec<u32> = run.output.split_whitespace().map(|figure| figure.parse().unwrap()).collect();
        assert!(figures[1] < figures[0], "{kind}: {figures:?}");
    }
}

#[test]
fn a_snapshot_names_local_variables_and_survives_a_deep_rope() {
    let project = Project::new(
        "let rope = 'x'.repeat(50);
         for (let index = 0; index < 200000; index++) rope += 'y';
         async function waiting(inSuspendedCall) { await new Promise((resolve) => (globalThis.go = resolve)); return inSuspendedCall }
         waiting({});
         function running(inRunningCall) { require('node:v8').writeHeapSnapshot('a.heapsnapshot'); return inRunningCall }
         running({ rope });
         const { edges, strings } = JSON.parse(require('node:fs').readFileSync('a.heapsnapshot'));
         const variables = edges.filter((_, at) => at % 3 === 1 && edges[at - 1] === 0).map((name) => strings[name]);
         console.log(variables.filter((name) => name.endsWith('Call') && name.startsWith('in')).sort());",
    );
    let run = project.run(&["main.js"]);
    assert_eq!(run.output, "[ 'inRunningCall', 'inSuspendedCall' ]\n", "{}", run.errors);
}
