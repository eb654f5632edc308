//! Writes the table that embeds every file of `lib/`, sorted by path.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn collect(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() { collect(&path, files)? } else { files.push(path) }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_FROM_DISK").is_some() {
        return Ok(());
    }
    println!("cargo::rerun-if-changed=lib");
    let root = env::current_dir()?.join("lib");
    let mut files = Vec::new();
    collect(&root, &mut files)?;
    files.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    let mut table = String::from("&[\n");
    for file in files {
        table += &format!("({:?}, include_str!({file:?})),\n", file.strip_prefix(&root)?);
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("files.rs"), table + "]")?)
}
