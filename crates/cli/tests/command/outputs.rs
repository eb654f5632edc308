//! No flag that names an output destroys a script.

use std::fs;
use std::os::unix::fs::symlink;

use crate::{Project, assert_mentions};

const SCRIPT: &str = "process.emitWarning('ran')";

#[track_caller]
fn assert_refused(project: &Project, args: &[&str]) {
    let run = project.run(args);
    assert_eq!(run.code, Some(9), "{args:?}");
    assert_mentions(&run.errors, &["will not write to"]);
    assert_eq!(project.read("main.js"), SCRIPT);
}

#[test]
fn a_script_that_became_the_value_of_a_flag_is_kept() {
    let project = Project::new(SCRIPT);
    for args in [
        &["--loop-report", "main.js"][..],
        &["--loop-report", "main.js", "argument"],
        &["--loop-trace=main.js", "main.js"],
        &["--cpu-prof", "--cpu-prof-name", "main.js"],
        &["--redirect-warnings", "main.js"],
        &["--test", "--test-reporter=tap", "--test-reporter-destination", "main.js"],
        &["--watch-report", "main.js"],
        &["--loop-trace=trace.json", "--loop-report", "main.js"],
    ] {
        assert_refused(&project, args);
    }
    assert_eq!(fs::read_dir(project.0.path()).unwrap().count(), 1);
}

#[test]
fn a_script_is_known_under_any_name() {
    let project = Project::new(SCRIPT);
    let at = |name| project.0.path().join(name);
    symlink("main.js", at("soft.html")).unwrap();
    fs::hard_link(at("main.js"), at("hard.html")).unwrap();
    project.write("tool.sh", "#!/bin/sh\n");
    project.write("server", "import 'node:http';\n");
    project.write("settings.env", "A=1");
    assert_refused(&project, &["--loop-report", "soft.html"]);
    assert_refused(&project, &["--loop-report=hard.html", "main.js"]);
    assert_refused(&project, &["--loop-report", "tool.sh"]);
    assert_refused(&project, &["--loop-report", "server", "argument"]);
    assert_refused(&project, &["--env-file=settings.env", "--loop-report=settings.env", "main.js"]);
}

#[test]
fn an_earlier_output_is_replaced() {
    let project = Project::new("require('node:test')('it', () => process.emitWarning('ran'))");
    let args = [
        "--loop-report=report",
        "--loop-trace=trace",
        "--cpu-prof",
        "--cpu-prof-name=profile",
        "--redirect-warnings=warnings",
        "--test-reporter=tap",
        "--test-reporter-destination=results",
        "main.js",
    ];
    for _ in 0..2 {
        let run = project.run(&args);
        assert_eq!((run.code, &*run.errors), (Some(0), ""));
    }
    assert_eq!(project.read("report").matches("coil-report-version").count(), 1);
}
