//! Lookups for `import`, whose specifiers are URLs and name files in full.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, CONTROLS, percent_encode};
use url::Url;

use super::super::builtin_name;
use super::super::failure::Failure;
use super::super::format::Format;
use super::manifest::Manifest;
use super::package_map::PackageMap;
use super::{Resolver, is_relative, node_modules_paths};

/// What a file's name may hold that a URL would drop or give a meaning to.
#[rustfmt::skip]
pub const ESCAPED_IN_FILE_PATH: &AsciiSet = &CONTROLS
    .add(b' ').add(b'"').add(b'#').add(b'%').add(b'<').add(b'>').add(b'?').add(b'[').add(b'\\').add(b']')
    .add(b'^').add(b'`').add(b'{').add(b'|').add(b'}').add(b'~');

pub(super) const ENCODED_SEPARATOR: &str = r#"must not include encoded "/" or "\" characters"#;
/// What may follow the `"main"` of a package without `exports`. The last three also stand alone.
const MAIN_ENDINGS: [&str; 7] = ["", ".js", ".json", ".node", "/index.js", "/index.json", "/index.node"];

pub(super) fn has_encoded_separator(url: &Url) -> bool {
    ["%2f", "%2F", "%5c", "%5C"].iter().any(|separator| url.path().contains(separator))
}

/// The URL of the absolute `path`, spelled as `url.pathToFileURL` spells it.
pub(crate) fn file_url(path: &Path) -> Result<Url, Failure> {
    let encoded = percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED_IN_FILE_PATH);
    let url = Url::parse(&format!("file://{encoded}")).ok().filter(|_| path.is_absolute());
    url.ok_or_else(|| Failure::invalid_specifier(&path.to_string_lossy(), "is not absolute"))
}

pub(crate) fn file_path(url: &Url) -> Result<PathBuf, Failure> {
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
    pub(crate) fn locate(
        &self,
        specifier: &str,
        parent: &Url,
        conditions: &[String],
    ) -> Result<Url, Failure> {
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
            Err(_) if parent.scheme() == "file" => {
                let importer = file_path(parent)?;
                self.retrying(|| {
                    if specifier.starts_with('#') {
                        self.locate_import(specifier, &importer, conditions)
                    } else {
                        self.locate_in_package(specifier, &importer, conditions)
                    }
                })
            }
            Err(_) if matches!(parent.scheme(), "http" | "https") => {
                Err(Failure::type_error("ERR_INVALID_URL_SCHEME", "The URL must be of scheme file"))
            }
            Err(_) => Err(unsupported()),
        }
    }

    /// Checks that a `file:` URL names a file, and follows its symbolic links.
    pub(crate) fn confirm(&self, url: Url, parent: &Url) -> Result<Url, Failure> {
        if url.scheme() != "file" {
            return Ok(url);
        }
        let from = || format!("imported from {}", shown(parent));
        if has_encoded_separator(&url) {
            return Err(Failure::invalid_specifier(url.path(), format!("{ENCODED_SEPARATOR} {}", from())));
        }
        let path = file_path(&url).map_err(|failure| failure.with("input", &url).with("module", parent))?;
        // A final slash names a directory, whatever is there.
        let is_directory = if url.path().ends_with('/') { Ok(true) } else { self.files.holds_folder(&path) };
        let failure = match is_directory {
            Ok(false) => {
                let mut real = file_url(&self.identity(path))?;
                real.set_query(url.query());
                real.set_fragment(url.fragment());
                return Ok(real);
            }
            Ok(true) => Failure::error(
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

    fn locate_import(&self, specifier: &str, importer: &Path, conditions: &[String]) -> Result<Url, Failure> {
        let Some(manifest) = self.manifests.governing(&directory_of(importer).join("-"))? else {
            let message = format!(
                "Package import specifier \"{specifier}\" is not defined imported from {}",
                importer.display()
            );
            return Err(Failure::type_error("ERR_PACKAGE_IMPORT_NOT_DEFINED", message));
        };
        PackageMap { resolver: self, manifest: &manifest, conditions, importer: Some(importer) }
            .import(specifier)
    }

    /// The URL for a specifier that starts with the name of a package.
    pub(super) fn locate_in_package(
        &self,
        specifier: &str,
        importer: &Path,
        conditions: &[String],
    ) -> Result<Url, Failure> {
        if let Some(url) = builtin_name(specifier).and_then(|name| Url::parse(&format!("node:{name}")).ok()) {
            return Ok(url);
        }
        let from = || format!("imported from {}", importer.display());
        let (name, subpath) = split_package_name(specifier);
        if !is_package_name(name) {
            return Err(Failure::invalid_specifier(
                specifier,
                format!("is not a valid package name {}", from()),
            ));
        }
        let export = |manifest: &Manifest| {
            PackageMap { resolver: self, manifest, conditions, importer: Some(importer) }.export(subpath)
        };
        let directory = directory_of(importer);
        if let Some(own) = self.manifests.governing(&directory.join("-"))?
            && own.own_subpath(specifier) == Some(subpath)
        {
            return export(&own);
        }

        let not_found = |what: &dyn Display| {
            Failure::error("ERR_MODULE_NOT_FOUND", format!("Cannot find package '{what}' {}", from()))
        };
        let mut packages = node_modules_paths(directory).map(|path| path.join(name));
        let package = packages.find(|path| self.files.is_folder(path)).ok_or_else(|| not_found(&name))?;
        let with_request = |failure: Failure| {
            let request =
                format!("package.json while importing \"{specifier}\" from {}.", importer.display());
            failure.reworded(|message| message.replacen("package.json.", &request, 1))
        };
        match self.manifests.of_directory(&package).map_err(with_request)? {
            Some(manifest) if manifest.exports.is_some() => export(&manifest),
            manifest if subpath.is_empty() => {
                let main = manifest.as_ref().and_then(|manifest| manifest.main.as_deref());
                let named = main.into_iter().flat_map(|main| MAIN_ENDINGS.map(|end| format!("{main}{end}")));
                let indexes = MAIN_ENDINGS[4..].iter().map(|index| format!(".{index}"));
                let mut files = named.chain(indexes).map(|file| super::join(&package, file));
                let missing = || not_found(&super::join(&package, main.unwrap_or("index.js")).display());
                let file = files.find(|file| self.files.is_file(file)).ok_or_else(missing)?;
                self.warn_of_guessed_main(&package, main, &file, importer)?;
                file_url(&file)
            }
            _ => self.locate(&format!(".{subpath}"), &file_url(&package.join("package.json"))?, conditions),
        }
    }

    /// An ES module must be named in full, even as a package's main `file`.
    fn warn_of_guessed_main(
        &self,
        package: &Path,
        main: Option<&str>,
        file: &Path,
        importer: &Path,
    ) -> Result<(), Failure> {
        let is_named = main.is_some_and(|main| super::join(package, main) == file);
        if is_named || Format::of_file(file, self)? != Some(Format::Module) {
            return Ok(());
        }
        let inside = file.strip_prefix(package).unwrap_or(file).display();
        let (package, importer) = (package.display(), importer.display());
        let message = match main {
            Some(main) => format!(
                "Package {package}/ has a \"main\" field set to \"{main}\", excluding the full filename and \
                 extension to the resolved file at \"{inside}\", imported from {importer}.\n Automatic \
                 extension resolution of the \"main\" field is deprecated for ES modules."
            ),
            None => format!(
                "No \"main\" or \"exports\" field defined in the package.json for {package}/ resolving the \
                 main entry point \"{inside}\", imported from {importer}.\nDefault \"index\" lookups for the \
                 main are deprecated for ES modules."
            ),
        };
        self.warnings.add("DEP0151", message);
        Ok(())
    }
}

/// An importer whose path ends with a slash is a directory itself.
pub(super) fn directory_of(importer: &Path) -> &Path {
    let is_directory = importer.as_os_str().as_encoded_bytes().ends_with(b"/");
    importer.parent().filter(|_| !is_directory).unwrap_or(importer)
}

pub(super) fn is_package_name(name: &str) -> bool {
    let is_bare_scope = name.starts_with('@') && !name.contains('/');
    !is_bare_scope && !name.starts_with('.') && !name.contains(['%', '\\'])
}

/// Splits `@scope/name/sub` into `@scope/name` and `/sub`.
pub(crate) fn split_package_name(specifier: &str) -> (&str, &str) {
    let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    specifier.split_at(slash.map_or(specifier.len(), |(index, _)| index))
}
