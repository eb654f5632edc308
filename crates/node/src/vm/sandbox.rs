//! The realms behind `vm` contexts.

use std::cell::Cell;
use std::rc::Rc;

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::realm::Realm;
use boa_engine::{Finalize, JsData, NativeFunction, Trace, host};
use coil_core::door::realm_jobs;
use coil_core::native::{
    Context, ContextExt, FromArg, JsObject, JsResult, JsString, JsValue, define_method, function,
    invalid_arg_type, js_string, new_object,
};
use coil_core::realm::{ForbidsEval, ForbidsWasm, in_realm};
use coil_loader::vm_modules::RealmOrigin;

/// A context has a `console` of its own, which on Node speaks only to the inspector.
const CONSOLE_METHODS: [&str; 22] = [
    "assert",
    "clear",
    "count",
    "countReset",
    "debug",
    "dir",
    "dirxml",
    "error",
    "group",
    "groupCollapsed",
    "groupEnd",
    "info",
    "log",
    "profile",
    "profileEnd",
    "table",
    "time",
    "timeEnd",
    "timeLog",
    "timeStamp",
    "trace",
    "warn",
];

#[derive(Clone, Finalize, JsData, Trace)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct Sandbox {
    pub(crate) realm: Realm,
}

/// What `v8.setFlagsFromString` last said about `--expose-gc`.
#[derive(Default)]
pub(crate) struct GcIsExposed(pub Cell<Option<bool>>);

/// Each realm of a context holds a share of the runtime's one token, so the shares count the living realms.
#[derive(Clone, Default, Finalize, JsData, Trace)]
struct RealmToken(#[unsafe_ignore_trace] Rc<()>);

/// The main realm, and those of the contexts that have not been collected.
pub(crate) fn realm_count(context: &mut Context) -> usize {
    Rc::strong_count(&context.state::<RealmToken>().0)
}

impl Sandbox {
    /// Returns the handle and the global object, which forwards to `sandbox` if there is one.
    pub(super) fn create(
        sandbox: Option<JsObject>,
        allows_eval: bool,
        allows_wasm: bool,
        has_own_microtasks: bool,
        origin: JsObject,
        context: &mut Context,
    ) -> JsResult<(JsObject, JsObject)> {
        let realm = match sandbox {
            Some(sandbox) => host::create_sandbox_realm(sandbox, context)?,
            None => context.create_realm()?,
        };
        realm.host_defined_mut().insert(RealmToken::clone(&context.state::<RealmToken>()));
        realm.host_defined_mut().insert(RealmOrigin(origin));
        if has_own_microtasks {
            realm_jobs::separate(&realm, context);
        }
        if !allows_eval {
            realm.host_defined_mut().insert(ForbidsEval);
        }
        if !allows_wasm {
            realm.host_defined_mut().insert(ForbidsWasm);
        }
        let has_gc = context.state::<GcIsExposed>().0.get().unwrap_or(context.options().process.expose_gc);
        let global = in_realm(Some(realm.clone()), context, |context| {
            let (global, console) =
                (context.global_object(), JsObject::with_object_proto(context.intrinsics()));
            for name in CONSOLE_METHODS {
                let report = NativeFunction::from_copy_closure(move |_, args, context| {
                    crate::inspector::report_console(name, args, context).map(|()| JsValue::undefined())
                });
                let method = FunctionObjectBuilder::new(context.realm(), report).name(name).build();
                define_method(&console, JsString::from(name), method);
            }
            define_method(&global, js_string!("console"), console);
            if has_gc {
                define_method(
                    &global,
                    js_string!("gc"),
                    function("gc", [], Context::collect_garbage, context),
                );
            }
            crate::hardening::disable_proto(context);
            #[cfg(feature = "intl")]
            coil_node_intl::install(context);
            #[cfg(feature = "wasm")]
            coil_node_wasm::install(context);
            global
        });
        Ok((new_object(None, Self { realm }, context), global))
    }
}

impl FromArg for Sandbox {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        let sandbox = value.as_object().and_then(|object| Some(object.downcast_ref::<Self>()?.clone()));
        sandbox.ok_or_else(|| invalid_arg_type(name, &["Context"], value, context))
    }
}
