//! `native:repl`: what the REPL needs to know of an input, and of the global scope.

use boa_engine::host;
use coil_compiler::{Error, Part, Refusal, Summary};
use coil_core::native::{Context, Exports, IntoJs, JsObject, JsResult, JsString, object};

use crate::vm::Sandbox;

pub(crate) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("summarize", ["code"], summarize);
    exports.function("globalLexicals", ["realm"], |sandbox: Option<Sandbox>, context: &mut Context| {
        let realm = sandbox.map_or_else(|| context.realm().clone(), |sandbox| sandbox.realm);
        let variables = host::global_lexicals(&realm).into_iter();
        variables.map(|(name, value)| (name, value.is_some(), value)).collect::<Vec<_>>()
    });
    exports.function("fileOfFunction", ["fn"], |function: JsObject| {
        let place = host::function_location(&function)?;
        Some(place.path.map(|path| path.to_string_lossy().into_owned()).unwrap_or_default())
    });
    Ok(())
}

/// The fields of a [`Summary`], or else a `complaint`, the offset of its `end`, and `isAtEnd`.
fn summarize(code: JsString, context: &mut Context) -> JsResult<JsObject> {
    match coil_compiler::summarize_input(&code, &mut || false) {
        Ok(Summary { awaits, lexicals, variables, parts }) => {
            let parts = parts.into_iter().map(|(part, range)| {
                let (kind, name) = describe(part);
                (kind, range.start, range.end, name)
            });
            let fields = [
                ("awaits", awaits.into()),
                ("lexicals", lexicals.into_js(context)?),
                ("variables", variables.into_js(context)?),
                ("parts", parts.collect::<Vec<_>>().into_js(context)?),
            ];
            object(fields, context)
        }
        Err(Refusal { error, is_at_end }) => {
            let (complaint, end) = match error {
                Error::Syntax { message, range } => (message, range.end),
                Error::TooLarge { message } => (message.to_owned(), 0),
                Error::Interrupted => ("Interrupted".to_owned(), 0),
            };
            let fields = [
                ("complaint", complaint.into_js(context)?),
                ("end", end.into()),
                ("isAtEnd", is_at_end.into()),
            ];
            object(fields, context)
        }
    }
}

fn describe(part: Part) -> (&'static str, Option<String>) {
    match part {
        Part::Variables => ("variables", None),
        Part::LoopVariable => ("loopVariable", None),
        Part::Class(name) => ("class", Some(name)),
        Part::Function(name) => ("function", Some(name)),
        Part::BlockFunction(name) => ("blockFunction", Some(name)),
        Part::Value => ("value", None),
    }
}
