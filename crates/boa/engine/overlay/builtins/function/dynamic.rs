//! `new Function`, and its async and generator kin.

use super::{BuiltInFunctionObject, OrdinaryFunction};
use crate::{
    Context, JsObject, JsResult, JsString, JsValue,
    context::intrinsics::StandardConstructors,
    host::compile::thrown,
    js_error, js_string,
    object::internal_methods::get_prototype_from_constructor,
    vm::{Code, Unit},
};

fn joined(parts: impl IntoIterator<Item = JsString>) -> JsResult<JsString> {
    let text = parts.into_iter().try_fold(JsString::default(), |text, part| text.append(&part));
    text.ok_or_else(|| js_error!(RangeError: "Invalid string length"))
}

impl BuiltInFunctionObject {
    /// `constructor` stands in for `new_target` if there is none.
    pub(crate) fn create_dynamic_function(
        constructor: JsObject,
        new_target: &JsValue,
        args: &[JsValue],
        is_async: bool,
        is_generator: bool,
        context: &mut Context,
    ) -> JsResult<JsObject> {
        let (head, class): (_, fn(&_) -> &_) = match (is_async, is_generator) {
            (false, false) => (js_string!("(function anonymous("), StandardConstructors::function),
            (true, false) => (js_string!("(async function anonymous("), StandardConstructors::async_function),
            (false, true) => (js_string!("(function* anonymous("), StandardConstructors::generator_function),
            (true, true) => {
                (js_string!("(async function* anonymous("), StandardConstructors::async_generator_function)
            }
        };
        let mut parameters = args.iter().map(|part| part.to_string(context)).collect::<JsResult<Vec<_>>>()?;
        let body = parameters.pop().unwrap_or_default();
        context.host_hooks().ensure_can_compile_strings(
            context.realm().clone(),
            &parameters,
            &body,
            false,
            context,
        )?;

        let listed = parameters.into_iter().flat_map(|parameter| [js_string!(","), parameter]).skip(1);
        let opening = joined([head].into_iter().chain(listed).chain([js_string!("\n")]))?;
        let (parameters_end, text) =
            (opening.len() as u32, joined([opening, js_string!(") {\n"), body, js_string!("\n})")])?);
        let compiled = context.compiling(None, None, |interrupt| {
            coil_compiler::compile_dynamic_function(text, parameters_end, interrupt)
        })?;
        let code = Code::new(compiled.map_err(thrown)?, Unit::of_eval(context));
        context.report_script(&code);
        let function = OrdinaryFunction::create(code, None);

        let new_target = if new_target.is_undefined() { constructor.into() } else { new_target.clone() };
        let prototype = Some(get_prototype_from_constructor(&new_target, class, context)?);
        if function.prototype() != prototype {
            function.set_prototype(prototype);
        }
        Ok(function)
    }
}
