use std::io::Read;
use std::process::Stdio;

use crate::{Project, Run, assert_mentions, coil};

#[track_caller]
fn assert_fails(run: &Run, code: i32, parts: &[&str]) {
    assert_mentions(&run.errors, parts);
    assert_eq!(run.code, Some(code));
}

#[test]
fn a_bad_command_line_is_refused() {
    assert_fails(&coil(&["absent.js"]), 1, &["Cannot find module", "MODULE_NOT_FOUND"]);
    assert_fails(&coil(&["--nonsense", "main.js"]), 9, &["bad option: --nonsense"]);
    assert_fails(&coil(&["--debug-brk", "main.js"]), 9, &["--inspect-brk"]);
    assert_fails(&coil(&["-e"]), 9, &["requires an argument"]);
    assert_fails(&coil(&["--seed=soon", "main.js"]), 9, &["--seed", "soon"]);
    assert_fails(&coil(&["--explore=0", "main.js"]), 9, &["--explore"]);
    assert_fails(&coil(&["--env-file=absent", "main.js"]), 9, &["absent: not found"]);
}

#[test]
fn a_failing_script_gets_nodes_error_and_exit_code() {
    let run = |script| Project::new(script).run(&["main.js"]);
    assert_fails(&run("\nlet a = );"), 1, &["main.js:2\nlet a = );\n        ^", "SyntaxError"]);
    assert_fails(
        &run("setImmediate(() => {\n  throw new Error('late');\n})"),
        1,
        &["main.js:2\n  throw", "^", "Error: late"],
    );
    assert_fails(&run("Promise.reject(7)"), 1, &["ERR_UNHANDLED_REJECTION"]);
    assert_fails(&run("await new Promise(() => {})"), 13, &["unsettled top-level await"]);
    assert_fails(&run("setTimeout('code')"), 1, &["ERR_INVALID_ARG_TYPE"]);
}

#[test]
fn a_closed_pipe_causes_no_panic() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let project = Project::new("for (let i = 0; i < 9; i++) console.log('line', { i })");
    let run = Run::from(project.command(&["main.js"]).stdout(writer).output().unwrap());
    assert_eq!((run.code, &*run.errors), (Some(0), ""));
}

#[test]
fn a_slow_pipe_gets_everything_despite_an_exit_or_a_crash() {
    for ending in ["process.exit(0)", "throw new Error('crash')"] {
        let project = Project::new(&format!("process.stdout.write('x'.repeat(1 << 20)); {ending}"));
        let mut child =
            project.command(&["main.js"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (mut pipe, mut received) = (child.stdout.take().unwrap(), 0);
        while let count @ 1.. = pipe.read(&mut [0; 8192]).unwrap() {
            received += count;
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        child.wait().unwrap();
        assert_eq!(received, 1 << 20);
    }
}
