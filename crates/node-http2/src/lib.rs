//! The Rust half of node:http2.
//!
//! This crate is a part of `coiljs`, and has no stable API of its own.

use coil_core::native::{Exports, JsResult};

/// Defines `native:http2`.
pub fn define(_exports: &mut Exports<'_>) -> JsResult<()> {
    Ok(())
}
