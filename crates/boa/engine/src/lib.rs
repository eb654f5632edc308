//! The published `boa_engine` crate, built with Coil's edits. See `docs/engine.md`.

#![allow(unexpected_cfgs, reason = "the published source has features that are not staged")]

include!(concat!(env!("OUT_DIR"), "/src/lib.rs"));

pub mod host;
mod library;

pub use library::date::zone::{TimeZone, ZoneName};
pub use library::define::replace as replace_builtin;
