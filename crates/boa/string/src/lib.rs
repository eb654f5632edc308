//! The published `boa_string` crate, built with Coil's edits. See `docs/engine.md`.

include!(concat!(env!("OUT_DIR"), "/src/lib.rs"));
