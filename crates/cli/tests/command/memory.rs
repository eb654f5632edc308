use std::mem::MaybeUninit;
use std::os::unix::process::ExitStatusExt;
use std::process::{ExitStatus, Stdio};

use crate::Project;

/// Node 24 keeps such signals for good, so this is not a conformance program.
#[test]
fn a_derived_signal_is_kept_only_while_it_can_fire() {
    let project = Project::new(
        "const { setImmediate: nextTurn } = require('node:timers/promises');
         async function isKept(reference) {
           for (let round = 0; round < 3; round++) gc(await nextTurn());
           return reference.deref() !== undefined;
         }
         function follow(source) {
           const signal = AbortSignal.any([source]);
           signal.onabort = () => console.log('fired');
           return new WeakRef(signal);
         }
         const orphan = () => follow(new AbortController().signal);
         const watchTimeout = () => new WeakRef(Object.assign(AbortSignal.timeout(1), { onabort() {} }));
         async function main() {
           const controller = new AbortController();
           const follower = follow(controller.signal);
           console.log('waiting:', await isKept(follower));
           controller.abort();
           console.log('aborted:', await isKept(follower));
           console.log('orphaned:', await isKept(orphan()));
           const timed = watchTimeout();
           await require('node:timers/promises').setTimeout(5);
           console.log('timed out:', await isKept(timed));
         }
         main();",
    );
    let run = project.run(&["--expose-gc", "main.js"]);
    assert_eq!(
        run.output, "waiting: true\nfired\naborted: false\norphaned: false\ntimed out: false\n",
        "{}",
        run.errors
    );
}

#[test]
fn a_derived_signal_without_listeners_leaves_nothing_in_its_source() {
    let project = Project::new(
        "const { signal } = new AbortController();
         const heapAfter = (count) => {
           for (let i = 0; i < count; i++) AbortSignal.any([signal]);
           gc();
           return process.memoryUsage().heapUsed;
         };
         const before = heapAfter(1);
         console.log(heapAfter(20_000) - before < 200_000);",
    );
    let run = project.run(&["--expose-gc", "main.js"]);
    assert_eq!(run.output, "true\n", "{}", run.errors);
}

const SWEEP: &str = include_str!("fixtures/memory-sweep.cjs");

/// The exit code, and the peak resident size in MB.
fn run_measured(project: &Project, args: &[&str]) -> (Option<i32>, i64) {
    #[expect(clippy::zombie_processes, reason = "only `wait4` gives the figures of one child")]
    let child = project.command(args).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let (mut status, mut usage) = (0, MaybeUninit::<libc::rusage>::zeroed());
    // SAFETY: both pointers are to room for what is written, and zeroes are a valid `rusage`.
    let usage = unsafe {
        libc::wait4(child.id().cast_signed(), &raw mut status, 0, usage.as_mut_ptr());
        usage.assume_init()
    };
    (ExitStatus::from_raw(status).code(), usage.ru_maxrss >> 10)
}

fn sweep(half: usize) {
    const LIMIT: i64 = 32;
    let project = Project::new(SWEEP);
    let most = run_measured(&project, &["main.js"]).1 + 3 * LIMIT;
    let names = project.run(&["main.js"]).output;
    assert!(names.lines().count() > 100);
    let escapes = names.lines().skip(half).step_by(2).filter_map(|name| {
        let args = [&format!("--max-memory={LIMIT}"), "main.js", name, &most.to_string()];
        let (code, peak) = run_measured(&project, &args);
        (!matches!(code, Some(0 | 125)) || peak > most).then(|| format!("{name}: {code:?} at {peak} MB"))
    });
    assert_eq!(escapes.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_first_half_of_the_sweep_stays_within_three_times_the_limit() {
    sweep(0);
}

#[test]
fn the_second_half_of_the_sweep_stays_within_three_times_the_limit() {
    sweep(1);
}

#[test]
fn every_constructor_counts_what_its_instances_hold() {
    let run =
        Project::new(include_str!("fixtures/memory-of-instances.cjs")).run(&["--no-warnings", "main.js"]);
    assert_eq!(run.output, "over 100 classes\n", "{}", run.errors);
}
