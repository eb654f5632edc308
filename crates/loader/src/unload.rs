//! Forgets a module, so that it can be loaded afresh.

use std::path::Path;

use boa_engine::{Context, JsResult};
use coil_diagnostics::package_of;
use rustc_hash::FxHashSet;
use url::Url;

use super::resolve::{file_path, file_url};
use super::{commonjs, esm, host, state};

/// Forgets the module that `import(specifier)` gives, and the files that it has imported or required,
/// apart from those of other installed packages. Whatever holds the old modules keeps them.
pub fn unload(specifier: &str, context: &mut Context) -> JsResult<()> {
    let modules = state(context);
    modules.resolver.clear_caches();
    let root = esm::resolve(specifier, None, &modules.resolver.conditions("import"), false, context)?;
    let is_own = |url: &Url| url.scheme() == "file" && installation_of(url) == installation_of(&root);
    let mut imports = modules.esm.import_graph();
    let (mut found, mut pending) = (FxHashSet::from_iter([root.clone()]), vec![root.clone()]);
    while let Some(url) = pending.pop() {
        let mut loaded = imports.remove(&url).unwrap_or_default();
        let path = || file_path(&url).ok().map(|path| path.to_string_lossy().into_owned());
        if let Some(filename) = host::name_of(&url).or_else(path) {
            let required = commonjs::required_by(&filename, context)?;
            loaded.extend(required.iter().filter_map(|file| file_url(Path::new(file)).ok()));
            commonjs::forget(&filename, context)?;
        }
        pending.extend(loaded.into_iter().filter(|url| is_own(url) && found.insert(url.clone())));
    }
    modules.esm.forget(&found);
    Ok(())
}

/// Tells two installed copies of one package apart: the path before its `node_modules`, and its name.
fn installation_of(url: &Url) -> Option<(&str, String)> {
    Some((url.path().rsplit_once("/node_modules/")?.0, package_of(url.path())?))
}
