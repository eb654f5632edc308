//! Builds a published crate's source with Coil's changes, without keeping a copy of that source.
//!
//! A staged package has three kinds of files of its own:
//!
//! - `edits/*.edit` replace ranges of lines in the published source (see [`Edit`]);
//! - `overlay/**` is laid over the result, to add a module inside the tree or to replace one;
//! - `src/lib.rs` includes the staged `lib.rs`, and may declare ordinary modules beside it.

mod edit;
mod published;
mod tree;

use std::{env, fs, path::PathBuf};

use anyhow::{Context, Result, ensure};

pub use edit::{Edit, FileEdit, Hunk, checksum};
pub use published::Published;
pub use tree::Tree;

const LINTS: &str = "unused, missing_docs, clippy::all, clippy::undocumented_unsafe_blocks";

/// Stages the published crate `name` in `OUT_DIR/src`. This is the whole of a package's `build.rs`.
pub fn stage(name: &str) -> Result<()> {
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").context("CARGO_MANIFEST_DIR is not set")?);
    let out = PathBuf::from(env::var_os("OUT_DIR").context("OUT_DIR is not set")?);
    for input in ["edits", "overlay"] {
        // Cargo reruns the script on every build if it is told to watch a path that is absent.
        if fs::exists(package.join(input))? {
            println!("cargo::rerun-if-changed={input}");
        }
    }

    let edits = Edit::read_all(&package.join("edits"))?;
    let mut tree = Published::locate()?.source(name)?.edited(&edits)?;
    // Attributes share the first line, so that the compiler's line numbers stay right.
    for (_, text) in tree.files.iter_mut().filter(|(path, _)| *path != "lib.rs") {
        text.insert_str(0, &format!("#![allow({LINTS}, unfulfilled_lint_expectations)] "));
    }
    for (path, text) in Tree::read(&package.join("overlay"))?.files {
        ensure!(
            edits.iter().all(|edit| !edit.files.contains_key(&path)),
            "{path} has edits, but the overlay replaces it"
        );
        // The root is included in another file, where it can have no inner attribute.
        let lints = if path == "lib.rs" { String::new() } else { format!("#![warn({LINTS})] ") };
        tree.files.insert(path, lints + &text);
    }
    tree.write(&out.join("src"))
}
