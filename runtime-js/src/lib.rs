//! The JavaScript half of Coil's `node:` modules, as text. It is a part of `coiljs`, not an API.

use std::borrow::Cow;

/// The environment variable that names an existing file, to which [`source`] appends each path that it is given.
#[cfg(feature = "load-log")]
pub const LOAD_LOG_VARIABLE: &str = "COIL_LOAD_LOG";

/// The text of a file, by its path from `lib/`.
pub fn source(file: &str) -> Option<Cow<'static, str>> {
    #[cfg(feature = "load-log")]
    log_load(file);
    read(file)
}

#[cfg(feature = "load-log")]
fn log_load(file: &str) {
    use std::io::Write;

    if let Some(path) = std::env::var_os(LOAD_LOG_VARIABLE)
        && let Ok(mut log) = std::fs::File::options().append(true).open(path)
    {
        // One write for each line, since threads and child processes share the log.
        _ = log.write_all(format!("{file}\n").as_bytes());
    }
}

#[cfg(not(feature = "from-disk"))]
fn read(file: &str) -> Option<Cow<'static, str>> {
    static FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
    let index = FILES.binary_search_by_key(&file, |(path, _)| path).ok()?;
    Some(FILES[index].1.into())
}

/// Reads from the checkout that holds this executable.
#[cfg(feature = "from-disk")]
fn read(file: &str) -> Option<Cow<'static, str>> {
    let executable = std::env::current_exe().ok()?;
    let mut paths = executable.ancestors().map(|folder| folder.join("runtime-js/lib").join(file));
    paths.find_map(|path| std::fs::read_to_string(path).ok()).map(Cow::Owned)
}
