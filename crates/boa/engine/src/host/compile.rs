//! Compiling source that has a place in a file.

use std::{fmt, path::PathBuf};

use boa_gc::{Finalize, Trace};
use coil_compiler::{Error, Interrupt};

use crate::{
    Context, JsError, JsNativeError, JsString, JsValue, Module, Script,
    builtins::function::OrdinaryFunction,
    error::RuntimeLimitError,
    object::JsFunction,
    vm::{Code, Unit},
};

/// Where a source is, for stack traces.
#[derive(Debug, Clone, Default, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub struct Origin {
    /// The file's name or URL.
    pub path: Option<PathBuf>,
    /// Added to every line number.
    pub line_offset: i32,
    /// Added to the columns of the first line.
    pub column_offset: i32,
    /// Any value of the host's. [`Referrer`](crate::module::Referrer) and [`Module::host_data`] give it back.
    pub host_data: JsValue,
}

impl Origin {
    /// The start of the file at `path`.
    #[must_use]
    pub fn of_file(path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), ..Self::default() }
    }
}

/// Why a source was not compiled.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ParseError {
    /// The message, in V8's words.
    pub message: String,
    /// Counted from one in the source as it was given, without the origin's offset.
    pub line: u32,
    /// Counted from one, without the origin's offset.
    pub column: u32,
    /// The number of characters to underline.
    pub length: u32,
    /// What to throw: a `SyntaxError`, a `RangeError` past a limit, or whatever interrupted the work.
    thrown: JsError,
}

impl ParseError {
    fn new(thrown: JsError, (line, column): (u32, u32), length: u32) -> Self {
        let message =
            thrown.as_native().map_or_else(|| thrown.to_string(), |error| error.message().to_owned());
        Self { message, line: line + 1, column: column + 1, length, thrown }
    }

    /// Whether the source is at fault, and not a limit or an interrupt.
    #[must_use]
    pub fn is_syntax_error(&self) -> bool {
        self.thrown.as_native().is_some_and(JsNativeError::is_syntax)
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at line {}, column {}", self.message, self.line, self.column)
    }
}

impl std::error::Error for ParseError {}

impl From<ParseError> for JsError {
    fn from(error: ParseError) -> Self {
        error.thrown
    }
}

pub(crate) fn thrown(error: Error) -> JsError {
    match error {
        Error::Syntax { message, .. } => JsNativeError::syntax().with_message(message).into(),
        Error::TooLarge { message } => JsNativeError::range().with_message(message).into(),
        Error::Interrupted => RuntimeLimitError::Terminated.into(),
    }
}

fn compile<T>(
    text: impl Into<JsString>,
    origin: &Origin,
    context: &mut Context,
    work: impl FnOnce(JsString, Interrupt<'_>) -> Result<T, Error>,
) -> Result<T, ParseError> {
    let text = text.into();
    let compiled = context.compiling(origin.path.as_deref(), None, |interrupt| work(text.clone(), interrupt));
    compiled.map_err(|error| ParseError::new(error, (0, 0), 0))?.map_err(|error| {
        let range = if let Error::Syntax { range, .. } = &error { range.clone() } else { 0..0 };
        ParseError::new(thrown(error), coil_compiler::locate(&text, range.start), range.len() as u32)
    })
}

/// Checks a script.
pub fn compile_script(
    text: impl Into<JsString>,
    origin: &Origin,
    context: &mut Context,
) -> Result<Script, ParseError> {
    let is_strict = context.vm.has_strict_scripts;
    let script = compile(text, origin, context, |text, interrupt| {
        if is_strict {
            coil_compiler::compile_strict_script(text, interrupt)
        } else {
            coil_compiler::compile_script(text, interrupt)
        }
    })?;
    Ok(Script::new(script.into(), origin))
}

/// Checks a module, for the current realm.
pub fn compile_module(
    text: impl Into<JsString>,
    origin: &Origin,
    context: &mut Context,
) -> Result<Module, ParseError> {
    Ok(Module::from_source(compile(text, origin, context, coil_compiler::compile_module)?, origin, context))
}

/// Checks `body`, which may start with a hashbang, as a function in the current realm's global scope.
pub fn compile_function(
    body: impl Into<JsString>,
    parameters: &[&str],
    origin: &Origin,
    context: &mut Context,
) -> Result<JsFunction, ParseError> {
    let parameters: Vec<_> = parameters.iter().copied().map(JsString::from).collect();
    let function = compile(body, origin, context, |body, interrupt| {
        coil_compiler::compile_function(body, &parameters, interrupt)
    })?;
    let code = Code::new(function, Unit::of_script(origin, context));
    context.report_script(&code);
    Ok(JsFunction::from_object_unchecked(OrdinaryFunction::create(code, None)))
}
