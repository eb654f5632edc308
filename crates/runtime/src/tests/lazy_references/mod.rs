//! Rust and JavaScript name builtin files, their exports and options in ways that no compiler checks.

use std::path::Path;

use coil_core::library::{PREFIX_ONLY_MODULES, PUBLIC_MODULES, load};
use coil_core::native::js_string;

use crate::Runtime;

#[test]
fn every_lazy_reference_resolves() {
    let mut runtime = Runtime::new().unwrap();
    // Scripts cannot import the loader, so this one is handed it.
    let context = &mut runtime.instance.context;
    let loader = load("native:loader", context).unwrap();
    context.global_object().set(js_string!("loader"), loader, true, context).unwrap();

    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/tests/lazy_references/resolve.mjs");
    let exports = runtime.import(script.to_str().unwrap()).unwrap();
    let modules = [PUBLIC_MODULES, PREFIX_ONLY_MODULES].concat();
    let faults: Vec<String> = runtime.call_method(&exports, "findFaults", (modules,)).unwrap();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
