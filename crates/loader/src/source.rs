//! Reads modules' text.

use std::borrow::Cow;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use boa_engine::{Context, JsResult};
use coil_core::library;
use coil_core::native::{ContextExt, IntoError, PathArg, ReadPath, SysContext};

use super::values::path_text;

/// UTF-8 without its byte order mark. Malformed bytes become U+FFFD.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode_with_bom_removal(bytes).0
}

/// The text of the file at the absolute `path`, if it is the host's or the script may read it.
pub(super) fn read(path: &Path, context: &mut Context) -> JsResult<String> {
    Ok(decode(&read_bytes(path, context)?).into_owned())
}

/// As [`read`], for `require`. Tools replace `fs.readFileSync` to change or supply what that loads.
/// Any byte order mark stays, since the offsets in a CommonJS module count it.
pub(super) fn read_required(path: &Path, context: &mut Context) -> JsResult<String> {
    if library::is_loaded("fs/index.js", context) && context.settings().files.get(path).is_none() {
        let supplied =
            library::call_export("fs/index.js", "readModuleIfReplaced", &[path_text(path)], context)?;
        if let Some(source) = supplied.as_string() {
            report_to_watcher(path, context);
            return Ok(source.to_std_string_lossy());
        }
    }
    Ok(encoding_rs::UTF_8.decode_without_bom_handling(&read_bytes(path, context)?).0.into_owned())
}

/// As [`read`], for a file that is not text.
pub(super) fn read_bytes(path: &Path, context: &mut Context) -> JsResult<Vec<u8>> {
    if let Some(contents) = context.settings().files.get(path) {
        return Ok((*contents).as_ref().to_vec());
    }
    report_to_watcher(path, context);
    let path = ReadPath::check(PathArg::new(path.to_owned(), context), context)?;
    std::fs::read(&path).syscall("open").path(&path).map_err(|error| error.into_error(context))
}

/// Tells the parent under `--watch` about a module, by adding its path and a NUL to a list.
fn report_to_watcher(path: &Path, context: &Context) {
    if let Some(list) = context.options().process.watch_report.as_ref().filter(|_| context.process().is_real)
    {
        let entry = [path.as_os_str().as_encoded_bytes(), b"\0"].concat();
        // The program runs just as well once its watcher has gone.
        _ = File::options().append(true).open(list).and_then(|mut list| list.write_all(&entry));
    }
}

/// `source` with a hashbang turned into a comment of the same length, which is valid inside a function too.
pub(super) fn without_hashbang(source: &str) -> Cow<'_, str> {
    let has_hashbang = source.strip_prefix('\u{feff}').unwrap_or(source).starts_with("#!");
    if has_hashbang { source.replacen("#!", "//", 1).into() } else { source.into() }
}
