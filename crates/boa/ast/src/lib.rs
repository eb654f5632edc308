//! The published `boa_ast` crate, built with Coil's edits. See `docs/engine.md`.

#![allow(unexpected_cfgs, reason = "the published source has features that are not staged")]

include!(concat!(env!("OUT_DIR"), "/src/lib.rs"));

mod dropping;
mod expressions;
