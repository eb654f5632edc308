//! Parses every script in a folder on Node and on Coil, and lists the differences.

use std::collections::HashSet;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use coil_generator::{Host, Outcome};
use walkdir::WalkDir;

use crate::pair::Pair;

/// How many files one process parses. Neither runtime frees all that it has compiled.
const BATCH: usize = 1000;

pub(crate) fn compare(folder: &Path) -> Result<()> {
    let files = distinct_scripts(folder)?;
    ensure!(!files.is_empty(), "{} has no .js, .cjs or .mjs file", folder.display());
    let mut pair = Pair::new(|runtime| Host::new(runtime, include_str!("answer.js")))?;
    let mut differences = 0;
    for batch in files.chunks(BATCH) {
        for (file, outcomes) in batch.iter().zip(pair.ask(batch)?) {
            if verdicts(&outcomes.node).is_none_or(|node| Some(node) != verdicts(&outcomes.coil)) {
                differences += 1;
                println!("== {file}\nNode: {}\nCoil: {}\n", outcomes.node, outcomes.coil);
            }
        }
        pair.restart();
    }
    ensure!(differences == 0, "Node and Coil differ on {differences} of {} distinct files", files.len());
    println!("Node and Coil agree on {} distinct files.", files.len());
    Ok(())
}

/// The first line of an answer. The rest are messages, which may differ.
fn verdicts(outcome: &Outcome) -> Option<&str> {
    if let Outcome::Answered(answer) = outcome { answer.lines().next() } else { None }
}

/// The paths of the scripts under a folder, with one for each that has copies.
fn distinct_scripts(folder: &Path) -> Result<Vec<String>> {
    let (hasher, mut seen, mut paths) = (RandomState::new(), HashSet::new(), Vec::new());
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        let path = entry.path();
        let is_script =
            path.extension().is_some_and(|ending| ending == "js" || ending == "cjs" || ending == "mjs");
        if is_script && entry.file_type().is_file() {
            let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
            if seen.insert(hasher.hash_one(bytes)) {
                paths.push(
                    path.to_str().with_context(|| format!("{} is not UTF-8", path.display()))?.to_owned(),
                );
            }
        }
    }
    Ok(paths)
}
