//! Positions in the source: of calls, of functions, and of the last `throw`.

use std::{path::Path, rc::Rc};

use crate::{
    Context, JsObject, JsString, JsValue,
    builtins::{
        error::stack::{extend, frames_of},
        function::OrdinaryFunction,
        promise::awaiters::awaiters,
    },
    vm::{Code, TraceFrame},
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
    /// The place of the instruction that has a byte at `address`.
    pub(crate) fn of_instruction(code: &Code, address: u32) -> Self {
        Self::at(code, code.function.offset_at(address))
    }

    pub(crate) fn at(code: &Code, offset: u32) -> Self {
        let (line, column) = code.unit.shifted(code.function.source().locate(offset));
        Self {
            function_name: code.function.name(),
            path: code.unit.path.clone(),
            line,
            column,
            is_native: false,
        }
    }
}

/// The text of the line that has the instruction at `address`.
fn source_line(code: &Code, address: u32) -> String {
    let (source, offset) = (code.function.source(), code.function.offset_at(address));
    let rest = source.text().slice((offset - source.locate(offset).1) as usize, source.text().len());
    let len = rest.iter().position(|unit| matches!(unit, 0x0A | 0x0D | 0x2028 | 0x2029));
    rest.slice(0, len.unwrap_or(rest.len())).to_std_string_lossy()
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
        let site = CallSite::of_instruction(&thrown.code, thrown.address);
        Some(ThrowSite { site, source_line: source_line(&thrown.code, thrown.address) })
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
        calls.find(|call| call.code().and_then(|code| code.unit.path.as_deref()).is_some_and(&is_wanted));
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
    Some(CallSite::at(code, code.function.range().start))
}

/// The text of the line that is at `index` in the [current stack](current_stack).
#[must_use]
pub fn frame_source_line(context: &Context, index: usize) -> Option<String> {
    let frame = context.vm.trace().nth(index)?;
    Some(source_line(frame.code()?, frame.address))
}
