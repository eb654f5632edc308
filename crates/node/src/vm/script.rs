//! Scripts and function bodies.

use boa_engine::{Finalize, JsData, Script, Trace, host};
use coil_core::native::{Context, JsError, JsObject, JsResult, JsString, JsValue, new_object, property};
use coil_core::realm::in_realm;
use coil_loader::syntax_error;

use super::{Origin, Sandbox};

#[derive(Finalize, JsData, Trace)]
struct Compiled(Script);

/// Throws if `code` is malformed. The result can run in any realm.
pub(super) fn check(code: JsString, origin: Origin, context: &mut Context) -> JsResult<JsObject> {
    Ok(new_object(None, Compiled(compile(&code, &origin, context)?), context))
}

fn compile(code: &JsString, origin: &Origin, context: &mut Context) -> JsResult<Script> {
    host::compile_script(code.clone(), &origin.engine, context)
        .map_err(|error| origin.syntax_error(error, &code.to_std_string_lossy(), context))
}

pub(super) fn run(
    code: JsString,
    origin: Origin,
    sandbox: Option<Sandbox>,
    options: JsObject,
    compiled: Option<JsObject>,
    context: &mut Context,
) -> JsResult<JsValue> {
    let displays_errors = property(&options, "displayErrors", context)?;
    super::run::run(sandbox.as_ref(), &options, context, |context| {
        let kept = compiled.and_then(|compiled| Some(compiled.downcast_ref::<Compiled>()?.0.clone()));
        let script = kept.map_or_else(|| compile(&code, &origin, context), Ok)?;
        script
            .evaluate(context)
            .map_err(|error| if displays_errors { show_throw_site(error, &origin, context) } else { error })
    })
}

/// Puts the line that threw at the head of the error's stack, if that line is the script's.
fn show_throw_site(error: JsError, origin: &Origin, context: &mut Context) -> JsError {
    match context.last_throw_site() {
        Some(thrown)
            if thrown.site.path.as_deref() == origin.engine.path.as_deref() && !error.is_termination() =>
        {
            let is_first_line = i64::from(thrown.site.line) == i64::from(origin.engine.line_offset) + 1;
            let offset = if is_first_line { origin.engine.column_offset } else { 0 };
            let place = syntax_error::Place {
                name: &origin.filename,
                line: thrown.site.line.into(),
                column: thrown.site.column.saturating_add_signed(offset.saturating_neg()),
                width: 1,
            };
            syntax_error::point_at(error, &thrown.source_line, place, context)
        }
        _ => error,
    }
}

pub(super) fn compile_body(
    code: String,
    parameters: Vec<String>,
    mut origin: Origin,
    sandbox: Option<Sandbox>,
    extensions: Vec<JsValue>,
    context: &mut Context,
) -> JsResult<JsValue> {
    in_realm(sandbox.map(|sandbox| sandbox.realm), context, |context| {
        let names: Vec<&str> = parameters.iter().map(String::as_str).collect();
        let function = host::compile_function(&*code, &names, &origin.engine, context);
        let function = function.map_err(|error| origin.syntax_error(error, &code, context))?;
        if extensions.is_empty() {
            return Ok(function.into());
        }
        // The body has parsed alone, so it cannot break out of this text.
        let scopes: String =
            (0..extensions.len()).map(|index| format!("with (arguments[{index}]) ")).collect();
        let maker = format!("{scopes}return function ({}) {{\n{code}\n}}", names.join(", "));
        origin.engine.line_offset = origin.engine.line_offset.saturating_sub(1);
        host::compile_function(maker, &[], &origin.engine, context)?.call(
            &JsValue::undefined(),
            &extensions,
            context,
        )
    })
}
