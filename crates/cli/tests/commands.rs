//! `--run`, `--watch` and the REPL.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

fn coil(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_coil"));
    command.current_dir(folder).args(args).stdin(Stdio::piped()).stdout(Stdio::piped());
    command
}

#[test]
fn run_finds_the_nearest_manifest_and_passes_arguments_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let manifest = r#"{"scripts": {"show": "printf '%s|' $NODE_RUN_SCRIPT_NAME", "fail": "exit 7"}}"#;
    fs::write(folder.path().join("package.json"), format!("\u{feff}{manifest}")).unwrap();
    let inner = folder.path().join("inner");
    fs::create_dir(&inner).unwrap();

    let shown = coil(&inner, &["--run", "show", "--", "it's", "$HOME; x"]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&shown.stdout), "show|it's|$HOME; x|");
    assert_eq!(coil(&inner, &["--run", "fail"]).status().unwrap().code(), Some(7));
    let missing = coil(&inner, &["--run", "other"]).output().unwrap();
    assert_eq!(missing.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&missing.stderr).starts_with("Missing script: \"other\""));
}

#[test]
fn watch_restarts_when_a_loaded_module_changes() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("main.cjs"), "console.log(require('./value.json'))").unwrap();
    fs::write(folder.path().join("value.json"), "1").unwrap();
    let mut watcher = coil(folder.path(), &["--watch", "main.cjs"]).spawn().unwrap();
    let mut lines = BufReader::new(watcher.stdout.take().unwrap()).lines().map(Result::unwrap);

    let first_run: Vec<_> = lines.by_ref().take(2).collect();
    fs::write(folder.path().join("value.json"), "2").unwrap();
    let second_run: Vec<_> = lines.by_ref().take(2).collect();
    Command::new("sh").args(["-c", &format!("kill {}", watcher.id())]).status().unwrap();

    assert_eq!(
        first_run,
        ["1", "Completed running 'main.cjs'. Waiting for file changes before restarting..."]
    );
    assert_eq!(second_run, ["Restarting 'main.cjs'", "2"]);
    assert!(watcher.wait().unwrap().success());
}

#[test]
fn the_repl_awaits_each_input_before_the_next_and_outlasts_errors() {
    let mut repl = coil(Path::new("."), &["-i"]).spawn().unwrap();
    let input = "const n = await new Promise((done) =>\n setTimeout(done, 5, 6))\nthrow 'up'\nn * 7\n";
    repl.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = repl.wait_with_output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(text.ends_with("> | undefined\n> Uncaught 'up'\n> 42\n> "), "{text}");
    assert!(output.status.success());
}

#[test]
fn the_repl_edits_across_lines_shares_its_history_and_previews_without_effects() {
    let folder = tempfile::tempdir().unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/command/fixtures/repl-keys.cjs");
    let output = coil(folder.path(), &[script]).output().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&output.stdout),
        "done\n",
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
fn the_repl_follows_eval_and_outlasts_a_hidden_global_and_a_failed_import() {
    let mut repl = coil(Path::new("."), &["-i", "-e", "var given = 6"]).spawn().unwrap();
    let input = "let process, Object\nimport('missing'); await timers.promises.setTimeout(20)\ngiven * 7\n";
    repl.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let text = String::from_utf8(repl.wait_with_output().unwrap().stdout).unwrap();
    assert!(text.contains("ERR_MODULE_NOT_FOUND") && text.ends_with("undefined\n> 42\n> "), "{text}");
}
