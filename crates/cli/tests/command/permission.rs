//! `--permission`, where the command differs from an embedded runtime.

use std::fs;

use crate::{Project, assert_mentions, coil};

const GRANTS: [&str; 3] = ["--permission", "--allow-fs-read=granted", "--allow-fs-write=granted"];

fn confined(script: &str, flags: &[&str]) -> (Project, String) {
    let project = Project::new(&format!("const fs = require('fs'); {script}"));
    fs::create_dir(project.0.path().join("granted")).unwrap();
    project.write("secret", "kept");
    let run = project.run(&[&GRANTS, flags, &["main.js"]].concat());
    let is_caution = |line: &&str| line.contains("SecurityWarning") || line.contains("--trace-warnings");
    let errors: String = run.errors.split_inclusive('\n').filter(|line| !is_caution(line)).collect();
    (project, run.output + &errors)
}

#[test]
fn moving_the_working_directory_reaches_nothing_new() {
    let script = "const granted = `${process.cwd()}/granted`;
        fs.mkdirSync('granted/a/b', { recursive: true });
        process.chdir('granted/a/b');
        fs.renameSync(`${granted}/a/b`, `${granted}/b`);
        console.log(fs.existsSync('../../secret'))";
    assert_eq!(confined(script, &[]).1, "false\n");
}

#[test]
fn a_report_does_not_follow_a_link_that_the_script_made() {
    let script = "fs.mkdirSync('granted/a'); fs.symlinkSync('../secret', 'granted/a/link');
        fs.renameSync('granted/report.html', 'granted/moved.html');
        fs.renameSync('granted/a/link', 'granted/report.html')";
    let (project, printed) = confined(script, &["--loop-report=granted/report.html"]);
    assert_eq!((&*printed, &*project.read("secret")), ("", "kept"));
    assert_mentions(&project.read("granted/moved.html"), &["coil-report-version"]);
}

#[test]
fn a_workers_flags_never_widen_its_permissions() {
    let script = "const { Worker } = require('worker_threads');
        const report = 'console.log(process.permission.has(`fs.read`, `secret`), process.permission.has(`fs.read`, `granted`))';
        for (const flag of ['--watch-report=secret', '--allow-net=localhost']) {
          try { new Worker('', { eval: true, execArgv: [flag] }) } catch (error) { console.log(error.code) }
        }
        new Worker(report, { eval: true, execArgv: ['--permission', '--allow-fs-read=*'] })
          .on('exit', () => new Worker(report, { eval: true, execArgv: ['--permission'] }))";
    let expected = "ERR_WORKER_INVALID_EXEC_ARGV\nERR_WORKER_INVALID_EXEC_ARGV\nfalse true\nfalse false\n";
    assert_eq!(confined(script, &["--allow-worker"]).1, expected);
}

#[test]
fn a_worker_alone_can_be_confined() {
    let script =
        "new worker_threads.Worker('fs.readdirSync(`.`)', { eval: true, execArgv: ['--permission'] })
        .on('error', (error) => console.log(error.code))";
    assert_eq!(coil(&["-e", script]).output, "ERR_ACCESS_DENIED\n");
}

#[test]
fn a_child_of_the_same_program_inherits_the_flags() {
    let script =
        "const asked = '[`a \"b\"`, `secret`].map((path) => process.permission.has(`fs.read`, path)).join()';
        process.stdout.write(require('child_process').execFileSync(process.execPath, ['-p', asked]))";
    assert_eq!(confined(script, &["--allow-child-process", "--allow-fs-read=a \"b\""]).1, "true,false\n");
}

#[test]
fn a_child_inherits_the_chosen_hosts() {
    let script = "const asked = '[`a.test:1`, `a.test:2`, `[::1]:2`].map((it) => process.permission.has(`net`, it)).join()';
        process.stdout.write(require('child_process').execFileSync(process.execPath, ['-p', asked]))";
    let flags = ["--allow-child-process", "--allow-net=a.test:1", "--allow-net=::1"];
    assert_eq!(confined(script, &flags).1, "true,false,true\n");
}

#[test]
fn a_preloaded_file_needs_no_grant() {
    let project = Project::new("");
    project.write("first.js", "console.log('first')");
    assert_eq!(project.run(&["--permission", "-r", "./first.js", "main.js"]).output, "first\n");
}

#[test]
fn a_switch_takes_no_value_from_any_source() {
    let project = Project::new("console.log('ran')");
    project.write(".env", "NODE_OPTIONS=--allow-worker=one");
    let mut with_options = project.command(&["--permission", "main.js"]);
    for run in [
        project.run(&["--permission", "--allow-worker=one", "main.js"]),
        project.run(&["--permission", "--env-file=.env", "main.js"]),
        with_options.env("NODE_OPTIONS", "--allow-worker=one").output().unwrap().into(),
    ] {
        assert_eq!(run.code, Some(9));
        assert!(run.errors.ends_with("coil: --allow-worker does not take a value\n"), "{}", run.errors);
    }
}
