//! Lookups for `require`, which tries extensions and directories.

use std::path::{Path, PathBuf};

use oxc_resolver::{EnforceExtension, ResolveError, ResolveOptions, ResolverGeneric};
use url::Url;

use super::super::failure::Failure;
use super::super::files::Files;
use super::import::{ENCODED_SEPARATOR, has_encoded_separator, is_package_name};
use super::manifest::Manifest;
use super::package_map::PackageMap;
use super::{Resolver, Target, file_path, join, split_package_name};

pub(crate) fn is_relative(request: &str) -> bool {
    matches!(request, "." | "..") || request.starts_with("./") || request.starts_with("../")
}

/// The `node_modules` directories that a module in `directory` searches, nearest first.
pub(crate) fn node_modules_paths(directory: &Path) -> impl Iterator<Item = PathBuf> {
    directory.ancestors().filter(|path| !path.ends_with("node_modules")).map(|path| path.join("node_modules"))
}

impl Resolver {
    /// Resolves a `#name`, or a package's reference to itself, in the package that holds `parent`.
    pub(crate) fn find_in_own_package(
        &self,
        request: &str,
        parent: &Path,
    ) -> Result<Option<Target>, Failure> {
        let Some(manifest) = self.manifests.governing(parent)? else { return Ok(None) };
        let conditions = self.require_conditions();
        let map = PackageMap {
            resolver: self,
            manifest: &manifest,
            conditions: &conditions,
            importer: Some(parent),
        };
        let url = if request.starts_with('#') && manifest.imports.is_some() {
            match map.import(request) {
                Err(failure) if failure.code() == "ERR_MODULE_NOT_FOUND" => return Ok(None),
                outcome => outcome?,
            }
        } else if let Some(subpath) = manifest.own_subpath(request) {
            map.export(subpath)?
        } else {
            return Ok(None);
        };
        Ok(Some(match url.scheme() {
            "node" => Target::Builtin(url.into()),
            _ => Target::File(self.mapped_file(&url, &manifest)?),
        }))
    }

    /// The file that `request` names through the `exports` of a package in `directory`, if there is one.
    fn find_exported(&self, request: &str, directory: &Path) -> Result<Option<PathBuf>, Failure> {
        let (name, subpath) = split_package_name(request);
        let package = directory.join(name);
        if !is_package_name(name) || !self.files.is_folder(&package) {
            return Ok(None);
        }
        let manifest = self.manifests.of_directory(&package)?;
        let Some(manifest) = manifest.filter(|manifest| manifest.exports.is_some()) else { return Ok(None) };
        let conditions = self.require_conditions();
        let map = PackageMap { resolver: self, manifest: &manifest, conditions: &conditions, importer: None };
        self.mapped_file(&map.export(subpath)?, &manifest).map(Some)
    }

    /// A target of `exports` or `imports` names its file in full, even for `require`.
    fn mapped_file(&self, url: &Url, manifest: &Manifest) -> Result<PathBuf, Failure> {
        if has_encoded_separator(url) {
            return Err(Failure::invalid_specifier(url.as_str(), ENCODED_SEPARATOR));
        }
        let path = file_path(url)?;
        if self.files.is_file(&path) {
            return Ok(self.identity(path));
        }
        let message = format!("Cannot find module '{}'", path.display());
        Err(Failure::error("MODULE_NOT_FOUND", message).with("path", manifest.path.display()))
    }

    /// Looks for `request` under each of the absolute `directories` in turn.
    pub fn find(
        &self,
        request: &str,
        directories: &[PathBuf],
        extensions: &[String],
    ) -> Result<Option<PathBuf>, Failure> {
        let is_path = is_relative(request) || Path::new(request).is_absolute();
        let resolver = self.shared.clone_with_options(ResolveOptions {
            extensions: extensions.iter().filter(|extension| extension.starts_with('.')).cloned().collect(),
            enforce_extension: EnforceExtension::Disabled,
            symlinks: !self.preserve_symlinks,
            // The crate would read the process's environment, and each runtime has its own.
            node_path: false,
            ..Default::default()
        });
        let names_directory = matches!(request.rsplit('/').next(), Some("" | "." | ".."));
        let candidates = || directories.iter().map(|directory| join(directory, request));
        let find_under = |directory: &PathBuf| {
            if !is_path && let Some(file) = self.find_exported(request, directory)? {
                return Ok(Some(file));
            }
            self.find_at(&resolver, join(directory, request), names_directory)
        };
        let outcome = self.retrying(|| {
            let searched = directories.iter().filter(|directory| is_path || self.files.is_folder(directory));
            searched.map(find_under).find_map(Result::transpose).ok_or(None)?.map_err(Some)
        });
        let file = match outcome {
            Ok(file) => Some(file),
            Err(None) => None,
            Err(Some(failure)) => return Err(failure),
        };
        if file.as_ref().is_some_and(|file| file.file_stem() != Some("index".as_ref())) {
            return Ok(file);
        }

        // The lookup may have met a package whose "main" leads nowhere.
        let package = candidates().find(|path| self.files.is_folder(path));
        let manifest = package.as_ref().and_then(|path| self.manifests.of_directory(path).ok()?);
        let broken_main = package.zip(manifest).and_then(|(package, manifest)| {
            let main = manifest.main.clone().filter(|_| is_path || manifest.exports.is_none())?;
            let path = join(&package, &main);
            matches!(self.find_at(&resolver, path.clone(), false), Ok(None)).then_some((manifest, main, path))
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
            (Some(index), Some((manifest, main, _))) => {
                let message = format!(
                    "Invalid 'main' field in '{}' of '{main}'. Please either fix that or report it to the \
                     module author",
                    manifest.path.display()
                );
                self.warnings.add("DEP0128", message);
                Ok(Some(index))
            }
            (file, None) => Ok(file),
        }
    }

    fn find_at(
        &self,
        resolver: &ResolverGeneric<Files>,
        path: PathBuf,
        as_directory: bool,
    ) -> Result<Option<PathBuf>, Failure> {
        if !as_directory && self.files.is_file(&path) {
            return Ok(Some(self.identity(path)));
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

fn file_of(outcome: Result<oxc_resolver::Resolution, ResolveError>) -> Result<Option<PathBuf>, Failure> {
    match outcome {
        // Nor does `?` start a query.
        Ok(resolution) if resolution.query().is_none() => Ok(Some(resolution.into_path_buf())),
        Err(ResolveError::Json(json)) => Err(Failure::invalid_package_config(&json.path, json.message)),
        _ => Ok(None),
    }
}
