//! Compiling source that has a place in a file.

use std::{fmt, path::PathBuf};

use boa_ast::{StatementList, function::FunctionExpression};
use boa_gc::{Finalize, Gc, Trace};
use boa_parser::{Parser, Source, source::UTF8Input};

use super::native_stack::with_room_for_source;
use crate::{
    Context, HostDefined, JsData, JsError, JsNativeError, JsValue, Module, Script, SourceText,
    SpannedSourceText,
    bytecompiler::FunctionCompiler,
    environments::EnvironmentStack,
    module::Referrer,
    object::JsFunction,
    vm::{ActiveRunnable, CallFrame, CodeBlock, create_function_object_fast},
};

/// Where a source is, for stack traces.
#[derive(Debug, Clone, Default)]
pub struct Origin {
    /// The file's name or URL.
    pub path: Option<PathBuf>,
    /// Added to every line number.
    pub line_offset: i32,
    /// Added to the columns of the first line.
    pub column_offset: i32,
    /// Any value of the host's. [`Referrer::host_data`] and [`Module::host_data`] give it back.
    pub host_data: JsValue,
}

#[derive(Trace, Finalize, JsData)]
struct HostData(JsValue);

impl Origin {
    pub(crate) fn host_defined(&self) -> HostDefined {
        let mut defined: HostDefined = HostDefined::default();
        if !self.host_data.is_undefined() {
            defined.insert(HostData(self.host_data.clone()));
        }
        defined
    }
}

fn host_data(defined: &HostDefined) -> JsValue {
    defined.get::<HostData>().map(|data| data.0.clone()).unwrap_or_default()
}

impl Module {
    /// The [`Origin::host_data`] with which the module was compiled.
    #[must_use]
    pub fn host_data(&self) -> JsValue {
        host_data(self.host_defined())
    }
}

impl Referrer {
    /// The [`Origin::host_data`] with which the importing code was compiled.
    #[must_use]
    pub fn host_data(&self) -> JsValue {
        match self {
            Self::Module(module) => module.host_data(),
            Self::Script(script) => host_data(script.host_defined()),
            Self::Realm(_) => JsValue::undefined(),
        }
    }
}

/// Why a source does not parse.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ParseError {
    /// The message, in V8's words for the common errors.
    pub message: String,
    /// Counted from one in the source as it was given, without the origin's offset.
    pub line: u32,
    /// Counted from one, without the origin's offset.
    pub column: u32,
    /// The number of characters to underline.
    pub length: u32,
}

impl ParseError {
    fn new(error: &boa_parser::Error, source: &str) -> Self {
        let (line, column, length) = error.location().unwrap_or_else(|| {
            let (index, last) = source.split('\n').enumerate().last().unwrap_or_default();
            (index as u32 + 1, last.chars().count() as u32 + 1, 0)
        });
        Self { message: error.summary(), line, column, length }
    }

    pub(crate) fn native(message: String) -> JsNativeError {
        let error = if message == boa_parser::parser::TOO_DEEP {
            JsNativeError::range
        } else {
            JsNativeError::syntax
        };
        error().with_message(message)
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
        ParseError::native(error.message).into()
    }
}

fn parse<T>(
    source: &str,
    context: &mut Context,
    work: impl FnOnce(Parser<'_, UTF8Input<&[u8]>>, &mut Context) -> Result<T, boa_parser::Error>,
) -> Result<T, ParseError> {
    let mut parser = Parser::new(Source::from_bytes(source));
    parser.set_identifier(context.next_parser_identifier());
    with_room_for_source(source.len(), || work(parser, context))
        .map_err(|error| ParseError::new(&error, source))
}

/// Parses a script for the current realm.
pub fn compile_script(source: &str, origin: &Origin, context: &mut Context) -> Result<Script, ParseError> {
    parse(source, context, |mut parser, context| {
        let scope = context.realm().scope().clone();
        let (tree, text) = parser.parse_script_with_source(&scope, context.interner_mut())?;
        Ok(Script::from_tree(tree, SourceText::with_origin(text, origin), origin, context))
    })
}

/// Parses a module for the current realm.
pub fn compile_module(source: &str, origin: &Origin, context: &mut Context) -> Result<Module, ParseError> {
    parse(source, context, |mut parser, context| {
        let scope = context.realm().scope().clone();
        let (tree, text) = parser.parse_module_with_source(&scope, context.interner_mut())?;
        Ok(Module::from_tree(tree, SourceText::with_origin(text, origin), origin, context))
    })
}

/// Compiles `body`, which may start with a hashbang, as a function in the current realm's global scope.
///
/// The referrer of an `import()` in it is a [`Script`] with the origin's path.
pub fn compile_function(
    body: &str,
    parameters: &[&str],
    origin: &Origin,
    context: &mut Context,
) -> Result<JsFunction, ParseError> {
    let (code, text) = parse(body, context, |mut parser, context| {
        let scope = context.realm().scope().clone();
        let (tree, text) = parser.parse_as_function(parameters, &scope, context.interner_mut())?;
        let text = SourceText::with_origin(text, origin);
        Ok((compile_tree(&tree, &text, context), text))
    })?;
    let empty = boa_ast::Script::new(StatementList::default());
    let referrer = ActiveRunnable::Script(Script::from_tree(empty, text, origin, context));

    // A function closes over the running frame, so it is made in one that has only the global scope.
    let frame =
        CallFrame::new(code.clone(), Some(referrer), EnvironmentStack::new(), context.realm().clone());
    context.vm.frames.push(frame);
    let function = create_function_object_fast(code, context);
    context.vm.discard_frame();
    Ok(JsFunction::from_object_unchecked(function))
}

fn compile_tree(tree: &FunctionExpression, text: &SourceText, context: &mut Context) -> Gc<CodeBlock> {
    let scope = context.realm().scope().clone();
    FunctionCompiler::new(SpannedSourceText::new_source_only(text.clone()))
        .force_function_scope(true)
        .source_path(text.path().into())
        .compile(
            tree.parameters(),
            tree.body(),
            scope.clone(),
            scope,
            tree.scopes(),
            tree.contains_direct_eval(),
            context.interner_mut(),
        )
}
