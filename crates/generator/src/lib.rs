//! Seeded JavaScript programs, for comparing Coil with Node.
//!
//! A [`Grammar`] expands a seed into a [`Program`]. A [`Host`] runs many programs in one process of a runtime, and
//! gives back what each logged. [`Program::shrink`] cuts a program down while it keeps a difference, and [`Digests`]
//! hold Node's answers for tests that run without Node.
//!
//! The rules are in the `grammar` folder, whose `README.md` gives their notation.

mod digests;
mod expand;
mod grammar;
mod host;
mod program;
mod scopes;
mod shrink;

pub use digests::Digests;
pub use grammar::Grammar;
pub use host::{Host, Outcome};
pub use program::Program;
