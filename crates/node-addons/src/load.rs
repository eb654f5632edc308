//! Opening an addon's file, and making an instance of it.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CString, c_char, c_int, c_uint};
use std::path::Path;
use std::sync::Mutex;

use coil_core::diagnostics::Gaps;
use coil_core::library::call_export;
use coil_core::mutex::lock;
use coil_core::native::{
    CodedError, Context, ContextExt, FromArg, IntoError, JsResult, JsString, JsValue, ReadPath,
};
use coil_diagnostics::package_of;
use libloading::os::unix::{Library, RTLD_LAZY};
use url::Url;

use crate::abi::Value;
use crate::env::{DEFAULT_VERSION, EXPERIMENTAL_VERSION, Env, EnvPtr, VERSION};
use crate::symbols::{bind, defines};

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
    let (register, version, missing) = open(&path, flags.unwrap_or(RTLD_LAZY))
        .inspect_err(|message| Gaps::note(message, context))
        .map_err(|message| CodedError::new("ERR_DLOPEN_FAILED", message).into_error(context))?;
    let path = context.process().cwd().join(&path);
    if !missing.is_empty() {
        let texts = [path.display().to_string(), Vec::from_iter(missing).join(", ")];
        let args = texts.map(|text| JsString::from(text).into());
        call_export("process/dlopen.js", "warnOfMissingSymbols", &args, context)?;
    }
    let url = Url::from_file_path(&path).map(String::from).unwrap_or_default();
    let env = Env::new(name_of(&path), CString::new(url).unwrap_or_default(), version, context);
    env.addons.enter(context, || register(env.pointer(), Value::of(&exports)))
}

/// The addon's initializer, version and missing symbols.
///
/// The file is never closed, since its threads may outlive any runtime.
fn open(path: &Path, flags: c_int) -> Result<(Register, i32, BTreeSet<String>), String> {
    if !defines(&Library::this(), "napi_module_register") {
        return Err(
            "This program does not export Node-API. See Builder::allow_addons for how to link it.".into()
        );
    }
    let mut registered = lock(&REGISTERED);
    ANNOUNCED.take();
    let (library, missing) = bind(path, flags)?;
    let handle = library.into_raw();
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
        (Some(&Some(register)), _) | (None, Some(register)) => Ok((register, version, missing)),
        (Some(None), _) => Err("Module has no declared entry point.".into()),
        (None, None) => Err(format!("Module did not self-register: '{}'.", path.display())),
    }
}

/// Its package, since most files have a name like `binding.node`, or else its file.
fn name_of(path: &Path) -> String {
    let path = path.to_string_lossy();
    let name = package_of(&path).unwrap_or_else(|| path.rsplit('/').next().unwrap_or_default().into());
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
