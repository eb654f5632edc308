//! `bind`, and the functions that it makes.

use boa_gc::{Finalize, Trace};

use crate::{
    Context, JsArgs, JsData, JsExpect, JsObject, JsResult, JsString, JsValue, js_error, js_string,
    object::internal_methods::{InternalObjectMethods, ORDINARY_INTERNAL_METHODS},
    string::StaticJsStrings,
};

/// The data of a bound function.
#[derive(Debug, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub struct BoundFunction {
    target: JsObject,
    this: JsValue,
    args: Box<[JsValue]>,
}

impl JsData for BoundFunction {
    fn internal_methods(&self) -> &'static InternalObjectMethods {
        static CALLABLE: InternalObjectMethods =
            InternalObjectMethods { __call__: call, ..ORDINARY_INTERNAL_METHODS };
        static CONSTRUCTOR: InternalObjectMethods =
            InternalObjectMethods { __call__: call, __construct__: construct, ..ORDINARY_INTERNAL_METHODS };
        if self.target.is_constructor() { &CONSTRUCTOR } else { &CALLABLE }
    }
}

impl BoundFunction {
    /// The function that it calls.
    #[must_use]
    pub const fn target_function(&self) -> &JsObject {
        &self.target
    }

    pub(crate) const fn this(&self) -> &JsValue {
        &self.this
    }

    /// The arguments that come before the caller's.
    pub(crate) fn args(&self) -> &[JsValue] {
        &self.args
    }
}

fn call(function: &JsObject, _: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    context.check_native_stack()?;
    let bound =
        function.immutable_data::<BoundFunction>().js_expect("only a bound function has this method")?;
    match bound.args() {
        [] => bound.target.call(&bound.this, args, context),
        first => bound.target.call(&bound.this, &[first, args].concat(), context),
    }
}

fn construct(
    function: &JsObject,
    args: &[JsValue],
    new_target: &JsObject,
    context: &mut Context,
) -> JsResult<JsObject> {
    context.check_native_stack()?;
    let bound =
        function.immutable_data::<BoundFunction>().js_expect("only a bound function has this method")?;
    let new_target = if new_target == function { &bound.target } else { new_target };
    bound.target.construct(&[bound.args(), args].concat(), Some(new_target), context)
}

/// The `length` of `target` less that of `bound` arguments, and its `name`.
fn read_length_and_name(
    target: &JsObject,
    bound: usize,
    context: &mut Context,
) -> JsResult<(JsValue, JsString)> {
    let has_length = target.has_own_property(StaticJsStrings::LENGTH, context)?;
    let length = if has_length { target.get(StaticJsStrings::LENGTH, context)?.number() } else { None };
    let length = length.map(|length| length.trunc() - bound as f64).filter(|left| *left > 0.0).unwrap_or(0.0);
    let name = target.get(js_string!("name"), context)?.as_string().unwrap_or_default();
    Ok((JsValue::float(length).narrowed(), name))
}

pub(super) fn bind(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let target =
        this.as_callable().ok_or_else(|| js_error!(TypeError: "Bind must be called on a function"))?;
    let (this, args) = (args.get_or_undefined(0).clone(), args.get(1..).unwrap_or_default());
    let prototype = target.__get_prototype_of__(context)?;

    let (length, name) = match target.as_untouched_function() {
        Some(function) => (function.length().saturating_sub(args.len() as u32).into(), function.name()),
        None => read_length_and_name(&target, args.len(), context)?,
    };
    let name =
        js_string!("bound ").append(&name).ok_or_else(|| js_error!(RangeError: "Invalid string length"))?;

    boa_gc::note_list::<JsValue>(args.len());
    let data = BoundFunction { target, this, args: args.into() };
    let function = context.intrinsics().templates().function().create(data, [length, name.into()]);
    if function.prototype() != prototype {
        function.set_prototype(prototype);
    }
    Ok(function.into())
}
