//! The builtins that depend on a locale. Each checks its receiver, and only then loads `intl/methods.js`.

use boa_engine::object::builtins::JsDate;
use boa_engine::{JsBigInt, js_error, replace_builtin};
use coil_core::library::{call_export, export};
use coil_core::native::{Context, ContextExt, JsArgs, JsResult, JsString, JsValue, define_lazy, js_string};

use super::collation::Collation;

/// Gives the current realm `Intl` and the `toLocale…` methods.
pub fn install(context: &mut Context) {
    define_lazy(
        &context.global_object(),
        "Intl",
        false,
        |context| export("intl/index.js", "intl", context),
        context,
    );

    let constructors = context.intrinsics().constructors();
    let (date, string) = (constructors.date().prototype(), constructors.string().prototype());
    replace_builtin(
        &constructors.number().prototype(),
        js_string!("toLocaleString"),
        |this, args, context| {
            let number = this.as_number().or_else(|| Some(*this.as_object()?.downcast_ref::<f64>()?));
            let number = number.ok_or_else(
                || js_error!(TypeError: "Number.prototype.toLocaleString requires that 'this' be a Number"),
            )?;
            forward("number", number.into(), args, context)
        },
    );
    replace_builtin(
        &constructors.bigint().prototype(),
        js_string!("toLocaleString"),
        |this, args, context| {
            let number =
                this.as_bigint().or_else(|| Some(this.as_object()?.downcast_ref::<JsBigInt>()?.clone()));
            let number = number.ok_or_else(
                || js_error!(TypeError: "BigInt.prototype.toLocaleString requires that 'this' be a BigInt"),
            )?;
            forward("number", number.into(), args, context)
        },
    );
    replace_builtin(&date, js_string!("toLocaleString"), |this, args, context| {
        forward("dateAndTime", time_of(this, context)?, args, context)
    });
    replace_builtin(&date, js_string!("toLocaleDateString"), |this, args, context| {
        forward("date", time_of(this, context)?, args, context)
    });
    replace_builtin(&date, js_string!("toLocaleTimeString"), |this, args, context| {
        forward("time", time_of(this, context)?, args, context)
    });
    replace_builtin(&string, js_string!("toLocaleUpperCase"), |this, args, context| {
        forward("upperCase", text_of(this, context)?.into(), args, context)
    });
    replace_builtin(&string, js_string!("toLocaleLowerCase"), |this, args, context| {
        forward("lowerCase", text_of(this, context)?.into(), args, context)
    });
    replace_builtin(&string, js_string!("localeCompare"), locale_compare);
}

fn forward(name: &str, receiver: JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    call_export("intl/methods.js", name, &[&[receiver], args].concat(), context)
}

fn time_of(this: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    let date = this.as_object().and_then(|object| JsDate::from_object(object).ok());
    date.ok_or_else(|| js_error!(TypeError: "this is not a Date object."))?.get_time(context)
}

fn text_of(this: &JsValue, context: &mut Context) -> JsResult<JsString> {
    this.require_object_coercible()?.to_string(context)
}

/// Sorts call this for every comparison, so without a locale or options it stays in Rust.
fn locale_compare(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (text, other) = (text_of(this, context)?, args.get_or_undefined(0).to_string(context)?);
    let (locales, options) = (args.get_or_undefined(1), args.get_or_undefined(2));
    if locales.is_undefined() && options.is_undefined() {
        return Ok(context.state::<Collation>().compare(&text, &other).into());
    }
    forward("compare", text.into(), &[other.into(), locales.clone(), options.clone()], context)
}
