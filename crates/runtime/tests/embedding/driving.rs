use std::time::Duration;

use coiljs::{Error, Runtime, Value};

use crate::{Captured, runtime};

#[test]
fn a_promise_is_awaited_unless_a_handle_is_asked_for() {
    let mut runtime = runtime();
    let later = "require('timers/promises').setTimeout(2, 'late')";
    assert_eq!(runtime.eval::<String>(later).unwrap(), "late");
    let promise: Value = runtime.eval(later).unwrap();
    assert_eq!(runtime.resolve::<String>(&promise).unwrap(), "late");
    assert!(matches!(runtime.eval::<()>("Promise.reject(new Error('no'))"), Err(Error::Thrown(_))));
    assert!(matches!(runtime.eval::<()>("new Promise(() => {})"), Err(Error::Unsettled)));
    assert_eq!(runtime.eval::<i32>("1").unwrap(), 1);
}

#[test]
fn the_host_can_run_one_turn_at_a_time() {
    let mut runtime = runtime();
    runtime.eval::<()>("let turns = 0; (function next() { if (++turns < 4) setImmediate(next) })()").unwrap();
    assert!(runtime.turn(Duration::ZERO).unwrap());
    assert_eq!(runtime.eval::<i32>("turns").unwrap(), 2);
    runtime.run().unwrap();
    assert_eq!(runtime.eval::<i32>("turns").unwrap(), 4);
    assert!(!runtime.turn(Duration::MAX).unwrap());
}

#[test]
fn a_throw_in_a_callback_ends_the_runtime() {
    let mut runtime = runtime();
    runtime.eval::<()>("setImmediate(() => { throw new RangeError('late') })").unwrap();
    assert_eq!(runtime.run().unwrap_err().to_string(), "uncaught RangeError: late");
    assert!(matches!(runtime.eval::<i32>("1"), Err(Error::Uncaught(_))));
}

#[test]
fn a_file_runs_as_a_program_with_the_hosts_arguments_and_streams() {
    let (folder, output) = (tempfile::tempdir().unwrap(), Captured::default());
    let program = "for await (const line of process.stdin) console.log(process.argv[2], `${line}`); process.exitCode = 3";
    std::fs::write(folder.path().join("main.mjs"), program).unwrap();
    let builder = Runtime::builder()
        .cwd(folder.path())
        .args(["main.mjs", "got"])
        .stdin(&b"input"[..])
        .stdout(output.clone());
    assert_eq!(builder.build().unwrap().run_file("main.mjs").unwrap(), 3);
    assert_eq!(output.text(), "got input\n");
}

#[test]
fn a_handle_posts_work_to_a_spawned_runtime_and_stops_it() {
    let handle = Runtime::builder().spawn().unwrap();
    handle.post(|runtime| runtime.eval::<()>("var kept = 5")).wait().unwrap();
    let doubled =
        handle.post(|runtime| runtime.eval::<i32>("require('timers/promises').setTimeout(1, kept * 2)"));
    assert_eq!(doubled.wait().unwrap(), 10);

    let endless =
        handle.post(|runtime| runtime.eval::<()>("for (;;) try { for (;;); } finally { continue }"));
    handle.stop();
    assert!(matches!(endless.wait(), Err(Error::Stopped)));
    assert!(matches!(handle.post(|runtime| runtime.eval::<i32>("1")).wait(), Err(Error::Stopped)));
}

#[test]
fn seeds_replay_and_virtual_time_skips_waits() {
    let race = "Promise.any([...'abcd'].map((name) => require('fs/promises').stat('.').then(() => name)))";
    let winner = |seed| Runtime::builder().seed(seed).build().unwrap().eval::<String>(race).unwrap();
    let winners: Vec<_> = (1..=6).map(winner).collect();
    assert_eq!((1..=6).map(winner).collect::<Vec<_>>(), winners);
    assert!(winners.iter().any(|name| *name != winners[0]));

    let day = "const start = Date.now(); require('timers/promises').setTimeout(864e5).then(() => Math.round((Date.now() - start) / 36e5))";
    assert_eq!(Runtime::builder().virtual_time().build().unwrap().eval::<i32>(day).unwrap(), 24);
}

#[test]
fn the_host_reads_the_loops_metrics() {
    let mut runtime = Runtime::builder().metrics().build().unwrap();
    runtime.eval::<()>("require('fs/promises').stat('.')").unwrap();
    let metrics = runtime.metrics().unwrap();
    assert_eq!((metrics.pool_completed, metrics.pool_threads), (1, 4));
    assert!(metrics.to_prometheus().contains("\ncoil_pool_completed_jobs_total 1\n"));
}
