//! Node 24 as the specification: recording its output, and comparing with it.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use similar::TextDiff;

use crate::workspace_root;

/// How often a program runs to find the orders that Node leaves open.
const RECORDINGS: usize = 5;

/// The `node` that `$NODE` names, or the one on the path.
pub(crate) fn node() -> Result<PathBuf> {
    let node = PathBuf::from(env::var_os("NODE").unwrap_or("node".into()));
    let version =
        Command::new(&node).arg("--version").output().context("cannot run Node: set NODE to its path")?;
    let version = String::from_utf8_lossy(&version.stdout);
    ensure!(
        version.starts_with("v24."),
        "{} is Node {}: set NODE to a Node 24",
        node.display(),
        version.trim()
    );
    Ok(node)
}

pub(crate) fn succeed(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}

/// The `coil` that `$COIL` names, or a fresh debug build.
pub(crate) fn coil() -> Result<PathBuf> {
    if let Some(path) = env::var_os("COIL") {
        return Ok(fs::canonicalize(path)?);
    }
    succeed(
        Command::new(env!("CARGO"))
            .args(["build", "--quiet", "--package", "coil"])
            .current_dir(workspace_root()),
    )?;
    Ok(env::current_exe()?.with_file_name("coil"))
}

fn ending(status: ExitStatus) -> String {
    status.code().map_or_else(|| status.to_string(), |code| format!("exit {code}"))
}

/// Runs a program from its own folder, and returns its output in the form of an `.out` file.
fn transcript(runtime: &Path, program: &Path, args: &[String]) -> Result<String> {
    let program = program.canonicalize().with_context(|| format!("cannot find {}", program.display()))?;
    let folder = program.parent().context("a program has a folder")?;
    let run = Command::new(runtime)
        .arg(&program)
        .args(args)
        .current_dir(folder)
        .stdin(Stdio::null())
        .stderr(Stdio::inherit())
        .output()?;
    Ok(format!("{}[{}]\n", String::from_utf8_lossy(&run.stdout), ending(run.status)))
}

pub(crate) fn record(programs: &[PathBuf]) -> Result<()> {
    let node = node()?;
    for program in programs {
        let mut outputs =
            (0..RECORDINGS).map(|_| transcript(&node, program, &[])).collect::<Result<Vec<_>>>()?;
        outputs.sort();
        outputs.dedup();
        let path =
            |number| program.with_extension(if number == 1 { "out".into() } else { format!("{number}.out") });
        (1..).take_while(|number| fs::remove_file(path(*number)).is_ok()).for_each(drop);
        (1..).zip(&outputs).try_for_each(|(number, output)| fs::write(path(number), output))?;
        println!("{}: {} output(s)", program.display(), outputs.len());
    }
    Ok(())
}

pub(crate) fn compare(script: &Path, args: &[String]) -> Result<()> {
    let (expected, actual) = (transcript(&node()?, script, args)?, transcript(&coil()?, script, args)?);
    print!("{}", TextDiff::from_lines(&expected, &actual).unified_diff().header("node", "coil"));
    ensure!(expected == actual, "Node and Coil differ");
    println!("Node and Coil agree.");
    Ok(())
}
