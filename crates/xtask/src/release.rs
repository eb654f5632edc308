//! Checks that what is committed works for people outside the checkout.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::oracle::succeed;
use crate::workspace_root;

/// Builds Coil from scratch three times, so it takes a good while.
pub(crate) fn check() -> Result<()> {
    let (root, scratch) = (workspace_root().canonicalize()?, tempfile::tempdir()?);
    let (url, scratch) = (format!("file://{}", root.display()), scratch.path());
    let cargo = |folder: &Path| {
        let mut command = Command::new(env!("CARGO"));
        command.current_dir(folder).env("CARGO_TARGET_DIR", scratch.join("target"));
        command
    };

    succeed(cargo(scratch).args(["install", "--locked", "--git", &url, "coil", "--root"]).arg(scratch))?;
    runs_a_script(&scratch.join("bin/coil"), scratch)?;

    succeed(cargo(&root).args([
        "package",
        "--workspace",
        "--exclude",
        "xtask",
        "--exclude",
        "coil-generator",
        "--exclude",
        "coil-examples",
    ]))?;
    runs_a_script(&scratch.join("target/debug/coil"), scratch)?;

    let readme = fs::read_to_string(root.join("README.md"))?;
    let program = readme.split("```rust\n").nth(1).and_then(|rest| rest.split("```").next());
    let host = scratch.join("host");
    fs::create_dir_all(host.join("src"))?;
    fs::write(host.join("src/main.rs"), program.context("the README has no Rust block")?)?;
    let dependencies =
        format!("coiljs = {{ git = \"{url}\" }}\nserde = {{ version = \"1\", features = [\"derive\"] }}");
    fs::write(
        host.join("Cargo.toml"),
        format!("[package]\nname = \"host\"\nedition = \"2024\"\n[dependencies]\n{dependencies}\n"),
    )?;
    succeed(cargo(&host).arg("run"))
}

fn runs_a_script(coil: &Path, folder: &Path) -> Result<()> {
    fs::write(folder.join("check.js"), "console.log({ name: require('path').basename(__filename) })")?;
    let output = Command::new(coil).arg("check.js").current_dir(folder).output()?;
    ensure!(output.stdout == b"{ name: 'check.js' }\n", "{} gave {output:?}", coil.display());
    Ok(())
}
