//! `native:v8`.

mod heap;
mod serialization;

use std::hash::BuildHasher;

use boa_engine::host;
use coil_core::native::{Context, ContextExt, Exports, JsObject, JsResult, JsString};

use crate::vm::GcIsExposed;
pub(crate) use heap::{Heap, heap_figures, heap_limit};

pub(crate) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    serialization::define(exports);
    exports.function("heapFigures", [], heap_figures);
    exports.function("collectGarbage", [], Context::collect_garbage);
    let settings = exports.context.settings();
    exports.value("isConfined", settings.modules.is_some() || settings.permissions.is_enforced());
    exports.function("objectsInheriting", ["prototype"], |prototype: JsObject| {
        host::objects_inheriting(&prototype)
    });
    exports.function("exposeGc", ["isExposed"], |is_exposed: bool, context: &mut Context| {
        context.state::<GcIsExposed>().0.set(Some(is_exposed));
    });
    exports.function("isLatin1", ["content"], |content: JsString| content.iter().all(|unit| unit <= 0xff));
    exports.function("cachedDataVersionTag", [], || {
        rustc_hash::FxBuildHasher.hash_one(env!("CARGO_PKG_VERSION")) as u32
    });
    Ok(())
}
