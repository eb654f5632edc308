//! Opening an addon's file, and making an instance of it.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::error::Error;
use std::ffi::{CString, c_char, c_int, c_uint};
use std::path::Path;
use std::sync::Mutex;

use coil_core::mutex::lock;
use coil_core::native::{CodedError, Context, ContextExt, FromArg, IntoError, JsResult, JsValue, ReadPath};
use libloading::os::unix::{Library, RTLD_LAZY, RTLD_NOW};
use url::Url;

use crate::abi::Value;
use crate::env::{DEFAULT_VERSION, EXPERIMENTAL_VERSION, Env, EnvPtr, VERSION};

/// `napi_addon_register_func`.
type Register = extern "C" fn(EnvPtr, Value) -> Value;

/// The start of `napi_module`.
#[repr(C)]
struct Module {
    version: c_int,
    flags: c_uint,
    filename: *const c_char,
    register: Option<Register>,
}

thread_local! {
    /// What the file that is being opened has given to `napi_module_register`.
    static ANNOUNCED: Cell<Option<Option<Register>>> = const { Cell::new(None) };
}

/// The same, by the handle of each file. A file announces itself only the first time that the process opens it.
static REGISTERED: Mutex<BTreeMap<usize, Option<Register>>> = Mutex::new(BTreeMap::new());

#[unsafe(no_mangle)]
extern "C" fn napi_module_register(module: Option<&Module>) {
    ANNOUNCED.set(module.map(|module| module.register));
}

/// Runs the addon's initializer on `exports`, and gives what that returns.
pub fn load(
    exports: JsValue,
    filename: JsValue,
    flags: Option<i32>,
    context: &mut Context,
) -> JsResult<JsValue> {
    if !context.settings().may_load_addons() {
        let message = "Cannot load native addon because loading addons is disabled.";
        return Err(CodedError::new("ERR_DLOPEN_DISABLED", message).into_error(context));
    }
    let path = ReadPath::from_arg(&filename, "filename", context)?;
    context.process().publish_env();
    let (register, version) = open(&path, flags.unwrap_or(RTLD_LAZY))
        .map_err(|message| CodedError::new("ERR_DLOPEN_FAILED", message).into_error(context))?;
    let path = context.process().cwd().join(&path);
    let url = Url::from_file_path(&path).map(String::from).unwrap_or_default();
    let env = Env::new(name_of(&path), CString::new(url).unwrap_or_default(), version, context);
    env.addons.enter(context, || register(env.pointer(), Value::of(&exports)))
}

/// The addon's initializer and version. The file is never closed, since its threads may outlive any runtime.
fn open(path: &Path, flags: c_int) -> Result<(Register, i32), String> {
    // SAFETY: the symbol is only looked up.
    if unsafe { Library::this().get::<*const ()>("napi_module_register") }.is_err() {
        return Err(
            "This program does not export Node-API. See Builder::allow_addons for how to link it.".into()
        );
    }
    let mut registered = lock(&REGISTERED);
    ANNOUNCED.take();
    let handle = bind(path, flags)?.into_raw();
    if let Some(register) = ANNOUNCED.take() {
        registered.insert(handle.addr(), register);
    }
    // SAFETY: the handle has just come from a library, and the types are those that `node_api.h` declares.
    let (exported, version) = unsafe {
        let library = std::mem::ManuallyDrop::new(Library::from_raw(handle));
        let version = library.get::<extern "C" fn() -> i32>("node_api_module_get_api_version_v1");
        let register = library.get::<Register>("napi_register_module_v1");
        (register.ok().map(|register| *register), version.map_or(DEFAULT_VERSION, |version| version()))
    };
    if version > VERSION && version != EXPERIMENTAL_VERSION {
        return Err(format!(
            "{} requires Node-API version {version}, but Coil has {VERSION}.",
            path.display()
        ));
    }
    match (registered.get(&handle.addr()), exported) {
        (Some(&Some(register)), _) | (None, Some(register)) => Ok((register, version)),
        (Some(None), _) => Err("Module has no declared entry point.".into()),
        (None, None) => Err(format!("Module did not self-register: '{}'.", path.display())),
    }
}

/// Binds every symbol at once, since one that is bound lazily and is missing ends the process when it is called.
fn bind(path: &Path, flags: c_int) -> Result<Library, String> {
    let open = |flags| {
        // SAFETY: this runs the addon's constructors. Whoever allowed addons trusts them.
        let opened = unsafe { Library::open(Some(path), flags) };
        opened.map_err(|error| error.source().map_or_else(|| error.to_string(), ToString::to_string))
    };
    open((flags & !RTLD_LAZY) | RTLD_NOW).or_else(|reason| {
        let Some((_, symbol)) = reason.split_once("undefined symbol: ") else { return Err(reason) };
        let Some(interface) = interface_of(symbol) else {
            // Node lacks it too, so the addon may well never call it, or may load it later.
            return open(flags);
        };
        Err(format!("{} needs {interface} that Coil does not have: {symbol}", path.display()))
    })
}

/// The part of Node that a symbol belongs to.
fn interface_of(symbol: &str) -> Option<&'static str> {
    let namespace = symbol.strip_prefix("_Z").map(|name| name.trim_start_matches(char::is_uppercase));
    if namespace.is_some_and(|name| name.starts_with("2v8")) {
        Some("V8's C++ API, in place of Node-API. It uses a symbol")
    } else if namespace.is_some_and(|name| name.starts_with("4node")) || symbol == "node_module_register" {
        Some("Node's and V8's C++ API, in place of Node-API. It uses a symbol")
    } else if symbol.starts_with("uv_") {
        Some("a function of libuv")
    } else {
        (symbol.starts_with("napi_") || symbol.starts_with("node_api_")).then_some("a function of Node-API")
    }
}

/// Its package, since most files have a name like `binding.node`, or else its file.
fn name_of(path: &Path) -> String {
    let path = path.to_string_lossy();
    let name = match path.rsplit_once("/node_modules/") {
        Some((_, rest)) => {
            rest.split('/').take(if rest.starts_with('@') { 2 } else { 1 }).collect::<Vec<_>>().join("/")
        }
        None => path.rsplit('/').next().unwrap_or_default().into(),
    };
    format!("addon {name}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_addon_is_named_for_its_package_or_its_file() {
        for (path, name) in [
            ("/app/node_modules/a/node_modules/bcrypt/prebuilds/x.node", "addon bcrypt"),
            ("/app/node_modules/@img/sharp/lib/x.node", "addon @img/sharp"),
            ("/app/report.node", "addon report.node"),
        ] {
            assert_eq!(name_of(path.as_ref()), name);
        }
    }
}
