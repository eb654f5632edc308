//! Has the linker export the functions that addons call, and put the functions that start-up runs side by side.
//!
//! The kernel maps a program's code 64 KB at a time. Scattered through the binary, those functions
//! would bring in nearly ten times their own size.

use std::env;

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
    }
}
