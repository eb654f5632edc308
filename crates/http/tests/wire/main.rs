//! What the parser and the writer do with bytes on the wire.

mod refusals;
mod splitting;
mod transcript;
mod writing;
