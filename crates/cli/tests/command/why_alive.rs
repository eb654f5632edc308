//! `--why-alive` lists what holds the process, and nothing else.

use std::os::unix::process::ExitStatusExt;

use crate::{Project, assert_mentions};

const RESOURCES: &str = "const net = require('net');
    function serve() { return net.createServer().listen(0, '127.0.0.1', dial) }
    function dial() { net.connect(server.address().port, '127.0.0.1', whenReady) }
    function poll() { return setInterval(() => {}, 60000) }
    function forgotten() { clearTimeout(setTimeout(() => {}, 60000)); setTimeout(() => {}, 60000).unref() }
    const server = serve();
    poll(), poll(), forgotten();";

#[test]
fn an_idle_process_lists_each_resource_once_with_its_stack() {
    let project = Project::new(&format!(
        "{RESOURCES} function whenReady() {{ setTimeout(process.exit, 900).unref() }}"
    ));
    let run = project.run(&["--why-alive=200", "--loop-report=report.html", "main.js"]);
    let resources = [
        "setInterval of 60000 ms",
        "at poll (",
        "server on 127.0.0.1:",
        "at serve (",
        "socket to 127.0.0.1:",
        "at dial (",
    ];
    assert_mentions(&run.errors, &resources);
    assert_mentions(&project.read("report.html"), &resources);
    assert_eq!(run.errors.matches("5 resources keep the loop alive").count(), 1, "{}", run.errors);
    assert!(!run.errors.contains("forgotten"), "{}", run.errors);
}

#[test]
fn a_signal_in_a_native_call_names_that_call() {
    let project = Project::new(
        "setTimeout(function deploy() { require('child_process').execSync('sleep 0.3; kill $PPID; sleep 2', { stdio: 'ignore' }) })",
    );
    let run = project.run(&["--why-alive=60000", "--loop-report=report.html", "main.js"]);
    assert_mentions(&run.errors, &["SIGTERM has come, and a native call holds the thread", "at deploy ("]);
    assert_mentions(&project.read("report.html"), &["Verdict: blocked", "deploy (", "in execSync"]);
}

#[test]
fn a_signal_is_explained_once_and_keeps_its_effect() {
    for (listener, code) in [
        ("", None),
        ("process.on('SIGTERM', () => process.exit(3))", Some(3)),
        ("process.once('SIGTERM', () => setTimeout(process.exit, 200, 4))", Some(4)),
    ] {
        let project = Project::new(&format!(
            "{RESOURCES} {listener}; function whenReady() {{ setTimeout(process.kill, 100, process.pid) }}"
        ));
        let output = project.command(&["--why-alive=60000", "main.js"]).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert_eq!(
            (output.status.code(), output.status.signal()),
            (code, code.is_none().then_some(15)),
            "{errors}"
        );
        assert_eq!(errors.matches("SIGTERM has come").count(), 1, "{errors}");
        assert_mentions(&errors, &["at poll ("]);
    }
}

#[test]
fn an_accepted_socket_has_the_stack_of_its_server() {
    let project = Project::new(&format!(
        "{RESOURCES} function whenReady() {{ setTimeout(process.exit, 900).unref() }}"
    ));
    assert_mentions(&project.run(&["--why-alive=200", "main.js"]).errors, &["accepted\n    at serve ("]);
}

#[test]
fn a_signal_just_before_the_end_keeps_its_effect() {
    for flag in ["--heap-prof", "--why-alive", "--loop-report=report.json"] {
        for (listener, code) in [
            ("", None),
            ("process.on('SIGINT', () => {})", Some(0)),
            ("process.once('SIGINT', () => process.exit(4)); setTimeout(() => {}, 9000)", Some(4)),
        ] {
            let project = Project::new(&format!("{listener}; process.kill(process.pid, 'SIGINT')"));
            let status = project.command(&[flag, "main.js"]).output().unwrap().status;
            assert_eq!(
                (status.code(), status.signal()),
                (code, code.is_none().then_some(2)),
                "{flag} {listener}"
            );
        }
    }
}
