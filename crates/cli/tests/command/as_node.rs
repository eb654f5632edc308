//! `--as-node`: a command, and all that it starts, finds Coil under the name `node`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{Project, Run, assert_mentions, coil};

fn temporary_folder(project: &Project) -> PathBuf {
    project.0.path().join("café tmp")
}

fn as_node(project: &Project, words: &[&str]) -> Command {
    fs::create_dir_all(temporary_folder(project)).unwrap();
    let mut command = project.command(&["--as-node"]);
    command.args(words).env("TMPDIR", temporary_folder(project));
    command
}

fn run(project: &Project, words: &[&str]) -> Run {
    let run = as_node(project, words).output().unwrap().into();
    assert_nothing_is_left(project);
    run
}

#[track_caller]
fn assert_nothing_is_left(project: &Project) {
    assert_eq!(fs::read_dir(temporary_folder(project)).unwrap().count(), 0);
}

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
}

#[test]
fn a_hashbang_and_its_children_run_on_coil() {
    let project = Project::new(
        "#!/usr/bin/env node
        const inner = require('child_process').execSync('node -p process.versions.coil');
        console.log(`${inner}`.trim(), process.argv.slice(2));",
    );
    set_mode(&project.0.path().join("main.js"), 0o755);
    let run = run(&project, &["./main.js", "--help", "it's $HOME; x"]);
    assert_eq!(run.output, format!("{} [ '--help', \"it's $HOME; x\" ]\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn node_gives_its_version_as_node_does() {
    let run = run(&Project::new(""), &["sh", "-c", "node -v; nodejs --version"]);
    assert_eq!(run.output, format!("v{0}\nv{0}\n", coiljs::NODE_VERSION));
}

#[test]
fn the_folder_is_private_and_the_rest_of_the_path_is_kept() {
    let project = Project::new(
        "const [first, ...rest] = process.env.PATH.split(':');
        console.log((require('fs').statSync(first).mode & 0o777).toString(8), rest.join(':'));",
    );
    let output = as_node(&project, &["node", "main.js"]).env("PATH", "/a:/b").output().unwrap();
    assert_eq!(Run::from(output).output, "700 /a:/b\n");
}

#[test]
fn it_ends_as_the_command_does() {
    let project = Project::new("");
    assert_eq!(run(&project, &["sh", "-c", "exit 7"]).code, Some(7));
    assert_eq!(run(&project, &["sh", "-c", "kill -KILL $$"]).code, Some(137));
    for (command, code) in [("no-such-command", 127), ("./main.js", 126)] {
        let run = run(&project, &[command]);
        assert_eq!(run.code, Some(code));
        assert_mentions(&run.errors, &[command]);
    }
}

#[test]
fn a_signal_reaches_the_command_and_leaves_nothing_behind() {
    let project = Project::new("console.log('ready'); setTimeout(() => {}, 60_000)");
    for signal in [libc::SIGTERM, libc::SIGINT] {
        let mut command = as_node(&project, &["node", "main.js"]);
        let mut child =
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        coil(&["-e", &format!("process.kill({}, {signal})", child.id())]);
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_nothing_is_left(&project);
    }
}

#[test]
fn it_refuses_what_it_cannot_honour() {
    for (words, part) in
        [(&["--as-node"][..], "needs a command"), (&["--no-addons", "--as-node", "true"], "NODE_OPTIONS")]
    {
        let run = coil(words);
        assert_eq!(run.code, Some(9));
        assert_mentions(&run.errors, &[part]);
    }
    let project = Project::new("");
    fs::create_dir(project.0.path().join("a:b")).unwrap();
    for folder in ["missing", "a:b"] {
        let run = Run::from(as_node(&project, &["echo", "ran"]).env("TMPDIR", folder).output().unwrap());
        assert_eq!((run.code, &*run.output), (Some(126), ""));
        assert_mentions(&run.errors, &["temporary folder", folder]);
    }
}

#[test]
fn an_env_file_reaches_the_command() {
    let project = Project::new("");
    project.write(".env", "DISH=soup");
    assert_eq!(project.run(&["--env-file=.env", "--as-node", "sh", "-c", "echo $DISH"]).output, "soup\n");
}

#[test]
fn run_leaves_node_alone() {
    let project = Project::new("");
    project.write("package.json", r#"{"scripts": {"show": "echo $PATH"}}"#);
    let output = project.command(&["--run", "show"]).env("PATH", "/usr/bin:/bin").output().unwrap();
    assert_eq!(Run::from(output).output, "/usr/bin:/bin\n");
}
