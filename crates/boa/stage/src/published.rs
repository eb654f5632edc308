//! Finds the published crates in Cargo's cache.

use std::{env, path::Path, process::Command};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::Tree;

/// The published crates that this package's manifest pins.
#[derive(Debug)]
pub struct Published {
    metadata: Value,
}

impl Published {
    /// Asks Cargo where the crates are, which downloads them if need be.
    pub fn locate() -> Result<Self> {
        let output = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
            .args(["metadata", "--format-version=1", "--manifest-path"])
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml"))
            .output()
            .context("cannot run `cargo metadata`")?;
        ensure!(
            output.status.success(),
            "`cargo metadata` failed: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(Self { metadata: serde_json::from_slice(&output.stdout)? })
    }

    /// Reads the `src` directory of the crate `name`.
    pub fn source(&self, name: &str) -> Result<Tree> {
        let mut packages = self.metadata["packages"].as_array().into_iter().flatten();
        let manifest = packages
            .find(|package| package["name"] == name)
            .and_then(|package| package["manifest_path"].as_str())
            .with_context(|| format!("`{name}` is not pinned in the manifest of coil-boa-stage"))?;
        Tree::read(&Path::new(manifest).with_file_name("src"))
    }
}
