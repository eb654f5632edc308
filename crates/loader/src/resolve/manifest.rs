//! The few fields of `package.json` that decide a file's format or what a specifier names.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use oxc_resolver::FileSystem;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::super::failure::Failure;
use super::super::files::Files;
use super::super::format::Format;
use super::super::source;

pub(crate) struct Manifest {
    pub path: PathBuf,
    pub name: Option<String>,
    pub(crate) main: Option<String>,
    /// The format that `"type"` gives to `.js` files.
    pub format: Option<Format>,
    pub exports: Option<Value>,
    pub(crate) imports: Option<Value>,
}

impl Manifest {
    /// What follows the package's name in `specifier`, if the package can refer to itself by it.
    pub(crate) fn own_subpath<'a>(&self, specifier: &'a str) -> Option<&'a str> {
        let subpath = specifier.strip_prefix(self.name.as_deref()?)?;
        (self.exports.is_some() && (subpath.is_empty() || subpath.starts_with('/'))).then_some(subpath)
    }
}

/// Manifests by directory. Each is read once.
pub(crate) struct Manifests {
    known: RefCell<FxHashMap<PathBuf, Option<Rc<Manifest>>>>,
    files: Files,
}

impl Manifests {
    pub(super) fn new(files: Files) -> Self {
        Self { known: RefCell::default(), files }
    }

    pub(super) fn forget_all(&self) {
        self.known.borrow_mut().clear();
    }

    /// The manifest in `directory` itself.
    pub(crate) fn of_directory(&self, directory: &Path) -> Result<Option<Rc<Manifest>>, Failure> {
        if let Some(known) = self.known.borrow().get(directory) {
            return Ok(known.clone());
        }
        let manifest = read(directory.join("package.json"), &self.files)?.map(Rc::new);
        self.known.borrow_mut().insert(directory.to_owned(), manifest.clone());
        Ok(manifest)
    }

    /// The nearest manifest above `file`. A package's scope ends at `node_modules`.
    pub(crate) fn governing(&self, file: &Path) -> Result<Option<Rc<Manifest>>, Failure> {
        let directories = file.ancestors().skip(1).take_while(|path| !path.ends_with("node_modules"));
        directories.map(|directory| self.of_directory(directory)).find_map(Result::transpose).transpose()
    }

    /// Forgets the directories that had no manifest, since they may have gained one.
    pub(crate) fn forget_absent(&self) {
        self.known.borrow_mut().retain(|_, manifest| manifest.is_some());
    }
}

fn read(path: PathBuf, files: &Files) -> Result<Option<Manifest>, Failure> {
    let Ok(bytes) = files.read(&path) else { return Ok(None) };
    let mut fields = match serde_json::from_str(&source::decode(&bytes)) {
        Ok(Value::Object(fields)) => fields,
        Ok(_) => return Err(Failure::invalid_package_config(&path, "It must hold an object")),
        Err(error) => return Err(Failure::invalid_package_config(&path, error)),
    };
    let is_map = |value: &Value| value.is_object() || value.is_array() || value.is_string();
    let [exports, imports] = ["exports", "imports"].map(|name| fields.remove(name).filter(is_map));
    let text = |name| fields.get(name).and_then(Value::as_str);
    Ok(Some(Manifest {
        name: text("name").map(str::to_owned),
        main: text("main").filter(|main| !main.is_empty()).map(str::to_owned),
        format: match text("type") {
            Some("module") => Some(Format::Module),
            Some("commonjs") => Some(Format::CommonJs),
            _ => None,
        },
        exports,
        imports,
        path,
    }))
}
