//! The few fields of `package.json` that decide a file's format or explain a failed lookup.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::super::failure::Failure;
use super::super::format::Format;
use super::super::source;

pub(in crate::modules) struct Manifest {
    pub path: PathBuf,
    pub name: Option<String>,
    pub main: Option<String>,
    /// The format that `"type"` gives to `.js` files.
    pub format: Option<Format>,
    pub has_exports: bool,
}

/// Manifests by directory. Each is read once.
#[derive(Default)]
pub(in crate::modules) struct Manifests(RefCell<FxHashMap<PathBuf, Option<Rc<Manifest>>>>);

impl Manifests {
    /// The manifest in `directory` itself.
    pub fn of_directory(&self, directory: &Path) -> Result<Option<Rc<Manifest>>, Failure> {
        if let Some(known) = self.0.borrow().get(directory) {
            return Ok(known.clone());
        }
        let manifest = read(directory.join("package.json"))?.map(Rc::new);
        self.0.borrow_mut().insert(directory.to_owned(), manifest.clone());
        Ok(manifest)
    }

    /// The nearest manifest above `file`. A package's scope ends at `node_modules`.
    pub fn governing(&self, file: &Path) -> Result<Option<Rc<Manifest>>, Failure> {
        let directories = file.ancestors().skip(1).take_while(|path| !path.ends_with("node_modules"));
        directories.map(|directory| self.of_directory(directory)).find_map(Result::transpose).transpose()
    }

    /// Forgets the directories that had no manifest, since they may have gained one.
    pub fn forget_absent(&self) {
        self.0.borrow_mut().retain(|_, manifest| manifest.is_some());
    }
}

fn read(path: PathBuf) -> Result<Option<Manifest>, Failure> {
    let Ok(bytes) = std::fs::read(&path) else { return Ok(None) };
    let fields = match serde_json::from_str(&source::decode(&bytes)) {
        Ok(Value::Object(fields)) => fields,
        Ok(_) => return Err(Failure::invalid_package_config(&path, "It must hold an object")),
        Err(error) => return Err(Failure::invalid_package_config(&path, error)),
    };
    let text = |name| fields.get(name).and_then(Value::as_str);
    Ok(Some(Manifest {
        name: text("name").map(str::to_owned),
        main: text("main").filter(|main| !main.is_empty()).map(str::to_owned),
        format: match text("type") {
            Some("module") => Some(Format::Module),
            Some("commonjs") => Some(Format::CommonJs),
            _ => None,
        },
        has_exports: fields.get("exports").is_some_and(|exports| !exports.is_null()),
        path,
    }))
}
