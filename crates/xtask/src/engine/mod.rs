//! Lays the staged engine out for editing, and writes the edit files back. See `docs/engine.md`.

mod package;
mod scratch;

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use clap::Subcommand;
use coil_boa_stage::{Published, Tree};

use package::Package;
use scratch::Scratch;

/// The `engine` commands.
#[derive(Subcommand)]
pub enum Command {
    /// Lay the edited source out in `target/engine`, as a git repository with a commit for each edit.
    Layout {
        /// Discard changes there that are not saved.
        #[arg(long)]
        force: bool,
    },
    /// Record the changes made in `target/engine` in the edit files.
    ///
    /// A change that touches the lines of an existing edit stays with that edit. The rest go to NAME.
    Save {
        /// The edit that takes the new changes.
        name: String,
        /// Save only the files under these paths, such as `engine/vm`.
        paths: Vec<String>,
        /// What was wrong, why this mends it, and the test that shows it. A new edit needs one.
        #[arg(long)]
        reason: Option<String>,
    },
    /// Rebase the commits in `target/engine` onto the published versions that are pinned now.
    Rebase,
    /// Write every edit file afresh from the commits in `target/engine`, after a rebase.
    Export,
    /// Format the files in each `overlay`, which `cargo fmt` does not find.
    Fmt {
        /// Fail if a file is not formatted, and change none.
        #[arg(long)]
        check: bool,
    },
}

impl Command {
    /// Runs the command.
    pub fn run(self) -> Result<()> {
        let mut packages = Package::read_all(&Published::locate()?)?;
        let scratch = Scratch::new(crate::workspace_root().join("target/engine"));
        match self {
            Self::Layout { force } => layout(&packages, &scratch, force),
            Self::Save { name, paths, reason } => save(&mut packages, &scratch, &name, &paths, reason),
            Self::Rebase => rebase(&packages, &scratch),
            Self::Fmt { check } => packages.iter().try_for_each(|package| package.format_overlay(check)),
            Self::Export => export(&mut packages, &scratch),
        }
    }
}

fn reasons(packages: &[Package]) -> BTreeMap<&str, &str> {
    packages.iter().flat_map(|package| &package.edits).map(|edit| (&*edit.name, &*edit.reason)).collect()
}

fn layout(packages: &[Package], scratch: &Scratch, force: bool) -> Result<()> {
    ensure!(
        force || scratch.is_clean()?,
        "target/engine has changes that are not saved; save them, or pass --force"
    );
    // Overlaps show before anything is discarded.
    packages.iter().try_for_each(|package| package.published.edited(&package.edits).map(drop))?;
    scratch.start_again()?;
    commit_published(packages, scratch)?;
    for (name, reason) in reasons(packages) {
        for package in packages {
            if let Some(index) = package.edits.iter().position(|edit| edit.name == name) {
                package
                    .published
                    .edited(&package.edits[..=index])?
                    .write(&scratch.path(package.directory))?;
            }
        }
        scratch.commit(name, reason, &[])?;
    }
    Ok(())
}

fn commit_published(packages: &[Package], scratch: &Scratch) -> Result<()> {
    packages.iter().try_for_each(|package| package.published.write(&scratch.path(package.directory)))?;
    scratch.commit("published", "", &[])
}

fn save(
    packages: &mut [Package],
    scratch: &Scratch,
    name: &str,
    paths: &[String],
    reason: Option<String>,
) -> Result<()> {
    let reason = reason.or_else(|| reasons(packages).get(name).map(|&reason| reason.to_owned()));
    let Some(reason) = reason else { anyhow::bail!("`{name}` is a new edit, so it needs a --reason") };
    let changed = scratch.changed_files(paths)?;
    for package in packages.iter_mut() {
        let staged = package.published.edited(&package.edits)?;
        let working = Tree::read(&scratch.path(package.directory))?;
        for full_path in &changed {
            let Some(path) = package.relative(full_path) else { continue };
            ensure!(
                staged.files.contains_key(path) && working.files.contains_key(path),
                "{full_path} is new or gone; a file of our own belongs in the package's overlay"
            );
            // Otherwise saving would undo edits that arrived after the layout was made.
            ensure!(
                scratch.show("HEAD", full_path)? == staged.files[path],
                "the edits to {full_path} have changed since it was laid out; keep `git diff`, lay out again and apply it"
            );
            package.record(name, &reason, path, &working.files[path]);
        }
    }
    packages.iter().try_for_each(Package::write_edits)?;
    scratch.commit(name, &reason, paths)
}

fn rebase(packages: &[Package], scratch: &Scratch) -> Result<()> {
    ensure!(scratch.is_clean()?, "target/engine has changes that are not saved");
    scratch.rebase_onto_new_root(|| commit_published(packages, scratch))
}

fn export(packages: &mut [Package], scratch: &Scratch) -> Result<()> {
    packages.iter_mut().flat_map(|package| &mut package.edits).for_each(|edit| edit.files.clear());
    for commit in scratch.commits()? {
        for full_path in &commit.files {
            let text = scratch.show(&commit.id, full_path)?;
            for package in packages.iter_mut() {
                if let Some(path) = package.relative(full_path) {
                    package.record(&commit.name, &commit.reason, path, &text);
                }
            }
        }
    }
    packages.iter().try_for_each(Package::write_edits)
}
