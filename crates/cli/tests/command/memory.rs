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
