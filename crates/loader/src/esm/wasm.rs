//! WebAssembly modules. Each becomes an ES module that imports what it does, and `wasm/imported.js` writes that.

use boa_engine::host::{Origin, compile_module, uint8_array};
use boa_engine::{Context, JsError, JsObject, JsResult, Module, js_error};
use coil_core::library::call_export;
use url::Url;

use super::super::values::{define, get, get_text, text};

pub(super) fn create(url: &Url, binary: &[u8], context: &mut Context) -> JsResult<Module> {
    let args = [uint8_array(binary, None, context).into(), text(url.as_str())];
    let host_data = call_export("wasm/imported.js", "describeModule", &args, context)?;
    let source = get_text(&host_data, "text", context)?.unwrap_or_default();
    Ok(compile_module(&*source, &Origin { host_data, ..Origin::of_file(url.as_str()) }, context)?)
}

fn own(module: &Module, name: &str, context: &mut Context) -> Option<JsObject> {
    let data = module.host_data();
    data.is_object().then(|| get(&data, name, context).ok()?.as_object())?
}

/// Gives `meta` what the written source uses. False if `module` is of another kind.
pub(super) fn fill_import_meta(meta: &JsObject, module: &Module, context: &mut Context) -> bool {
    let Some(instantiate) = own(module, "instantiateWasm", context) else { return false };
    define(meta, "instantiate", instantiate);
    define(meta, "namespace", module.namespace(context));
    true
}

pub(super) fn no_source(name: impl std::fmt::Display) -> JsError {
    js_error!(SyntaxError: "Source phase import object is not defined for module '{}'", name)
}

/// What an `import source` of `module` gets.
pub(super) fn source_of(module: &Module, context: &mut Context) -> JsResult<Module> {
    let Some(source) = own(module, "wasmModule", context) else {
        return Err(no_source(module.path().unwrap_or("".as_ref()).display()));
    };
    Module::from_source_object(source, context)
}
