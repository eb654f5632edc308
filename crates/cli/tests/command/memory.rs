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
         async function main() {
           const controller = new AbortController();
           const follower = follow(controller.signal);
           console.log('waiting:', await isKept(follower));
           controller.abort();
           console.log('aborted:', await isKept(follower));
           console.log('orphaned:', await isKept(orphan()));
         }
         main();",
    );
    let run = project.run(&["--expose-gc", "main.js"]);
    assert_eq!(run.output, "waiting: true\nfired\naborted: false\norphaned: false\n", "{}", run.errors);
}
