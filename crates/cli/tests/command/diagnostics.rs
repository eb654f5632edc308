use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::{Project, assert_mentions, coil, example};

const HOG: &str = "function hog() {\n  for (const end = Date.now() + 400; Date.now() < end; );\n}\n";

/// The warnings, and the report's verdict.
fn diagnose(script: &str) -> (String, String) {
    let project = Project::new(script);
    let run =
        project.run(&["--warn-blocked=200", "--warn-pool-wait=100", "--loop-report=report.html", "main.js"]);
    assert_eq!(run.code, Some(0), "{}", run.errors);
    (
        run.errors,
        project
            .read("report.html")
            .split("<header")
            .nth(1)
            .unwrap()
            .split("</header>")
            .next()
            .unwrap()
            .into(),
    )
}

#[test]
fn a_long_callback_is_named_wherever_it_hides() {
    for caller in ["hog", "async () => { await 0; hog() }", "() => [1].forEach(hog)"] {
        let (warnings, verdict) = diagnose(&format!("{HOG}setTimeout({caller});"));
        assert_mentions(
            &warnings,
            &[
                "blocked in the timers phase",
                "so far",
                "at hog (",
                "main.js:2:",
                "scheduled at",
                "main.js:4:",
            ],
        );
        assert_mentions(&verdict, &["Verdict: blocked", "hog ("]);
    }
}

#[test]
fn a_backtracking_expression_is_named_while_it_runs() {
    let project = Project::new("setImmediate(function validate() { /^(a+)+$/.test(`${'a'.repeat(99)}!`) })");
    let run =
        project.run(&["--warn-blocked=100", "--max-run-time=1000", "--loop-report=report.html", "main.js"]);
    assert_mentions(&run.errors, &["blocked in the check phase", "at validate ("]);
    assert_mentions(&project.read("report.html"), &["Verdict: blocked", "validate ("]);
}

#[test]
fn starvation_names_the_queue_and_what_refills_it() {
    for (queue, step) in
        [("nextTick", "process.nextTick(refill)"), ("microtask", "Promise.resolve().then(refill)")]
    {
        let (warnings, verdict) = diagnose(&format!(
            "const end = Date.now() + 500; (function refill() {{ if (Date.now() < end) {step} }})()"
        ));
        assert_mentions(
            &warnings,
            &["starved", &format!("the {queue} queue has run"), "refill (", "keeps refilling it"],
        );
        assert_mentions(&verdict, &["Verdict: starved", "refill ("]);
    }
}

#[test]
fn a_full_pool_names_who_waits_and_who_holds_it() {
    let (warnings, verdict) = diagnose(&std::fs::read_to_string(example("full-pool.cjs")).unwrap());
    assert_mentions(
        &warnings,
        &["waited", "fs.", "4 × crypto.scrypt, started at hashPassword (", "UV_THREADPOOL_SIZE"],
    );
    assert_mentions(&verdict, &["Verdict: pool-bound", "hashPassword ("]);
}

#[test]
fn a_healthy_server_gets_no_warning() {
    let (warnings, verdict) = diagnose(
        "const server = require('net').createServer((socket) => socket.end('hello')).listen(0, '127.0.0.1', () => visit(10));
         function visit(left) {
           if (left === 0) return server.close();
           require('net').connect(server.address().port, '127.0.0.1').resume().on('close', () => setTimeout(visit, 20, left - 1));
         }",
    );
    assert_eq!(warnings, "");
    assert_mentions(&verdict, &["Verdict: healthy"]);
}

#[test]
fn repeats_are_counted_and_not_printed() {
    let (warnings, _) = diagnose(&format!("{HOG}for (let i = 0; i < 3; i++) setImmediate(hog);"));
    assert_eq!(warnings.matches("is blocked").count(), 1, "{warnings}");
    assert_mentions(&warnings, &["held the event loop 3 times"]);
}

#[test]
fn the_trace_tells_each_turn() {
    let trace = coil(&["--loop-trace", example("callback-order.cjs").to_str().unwrap()]).errors;
    let mut rest = &*trace;
    for part in [
        "poll",
        "fs.stat: afterStat (",
        "nextTick: ",
        ".cjs:9:",
        "microtask: ",
        ".cjs:8:",
        "check",
        ".cjs:7:",
        "timers",
        ".cjs:6:",
    ] {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("{part:?} is not in its place in:\n{trace}")).1;
    }
}

#[test]
fn files_are_written_on_a_signal_while_the_loop_is_blocked() {
    let name = r#"</script><b id="x">"#;
    let script = format!("require('fs').stat('.', {{ '{name}'() {{ for (;;) Math.sqrt(2) }} }}['{name}'])");
    let project = Project::new(&script);
    let flags = [
        "--warn-blocked=150",
        "--cpu-prof",
        "--cpu-prof-name=p.json",
        "--loop-trace=t.json",
        "--loop-report=r.html",
        "main.js",
    ];
    let mut child = project.command(&flags).stderr(Stdio::piped()).spawn().unwrap();
    let mut warnings = BufReader::new(child.stderr.take().unwrap());
    warnings.read_line(&mut String::new()).unwrap();
    Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(15));

    let json = |file| serde_json::from_str::<Value>(&project.read(file)).unwrap();
    let (profile, trace, report) = (json("p.json"), json("t.json"), project.read("r.html"));
    assert!(
        profile["nodes"].as_array().unwrap().iter().any(|node| node["callFrame"]["functionName"] == name)
    );
    assert_eq!(profile["samples"].as_array().unwrap().len(), profile["timeDeltas"].as_array().unwrap().len());
    assert!(
        trace["traceEvents"].as_array().unwrap().iter().any(|event| event["args"]["name"] == "pool thread 1")
    );
    assert!(report.contains("&lt;/script&gt;") && !report.contains("<b id"));
}

#[test]
fn an_unwritable_path_fails_before_the_script_starts() {
    let run = coil(&["--loop-report=absent/report.html", "-e", "console.log('ran')"]);
    assert_eq!((run.code, &*run.output), (Some(9), ""));
    assert_mentions(&run.errors, &["--loop-report", "cannot write"]);
}

#[test]
fn a_program_reads_its_own_figures() {
    let script = "import { metrics, prometheus } from 'coil:loop'; import { stat } from 'node:fs/promises';
        await stat('.'); console.log(metrics().poolCompleted, prometheus())";
    assert_mentions(
        &coil(&["-e", script]).output,
        &["1 # HELP coil_loop_turns_total", "coil_pool_threads 4\n"],
    );
}

#[test]
fn blocking_io_is_reported_after_start_up() {
    let script = "fs.statSync('.'); setImmediate(function late() { fs.statSync('.') })";
    let errors = coil(&["--trace-sync-io", "-e", script]).errors;
    assert_eq!(errors.matches("Detected use of sync API").count(), 1, "{errors}");
    assert_mentions(&errors, &["at late ("]);
}
