//! The flags that take powers of the language away, in the main realm and in each `vm` context.

use boa_engine::property::PropertyDescriptor;
use coil_core::native::{CodedError, Context, ContextExt, function, js_string};
use coil_core::options::ProtoMode;
use coil_core::realm::ForbidsEval;

/// `--disable-proto`, for the current realm.
pub(crate) fn disable_proto(context: &mut Context) {
    let Some(mode) = context.options().globals.disable_proto else { return };
    let prototype = context.intrinsics().constructors().object().prototype();
    // The realm is new, so the property is still configurable.
    _ = prototype.delete_property_or_throw(js_string!("__proto__"), context);
    if mode == ProtoMode::Throw {
        let message = "Accessing Object.prototype.__proto__ has been disallowed with --disable-proto=throw";
        let refuse =
            function("", [], move || Err::<(), _>(CodedError::new("ERR_PROTO_ACCESS", message)), context);
        let accessor = PropertyDescriptor::builder().get(refuse.clone()).set(refuse);
        prototype.insert_property(js_string!("__proto__"), accessor.enumerable(false).configurable(true));
    }
}

/// As on Node, `--disallow-code-generation-from-strings` leaves `vm` to its own options.
pub(crate) fn harden_main_realm(context: &mut Context) {
    disable_proto(context);
    if context.options().globals.forbids_eval {
        context.realm().host_defined_mut().insert(ForbidsEval);
    }
}
