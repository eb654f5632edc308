//! `eval`.

use coil_compiler::EvalPlace;

use super::{BuiltInBuilder, BuiltInObject, IntrinsicObject, function::OrdinaryFunction};
use crate::{
    Context, JsArgs, JsObject, JsResult, JsString, JsValue,
    context::intrinsics::Intrinsics,
    host::compile::thrown,
    realm::Realm,
    string::StaticJsStrings,
    vm::{Code, Scope, Unit},
};

pub(crate) struct Eval;

impl IntrinsicObject for Eval {
    fn init(realm: &Realm) {
        let indirect = |_: &JsValue, args: &[JsValue], context: &mut Context| {
            evaluate(args.get_or_undefined(0), None, None, context)
        };
        BuiltInBuilder::callable_with_intrinsic::<Self>(realm, indirect).name(Self::NAME).length(1).build();
    }

    fn get(intrinsics: &Intrinsics) -> JsObject {
        intrinsics.objects().eval().into()
    }
}

impl BuiltInObject for Eval {
    const NAME: JsString = StaticJsStrings::EVAL;
}

/// A direct `eval` has a `place`, and the `scope` that is current there.
pub(crate) fn evaluate(
    source: &JsValue,
    place: Option<&EvalPlace>,
    scope: Option<Scope>,
    context: &mut Context,
) -> JsResult<JsValue> {
    let Some(text) = source.as_string() else { return Ok(source.clone()) };
    context.host_hooks().ensure_can_compile_strings(
        context.realm().clone(),
        &[],
        &text,
        place.is_some(),
        context,
    )?;
    let script = context
        .compiling(None, None, |interrupt| coil_compiler::compile_eval(text, place, interrupt))?
        .map_err(thrown)?;
    context.declare_globals(&script.globals, true)?;
    let code = Code::new(script.body, Unit::of_eval(context));
    context.report_script(&code);
    let body = OrdinaryFunction::create(code, scope);
    body.call(&context.realm().global_object().clone().into(), &[], context)
}
