//! `WebAssembly.Instance`.

use boa_engine::{Finalize, Trace, js_error};
use boa_gc::Gc;
use coil_core::native::{Context, JsArgs, JsObject, JsResult, JsValue, RawFunction};

use super::{Interface, ModuleState, receiver};
use crate::link;

#[derive(Finalize, Trace)]
pub(super) struct InstanceState {
    exports: JsObject,
}

impl InstanceState {
    pub(super) fn new(
        api: &str,
        module: &Gc<ModuleState>,
        imports: Option<JsObject>,
        context: &mut Context,
    ) -> JsResult<Self> {
        Ok(Self { exports: link::instantiate(api, module, imports.as_ref(), context)? })
    }
}

pub(super) fn import_object(api: &str, args: &[JsValue]) -> JsResult<Option<JsObject>> {
    match args.get_or_undefined(1) {
        imports if imports.is_undefined() || imports.is_object() => Ok(imports.as_object()),
        _ => Err(js_error!(TypeError: "{}: Argument 1 must be an object", api)),
    }
}

impl Interface for InstanceState {
    const NAME: &'static str = "Instance";
    const ACCESSORS: &'static [(&'static str, RawFunction, Option<RawFunction>)] = &[(
        "exports",
        |this, _, _| Ok(receiver::<Self>(this, "WebAssembly.Instance.exports()")?.exports.clone().into()),
        None,
    )];

    fn construct(api: &str, args: &[JsValue], context: &mut Context) -> JsResult<Self> {
        Self::new(api, &ModuleState::of_argument(api, args)?, import_object(api, args)?, context)
    }
}
