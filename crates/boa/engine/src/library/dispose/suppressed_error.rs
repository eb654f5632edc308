//! `SuppressedError`.

use crate::builtins::BuiltInConstructor;
use crate::builtins::error::Error;
use crate::library::{define, library};
use crate::realm::Realm;
use crate::{Context, JsArgs, JsResult, JsValue, js_string};

pub(super) fn install(realm: &Realm) -> define::Class {
    let class = define::Class::new(realm, js_string!("SuppressedError"), 3, construct);
    let error = realm.intrinsics().constructors().error();
    class.constructor.set_prototype(Some(error.constructor()));
    class.prototype.set_prototype(Some(error.prototype()));
    define::hidden(&class.prototype, js_string!("name"), class.name.clone());
    define::hidden(&class.prototype, js_string!("message"), js_string!());
    class
}

fn construct(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let own = library(context).disposal.suppressed_error.constructor.clone().into();
    let new_target = if new_target.is_undefined() { &own } else { new_target };
    let instance = Error::constructor(new_target, std::slice::from_ref(args.get_or_undefined(2)), context)?;
    if let Some(instance) = instance.as_object() {
        define::hidden(&instance, js_string!("error"), args.get_or_undefined(0).clone());
        define::hidden(&instance, js_string!("suppressed"), args.get_or_undefined(1).clone());
    }
    Ok(instance)
}

pub(super) fn during_disposal(
    error: JsValue,
    suppressed: JsValue,
    context: &mut Context,
) -> JsResult<JsValue> {
    construct(
        &JsValue::undefined(),
        &[error, suppressed, js_string!("An error was suppressed during disposal").into()],
        context,
    )
}
