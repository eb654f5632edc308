//! Turns specifiers into files. npm's algorithm is `oxc_resolver`'s; this adds Node's options and errors.

mod import;
mod manifest;
mod require;

use std::path::{Component, Path, PathBuf};

use oxc_resolver::{EnforceExtension, ResolveError, ResolveOptions};

use super::failure::Failure;
pub(super) use import::{file_path, file_url, split_package_name};
use manifest::Manifests;
pub(super) use require::{is_relative, node_modules_paths};

/// What a package's `exports` or `imports` lead to.
pub(super) enum Target {
    File(PathBuf),
    /// A `node:` specifier.
    Builtin(String),
}

/// One runtime's resolver, with its caches.
pub(super) struct Resolver {
    /// Holds the cache that the differently configured resolver of each lookup shares.
    shared: oxc_resolver::Resolver,
    /// The conditions that hold beside `import` or `require`.
    conditions: Vec<String>,
    preserve_symlinks: bool,
    pub manifests: Manifests,
}

impl Resolver {
    pub fn new(conditions: Vec<String>, preserve_symlinks: bool) -> Self {
        let shared = oxc_resolver::Resolver::new(ResolveOptions { node_path: false, ..Default::default() });
        Self { shared, conditions, preserve_symlinks, manifests: Manifests::default() }
    }

    /// The conditions that hold for `"import"` or `"require"`.
    pub fn conditions(&self, kind: &str) -> Vec<String> {
        ["node", kind].into_iter().map(str::to_owned).chain(self.conditions.iter().cloned()).collect()
    }

    pub fn preserves_symlinks(&self) -> bool {
        self.preserve_symlinks
    }

    /// The name by which the module in the existing file `path` is known.
    fn identity(&self, path: PathBuf) -> PathBuf {
        if self.preserve_symlinks { path } else { path.canonicalize().unwrap_or(path) }
    }

    fn configured(&self, options: ResolveOptions) -> oxc_resolver::Resolver {
        self.shared.clone_with_options(ResolveOptions {
            enforce_extension: EnforceExtension::Disabled,
            symlinks: !self.preserve_symlinks,
            // The crate would read the process's environment, and each runtime has its own.
            node_path: false,
            ..options
        })
    }

    /// Runs `lookup`, and again with empty caches if it fails: a program may write a module and then load it.
    fn retrying<T, E>(&self, lookup: impl Fn() -> Result<T, E>) -> Result<T, E> {
        lookup().or_else(|_| {
            self.shared.clear_cache();
            self.manifests.forget_absent();
            lookup()
        })
    }
}

fn target(outcome: Result<oxc_resolver::Resolution, ResolveError>) -> Result<Target, ResolveError> {
    match outcome {
        Ok(resolution) => Ok(Target::File(resolution.into_path_buf())),
        Err(ResolveError::Builtin { resolved, .. }) => Ok(Target::Builtin(resolved)),
        Err(error) => Err(error),
    }
}

/// Node's error for a package that refuses a lookup, or `None` if there is just nothing to find.
fn refusal(error: ResolveError, importer: Option<&Path>) -> Option<Failure> {
    let from = importer.map(|path| format!(" imported from {}", path.display())).unwrap_or_default();
    Some(match error {
        ResolveError::Json(json) => Failure::invalid_package_config(&json.path, json.message),
        ResolveError::InvalidPackageConfig(path) => Failure::invalid_package_config(
            &path,
            "\"exports\" cannot contain some keys starting with '.' and some not. The exports object must \
             either be an object of package subpath keys or an object of main entry condition name keys only",
        ),
        ResolveError::InvalidPackageConfigDefault(path)
        | ResolveError::InvalidPackageConfigDirectory(path) => {
            Failure::invalid_package_config(&path, "\"exports\" is malformed")
        }
        ResolveError::PackagePathNotExported { subpath, package_json_path, .. } => {
            let problem = match subpath.as_str() {
                "." => "No \"exports\" main defined".to_owned(),
                _ => format!("Package subpath '{subpath}' is not defined by \"exports\""),
            };
            let message = format!("{problem} in {}{from}", package_json_path.display());
            Failure::error("ERR_PACKAGE_PATH_NOT_EXPORTED", message)
        }
        ResolveError::PackageImportNotDefined(specifier, path) => Failure::type_error(
            "ERR_PACKAGE_IMPORT_NOT_DEFINED",
            format!(
                "Package import specifier \"{specifier}\" is not defined in package {}{from}",
                path.display()
            ),
        ),
        ResolveError::InvalidPackageTarget(target, key, path) => {
            let field = if key.starts_with('#') { "imports" } else { "exports" };
            let problem = match key.as_str() {
                "." => format!("main target \"{target}\" defined"),
                _ => format!("target \"{target}\" defined for '{key}'"),
            };
            let hint = if field == "exports" && !target.starts_with("./") {
                "; targets must start with \"./\""
            } else {
                ""
            };
            let message =
                format!("Invalid \"{field}\" {problem} in the package config {}{from}{hint}", path.display());
            Failure::error("ERR_INVALID_PACKAGE_TARGET", message)
        }
        ResolveError::InvalidModuleSpecifier(specifier, path) => Failure::invalid_specifier(
            &specifier,
            format!("is not a valid subpath for the \"exports\" resolution of {}{from}", path.display()),
        ),
        _ => return None,
    })
}

/// `base` joined with `path`, with `.` and `..` folded away and without asking the file system.
pub(crate) fn join(base: &Path, path: impl AsRef<Path>) -> PathBuf {
    let mut joined = PathBuf::new();
    for component in base.join(path).components() {
        match component {
            Component::ParentDir => _ = joined.pop(),
            other => joined.push(other),
        }
    }
    joined
}
