//! What `node:module` offers to tools, beside the `Module` class.

use std::path::{Path, PathBuf};

use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsResult, JsValue};
use url::Url;

use super::esm::{self, Request};
use super::failure::Failure;
pub use super::hooks::{load_by_default, resolve_by_default};
use super::resolve::{is_relative, split_package_name};
use super::{commonjs, host, state};

fn path_of(location: &str) -> Option<PathBuf> {
    match Url::parse(location) {
        Ok(url) => url.to_file_path().ok().filter(|_| url.scheme() == "file"),
        Err(_) => Some(PathBuf::from(location)).filter(|path| path.is_absolute()),
    }
}

/// A `require` for the file or directory at `location`, or `None` unless that is an absolute path or a file URL.
pub fn create_require(location: String, context: &mut Context) -> JsResult<Option<JsValue>> {
    let Some(path) = path_of(&location) else { return Ok(None) };
    let file = if location.ends_with('/') { path.join("noop.js") } else { path };
    let module = commonjs::module_at(&file.to_string_lossy(), &file, context)?;
    commonjs::make_require(&module, context).map(Some)
}

/// `module.findPackageJSON`: a package's own manifest for its name, and otherwise the nearest one.
pub fn find_package_manifest(
    specifier: String,
    base: String,
    context: &mut Context,
) -> JsResult<Option<String>> {
    let modules = state(context);
    let parent = Url::parse(&base).ok();
    let is_bare = !is_relative(&specifier) && Url::parse(&specifier).is_err();
    let installed = path_of(&base).filter(|_| is_bare).and_then(|base| {
        let manifest = Path::new("node_modules").join(split_package_name(&specifier).0).join("package.json");
        base.ancestors()
            .find_map(|directory| modules.resolver.files.real_path(&directory.join(&manifest)).ok())
    });
    if let Some(manifest) = installed {
        return Ok(Some(manifest.to_string_lossy().into_owned()));
    }
    let url =
        esm::resolve(&specifier, parent.as_ref(), &modules.resolver.conditions("import"), is_bare, context)?;
    let Some(path) = path_of(url.as_str()) else { return Ok(None) };
    let file = if modules.resolver.files.is_folder(&path) { path.join("package.json") } else { path };
    let manifest = modules.resolver.manifests.governing(&file).map_err(|failure| failure.throw(context))?;
    Ok(manifest.map(|manifest| manifest.path.to_string_lossy().into_owned()))
}

/// `import(specifier)`, as if in the module at `parent`.
pub fn import_from(specifier: String, parent: String, context: &mut Context) -> JsResult<JsPromise> {
    let parent = Url::parse(&parent).map_err(|_| Failure::invalid_url(&parent).throw(context))?;
    Ok(esm::import(Request::new(specifier, Some(parent)), context))
}

/// Whether this runtime is the one in which another's asynchronous hooks run.
pub fn is_hooks_thread(context: &mut Context) -> bool {
    state(context).hooks.is_hooks_thread.get()
}

/// Whether the host supplies the module with this name or URL. No other thread knows those.
pub fn is_host_module(name: String, context: &mut Context) -> bool {
    let name = Url::parse(&name).ok().and_then(|url| host::name_of(&url)).unwrap_or(name);
    state(context).host.has(&name)
}

/// Routes resolving and loading through `dispatcher`, for the kinds of hook that are registered.
pub fn install_hooks(dispatcher: JsValue, has_sync: bool, has_async: bool, context: &mut Context) {
    state(context).hooks.install(dispatcher, has_sync, has_async);
}
