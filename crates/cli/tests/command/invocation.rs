use std::fs::File;

use crate::{Project, Run, assert_mentions, coil, example};

#[test]
fn arguments_after_the_script_are_the_scripts() {
    let project = Project::new("console.log(JSON.stringify([process.execArgv, process.argv.slice(2)]))");
    let run = project.run(&["--no-warnings", "main.js", "--help", "-e", "--", "x"]);
    assert_eq!(run.output, "[[\"--no-warnings\"],[\"--help\",\"-e\",\"--\",\"x\"]]\n");
}

#[test]
fn code_comes_from_flags_or_standard_input() {
    assert_eq!(coil(&["-e", "console.log(process.argv[1])", "--", "-x"]).output, "-x\n");
    assert_eq!(coil(&["-p", "[1 + 1]"]).output, "[ 2 ]\n");
    assert_eq!(coil(&["-pe", "path.sep"]).output, "/\n");
    let project = Project::new("console.log(await Promise.resolve('piped'))");
    let input = File::open(project.0.path().join("main.js")).unwrap();
    assert_eq!(Run::from(project.command(&[]).stdin(input).output().unwrap()).output, "piped\n");
}

#[test]
fn it_describes_itself() {
    assert_mentions(&coil(&["--version"]).output, &[env!("CARGO_PKG_VERSION")]);
    assert_mentions(&coil(&["--help"]).output, &["--eval", "--warn-blocked", "--explore"]);
}

#[test]
fn files_work_as_people_save_them() {
    let project = Project::new("");
    project.write(
        "café menu.js",
        "\u{feff}#!/usr/bin/env coil\r\nconsole.log(process.env.DISH, process.title)\r\n",
    );
    project.write("my.env", "\u{feff}DISH=\"crème brûlée\"\r\nNODE_OPTIONS=--title=chef\r\n");
    assert_eq!(project.run(&["--env-file=my.env", "café menu.js"]).output, "crème brûlée chef\n");
}

#[test]
fn the_examples_show_what_they_say() {
    let output = |name| coil(&[example(name).to_str().unwrap()]).output;
    let numbers: String = output("callback-order.cjs").lines().map(|line| &line[..1]).collect();
    assert_eq!(numbers, "12345");
    let expected = "process.nextTick: the heartbeat never ran\nsetImmediate: the heartbeat kept running\n";
    assert_eq!(output("starvation.cjs"), expected);
}

#[test]
fn each_limit_has_its_message_and_exit_code() {
    for (flag, script, code, message) in [
        ("--max-run-time=100", "for (;;);", 124, "time limit"),
        ("--max-run-time=100", "require('crypto').pbkdf2Sync('', '', 2e9, 64, 'sha512')", 124, "time limit"),
        ("--max-memory=16", "for (const all = []; ; ) all.push([all.length])", 125, "memory limit"),
    ] {
        let run = coil(&[flag, "-e", script]);
        assert_eq!(run.code, Some(code), "{}", run.errors);
        assert_mentions(&run.errors, &[message]);
    }
}

#[test]
fn a_value_on_a_switch_is_dropped_as_on_node() {
    let run = coil(&["--no-warnings=ExperimentalWarning", "-p", "process.emitWarning('hidden'), 1"]);
    assert_eq!((&*run.output, &*run.errors), ("1\n", ""));
}

#[test]
fn tests_without_isolation_come_after_the_preloads() {
    let project = Project::new("console.log(`loaded: ${globalThis.loaded}`)");
    project.write("first.cjs", "globalThis.loaded = ['required']");
    project.write("second.mjs", "await 0; loaded.push('imported')");
    let run = project.run(&[
        "--test",
        "--test-isolation=none",
        "--import=./second.mjs",
        "--require=./first.cjs",
        "main.js",
    ]);
    assert_mentions(&run.output, &["loaded: required,imported"]);
}
