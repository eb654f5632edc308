//! Turns JavaScript into register bytecode, one function at a time. See `docs/engine/compiler.md`.
//!
//! An *offset* counts code units from the start of the source.

pub mod bytecode;
mod codegen;
pub mod coverage;
mod culprit;
mod debug_info;
mod debugging;
mod function;
mod lexer;
mod limits;
mod names;
mod parser;
mod program;
mod source;
mod static_scope;
mod summary;
mod tokens;
mod tree;
mod variable_names;

use std::ops::Range;

pub use culprit::Culprit;
pub use debug_info::Place;
pub use debugging::{Action, Home, ScopeRole, Stop, VisibleScope, VisibleVariable, compile_for_debugger};
pub use function::{Function, Kind};
pub use program::{
    Export, Globals, Import, Module, Request, Script, compile_dynamic_function, compile_eval,
    compile_function, compile_module, compile_script, compile_strict_script,
};
pub use source::{Source, locate};
pub use static_scope::EvalPlace;
pub use summary::{Part, Refusal, Summary, summarize_input};
pub use tokens::{CheckedBody, Token, TokenKind, Tokens};
pub use variable_names::ScopeNames;

/// Asked now and then during long work. If it gives `true`, the work stops with [`Error::Interrupted`].
///
/// It must not ask for the bytecode of a function of the source that is being compiled.
pub type Interrupt<'a> = &'a mut dyn FnMut() -> bool;

/// Why a source was not compiled.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Error {
    /// It is not valid.
    Syntax {
        /// In V8's words.
        message: String,
        /// The offsets of what V8 underlines.
        range: Range<u32>,
    },
    /// It is nested too deeply, or is past another limit. This is a `RangeError`.
    TooLarge {
        /// In V8's words.
        message: &'static str,
    },
    /// The [`Interrupt`] said so.
    Interrupted,
}
