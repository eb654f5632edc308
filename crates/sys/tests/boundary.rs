//! No other crate of the product reaches the system except through this one.

use std::fs;
use std::path::{Path, PathBuf};

const SYSTEM_CRATES: [&str; 6] = ["dns-lookup", "if-addrs", "libc", "nix", "rustix", "signal-hook"];

/// The lines of `manifest` that make the product depend on one of them. Tests may use any.
fn offences(manifest: &str) -> Vec<&str> {
    let is_system = |word: &str| SYSTEM_CRATES.contains(&word) || word.starts_with("signal-hook-");
    let mut is_in_dependencies = false;
    let offends = |line: &&str| {
        if line.starts_with('[') {
            is_in_dependencies = line.contains("dependencies") && !line.contains("dev-dependencies");
        }
        let mut words = line.split(|letter: char| !letter.is_alphanumeric() && letter != '-');
        is_in_dependencies && !line.starts_with('#') && words.any(is_system)
    };
    manifest.lines().filter(offends).collect()
}

fn manifests_below(folder: &Path) -> Vec<PathBuf> {
    let folders = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    folders.map(|folder| folder.join("Cargo.toml")).filter(|manifest| manifest.is_file()).collect()
}

#[test]
fn only_this_crate_depends_on_the_system_crates() {
    let own = Path::new(env!("CARGO_MANIFEST_DIR"));
    let crates = own.parent().unwrap();
    let manifests = [crates, &crates.join("boa"), crates.parent().unwrap()].map(manifests_below).concat();
    assert!(manifests.contains(&crates.join("loop/Cargo.toml")));
    for manifest in manifests.iter().filter(|manifest| !manifest.starts_with(own)) {
        let text = fs::read_to_string(manifest).unwrap();
        assert_eq!(offences(&text), [""; 0], "{} must go through coil-sys", manifest.display());
    }
}

#[test]
fn every_way_to_list_a_dependency_is_seen() {
    let manifest = r#"
[dependencies]
libc.workspace = true
c = { package = "nix", version = "1" }
unix-thing = "1"
[dev-dependencies]
rustix = "1"
[target.'cfg(unix)'.dependencies]
signal-hook-mio = "1"
[dependencies.rustix]
"#;
    assert_eq!(offences(manifest).len(), 4);
}
