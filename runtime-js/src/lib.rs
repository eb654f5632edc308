//! The JavaScript half of Coil's `node:` modules, as text. It is a part of `coiljs`, not an API.

use std::borrow::Cow;

/// The text of a file, by its path from `lib/`.
#[cfg(not(feature = "from-disk"))]
pub fn source(file: &str) -> Option<Cow<'static, str>> {
    static FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
    let index = FILES.binary_search_by_key(&file, |(path, _)| path).ok()?;
    Some(FILES[index].1.into())
}

/// The text of a file, by its path from `lib/` in the checkout that holds this executable.
#[cfg(feature = "from-disk")]
pub fn source(file: &str) -> Option<Cow<'static, str>> {
    let executable = std::env::current_exe().ok()?;
    let mut paths = executable.ancestors().map(|folder| folder.join("runtime-js/lib").join(file));
    paths.find_map(|path| std::fs::read_to_string(path).ok()).map(Cow::Owned)
}
