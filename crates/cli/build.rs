//! Has the linker export the functions that addons call, and put the functions that start-up runs side by side.
//!
//! The kernel maps a program's code 64 KB at a time. Scattered through the binary, those functions
//! would bring in nearly ten times their own size.

use std::env;
use std::process::Command;

/// Written by `cargo xtask startup-order`. A name that is out of date matches nothing, and does no harm.
const SCRIPT: &str = "startup.ld";

fn main() {
    println!("cargo::rerun-if-changed={SCRIPT}");
    for prefix in ["napi_", "node_api_", "uv_"] {
        println!("cargo::rustc-link-arg=-Wl,--export-dynamic-symbol={prefix}*");
    }
    let setting = |name| env::var(name).unwrap_or_default();
    let flags = setting("CARGO_ENCODED_RUSTFLAGS");
    // mold and gold cannot read the script, so a linker that the user chose is left alone.
    let has_own_linker =
        flags.contains("link") || !(setting("RUSTC_LINKER") + &setting("MOLD_PATH")).is_empty();
    if setting("PROFILE") == "release" && setting("TARGET").ends_with("linux-gnu") && !has_own_linker {
        println!("cargo::rustc-link-arg-bins=-T{}/{SCRIPT}", setting("CARGO_MANIFEST_DIR"));
        // The plain table of relocations is over 2 MB, and each start reads all of it.
        if setting("HOST") == setting("TARGET") && glibc_version() >= Some((2, 36)) {
            println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
        }
    }
}

fn glibc_version() -> Option<(u32, u32)> {
    let printed =
        String::from_utf8(Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?.stdout).ok()?;
    let mut numbers = printed.strip_prefix("glibc ")?.trim().split('.').map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}
