//! Loads the script's own modules: CommonJS, ES modules, JSON and TypeScript.
//!
//! It is all Rust, so a program that only requires and imports its own files compiles none of Coil's
//! JavaScript.

mod commonjs;
mod compile;
mod entry;
mod esm;
mod eval;
mod failure;
mod files;
mod format;
mod hooks;
mod host;
#[cfg(feature = "typescript")]
mod nesting;
mod resolve;
mod source;
pub mod source_maps;
pub mod syntax_error;
pub mod tools;
mod tracing;
pub mod typescript;
mod unload;
mod values;

use std::cell::Cell;
use std::rc::Rc;

use boa_engine::object::builtins::JsPromise;
use boa_engine::realm::Realm;
use boa_engine::{Context, JsResult, JsValue};
use coil_core::library::{PREFIX_ONLY_MODULES, PUBLIC_MODULES};
use coil_core::native::ContextExt;

pub use commonjs::class as module_class;
pub use entry::{Entry, is_entry_unsettled, run_main};
pub use esm::{Loader, sync_builtin_exports, vm_modules};
pub use host::HostModule;
pub use resolve::{ESCAPED_IN_FILE_PATH, join};
pub use unload::unload;

/// What one runtime's loaders remember.
struct Modules {
    /// The main realm, where modules live even if code in a `vm` context imports them.
    realm: Realm,
    resolver: resolve::Resolver,
    commonjs: commonjs::CommonJs,
    esm: esm::EsModules,
    hooks: hooks::Hooks,
    host: host::HostModules,
    source_maps: source_maps::SourceMaps,
    /// Entry points and preloads whose top-level `await` still waits.
    unfinished_entries: Cell<u32>,
}

fn state(context: &mut Context) -> Rc<Modules> {
    if let Some(modules) = context.get_data::<Rc<Modules>>() {
        return modules.clone();
    }
    let options = &context.options().modules;
    let implied = (!options.no_require_module).then(|| "module-sync".to_owned());
    let addons = context.settings().may_load_addons().then(|| "node-addons".to_owned());
    let conditions = implied.into_iter().chain(addons).chain(options.conditions.iter().cloned()).collect();
    let files = files::Files(context.settings().files.clone());
    let modules = Rc::new(Modules {
        realm: context.realm().clone(),
        resolver: resolve::Resolver::new(conditions, options.preserve_symlinks, files),
        commonjs: Default::default(),
        esm: Default::default(),
        hooks: Default::default(),
        host: Default::default(),
        source_maps: source_maps::SourceMaps::new(options.enable_source_maps),
        unfinished_entries: Cell::new(0),
    });
    context.insert_data(modules.clone());
    modules
}

/// The builtin that `specifier` names, without any `node:` prefix.
pub fn builtin_name(specifier: &str) -> Option<&'static str> {
    let (name, prefix_only) =
        specifier.strip_prefix("node:").map_or((specifier, &[][..]), |name| (name, PREFIX_ONLY_MODULES));
    PUBLIC_MODULES.iter().chain(prefix_only).copied().find(|known| *known == name)
}

/// `require(specifier)`, as if from a file in the working directory.
pub fn require(specifier: &str, context: &mut Context) -> JsResult<JsValue> {
    let parent = commonjs::module_at("[host]", &context.process().cwd().join("[host]"), context)?;
    values::call_method(&parent, "require", &[values::text(specifier)], context)
}

/// Gives scripts that the host evaluates a global `require`, unless there is one.
pub fn expose_require(context: &mut Context) -> JsResult<()> {
    let global = context.global_object();
    if !global.has_own_property(boa_engine::js_string!("require"), context)? {
        let module = commonjs::module_at("[eval]", &context.process().cwd().join("[eval]"), context)?;
        values::define(&global, "require", commonjs::make_require(&module, context)?);
    }
    Ok(())
}

/// `import(specifier)`, as if from a file in the working directory.
pub fn import(specifier: &str, context: &mut Context) -> JsPromise {
    esm::import(esm::Request::new(specifier, None), context)
}

/// Makes `module` what `require(name)` and `import(name)` give.
pub fn provide(name: &str, module: HostModule, context: &mut Context) {
    state(context).host.insert(name.to_owned(), module);
}
