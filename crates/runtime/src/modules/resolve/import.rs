//! Lookups for `import`, whose specifiers are URLs and name files in full.

use std::path::{Path, PathBuf};

use oxc_resolver::ResolveOptions;
use percent_encoding::percent_encode;
use url::Url;

use super::super::failure::Failure;
use super::{Resolver, Target, is_relative, node_modules_paths, refusal, target};
use crate::bindings::url::ESCAPED_IN_FILE_PATH;

/// The URL of the absolute `path`, spelled as `url.pathToFileURL` spells it.
pub(in crate::modules) fn file_url(path: &Path) -> Result<Url, Failure> {
    let encoded = percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED_IN_FILE_PATH);
    let url = Url::parse(&format!("file://{encoded}")).ok().filter(|_| path.is_absolute());
    url.ok_or_else(|| Failure::invalid_specifier(&path.to_string_lossy(), "is not absolute"))
}

pub(in crate::modules) fn file_path(url: &Url) -> Result<PathBuf, Failure> {
    url.to_file_path().map_err(|()| {
        Failure::type_error(
            "ERR_INVALID_FILE_URL_HOST",
            "File URL host must be \"localhost\" or empty on linux",
        )
    })
}

/// How messages name a module: by its path if it has one.
fn shown(url: &Url) -> String {
    match url.to_file_path() {
        Ok(path) if url.scheme() == "file" => path.display().to_string(),
        _ => url.to_string(),
    }
}

impl Resolver {
    /// The URL that `specifier`, which names no builtin, stands for in the module `parent`.
    /// There may be nothing at that URL.
    pub fn locate(&self, specifier: &str, parent: &Url, conditions: &[String]) -> Result<Url, Failure> {
        let unsupported = || {
            let message = format!(
                "Failed to resolve module specifier \"{specifier}\" from \"{parent}\": Invalid relative URL or \
                 base scheme is not hierarchical."
            );
            Failure::type_error("ERR_UNSUPPORTED_RESOLVE_REQUEST", message)
        };
        if is_relative(specifier) || specifier.starts_with('/') {
            return parent.join(specifier).map_err(|_| unsupported());
        }
        match Url::parse(specifier) {
            Ok(url) => Ok(url),
            Err(_) if parent.scheme() == "file" => self.locate_in_package(specifier, parent, conditions),
            Err(_) => Err(unsupported()),
        }
    }

    /// Checks that a `file:` URL names a file, and follows its symbolic links.
    pub fn confirm(&self, url: Url, parent: &Url) -> Result<Url, Failure> {
        if url.scheme() != "file" {
            return Ok(url);
        }
        let from = || format!("imported from {}", shown(parent));
        if ["%2f", "%2F", "%5c", "%5C"].iter().any(|separator| url.path().contains(separator)) {
            let reason = format!("must not include encoded \"/\" or \"\\\" characters {}", from());
            return Err(Failure::invalid_specifier(url.path(), reason));
        }
        let path = file_path(&url)?;
        let failure = match path.metadata() {
            Ok(metadata) if !metadata.is_dir() => {
                let mut real = file_url(&self.identity(path))?;
                real.set_query(url.query());
                real.set_fragment(url.fragment());
                return Ok(real);
            }
            Ok(_) => Failure::error(
                "ERR_UNSUPPORTED_DIR_IMPORT",
                format!(
                    "Directory import '{}' is not supported resolving ES modules {}",
                    path.display(),
                    from()
                ),
            ),
            Err(_) => Failure::error(
                "ERR_MODULE_NOT_FOUND",
                format!("Cannot find module '{}' {}", path.display(), from()),
            ),
        };
        Err(failure.with("url", url))
    }

    fn locate_in_package(
        &self,
        specifier: &str,
        parent: &Url,
        conditions: &[String],
    ) -> Result<Url, Failure> {
        let importer = file_path(parent)?;
        let from = || format!("imported from {}", importer.display());
        let is_directory = parent.path().ends_with('/');
        let directory = importer.parent().filter(|_| !is_directory).unwrap_or(&importer);
        let (name, subpath) = split_package_name(specifier);
        let is_import = specifier.starts_with('#');
        if specifier == "#" || (is_import && specifier.ends_with('/')) {
            let reason = format!("is not a valid internal imports specifier name {}", from());
            return Err(Failure::invalid_specifier(specifier, reason));
        }
        let lacks_name = name.starts_with('@') && !name.contains('/');
        if !is_import && (lacks_name || name.starts_with('.') || name.contains(['%', '\\'])) {
            return Err(Failure::invalid_specifier(
                specifier,
                format!("is not a valid package name {}", from()),
            ));
        }

        let resolver = self.configured(ResolveOptions {
            condition_names: conditions.to_vec(),
            fully_specified: true,
            builtin_modules: is_import,
            ..Default::default()
        });
        let outcome = self.retrying(|| {
            let resolution = resolver.resolve(directory, specifier);
            let suffix = resolution
                .as_ref()
                .ok()
                .map(|found| [found.query(), found.fragment()].map(Option::unwrap_or_default).concat());
            Ok((target(resolution)?, suffix.unwrap_or_default()))
        });
        match outcome {
            Ok((Target::File(path), suffix)) => {
                return file_url(&path).map(|url| url.join(&suffix).unwrap_or(url));
            }
            Ok((Target::Builtin(name), _)) => return self.locate(&name, parent, conditions),
            Err(error) => refusal(error, Some(&importer)).map_or(Ok(()), Err)?,
        }

        let not_found =
            |what: String| Failure::error("ERR_MODULE_NOT_FOUND", format!("Cannot find {what} {}", from()));
        if is_import {
            return Err(match self.manifests.governing(&directory.join("-"))? {
                Some(_) => not_found(format!("module '{specifier}'")),
                None => Failure::type_error(
                    "ERR_PACKAGE_IMPORT_NOT_DEFINED",
                    format!("Package import specifier \"{specifier}\" is not defined {}", from()),
                ),
            });
        }
        let Some(package) =
            node_modules_paths(directory).map(|path| path.join(name)).find(|path| path.is_dir())
        else {
            return Err(not_found(format!("package '{name}'")));
        };
        match self.manifests.of_directory(&package)? {
            Some(manifest) if manifest.has_exports => Err(not_found(format!("module '{specifier}'"))),
            manifest if subpath.is_empty() => {
                let main = manifest.and_then(|manifest| manifest.main.clone());
                let main = super::join(&package, main.as_deref().unwrap_or("index.js"));
                Err(not_found(format!("package '{}'", main.display())))
            }
            _ => self.locate(&format!(".{subpath}"), &file_url(&package.join("package.json"))?, conditions),
        }
    }
}

/// Splits `@scope/name/sub` into `@scope/name` and `/sub`.
pub(in crate::modules) fn split_package_name(specifier: &str) -> (&str, &str) {
    let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    specifier.split_at(slash.map_or(specifier.len(), |(index, _)| index))
}
