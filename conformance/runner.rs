//! Runs each program of this folder as one named test, and compares it with what Node printed.
//!
//! `NAME.out` holds the standard output of `NAME.cjs` or `NAME.mjs` and then a line `[exit N]`.
//! Where Node leaves the order open, `NAME.2.out`, `NAME.3.out` and so on hold the other outputs.
//!
//! One more test, `lib-coverage`, fails if no program loads some module of `runtime-js/lib`.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use libtest_mimic::{Arguments, Failed, Trial};
use similar::TextDiff;

/// Far more than any program needs. It only keeps a hang from holding up the whole run.
const PATIENCE: Duration = Duration::from_secs(120);

/// Node has nothing like these parts of `lib` to record from, so the tests of the command cover them.
const OWN_MODULES: [&str; 2] = ["coil/", "commands/as-node.js"];

/// A program runs once, for whichever test needs it first.
struct Program {
    path: PathBuf,
    run: OnceLock<Result<Run, Failed>>,
}

struct Run {
    /// Standard output and the exit status, in the recorded form.
    output: String,
    errors: String,
    /// The files of `runtime-js/lib` that the program and its children loaded, one on each line.
    loaded: String,
}

impl Program {
    fn run(&self) -> Result<&Run, Failed> {
        self.run.get_or_init(|| run(&self.path)).as_ref().map_err(Failed::clone)
    }
}

fn main() -> io::Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize()?;
    let mut paths = entries(&root.join("conformance"))?;
    paths.retain(|path| {
        path.extension().is_some_and(|it| ["cjs", "mjs", "cts", "mts"].iter().any(|known| it == *known))
    });
    let programs: Vec<_> =
        paths.into_iter().map(|path| Arc::new(Program { path, run: OnceLock::new() })).collect();
    let mut trials = Vec::new();
    for program in programs.iter().cloned() {
        let name = program.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        trials.push(Trial::test(name, move || check_output(&program)));
    }
    trials.push(Trial::test("lib-coverage", move || check_coverage(&root.join("runtime-js/lib"), &programs)));
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn check_output(program: &Program) -> Result<(), Failed> {
    let recording = |extension: &str| fs::read_to_string(program.path.with_extension(extension));
    let first = recording("out")?;
    let mut others = (2..).map_while(|number| recording(&format!("{number}.out")).ok());
    let Run { output, errors, .. } = program.run()?;
    if *output == first || others.any(|other| other == *output) {
        return Ok(());
    }
    Err(format!("{}\n{errors}", TextDiff::from_lines(&first, output).unified_diff().header("node", "coil"))
        .into())
}

/// Every module of `lib` must be loaded by some program.
fn check_coverage(lib: &Path, programs: &[Arc<Program>]) -> Result<(), Failed> {
    let mut loaded = HashSet::new();
    for program in programs {
        loaded.extend(program.run()?.loaded.lines());
    }
    let mut unreached = Vec::new();
    let mut pending = entries(lib)?;
    while let Some(path) = pending.pop() {
        let file = path.strip_prefix(lib)?.to_string_lossy();
        if path.is_dir() {
            pending.extend(entries(&path)?);
        } else if file.ends_with(".js")
            && !loaded.contains(&*file)
            && !OWN_MODULES.iter().any(|own| file.starts_with(own))
        {
            unreached.push(file.into_owned());
        }
    }
    if unreached.is_empty() {
        return Ok(());
    }
    unreached.sort();
    let list = unreached.join("\n");
    Err(format!("No program loads these files of runtime-js/lib. Add one that tests what they do.\n{list}")
        .into())
}

fn run(program: &Path) -> Result<Run, Failed> {
    let load_log = tempfile::NamedTempFile::new()?;
    let mut logs = [tempfile::tempfile()?, tempfile::tempfile()?];
    let mut child = Command::new(env!("CARGO_BIN_EXE_coil"))
        .arg(program)
        .current_dir(program.parent().ok_or("a program has no folder")?)
        .env_remove("NODE_OPTIONS")
        .env_remove("FORCE_COLOR")
        .env(coil_runtime_js::LOAD_LOG_VARIABLE, load_log.path())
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
    Ok(Run { output: format!("{output}[{ending}]\n"), errors, loaded: fs::read_to_string(load_log)? })
}
