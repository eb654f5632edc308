//! Compiles source text as a script, a CommonJS function or an ES module.

use std::path::Path;

use boa_engine::{Context, JsError, JsNativeError, JsResult, JsString, JsValue, Module, Script, Source};

use super::source::without_hashbang;
use super::syntax_error::{Position, point_at};
use super::values::call_method;

/// The text around a CommonJS module, as `Module.wrapper` gives it.
pub(super) const WRAPPER: [&str; 2] =
    ["(function (exports, require, module, __filename, __dirname) { ", "\n});"];

/// Source text, and the name that stack traces and `import()` know it by.
#[derive(Clone, Copy)]
pub(super) struct Code<'a> {
    pub source: &'a str,
    pub name: &'a str,
}

pub(super) struct SyntaxError {
    message: String,
    position: Option<Position>,
}

impl SyntaxError {
    fn of(error: &JsError) -> Self {
        let text = error.as_native().map_or_else(|| error.to_string(), |native| native.message().to_owned());
        let located = text.rsplit_once(" at line ").and_then(|(message, place)| {
            let (line, column) = place.split_once(", col ")?;
            Some((message.to_owned(), Position { line: line.parse().ok()?, column: column.parse().ok()? }))
        });
        match located {
            Some((message, position)) => Self { message, position: Some(position) },
            None => Self { message: text, position: None },
        }
    }

    /// Of two failed ways to read one text, the one that got further is the one that its author meant.
    pub fn or_further(self, other: Self) -> Self {
        let reach = |error: &Self| error.position.ok_or(());
        if reach(&other) > reach(&self) { other } else { self }
    }
}

impl Code<'_> {
    pub fn script(self, context: &mut Context) -> Result<Script, SyntaxError> {
        let source = without_hashbang(self.source);
        Script::parse(Source::from_bytes(&*source).with_path(Path::new(self.name)), None, context)
            .map_err(|error| SyntaxError::of(&error))
    }

    pub fn module(self, context: &mut Context) -> Result<Module, SyntaxError> {
        let source = without_hashbang(self.source);
        Module::parse(Source::from_bytes(&*source).with_path(Path::new(self.name)), None, context)
            .map_err(|error| SyntaxError::of(&error))
    }

    /// The function whose body is this CommonJS module.
    pub fn commonjs(self, context: &mut Context) -> Result<JsValue, SyntaxError> {
        let source = [WRAPPER[0], &without_hashbang(self.source), WRAPPER[1]].concat();
        let script = Code { source: &source, ..self }.script(context).map_err(|mut error| {
            if let Some(Position { line: 1, column }) = &mut error.position {
                *column = column.saturating_sub(WRAPPER[0].len());
            }
            error
        })?;
        script.evaluate(context).map_err(|error| SyntaxError::of(&error))
    }

    pub fn throw(self, error: SyntaxError, context: &mut Context) -> JsError {
        let thrown = JsNativeError::syntax().with_message(error.message).into();
        point_at(thrown, self.source, self.name, error.position, context)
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
