//! The `process` object. Members that every program uses are native, and the rest load on first use.

mod identity;
pub(crate) mod interrupt_trace;
pub(crate) mod lifecycle;
mod names;
mod resources;
pub(crate) mod signals;
pub(crate) mod streams;

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{JsSymbol, NativeFunction};
use coil_core::native::{
    Class, Context, ContextExt, Exports, FromArg, Function, IntoJs, JsArgs, JsObject, JsResult, JsValue,
    PathArg, ReadPath, SysContext, SysResult, define_lazy, forwarder, js_string, new_object,
};
use coil_core::permission::{self, Access};
use coil_core::process::{object, set_object};
use coil_core::{NODE_VERSION, door, library};

use super::events;

/// Files of `runtime-js/lib`, each with the methods that it provides.
#[rustfmt::skip]
const FORWARDED: &[(&str, &[&str])] = &[
    ("process/capture.js", &["setUncaughtExceptionCaptureCallback", "hasUncaughtExceptionCaptureCallback"]),
    ("process/credentials.js", &["setuid", "seteuid", "setgid", "setegid", "setgroups", "initgroups"]),
    ("process/methods.js", &[
        "umask", "kill", "cpuUsage", "threadCpuUsage", "resourceUsage", "ref", "unref", "loadEnvFile", "_rawDebug",
        "openStdin", "binding", "execve",
    ]),
    ("process/active.js", &["_getActiveHandles", "_getActiveRequests"]),
    ("module/source-maps.js", &["setSourceMapsEnabled"]),
    ("process/dlopen.js", &["dlopen"]),
    ("process/warnings.js", &["emitWarning"]),
];

const ON_MAIN_THREAD: (&str, &[&str]) = ("inspector/server.js", &["_debugProcess", "_debugEnd"]);

const LAZY: &[(&str, &[&str])] = &[
    ("process/build.js", &["versions", "release", "features", "config"]),
    ("process/env.js", &["env"]),
    ("process/environment-flags.js", &["allowedNodeEnvironmentFlags"]),
    ("process/finalization.js", &["finalization"]),
    ("process/report/index.js", &["report"]),
];

/// What the JavaScript of `process` builds on.
pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    let process = object(exports.context);
    exports.value("process", process);
    exports.value("coilVersion", js_string!(env!("CARGO_PKG_VERSION")));
    exports.value("hasAddons", cfg!(feature = "addons"));
    exports.value("mayLoadAddons", exports.context.settings().may_load_addons());
    exports.value("hasTls", cfg!(feature = "tls"));
    let openssl_version = coil_node_crypto::openssl_version().into_js(exports.context)?;
    exports.value("opensslVersion", openssl_version);
    exports.value("hasInspector", cfg!(feature = "inspector"));
    exports.value("hasIntl", cfg!(feature = "intl"));
    #[cfg(feature = "intl")]
    exports.function("intlVersions", [], coil_node_intl::versions);
    #[cfg(not(feature = "intl"))]
    exports.function("intlVersions", [], Vec::<String>::new);
    exports.value("hasTypeScript", cfg!(feature = "typescript"));
    #[cfg(feature = "sqlite")]
    exports.value("sqliteVersion", js_string!(coil_node_sqlite::version()));
    #[cfg(not(feature = "sqlite"))]
    exports.value("sqliteVersion", false);
    exports.value("isWorker", exports.context.settings().is_worker());
    exports
        .function("getEnv", ["name"], |name: String, context: &mut Context| context.process().env.get(&name));
    exports.function("setEnv", ["name", "value"], |name: String, value: String, context: &mut Context| {
        context.process().env.set(name, value);
        count_environment(context);
    });
    exports.function("deleteEnv", ["name"], |name: String, context: &mut Context| {
        context.process().env.remove(&name);
        count_environment(context);
    });
    exports.function("envEntries", [], |context: &mut Context| context.process().env.entries());
    exports.function("getUmask", [], |context: &mut Context| context.process().umask());
    exports
        .function("setUmask", ["mask"], |mask: u32, context: &mut Context| context.process().set_umask(mask));
    exports.function("isPermitted", ["scope", "path"], is_permitted);
    exports.function("requireInspector", [], |context: &mut Context| {
        permission::require(Access::Inspector, context)
    });
    exports.function("readSource", ["path"], |path: JsValue, context: &mut Context| {
        std::fs::read_to_string(ReadPath::from_arg(&path, "path", context).ok()?).ok()
    });
    exports.function("noteGap", ["message"], |message: String, context: &mut Context| {
        coil_core::diagnostics::Gaps::note(&message, context);
    });
    exports.value("glibcVersion", js_string!(coil_sys::process::glibc_version()));
    exports.function("setTraceSigInt", ["enabled"], interrupt_trace::set);
    lifecycle::define(exports);
    identity::define(exports);
    resources::define(exports);
    signals::define(exports);
    streams::define(exports);
    Ok(())
}

pub(crate) fn create(context: &mut Context) -> JsResult<JsObject> {
    let emitter_prototype = events::class(context)?.1;
    let construct = NativeFunction::from_fn_ptr(|_, _, _| Ok(JsValue::undefined()));
    let prototype = Class::new("process", 0, construct, context).prototype;
    prototype.set_prototype(Some(emitter_prototype));
    let process = JsObject::from_proto_and_data(prototype, OrdinaryObject);
    set_object(process.clone(), context);
    let tag = PropertyDescriptor::builder().value(js_string!("process")).writable(true);
    process.insert_property(JsSymbol::to_string_tag(), tag.enumerable(false).configurable(true));

    let mut members = Exports::new(context);
    describe_invocation(&process, &mut members)?;
    let table = new_object(None, OrdinaryObject, members.context);
    members.value("_events", table);
    members.value("_eventsCount", 0);
    members.raw("nextTick", 1, next_tick);
    members
        .function("cwd", [], |context: &mut Context| context.process().cwd().to_string_lossy().into_owned());
    members.function("chdir", ["directory"], chdir);
    members.function("getBuiltinModule", ["id"], builtin_module);
    lifecycle::add_members(&process, &mut members);
    identity::add_members(&mut members);
    resources::add_members(&mut members)?;
    let is_main = !members.context.settings().is_worker();
    for &(file, names) in FORWARDED.iter().chain(is_main.then_some(&ON_MAIN_THREAD)) {
        for name in names {
            let method = forwarder(file, name, 0, members.context);
            members.value(name, method);
        }
    }
    members.assign_to(&process);

    for &(file, names) in LAZY {
        for &name in names {
            define_lazy(&process, name, true, move |context| library::export(file, name, context), context);
        }
    }
    if context.settings().permissions.is_enforced() {
        let load = |context: &mut Context| library::export("process/permission.js", "permission", context);
        define_lazy(&process, "permission", true, load, context);
    }
    streams::add_accessors(&process, context);
    crate::inspector::add_debug_port(&process, context);
    let get = coil_core::native::function("get", [], coil_loader::source_maps::is_enabled, context);
    let accessor = PropertyDescriptor::builder().get(get).set(JsValue::undefined());
    process.insert_property(js_string!("sourceMapsEnabled"), accessor.enumerable(true).configurable(true));
    let get = coil_core::native::function("get", [], crate::module::load_list, context);
    let accessor = PropertyDescriptor::builder().get(get).set(JsValue::undefined());
    process.insert_property(js_string!("moduleLoadList"), accessor.enumerable(true).configurable(true));
    signals::follow_listeners(&process, context)?;
    if !context.options().errors.no_warnings {
        let print = forwarder("process/warnings.js", "onWarning", 1, context);
        events::on(&process.clone().into(), &[js_string!("warning").into(), print.into()], context)?;
    }
    Ok(process)
}

fn describe_invocation(process: &JsObject, members: &mut Exports<'_>) -> JsResult<()> {
    let core = members.context.core().clone();
    let settings = &core.settings;
    let executable = settings.executable.as_ref().map_or("coil".into(), |path| path.to_string_lossy());
    let argv0 = names::argv0(&executable, members.context);
    let argv =
        std::iter::once(&*executable).chain(settings.args.iter().map(String::as_str)).collect::<Vec<_>>();
    let (argv, exec_argv) =
        (argv.into_js(members.context)?, settings.options.words().to_vec().into_js(members.context)?);
    let arch = match std::env::consts::ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    };
    names::add_accessors(process, &argv0, members.context);
    members.value("version", js_string!(format!("v{NODE_VERSION}")));
    members.value("arch", js_string!(arch));
    members.value("platform", js_string!(std::env::consts::OS.replace("macos", "darwin")));
    members.value("argv", argv);
    members.value("argv0", js_string!(&*argv0));
    members.value("execArgv", exec_argv);
    members.value("execPath", js_string!(&*executable));
    members.value("pid", std::process::id());
    // These exist only when their flags are given.
    let errors = &settings.options.errors;
    let switches = [
        ("noDeprecation", errors.no_deprecation),
        ("noProcessWarnings", errors.no_warnings),
        ("throwDeprecation", errors.throw_deprecation),
        ("traceDeprecation", errors.trace_deprecation),
        ("traceProcessWarnings", errors.trace_warnings),
    ];
    for (property, _) in switches.into_iter().filter(|(_, is_on)| *is_on) {
        members.value(property, true);
    }
    Ok(())
}

fn next_tick(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Function(callback) = Function::from_arg(args.get_or_undefined(0), "callback", context)?;
    door::next_tick(callback, &args[1..], context);
    Ok(JsValue::undefined())
}

fn chdir(directory: String, context: &mut Context) -> JsResult<SysResult<()>> {
    lifecycle::refuse_in_worker("process.chdir()", context)?;
    let from = PathArg::new(context.process().cwd(), context);
    let to = ReadPath::check(PathArg::new(directory.into(), context), context)?;
    Ok(context.process().chdir(&to).syscall("chdir").paths(&from, &to))
}

fn builtin_module(id: String, context: &mut Context) -> JsResult<Option<JsValue>> {
    let name = match id.strip_prefix("node:") {
        Some(name) => library::is_public(name).then_some(name),
        None => library::PUBLIC_MODULES.contains(&&*id).then_some(&*id),
    };
    name.map(|name| library::require(name, context)).transpose()
}

/// `process.permission.has`. With no path, it asks about the whole file system or network.
fn is_permitted(scope: String, path: Option<PathArg>, context: &mut Context) -> bool {
    let endpoint = path.as_ref().and_then(|it| it.given().to_str()?.parse().ok());
    let path = path.as_deref().unwrap_or("/".as_ref());
    let allows = |access| context.settings().permissions.allows(access, &context.process().cwd());
    match &*scope {
        "fs" => allows(Access::Read(path)) && allows(Access::Write(path)),
        "fs.read" => allows(Access::Read(path)),
        "fs.write" => allows(Access::Write(path)),
        "net" => allows(endpoint.as_ref().map_or(Access::Net, Access::Endpoint)),
        "child" => allows(Access::ChildProcess),
        "addon" => allows(Access::Addon),
        "worker" => allows(Access::Worker),
        "inspector" => allows(Access::Inspector),
        "wasi" => allows(Access::Wasi),
        _ => false,
    }
}

fn count_environment(context: &mut Context) {
    #[derive(Default)]
    struct Counted(boa_gc::ExternalBytes);
    let bytes = context.process().env.bytes();
    context.state::<Counted>().0.set(bytes);
}
