//! Suggests what an `import` that found nothing may have meant: the file that `require` would find.

use std::path::{Path, PathBuf};

use url::Url;

use super::super::failure::Failure;
use super::import::directory_of;
use super::{Resolver, file_path, file_url, is_relative, node_modules_paths, split_package_name};

impl Resolver {
    pub(crate) fn with_hint(&self, failure: Failure, specifier: &str, parent: &Url) -> Failure {
        match failure.is_absence().then(|| self.hint(specifier, parent)).flatten() {
            Some(hint) => failure.reworded(|message| {
                format!("{message}\nDid you mean to import {}?", serde_json::Value::from(hint))
            }),
            None => failure,
        }
    }

    /// The specifier, in the style of the one given, that names that file in full.
    fn hint(&self, specifier: &str, parent: &Url) -> Option<String> {
        let importer = file_path(parent).ok().filter(|_| parent.scheme() == "file")?;
        let directory = directory_of(&importer);
        let as_path = Url::parse(specifier).ok().and_then(|url| url.to_file_path().ok());
        let request = as_path.as_deref().and_then(Path::to_str).unwrap_or(specifier);
        let is_bare = !is_relative(request) && !request.starts_with('/');
        let directories: Vec<PathBuf> =
            if is_bare { node_modules_paths(directory).collect() } else { vec![directory.to_owned()] };
        let file = self.find(request, &directories, &[".js", ".json", ".node"].map(str::to_owned)).ok()??;
        let url = file_url(&file).ok()?;
        if is_relative(request) {
            let path = parent.make_relative(&url)?;
            return Some(if is_relative(&path) { path } else { format!("./{path}") });
        }
        let name = split_package_name(request).0;
        Some(match url.path().rsplit_once(&format!("/node_modules/{name}/")) {
            Some((_, inside)) if is_bare => format!("{name}/{inside}"),
            _ if as_path.is_some() => url.into(),
            _ => file.to_string_lossy().into_owned(),
        })
    }
}
