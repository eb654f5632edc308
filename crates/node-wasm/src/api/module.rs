//! `WebAssembly.Module`, and the functions of the namespace that make one.

use std::sync::Arc;

use boa_engine::host::{Kind as ObjectKind, kind};
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Finalize, Trace, js_error};
use boa_gc::{ExternalBytes, Gc};
use coil_core::clone::Portable;
use coil_core::library::call_export;
use coil_core::memory::Charge;
use coil_core::native::{
    Completion, Context, IntoJs, JsArgs, JsObject, JsResult, JsString, JsValue, View, array_buffer,
    js_string, object, raw_function, submit,
};
use coil_core::realm::{ForbidsWasm, in_realm};
use coil_core::resource::{Kind, Resource};
use coil_loop::JobKind;

use super::arguments::elements;
use super::instance::{InstanceState, import_object};
use super::{ErrorClass, Interface, Method, as_not_implemented, error, new_object, object_for, state_of};
use crate::compile::{self, Builtins, Cache, Compiled};
use crate::link::kind_of;

const MOST_BUILTIN_SETS: u32 = 1000;

const COMPILE: Method = ("compile", 1, |_, args, context| {
    promise_of(compile_later("WebAssembly.compile()", args, context), context)
});
const INSTANTIATE: Method = ("instantiate", 1, |_, args, context| {
    promise_of(instantiate_later("WebAssembly.instantiate()", args, context), context)
});

// What the streaming functions call once they have the bytes. Errors name the function that the script called.
const COMPILE_STREAMED: Method = ("compile", 1, |_, args, context| {
    promise_of(compile_later("WebAssembly.compileStreaming()", args, context), context)
});
const INSTANTIATE_STREAMED: Method = ("instantiate", 1, |_, args, context| {
    promise_of(instantiate_later("WebAssembly.instantiateStreaming()", args, context), context)
});

pub(super) const FUNCTIONS: &[Method] = &[COMPILE, ("validate", 1, validate), INSTANTIATE];

pub(super) const STREAMING_FUNCTIONS: &[Method] = &[
    ("compileStreaming", 1, |_, args, context| stream(COMPILE_STREAMED, args, context)),
    ("instantiateStreaming", 1, |_, args, context| stream(INSTANTIATE_STREAMED, args, context)),
];

#[derive(Finalize, Trace)]
pub(crate) struct ModuleState {
    #[unsafe_ignore_trace]
    pub(crate) compiled: Arc<Compiled>,
    charge: ExternalBytes,
}

impl ModuleState {
    fn new(compiled: Arc<Compiled>) -> Self {
        Self { charge: ExternalBytes::new(compiled.bytes()), compiled }
    }

    fn from_outcome(api: &str, outcome: Result<Compiled, String>, context: &mut Context) -> JsResult<Self> {
        let compiled = outcome.map_err(|reason| {
            let error = error(ErrorClass::Compile, &format!("{api}: {reason}"), context);
            if reason == compile::NO_LEGACY_EXCEPTIONS {
                as_not_implemented(error, &reason, context)
            } else {
                error
            }
        })?;
        Ok(Self::new(Arc::new(compiled)))
    }

    pub(super) fn of_argument(api: &str, args: &[JsValue]) -> JsResult<Gc<Self>> {
        let module = state_of(args.get_or_undefined(0));
        module.ok_or_else(|| js_error!(TypeError: "{}: Argument 0 must be a WebAssembly.Module", api))
    }

    pub(super) fn portable(&self) -> Portable {
        let compiled = self.compiled.clone();
        Arc::new(move |context| Ok(new_object(Self::new(compiled.clone()), context)))
    }
}

impl Interface for ModuleState {
    const NAME: &'static str = "Module";
    const STATICS: &'static [Method] =
        &[("imports", 1, imports), ("exports", 1, exports), ("customSections", 2, custom_sections)];

    fn construct(api: &str, args: &[JsValue], context: &mut Context) -> JsResult<Self> {
        let work = prepare(api, args.get_or_undefined(0), args.get_or_undefined(1), context)?;
        Self::from_outcome(api, work(), context)
    }
}

fn is_source(value: &JsValue) -> bool {
    value.as_object().is_some_and(|it| {
        matches!(kind(&it), ObjectKind::ArrayBuffer | ObjectKind::TypedArray | ObjectKind::DataView)
    })
}

fn source_bytes(api: &str, value: &JsValue) -> JsResult<Vec<u8>> {
    let view = View::of(value).filter(|_| is_source(value));
    Ok(view
        .ok_or_else(|| js_error!(TypeError: "{}: Argument 0 must be a buffer source", api))?
        .read(<[u8]>::to_vec))
}

fn builtins(options: &JsValue, context: &mut Context) -> JsResult<Builtins> {
    let Some(options) = options.as_object() else { return Ok(Builtins::default()) };
    let sets = match options.get(js_string!("builtins"), context)?.as_object() {
        Some(list) => elements(&list, MOST_BUILTIN_SETS, context)?.unwrap_or_default(),
        None => Vec::new(),
    };
    let constants = options.get(js_string!("importedStringConstants"), context)?.as_string();
    Ok(Builtins {
        has_strings: sets.iter().any(|name| name.as_string().is_some_and(|name| name == "js-string")),
        string_constants: constants.map(|name| name.to_std_string_lossy()),
    })
}

/// Checks the arguments, and gives the work of compiling, which can move to the pool.
fn prepare(
    api: &str,
    source: &JsValue,
    options: &JsValue,
    context: &mut Context,
) -> JsResult<impl FnOnce() -> Result<Compiled, String> + Send + use<>> {
    if context.realm().host_defined().has::<ForbidsWasm>() {
        return Err(error(
            ErrorClass::Compile,
            &format!("{api}: Wasm code generation disallowed by embedder"),
            context,
        ));
    }
    let bytes = source_bytes(api, source)?;
    let (charge, builtins, cache) =
        (Charge::new(bytes.len(), context)?, builtins(options, context)?, Cache::of(context));
    Ok(move || {
        let _charge = charge;
        compile::compile(&bytes, builtins, cache)
    })
}

/// Compiles on the pool. The promise gets what `finish` makes of the module, in the current realm.
fn on_pool(
    api: &'static str,
    source: &JsValue,
    options: &JsValue,
    finish: impl FnOnce(Gc<ModuleState>, &mut Context) -> JsResult<JsValue> + 'static,
    context: &mut Context,
) -> JsResult<JsPromise> {
    let (work, realm) = (prepare(api, source, options, context)?, context.realm().clone());
    let (completion, promise) = Completion::promise(Resource::new(Kind::WasmCompile, context), context);
    let finish = move |outcome, context: &mut Context| {
        in_realm(Some(realm), context, |context| {
            finish(Gc::new(ModuleState::from_outcome(api, outcome, context)?), context)
        })
    };
    submit(JobKind::Ordinary, work, finish, completion, context);
    Ok(promise)
}

/// These functions reject where others would throw.
fn promise_of(started: JsResult<JsPromise>, context: &mut Context) -> JsResult<JsValue> {
    started.or_else(|error| JsPromise::reject(error, context)).map(Into::into)
}

fn compile_later(api: &'static str, args: &[JsValue], context: &mut Context) -> JsResult<JsPromise> {
    let finish = |module, context: &mut Context| Ok(object_for(module, context).into());
    on_pool(api, args.get_or_undefined(0), args.get_or_undefined(1), finish, context)
}

fn instantiate_later(api: &'static str, args: &[JsValue], context: &mut Context) -> JsResult<JsPromise> {
    let source = args.get_or_undefined(0);
    if let Some(module) = state_of::<ModuleState>(source) {
        let instance = InstanceState::new(api, &module, import_object(api, args)?, context)?;
        return JsPromise::resolve(new_object(instance, context), context);
    }
    if !is_source(source) {
        return Err(
            js_error!(TypeError: "{}: Argument 0 must be a buffer source or a WebAssembly.Module object", api),
        );
    }
    let imports = import_object(api, args)?;
    let finish = move |module: Gc<ModuleState>, context: &mut Context| {
        let instance = new_object(InstanceState::new(api, &module, imports, context)?, context);
        let pair = [("module", object_for(module, context).into()), ("instance", instance.into())];
        object(pair, context).map(Into::into)
    };
    on_pool(api, source, args.get_or_undefined(2), finish, context)
}

fn validate(_: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    Ok(compile::is_valid(&source_bytes("WebAssembly.validate()", args.get_or_undefined(0))?).into())
}

/// Reads a `Response`, and passes its bytes to another function of the namespace.
fn stream((name, length, body): Method, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let finish = raw_function(name, length, body, context);
    let promise =
        call_export("wasm/streaming.js", "fromResponse", &[&[finish.into()], args].concat(), context)?;
    JsPromise::resolve(promise, context).map(Into::into)
}

fn text(text: &str) -> JsValue {
    JsString::from(text).into()
}

fn imports(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let module = ModuleState::of_argument("WebAssembly.Module.imports()", args)?;
    let needed = module.compiled.module.imports().filter(|import| !module.compiled.builtins.supply(import));
    let described = needed.map(|it| {
        object(
            [("module", text(it.module())), ("name", text(it.name())), ("kind", text(kind_of(&it.ty())))],
            context,
        )
    });
    described.collect::<JsResult<Vec<JsObject>>>()?.into_js(context)
}

fn exports(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let module = ModuleState::of_argument("WebAssembly.Module.exports()", args)?;
    let exports = module.compiled.outline.exports.iter();
    let described = exports.map(|it| object([("name", text(&it.name)), ("kind", text(it.kind))], context));
    described.collect::<JsResult<Vec<JsObject>>>()?.into_js(context)
}

fn custom_sections(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    const API: &str = "WebAssembly.Module.customSections()";
    let module = ModuleState::of_argument(API, args)?;
    let name = args.get(1).filter(|name| !name.is_undefined());
    let name =
        name.ok_or_else(|| js_error!(TypeError: "{}: Argument 1 is required", API))?.to_string(context)?;
    let sections = module.compiled.outline.custom_sections.iter();
    let found = sections.filter(|(own, _)| name == own.as_str());
    let buffers = found.map(|(_, data)| array_buffer(data, context).map(JsValue::from));
    buffers.collect::<JsResult<Vec<_>>>()?.into_js(context)
}
