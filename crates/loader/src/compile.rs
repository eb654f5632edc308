//! Compiles source text as a script, a CommonJS function or an ES module.

use boa_engine::host::{self, Origin, ParseError};
use boa_engine::{Context, JsError, JsNativeError, JsResult, JsString, JsValue, Module, Script};
use coil_core::diagnostics::while_loading;

use super::source::without_hashbang;
use super::syntax_error;
use super::values::call_method;

pub(super) const COMMONJS_PARAMETERS: [&str; 5] = ["exports", "require", "module", "__filename", "__dirname"];

/// The text around a CommonJS module, as `Module.wrapper` gives it.
pub(super) const WRAPPER: [&str; 2] =
    ["(function (exports, require, module, __filename, __dirname) { ", "\n});"];

/// Source text, and the name that stack traces and `import()` know it by.
#[derive(Clone, Copy)]
pub(super) struct Code<'a> {
    pub source: &'a str,
    pub name: &'a str,
}

/// Of two failed ways to read one text, the one that got further is the one that its author meant.
pub(super) fn gets_further(error: &ParseError, rival: &ParseError) -> bool {
    (error.line, error.column) > (rival.line, rival.column)
}

impl Code<'_> {
    fn origin(self) -> Origin {
        Origin::of_file(self.name)
    }

    pub fn script(self, context: &mut Context) -> Result<Script, ParseError> {
        host::compile_script(&*without_hashbang(self.source), &self.origin(), context)
    }

    pub fn module(self, context: &mut Context) -> Result<Module, ParseError> {
        while_loading(context, |context| {
            let source = self.source.strip_prefix('\u{feff}').unwrap_or(self.source);
            host::compile_module(&*without_hashbang(source), &self.origin(), context)
        })
    }

    /// The function whose body is this CommonJS module.
    pub(crate) fn commonjs(self, context: &mut Context) -> Result<JsValue, ParseError> {
        while_loading(context, |context| {
            host::compile_function(
                &*without_hashbang(self.source),
                &COMMONJS_PARAMETERS,
                &self.origin(),
                context,
            )
        })
        .map(Into::into)
    }

    pub fn throw(self, error: ParseError, context: &mut Context) -> JsError {
        syntax_error::throw(error, self.source, self.name, 0, context)
    }
}

/// Parses a JSON module, and names its file if it is malformed.
pub(super) fn json(code: Code<'_>, context: &mut Context) -> JsResult<JsValue> {
    let json = context.intrinsics().objects().json().into();
    let text = code.source.strip_prefix('\u{feff}').unwrap_or(code.source);
    call_method(&json, "parse", &[JsString::from(text).into()], context).map_err(|error| {
        match error.try_native(context) {
            Ok(native) => {
                JsNativeError::syntax().with_message(format!("{}: {}", code.name, native.message())).into()
            }
            Err(_) => error,
        }
    })
}
