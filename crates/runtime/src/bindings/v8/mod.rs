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
    exports.function("cachedDataVersionTag", [], || rustc_hash::FxBuildHasher.hash_one(env!("CARGO_PKG_VERSION")) as u32);
    Ok(())
}
