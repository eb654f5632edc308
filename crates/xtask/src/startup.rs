//! Lists the functions that start-up runs, as the linker script that `crates/cli/build.rs` uses.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::oracle::succeed;
use crate::workspace_root;

/// The length of `17h`, sixteen hexadecimal digits and `E`, with which a mangled Rust name ends.
const HASH_LENGTH: usize = 20;
/// A generic function has one name for all its types. These large crates do not run at start-up, so their copies stay out.
const LATER: &str = "EXCLUDE_FILE(*.coil_node_* *.cranelift* *.hickory* *.regalloc* *.swc_* *.wasm*)";

pub(crate) fn write_order(coil: &Path) -> Result<()> {
    let (coil, profile) = (coil.canonicalize()?, tempfile::NamedTempFile::new()?);
    succeed(
        Command::new("valgrind")
            .args(["--quiet", "--tool=callgrind", "--demangle=no", "--compress-strings=no"])
            .arg(format!("--callgrind-out-file={}", profile.path().display()))
            .arg(&coil)
            .arg(workspace_root().join("bench/loop/startup.cjs")),
    )?;
    let profile = fs::read_to_string(profile)?;
    let names = functions_run(&profile, &coil);
    ensure!(!names.is_empty(), "{} has no symbols", coil.display());
    let patterns: String =
        names.iter().map(|name| format!("*({LATER} .text.{name}* .text.unlikely.{name}*)\n")).collect();
    let script = format!(
        "/* Written by `cargo xtask startup-order`. */\nSECTIONS {{ .text.startup : {{\n{patterns}}} }} INSERT BEFORE .text;\n"
    );
    Ok(fs::write(workspace_root().join("crates/cli/startup.ld"), script)?)
}

fn functions_run<'a>(profile: &'a str, program: &Path) -> BTreeSet<&'a str> {
    let (mut names, mut is_in_program) = (BTreeSet::new(), false);
    for line in profile.lines() {
        match line.split_once('=') {
            // Valgrind names no object for code outside `.text`, which is what the last script placed.
            Some(("ob", object)) => is_in_program = object == "???" || Path::new(object) == program,
            Some(("fn", symbol)) if is_in_program && !symbol.starts_with(['0', '(']) => {
                names.insert(stable_part(symbol));
            }
            _ => {}
        }
    }
    names
}

/// Leaves out what differs from one build to the next, and callgrind's mark for recursion.
fn stable_part(symbol: &str) -> &str {
    let name = symbol.split('\'').next().and_then(|name| name.split(".llvm.").next()).unwrap_or(symbol);
    name.rfind("17h").filter(|hash| name.len() - hash == HASH_LENGTH).map_or(name, |hash| &name[..hash + 3])
}

#[test]
fn keeps_only_the_stable_names_of_the_program() {
    let profile = "ob=/lib/libc.so\nfn=memcpy\nob=???\nfn=0x0000a0\nfn=mi_malloc\ncfn=free\nob=/bin/coil\n\
                   fn=_ZN4coil4main17h0123456789abcdefE.llvm.42'2\nfn=_ZN4coil4main17hfedcba9876543210E\n";
    assert_eq!(functions_run(profile, Path::new("/bin/coil")), ["_ZN4coil4main17h", "mi_malloc"].into());
}
