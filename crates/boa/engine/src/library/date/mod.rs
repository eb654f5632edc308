//! Parsing dates as V8 does, and time zones.

pub(crate) mod parse;
pub mod zone;
