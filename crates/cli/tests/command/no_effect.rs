//! What is accepted and has no effect says so once, unless nobody could be misled.

use crate::{Project, Run, assert_mentions, coil};

const CODE: &str = "[COIL_NO_EFFECT]";

#[track_caller]
fn assert_warns_once(run: &Run, subject: &str) {
    assert_eq!(run.code, Some(0), "{}", run.errors);
    assert_eq!(run.errors.matches(CODE).count(), 1, "{}", run.errors);
    assert_mentions(&run.errors, &[subject]);
}

#[track_caller]
fn assert_silent(run: &Run) {
    assert_eq!((run.code, &*run.errors), (Some(0), ""));
}

fn with_variable(name: &str, value: &str, args: &[&str]) -> Run {
    Project::new("").command(args).env(name, value).output().unwrap().into()
}

#[test]
fn a_flag_warns_even_if_the_script_exits_at_once() {
    for flag in ["--max-old-space-size=64", "--stack-size=4000"] {
        assert_warns_once(&coil(&[flag, "-e", "process.exit()"]), flag.split('=').next().unwrap());
    }
}

#[test]
fn a_flag_that_only_tunes_or_lifts_a_limit_is_silent() {
    assert_silent(&coil(&["--max-old-space-size=4096", "--max-semi-space-size=64", "--harmony", "-e", "0"]));
    assert_silent(&coil(&["--max-old-space-size=64", "--max-memory=64", "-e", "0"]));
}

#[test]
fn a_variable_warns_once_for_a_process_and_its_workers() {
    let script = ["-e", "new worker_threads.Worker('0', { eval: true })"];
    assert_warns_once(&with_variable("NODE_DEBUG_NATIVE", "fs", &script), "NODE_DEBUG_NATIVE");
    assert_warns_once(&with_variable("NODE_DEBUG", "mine,NET,tls", &script), "NODE_DEBUG=net,tls");
    for (name, value) in [
        ("NODE_DEBUG_NATIVE", ""),
        ("NODE_DEBUG", "mine"),
        ("NODE_COMPILE_CACHE", "cache"),
        ("OPENSSL_CONF", "a.cnf"),
    ] {
        assert_silent(&with_variable(name, value, &script));
    }
}

#[test]
fn a_flag_for_a_part_that_is_missing_warns() {
    for flag in ["--perf-basic-prof", "--trace-events-enabled", "--report-on-fatalerror"] {
        assert_warns_once(&coil(&[flag, "-e", "0"]), flag);
    }
}

#[test]
fn the_warning_can_be_turned_off() {
    for flag in ["--no-warnings", "--disable-warning=COIL_NO_EFFECT"] {
        assert_silent(&with_variable("NODE_DEBUG_NATIVE", "fs", &[flag, "-e", "0"]));
    }
}

#[test]
fn an_option_or_a_call_warns_once() {
    let worker = |options| format!("new worker_threads.Worker('0', {{ eval: true, {options} }})");
    for (subject, code) in [
        ("--trace-gc", "v8.setFlagsFromString('--no-lazy --trace_gc')"),
        ("getHeapCodeStatistics", "v8.getHeapCodeStatistics()"),
        ("reportOnFatalError", "process.report.reportOnFatalError = true"),
        ("stackSizeMb", &worker("resourceLimits: { stackSizeMb: 64 }")),
        ("--max-memory", &worker("execArgv: ['--max-memory=8']")),
    ] {
        assert_warns_once(&coil(&["-e", &format!("for (const _ of [1, 2]) {{ {code} }}")]), subject);
    }
}

#[test]
fn what_is_true_or_only_tunes_is_silent() {
    let script = "v8.setFlagsFromString('--no-lazy --expose_gc --no-flush-bytecode');
        async_hooks.executionAsyncId();
        setTimeout(async_hooks.executionAsyncId);
        new worker_threads.Worker('0', { eval: true, resourceLimits: { maxYoungGenerationSizeMb: 8 } });";
    assert_silent(&coil(&["-e", script]));
}

#[test]
fn only_entries_that_are_sent_are_offered() {
    let run = coil(&["-p", "PerformanceObserver.supportedEntryTypes.join()"]);
    assert_eq!(run.output, "dns,function,gc,http,http2,mark,measure,net,resource\n");
}

#[test]
fn the_limits_that_are_reported_are_those_in_force() {
    let script = "console.log(v8.getHeapStatistics().heap_size_limit / 2 ** 20);
        console.log(new worker_threads.Worker('0', { eval: true }).resourceLimits.maxOldGenerationSizeMb)";
    assert_eq!(coil(&["--max-memory=100", "-e", script]).output, "100\n100\n");
}

#[test]
fn a_stray_value_or_a_setting_without_its_flag_warns() {
    assert_warns_once(&coil(&["--expose-gc=yes", "-e", "gc()"]), "The value of --expose-gc");
    assert_warns_once(&coil(&["--cpu-prof-name=p", "-e", "0"]), "--cpu-prof-name without --cpu-prof");
    assert_warns_once(&coil(&["--allow-net", "-e", "0"]), "without --permission");
}
