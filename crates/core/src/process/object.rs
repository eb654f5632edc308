//! The `process` object, which a layer above makes and every layer emits events on.

use std::cell::OnceCell;

use crate::native::{Context, ContextExt, JsObject, JsResult, JsString, JsValue, invoke, js_string};

#[derive(Default)]
struct ProcessObject(OnceCell<JsObject>);

/// Says which object is `process`, before any script runs.
pub fn set_object(process: JsObject, context: &mut Context) {
    _ = context.state::<ProcessObject>().0.set(process);
}

/// The object itself, whatever a script has done to the global.
pub fn object(context: &mut Context) -> JsObject {
    context.state::<ProcessObject>().0.get().cloned().expect("the globals are installed before any script")
}

/// `process.emit(name, ...args)`. True if the event had listeners.
pub fn emit(name: &str, args: &[JsValue], context: &mut Context) -> JsResult<bool> {
    let args = [&[JsString::from(name).into()], args].concat();
    Ok(invoke(&object(context), js_string!("emit"), &args, context)?.to_boolean())
}
