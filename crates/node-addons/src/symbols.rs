//! Binding an addon's symbols. One that is bound lazily and is missing ends the process when it is called.

use std::collections::BTreeSet;
use std::error::Error;
use std::ffi::c_int;
use std::path::Path;

use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_LAZY, RTLD_NOW};

/// Node exports its own zlib and OpenSSL, so addons call those without linking them.
const STAND_INS: [&str; 3] = ["libz.so.1", "libcrypto.so.3", "libssl.so.3"];

/// Opens an addon, and gives the symbols that it mentions and nothing defines.
pub(crate) fn bind(path: &Path, flags: c_int) -> Result<(Library, BTreeSet<String>), String> {
    coil_elf::check_length(path)?;
    let eager = (flags & !RTLD_LAZY) | RTLD_NOW;
    let reason = match open(path, eager) {
        Ok(library) => return Ok((library, BTreeSet::new())),
        Err(reason) => reason,
    };
    let Some((_, first)) = reason.split_once("undefined symbol: ") else { return Err(reason) };
    // The first may be that of a library that the addon links.
    let mut missing = BTreeSet::from([first.to_owned()]);
    let program = Library::this();
    missing.extend(coil_elf::imports(path).into_iter().flatten().filter(|name| !defines(&program, name)));
    if let Some((interface, symbol)) = missing.iter().find_map(|name| Some((interface_of(name)?, name))) {
        return Err(format!("{} needs {interface} that Coil does not have: {symbol}", path.display()));
    }
    for name in STAND_INS.map(Path::new) {
        let Ok(candidate) = open(name, RTLD_LAZY) else { continue };
        if missing.iter().any(|symbol| defines(&candidate, symbol)) {
            std::mem::forget(open(name, RTLD_LAZY | RTLD_GLOBAL)?);
        }
    }
    // The addon may well never call the rest, or may load them later.
    let library = open(path, flags)?;
    missing.retain(|name| !defines(&program, name) && !defines(&library, name));
    Ok((library, missing))
}

fn open(path: &Path, flags: c_int) -> Result<Library, String> {
    // SAFETY: this runs the library's constructors. Whoever allowed addons trusts them.
    let opened = unsafe { Library::open(Some(path), flags) };
    opened.map_err(|error| error.source().map_or_else(|| error.to_string(), ToString::to_string))
}

/// Whether the library has the symbol, or one that it links does.
pub(crate) fn defines(library: &Library, symbol: &str) -> bool {
    // SAFETY: the symbol is only looked up.
    unsafe { library.get::<*const ()>(symbol) }.is_ok()
}

/// The part of Node that a symbol belongs to.
fn interface_of(symbol: &str) -> Option<&'static str> {
    let namespace = symbol.strip_prefix("_Z").map(|name| name.trim_start_matches(char::is_uppercase));
    if namespace.is_some_and(|name| name.starts_with("2v8")) {
        Some("V8's C++ API, in place of Node-API. It uses a symbol")
    } else if namespace.is_some_and(|name| name.starts_with("4node")) || symbol == "node_module_register" {
        Some("Node's and V8's C++ API, in place of Node-API. It uses a symbol")
    } else if symbol.starts_with("uv_") {
        Some("a function of libuv")
    } else {
        (symbol.starts_with("napi_") || symbol.starts_with("node_api_")).then_some("a function of Node-API")
    }
}
