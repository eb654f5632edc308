//! `CompileError`, `LinkError` and `RuntimeError`.

use boa_engine::NativeFunction;
use coil_core::clone::Marks;
use coil_core::diagnostics::Gaps;
use coil_core::native::{
    Context, ContextExt, JsError, JsObject, JsResult, JsString, JsValue, define_method, js_string,
};

use super::{Registry, add_constructor, intrinsics};

#[derive(Clone, Copy)]
pub(crate) enum ErrorClass {
    Compile,
    Link,
    Runtime,
}

impl ErrorClass {
    pub(super) const ALL: [Self; 3] = [Self::Compile, Self::Link, Self::Runtime];

    fn name(self) -> &'static str {
        ["CompileError", "LinkError", "RuntimeError"][self as usize]
    }

    fn construct(self, new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let new_target =
            new_target.as_object().unwrap_or_else(|| intrinsics(context).errors[self as usize].clone());
        let base = context.intrinsics().constructors().error().constructor();
        base.construct(args, Some(&new_target), context).map(Into::into)
    }
}

/// Returns the constructor.
pub(super) fn add_class(class: ErrorClass, namespace: &JsObject, context: &Context) -> JsObject {
    let body = NativeFunction::from_copy_closure(move |new_target, args, context| {
        class.construct(new_target, args, context)
    });
    let (constructor, prototype) = add_constructor(namespace, class.name(), body, context);
    let base = context.intrinsics().constructors().error();
    constructor.set_prototype(Some(base.constructor()));
    prototype.set_prototype(Some(base.prototype()));
    define_method(&prototype, js_string!("name"), JsString::from(class.name()));
    define_method(&prototype, js_string!("message"), js_string!());
    constructor
}

#[cold]
pub(crate) fn error(class: ErrorClass, message: &str, context: &mut Context) -> JsError {
    let made = class.construct(&JsValue::undefined(), &[JsString::from(message).into()], context);
    made.map_or_else(|failure| failure, JsError::from_opaque)
}

/// Gives `error` the code of what Coil does not implement.
#[cold]
pub(crate) fn as_not_implemented(error: JsError, reason: &str, context: &mut Context) -> JsError {
    Gaps::note(reason, context);
    let object = error.as_opaque().and_then(JsValue::as_object);
    let code = js_string!("ERR_COIL_NOT_IMPLEMENTED");
    object.and_then(|it| it.create_data_property(js_string!("code"), code, context).err()).unwrap_or(error)
}

#[cold]
pub(crate) fn trap(message: &str, context: &mut Context) -> JsError {
    let error = error(ErrorClass::Runtime, message, context);
    error.as_opaque().and_then(|value| mark_as_trap(value, context).err()).unwrap_or(error)
}

/// No handler in a module catches a trap, even one that has passed through JavaScript.
pub(crate) fn mark_as_trap(error: &JsValue, context: &mut Context) -> JsResult<()> {
    Marks::add(&context.state::<Registry>().traps, error, context)
}

pub(crate) fn is_trap(error: &JsValue, context: &mut Context) -> JsResult<bool> {
    error
        .as_object()
        .map_or(Ok(false), |error| Marks::includes(&context.state::<Registry>().traps, &error, context))
}
