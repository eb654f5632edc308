//! Runs each program of this folder as one named test, and compares it with what Node printed.
//!
//! `NAME.out` holds the standard output of `NAME.cjs` or `NAME.mjs` and then a line `[exit N]`.
//! Where Node leaves the order open, `NAME.2.out`, `NAME.3.out` and so on hold the other outputs.

use std::fs;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use libtest_mimic::{Arguments, Failed, Trial};
use similar::TextDiff;

/// Far more than any program needs. It only keeps a hang from holding up the whole run.
const PATIENCE: Duration = Duration::from_secs(120);

fn main() -> std::io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../conformance").canonicalize()?;
    let expected_failures = fs::read_to_string(folder.join("expected-failures.txt"))?;
    let mut programs: Vec<PathBuf> =
        fs::read_dir(&folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>()?;
    programs.retain(|path| {
        path.extension().is_some_and(|it| ["cjs", "mjs", "cts", "mts"].iter().any(|known| it == *known))
    });
    programs.sort();
    let trials = programs.into_iter().map(|program| {
        let name = program.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let should_fail = expected_failures.lines().any(|line| line == name);
        Trial::test(name, move || match (check(&program), should_fail) {
            (Ok(()), true) => Err("it passes now: take it out of expected-failures.txt".into()),
            (Err(_), true) => Ok(()),
            (outcome, false) => outcome,
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit()
}

fn check(program: &Path) -> Result<(), Failed> {
    let first = fs::read_to_string(program.with_extension("out"))?;
    let mut others =
        (2..).map_while(|number| fs::read_to_string(program.with_extension(format!("{number}.out"))).ok());
    let (output, errors) = run(program)?;
    if output == first || others.any(|other| other == output) {
        return Ok(());
    }
    Err(format!("{}\n{errors}", TextDiff::from_lines(&first, &output).unified_diff().header("node", "coil"))
        .into())
}

/// The output in the recorded form, and standard error.
fn run(program: &Path) -> Result<(String, String), Failed> {
    let mut logs = [tempfile::tempfile()?, tempfile::tempfile()?];
    let mut child = Command::new(env!("CARGO_BIN_EXE_coil"))
        .arg(program)
        .current_dir(program.parent().ok_or("a program has no folder")?)
        .env_remove("NODE_OPTIONS")
        .env_remove("FORCE_COLOR")
        .stdin(Stdio::null())
        .stdout(logs[0].try_clone()?)
        .stderr(logs[1].try_clone()?)
        .spawn()?;
    let deadline = Instant::now() + PATIENCE;
    while child.try_wait()?.is_none() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(5));
    }
    child.kill()?;
    let status = child.wait()?;
    let mut texts = [Vec::new(), Vec::new()];
    for (log, text) in logs.iter_mut().zip(&mut texts) {
        log.rewind()?;
        log.read_to_end(text)?;
    }
    let [output, errors] = texts.map(|text| String::from_utf8_lossy(&text).into_owned());
    let ending = status.code().map_or_else(|| status.to_string(), |code| format!("exit {code}"));
    Ok((format!("{output}[{ending}]\n"), errors))
}
