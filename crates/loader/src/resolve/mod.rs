//! Turns specifiers into files. `oxc_resolver` tries the extensions and directories of `require`.

mod hint;
mod import;
mod manifest;
mod package_map;
mod require;
mod warnings;

use std::cell::RefCell;
use std::path::{Component, Path, PathBuf};

use oxc_resolver::{ResolveOptions, ResolverGeneric};

use super::files::Files;
pub use import::ESCAPED_IN_FILE_PATH;
pub(super) use import::{file_path, file_url, split_package_name};
use manifest::Manifests;
pub(super) use require::{is_relative, node_modules_paths};
use warnings::Warnings;

/// What a package's `exports` or `imports` lead to.
pub(super) enum Target {
    File(PathBuf),
    /// A `node:` specifier.
    Builtin(String),
}

/// One runtime's resolver, with its caches.
pub(super) struct Resolver {
    /// Holds the cache that the differently configured resolver of each lookup shares.
    shared: ResolverGeneric<Files>,
    pub(crate) files: Files,
    /// The conditions that hold beside `import` or `require`.
    conditions: Vec<String>,
    /// What a resolve hook has passed on to `require`'s lookup, in place of its own conditions.
    pub(crate) hook_conditions: RefCell<Option<Vec<String>>>,
    preserve_symlinks: bool,
    pub(crate) manifests: Manifests,
    pub(crate) warnings: Warnings,
}

impl Resolver {
    pub fn new(conditions: Vec<String>, preserve_symlinks: bool, files: Files) -> Self {
        let options = ResolveOptions { node_path: false, ..Default::default() };
        Self {
            shared: ResolverGeneric::new_with_file_system(files.clone(), options),
            conditions,
            hook_conditions: RefCell::default(),
            preserve_symlinks,
            manifests: Manifests::new(files.clone()),
            files,
            warnings: Warnings::default(),
        }
    }

    /// The conditions that hold for `"import"` or `"require"`.
    pub(crate) fn conditions(&self, kind: &str) -> Vec<String> {
        ["node", kind].into_iter().map(str::to_owned).chain(self.conditions.iter().cloned()).collect()
    }

    fn require_conditions(&self) -> Vec<String> {
        self.hook_conditions.borrow().clone().unwrap_or_else(|| self.conditions("require"))
    }

    pub(crate) fn preserves_symlinks(&self) -> bool {
        self.preserve_symlinks
    }

    /// The name by which the module in the existing file `path` is known.
    fn identity(&self, path: PathBuf) -> PathBuf {
        if self.preserve_symlinks { path } else { self.files.real_path(&path).unwrap_or(path) }
    }

    /// Forgets all that it has learnt of the files.
    pub(crate) fn clear_caches(&self) {
        self.shared.clear_cache();
        self.manifests.forget_all();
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

/// `base` joined with `path`, with `.` and `..` folded away and without asking the file system.
pub fn join(base: &Path, path: impl AsRef<Path>) -> PathBuf {
    let mut joined = PathBuf::new();
    for component in base.join(path).components() {
        match component {
            Component::ParentDir => _ = joined.pop(),
            other => joined.push(other),
        }
    }
    joined
}
