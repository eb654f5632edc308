//! A limit strikes the code that passed it, and no other.

use std::time::Duration;

use coiljs::{Error, Handle, Module};

use crate::{Captured, app};

const LIMIT: Duration = Duration::from_millis(50);

const SCRIPT: &str = "
    let gate = Promise.withResolvers();
    export const run = (code) => eval(code);
    export const pass = async () => { await gate.promise; await 0; return 1 };
    export const open = () => { gate.resolve(); gate = Promise.withResolvers() };";

/// Each opens the gate first, so that an innocent call's microtasks are queued among its own.
const ENDLESS: [&str; 9] = [
    "open(); for (;;) try { for (;;); } catch {} finally { continue }",
    "open(); (async () => { for (;;) try { await 0 } catch {} })()",
    "open(); new Promise(function spin() { process.nextTick(spin) })",
    "open(); new Promise(function fork() { queueMicrotask(fork); Promise.resolve().then(fork) })",
    "open(); /^(a+)+$/.test('a'.repeat(99) + '!')",
    "open(); ({ get field() { for (;;); } })",
    "open(); new Promise(() => setInterval(() => { for (;;); }, 1))",
    "open(); new Promise(() => setTimeout(() => { for (;;); }, 80))",
    "open(); import('node:vm').then((vm) => vm.runInNewContext('for (;;);', {}, { timeout: 1e9 }))",
];

fn strikes_only_the_guilty(handle: &Handle, limit: Option<Duration>) {
    for code in ENDLESS {
        let innocent = handle.call::<u8>("app", "pass", ());
        handle.call::<()>("app", "run", ("0",)).wait().unwrap();
        let guilty = handle.call::<serde_json::Value>("app", "run", (code,));
        let guilty = if let Some(limit) = limit { guilty.time_limit(limit) } else { guilty };
        assert!(matches!(guilty.wait(), Err(Error::TimeLimit)), "{code}");
        // On a busy machine its time may run out before it starts.
        handle.call::<()>("app", "open", ()).wait().unwrap();
        assert_eq!(innocent.wait().unwrap(), 1, "{code}");
    }
    assert_eq!(handle.call::<u8>("app", "run", ("sleep(100, 2)",)).wait().unwrap(), 2);
}

#[test]
fn a_calls_limit_fails_that_call_alone() {
    strikes_only_the_guilty(&app(SCRIPT).stderr(Captured::default()).spawn().unwrap(), Some(LIMIT));
}

#[test]
fn the_busy_limit_fails_the_call_that_holds_the_thread() {
    strikes_only_the_guilty(&app(SCRIPT).busy_limit(LIMIT * 4).spawn().unwrap(), None);
}

#[test]
fn a_call_times_out_while_another_holds_the_thread() {
    let (release, held) = std::sync::mpsc::channel::<()>();
    let held = std::sync::Mutex::new(held);
    let host = Module::new().function("isHeld", move |()| Ok(held.lock().unwrap().try_recv().is_err()));
    let handle = app(SCRIPT).globals(host).spawn().unwrap();
    let waiting = handle.call::<u8>("app", "pass", ());
    let busy = handle.call::<u8>("app", "run", ("while (isHeld()); 3",));
    assert!(matches!(waiting.time_limit(LIMIT).wait(), Err(Error::TimeLimit)));
    release.send(()).unwrap();
    assert_eq!(busy.wait().unwrap(), 3);
}

#[test]
fn the_microtasks_that_follow_a_result_are_within_the_limit() {
    let handle = app(SCRIPT).call_time_limit(LIMIT * 10).spawn().unwrap();
    handle.call::<()>("app", "run", ("void (async () => { for (;;) await 0 })()",)).wait().unwrap();
    assert_eq!(handle.call::<u8>("app", "run", ("1",)).time_limit(Duration::MAX).wait().unwrap(), 1);
}

#[test]
fn a_short_limit_does_not_spoil_the_loading_of_a_module() {
    let script = "for (const end = Date.now() + 100; Date.now() < end; ); export const one = () => 1";
    let handle = app(script).spawn().unwrap();
    let hasty = handle.call::<u8>("app", "one", ()).time_limit(Duration::from_millis(10));
    let patient = handle.call::<u8>("app", "one", ());
    assert!(matches!((hasty.wait(), patient.wait()), (Err(Error::TimeLimit), Ok(1))));
}

#[test]
fn a_module_that_never_finishes_loading_is_stopped_and_tried_again() {
    let script = "if (!globalThis.tried) for (globalThis.tried = true; ; ); export const one = () => 1";
    for builder in [app(script).call_time_limit(LIMIT * 10), app(script).busy_limit(LIMIT * 10)] {
        let handle = builder.spawn().unwrap();
        let call = || handle.call::<u8>("app", "one", ()).time_limit(Duration::MAX).wait();
        assert!(matches!((call(), call()), (Err(Error::TimeLimit), Ok(1))));
    }
}

#[test]
fn a_busy_timer_that_no_call_waits_for_is_stopped_with_a_warning() {
    let errors = Captured::default();
    let handle = app(SCRIPT).busy_limit(LIMIT * 4).stderr(errors.clone()).spawn().unwrap();
    handle.call::<()>("app", "run", ("void setInterval(function hog() { for (;;); }, 1)",)).wait().unwrap();
    assert_eq!(handle.call::<u8>("app", "run", ("sleep(20).then(() => sleep(20, 1))",)).wait().unwrap(), 1);
    let warning = errors.text();
    assert!(warning.matches("Stopped a callback").count() == 1 && warning.contains("hog"), "{warning}");
}

#[test]
fn the_busy_limit_holds_on_the_hosts_thread_and_for_a_program() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.js"), "setTimeout(() => { for (;;); })").unwrap();
    let mut runtime = app("").busy_limit(LIMIT * 4).cwd(folder.path()).build().unwrap();
    assert!(matches!(runtime.eval::<()>("for (;;);"), Err(Error::TimeLimit)));
    assert_eq!(runtime.eval::<u8>("new Promise((resolve) => setTimeout(resolve, 300, 1))").unwrap(), 1);
    assert!(matches!(runtime.run_file("main.js"), Err(Error::TimeLimit)));
}

#[test]
fn the_limit_of_a_turn_covers_an_earlier_calls_timer() {
    let mut runtime = crate::runtime();
    runtime.eval::<()>("setTimeout(() => { for (;;); }, 1)").unwrap();
    runtime.set_call_time_limit(Some(LIMIT));
    assert!(matches!(runtime.run(), Err(Error::TimeLimit)));
    runtime.set_call_time_limit(None);
    runtime.run().unwrap();
}
