//! Checksums of what Node logs for the first seeds, so that a test needs no Node.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::host::PRELUDE;
use crate::{Grammar, Host};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/digests.json");
const VERSION: u32 = 1;
const SEEDS: u64 = 400;

/// A checksum of one runtime's log for each of the first seeds.
#[derive(Serialize, Deserialize)]
pub struct Digests {
    version: u32,
    /// Covers the programs and their helpers, to tell a changed generator from a changed engine.
    programs: u32,
    logs: Vec<u32>,
}

impl Digests {
    /// Runs the programs on a runtime.
    pub fn of(runtime: &Path) -> Result<Self> {
        let grammar = Grammar::read()?;
        let sources: Vec<String> = (0..SEEDS).map(|seed| grammar.program(seed).to_string()).collect();
        let outcomes = Host::for_programs(runtime).ask(&sources)?;
        Ok(Self {
            version: VERSION,
            programs: crc32fast::hash((sources.concat() + PRELUDE).as_bytes()),
            logs: outcomes.iter().map(|outcome| crc32fast::hash(outcome.to_string().as_bytes())).collect(),
        })
    }

    /// Makes these the recorded digests.
    pub fn record(&self) -> Result<()> {
        fs::write(PATH, serde_json::to_string(self)? + "\n").with_context(|| format!("cannot write {PATH}"))
    }

    /// The seeds whose logs are not the recorded ones.
    pub fn differing_seeds(&self) -> Result<Vec<usize>> {
        let recorded: Self =
            serde_json::from_slice(&fs::read(PATH).with_context(|| format!("cannot read {PATH}"))?)?;
        ensure!(
            (recorded.version, recorded.programs) == (self.version, self.programs),
            "the generator has changed: run `cargo xtask generated --record`"
        );
        Ok((0..self.logs.len()).filter(|&seed| recorded.logs.get(seed) != Some(&self.logs[seed])).collect())
    }
}
