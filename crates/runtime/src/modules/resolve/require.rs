//! Lookups for `require`, which tries extensions and directories.

use std::path::{Path, PathBuf};

use oxc_resolver::{ResolveError, ResolveOptions};

use super::super::failure::Failure;
use super::{Resolver, Target, join, refusal, target};

/// A file that `require` found.
pub(in crate::modules) struct Found {
    pub file: PathBuf,
    /// A deprecation warning, if the file stands in for a `"main"` that does not exist.
    pub warning: Option<String>,
}

pub(in crate::modules) fn is_relative(request: &str) -> bool {
    matches!(request, "." | "..") || request.starts_with("./") || request.starts_with("../")
}

/// The `node_modules` directories that a module in `directory` searches, nearest first.
pub(in crate::modules) fn node_modules_paths(directory: &Path) -> impl Iterator<Item = PathBuf> {
    directory.ancestors().filter(|path| !path.ends_with("node_modules")).map(|path| path.join("node_modules"))
}

impl Resolver {
    /// Resolves a `#name`, or a package's reference to itself, in the package that holds `parent`.
    pub fn find_in_own_package(&self, request: &str, parent: &Path) -> Result<Option<Target>, Failure> {
        let is_import = request.starts_with('#');
        let Some(manifest) = self.manifests.governing(parent)? else { return Ok(None) };
        let (Some(directory), true) = (parent.parent(), is_import || manifest.has_exports) else {
            return Ok(None);
        };
        let resolver = self.configured(ResolveOptions {
            condition_names: self.conditions("require"),
            modules: if is_import { vec!["node_modules".to_owned()] } else { Vec::new() },
            builtin_modules: is_import,
            ..Default::default()
        });
        match target(resolver.resolve(directory, request)) {
            Ok(target) => Ok(Some(target)),
            Err(error) => refusal(error, Some(parent)).map_or(Ok(None), Err),
        }
    }

    /// Looks for `request` under each of the absolute `directories` in turn.
    pub fn find(
        &self,
        request: &str,
        directories: &[PathBuf],
        extensions: &[String],
    ) -> Result<Option<Found>, Failure> {
        let is_path = is_relative(request) || Path::new(request).is_absolute();
        let resolver = self.configured(ResolveOptions {
            condition_names: self.conditions("require"),
            extensions: extensions.iter().filter(|extension| extension.starts_with('.')).cloned().collect(),
            modules: directories.iter().map(|path| path.to_string_lossy().into_owned()).collect(),
            ..Default::default()
        });
        let names_directory = matches!(request.rsplit('/').next(), Some("" | "." | ".."));
        let candidates = || directories.iter().map(|directory| join(directory, request));
        let outcome = self.retrying(|| {
            if !is_path {
                // From the root, the crate searches the listed directories and no others.
                return file_of(resolver.resolve("/", &escape(request)));
            }
            let mut outcomes = candidates().map(|path| self.find_at(&resolver, path, names_directory));
            let decisive = outcomes.find(|outcome| !matches!(outcome, Err(ResolveError::NotFound(_))));
            decisive.unwrap_or_else(|| Err(ResolveError::NotFound(String::new())))
        });
        let file = match outcome {
            Ok(file) => Some(file),
            Err(error) => refusal(error, None).map_or(Ok(None), Err)?,
        };
        if file.as_ref().is_some_and(|file| file.file_stem() != Some("index".as_ref())) {
            return Ok(file.map(|file| Found { file, warning: None }));
        }

        // The lookup may have met a package whose "main" leads nowhere.
        let package = candidates().find(|path| path.is_dir());
        let manifest = package.as_ref().and_then(|path| self.manifests.of_directory(path).ok()?);
        let broken_main = package.zip(manifest).and_then(|(package, manifest)| {
            let main = manifest.main.clone().filter(|_| is_path || !manifest.has_exports)?;
            let path = join(&package, &main);
            self.find_at(&resolver, path.clone(), false).is_err().then_some((manifest, main, path))
        });
        match (file, broken_main) {
            (None, Some((manifest, _, path))) => {
                let message = format!(
                    "Cannot find module '{}'. Please verify that the package.json has a valid \"main\" entry",
                    path.display()
                );
                let failure = Failure::error("MODULE_NOT_FOUND", message);
                Err(failure.with("path", manifest.path.display()).with("requestPath", request))
            }
            (file, broken_main) => {
                let warning = broken_main.map(|(manifest, main, _)| {
                    format!(
                        "Invalid 'main' field in '{}' of '{main}'. Please either fix that or report it to the \
                         module author",
                        manifest.path.display()
                    )
                });
                Ok(file.map(|file| Found { file, warning }))
            }
        }
    }

    fn find_at(
        &self,
        resolver: &oxc_resolver::Resolver,
        path: PathBuf,
        as_directory: bool,
    ) -> Result<PathBuf, ResolveError> {
        if !as_directory && path.is_file() {
            return Ok(self.identity(path));
        }
        file_of(match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) if !as_directory => {
                resolver.resolve(parent, &format!("./{}", escape(&name.to_string_lossy())))
            }
            _ => resolver.resolve(&path, "./"),
        })
    }
}

/// For `require`, `#` is part of a file's name and starts no fragment.
fn escape(request: &str) -> String {
    request.replace('#', "\0#")
}

fn file_of(outcome: Result<oxc_resolver::Resolution, ResolveError>) -> Result<PathBuf, ResolveError> {
    match outcome? {
        // Nor does `?` start a query.
        resolution if resolution.query().is_some() => Err(ResolveError::NotFound(String::new())),
        resolution => Ok(resolution.into_path_buf()),
    }
}
