//! `native:v8`.

mod serialization;

use std::hash::BuildHasher;

use crate::binding::{Context, ContextExt, Exports, JsResult, JsString};
use crate::bindings::vm::GcIsExposed;

pub(crate) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    serialization::define(exports);
    exports.function("heapFigures", [], heap_figures);
    exports.function("exposeGc", [], |context: &mut Context| context.state::<GcIsExposed>().0.set(true));
    exports.function("isLatin1", ["content"], |content: JsString| content.iter().all(|unit| unit <= 0xff));
    exports.function("cachedDataVersionTag", [], || {
        rustc_hash::FxBuildHasher.hash_one(env!("CARGO_PKG_VERSION")) as u32
    });
    Ok(())
}

/// What `heap_size_limit` reports for a runtime that has no limit. Packages size their caches by it.
const NOMINAL_HEAP_LIMIT: usize = 4 << 30;

/// The bytes in use, the bytes reserved, and the limit.
pub(crate) fn heap_figures(context: &mut Context) -> Vec<f64> {
    let used = context.memory_usage().heap_bytes as f64;
    vec![used, used, context.settings().memory_limit.unwrap_or(NOMINAL_HEAP_LIMIT) as f64]
}
