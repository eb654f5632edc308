//! Tells the crate whether SQLite is being built with its session extension.
//!
//! rusqlite's own feature for that needs libclang, so the flag comes from the environment.

fn main() {
    println!("cargo::rerun-if-env-changed=LIBSQLITE3_FLAGS");
    println!("cargo::rustc-check-cfg=cfg(sessions)");
    let flags = std::env::var("LIBSQLITE3_FLAGS").unwrap_or_default();
    if ["SQLITE_ENABLE_SESSION", "SQLITE_ENABLE_PREUPDATE_HOOK"].iter().all(|flag| flags.contains(flag)) {
        println!("cargo::rustc-cfg=sessions");
    }
}
