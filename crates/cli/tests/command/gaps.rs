//! A program that hides what Coil lacks, and then fails, is told what it was.

use coiljs::Runtime;

use crate::{Project, assert_mentions, coil};

const CODE: &str = "[COIL_MISSING_FEATURE]";
const SWALLOW: &str = "for (const _ of [1, 2]) try { process.binding('tcp_wrap') } catch {}";
const GAP: &str = "process.binding('tcp_wrap') is not implemented";

#[test]
fn each_way_to_fail_names_the_gap_and_its_place_once() {
    for ending in [
        "throw new Error('runner not found')",
        "process.exit(2)",
        "process.on('exit', () => { process.exitCode = 2 })",
    ] {
        let run = Project::new(&format!("{SWALLOW}\n{ending}")).run(&["main.js"]);
        assert_mentions(&run.errors, &[CODE, "main.js:1:"]);
        assert_eq!(run.errors.matches(GAP).count(), 1, "{}", run.errors);
    }
}

#[test]
fn a_workers_gap_is_told_by_the_main_thread() {
    let script = format!("new worker_threads.Worker(`{SWALLOW}`, {{ eval: true }}); process.exitCode = 1");
    assert_mentions(&coil(&["-e", &script]).errors, &[CODE, GAP]);
}

#[test]
fn an_addon_that_did_not_load_is_named() {
    let project = Project::new("try { require('./resolver.node') } catch { process.exit(1) }");
    project.write("resolver.node", "This is text, and no shared library.");
    assert_mentions(&project.run(&["main.js"]).errors, &[CODE, "resolver.node"]);
    assert_mentions(&project.run(&["--no-addons", "main.js"]).errors, &[CODE, "resolver.node", "disabled"]);
}

#[test]
fn it_is_silent_after_success_or_when_asked_to_be() {
    assert_eq!(coil(&["-e", SWALLOW]).errors, "");
    for flag in ["--no-warnings", "--disable-warning=COIL_MISSING_FEATURE"] {
        assert_eq!(coil(&[flag, "-e", &format!("{SWALLOW} process.exit(1)")]).errors, "");
    }
}

#[test]
fn an_uncaught_gap_is_not_repeated() {
    let run = coil(&["-e", "process.binding('tcp_wrap')"]);
    assert_mentions(&run.errors, &[GAP]);
    assert!(!run.errors.contains(CODE), "{}", run.errors);
}

#[test]
fn trace_warnings_shows_it_whatever_the_outcome() {
    let run = Project::new(SWALLOW).run(&["--trace-warnings", "main.js"]);
    assert_eq!(run.code, Some(0));
    assert_mentions(&run.errors, &[CODE, GAP, "main.js:1:"]);
}

#[test]
fn a_mock_of_the_fs_binding_is_refused() {
    let run = coil(&["-e", "process.binding('fs').open = () => {}"]);
    assert_mentions(&run.errors, &["ERR_COIL_NOT_IMPLEMENTED", "Changing process.binding('fs')"]);
}

#[test]
fn bindings_lead_around_no_restriction() {
    let script = "['fs', 'spawn_sync', 'tty_wrap', 'constants'].map((name) => {
        try { return typeof process.binding(name) } catch (error) { return error.code }
    }).join()";
    let expected = "ERR_ACCESS_DENIED,ERR_ACCESS_DENIED,ERR_ACCESS_DENIED,object";
    assert_eq!(coil(&["--permission", "-p", script]).output.trim(), expected);
    let mut host = Runtime::builder().node_modules(["path"]).build().unwrap();
    assert_eq!(host.eval::<String>(script).unwrap(), expected);
}
