//! What must hold while machine code runs.

use crate::{Project, assert_mentions};

/// Each spins in its own way, with no native call that would poll.
const SPINNERS: [&str; 7] = [
    "for (let i = 0; ; i = (i + 1) | 0);",
    "let x = 0.5; do x *= -1; while (x)",
    "const tree = (n) => (n ? tree(n - 1) + tree(n - 1) : 1); tree(90)",
    "class Tree { constructor(n) { if (n) new Tree(n - 1), new Tree(n - 1) } } new Tree(90)",
    "let n = 90; const o = { get x() { if (n) n--, o.x, o.x, n++ } }; o.x",
    "for (;;) try { for (;;); } catch {} finally { continue }",
    "(async () => { for (;;) await 0 })()",
];

#[test]
fn the_time_limit_stops_hot_code() {
    for script in SPINNERS {
        let run = Project::new(script).run(&["--max-run-time=200", "main.js"]);
        assert_eq!(run.code, Some(124), "{script}\n{}", run.errors);
    }
}

#[test]
fn terminate_stops_a_hot_worker() {
    let project = Project::new(&format!(
        "const {{ Worker }} = require('node:worker_threads');
         for (const spinner of {SPINNERS:?}) {{
           const script = `require('node:worker_threads').parentPort.postMessage(0); ${{spinner}}`;
           const worker = new Worker(script, {{ eval: true }});
           worker.on('message', () => setTimeout(() => worker.terminate().then(console.log), 100));
         }}"
    ));
    let run = project.run(&["main.js"]);
    assert_eq!(run.output, "1\n".repeat(SPINNERS.len()), "{}", run.errors);
}

#[test]
fn the_memory_limit_stops_hot_code() {
    for step in ["{ kept }", "[kept]", "((last) => () => last)(kept)", "new Link(kept)"] {
        let script = format!("function Link(next) {{ this.next = next }} for (let kept; ; ) kept = {step};");
        let run = Project::new(&script).run(&["--max-memory=16", "main.js"]);
        assert_eq!(run.code, Some(125), "{step}\n{}", run.errors);
    }
}

#[test]
fn a_profile_has_compiled_frames_under_their_callers() {
    let project = Project::new(
        "function inner(x) { for (let i = 0; i < 1e4; i++) x = (x * 3 + i) & 0xffff; return x; }
         function cold() { inner(1); }
         function outer() { for (let i = 0; i < 1e3; i++) inner(i); }
         cold();
         outer();",
    );
    project.run(&["--cpu-prof", "--cpu-prof-interval=100", "--cpu-prof-name=profile", "main.js"]);
    let profile: serde_json::Value = serde_json::from_str(&project.read("profile")).unwrap();
    let nodes = profile["nodes"].as_array().unwrap();
    let named = |name| nodes.iter().filter(move |node| node["callFrame"]["functionName"] == name);
    let callees = named("outer").next().unwrap()["children"].as_array().unwrap();
    let inner = named("inner").find(|node| callees.contains(&node["id"])).unwrap();
    assert!(profile["samples"].as_array().unwrap().contains(&inner["id"]));
}

#[test]
fn a_seed_gives_the_same_run_in_both_tiers() {
    let project = Project::new(
        "function work(name) {
           let sum = 0;
           for (let i = 0; i < 5000; i++) sum += Math.random();
           console.log(name, sum, performance.now());
         }
         for (let i = 0; i < 4; i++) {
           setTimeout(work, i, `timer ${i}`);
           setImmediate(work, `immediate ${i}`);
           require('node:fs').readFile(__filename, () => work(`file ${i}`));
         }",
    );
    for seed in ["--seed=1", "--seed=2"] {
        let compiled = project.run(&[seed, "main.js"]).output;
        assert_mentions(&compiled, &["timer 3", "immediate 3", "file 3"]);
        assert_eq!(compiled, project.run(&[seed, "--jitless", "main.js"]).output);
    }
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod without_executable_memory {
    use std::io;
    use std::os::unix::process::CommandExt;

    use crate::{Project, Run};

    /// Prints a sum, and whether the process has executable memory that is no file's.
    const SCRIPT: &str = r"
        let sum = 0;
        for (let i = 0; i < 1e5; i++) sum += i;
        console.log(sum, /r.xp 0+ 00:00 0 *$/m.test(require('node:fs').readFileSync('/proc/self/maps', 'utf8')));";

    #[test]
    fn only_the_jit_makes_any() {
        let project = Project::new(SCRIPT);
        assert_eq!(project.run(&["main.js"]).output, "4999950000 true\n");
        assert_eq!(project.run(&["--jitless", "main.js"]).output, "4999950000 false\n");
    }

    #[test]
    fn functions_are_interpreted() {
        let project = Project::new(SCRIPT);
        let mut command = project.command(&["main.js"]);
        let refuse = || {
            let (flags, unused) = (libc::c_ulong::from(libc::PR_MDWE_REFUSE_EXEC_GAIN), 0 as libc::c_ulong);
            // SAFETY: the call takes no pointer.
            let status = unsafe { libc::prctl(libc::PR_SET_MDWE, flags, unused, unused, unused) };
            if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
        };
        // SAFETY: the closure makes one system call, and does not allocate.
        let run = match unsafe { command.pre_exec(refuse) }.output() {
            Err(error) if error.raw_os_error() == Some(libc::EINVAL) => {
                return eprintln!("skipped: Linux has PR_SET_MDWE from 6.3 on");
            }
            output => Run::from(output.unwrap()),
        };
        assert_eq!((&*run.output, &*run.errors, run.code), ("4999950000 false\n", "", Some(0)));
    }
}
