//! Positions in the source: of calls, of functions, and of the last `throw`.

use std::{path::Path, rc::Rc};

use boa_ast::Position;

use crate::{
    Context, JsObject, JsString, JsValue,
    builtins::{
        error::stack::{extend, frames_of},
        function::OrdinaryFunction,
        promise::awaiters::awaiters,
    },
    vm::{CodeBlock, SourcePath, TraceFrame},
};

/// A place in a function.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CallSite {
    /// Empty if the function has no name.
    pub function_name: JsString,
    /// The file, if the source has one.
    pub path: Option<Rc<Path>>,
    /// Counted from one, with the source's [offset](super::Origin). Zero in a native function.
    pub line: u32,
    /// Counted from one. Zero in a native function.
    pub column: u32,
    /// Whether the function is written in Rust.
    pub is_native: bool,
}

impl CallSite {
    /// The place of the instruction that ends at `pc`.
    pub(crate) fn of_instruction(code: &CodeBlock, pc: u32) -> Self {
        Self::at(code, position_of(code, pc))
    }

    fn at(code: &CodeBlock, position: Position) -> Self {
        let (line, column) = code.source_info().text_spanned().source_text().shifted(position);
        Self { function_name: code.name().clone(), path: path_of(code), line, column, is_native: false }
    }
}

fn path_of(code: &CodeBlock) -> Option<Rc<Path>> {
    match code.path() {
        SourcePath::Path(path) => Some(path.clone()),
        _ => code.source_info().text_spanned().source_text().path(),
    }
}

fn position_of(code: &CodeBlock, pc: u32) -> Position {
    let info = code.source_info();
    info.map().find(pc.saturating_sub(1)).unwrap_or_else(|| info.text_spanned().start())
}

/// Where an exception was thrown.
#[derive(Debug, Clone)]
pub struct ThrowSite {
    /// The `throw` statement, or the expression that failed.
    pub site: CallSite,
    /// The text of that line.
    pub source_line: String,
}

impl Context {
    /// Where the most recent exception was thrown. Passing through `finally` does not count.
    #[must_use]
    pub fn last_throw_site(&self) -> Option<ThrowSite> {
        let thrown = self.vm.last_thrown.as_ref()?;
        let position = position_of(&thrown.code, thrown.pc);
        let source_line = thrown.code.source_info().text_spanned().source_text().line(position.line_number());
        Some(ThrowSite { site: CallSite::at(&thrown.code, position), source_line })
    }
}

/// The innermost `limit` calls in progress, innermost first.
#[must_use]
pub fn current_stack(context: &Context, limit: usize) -> Vec<CallSite> {
    context.vm.trace().take(limit).map(|frame| frame.site()).collect()
}

/// The innermost of `limit` calls whose file is wanted. It describes no other, so it is cheap.
pub fn find_call(context: &Context, limit: usize, is_wanted: impl Fn(&Path) -> bool) -> Option<CallSite> {
    let mut calls = context.vm.trace().take(limit);
    let found =
        calls.find(|call| call.code.as_deref().and_then(path_of).is_some_and(|path| is_wanted(&path)));
    found.map(|call| call.site())
}

/// The calls that were captured for an error, or by `Error.captureStackTrace`, innermost first.
#[must_use]
pub fn error_stack(error: &JsObject) -> Vec<CallSite> {
    frames_of(error).iter().map(TraceFrame::site).collect()
}

/// Adds the functions that await `promise` to the stack of `error`, which was made outside any of them.
pub fn add_awaiters(error: &JsValue, promise: &JsObject, context: &Context) {
    extend(error, awaiters(promise.clone().downcast().ok()), context);
}

/// Where a function's source starts. Native and bound functions have none.
#[must_use]
pub fn function_location(function: &JsObject) -> Option<CallSite> {
    let code = &function.downcast_ref::<OrdinaryFunction>()?.code;
    Some(CallSite::at(code, code.source_info().text_spanned().start()))
}

/// The text of the line that is at `index` in the [current stack](current_stack).
#[must_use]
pub fn frame_source_line(context: &Context, index: usize) -> Option<String> {
    let frame = context.vm.trace().nth(index)?;
    let code = frame.code.as_ref()?;
    Some(code.source_info().text_spanned().source_text().line(position_of(code, frame.pc).line_number()))
}
