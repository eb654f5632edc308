//! Reports each `import()` on the tracing channel `module.import`.

use std::cell::Cell;

use boa_engine::host::ModuleStatus;
use boa_engine::module::{ModuleRequest, Referrer};

use super::{Request, import};
use crate::binding::{Context, ContextExt, IntoJs, JsResult, JsValue};
use crate::builtins::call_export;

#[derive(Default)]
struct IsTracing(Cell<bool>);

pub(crate) fn trace_imports(context: &mut Context) {
    context.state::<IsTracing>().0.set(true);
}

/// Starts the import under the tracer and gives its promise, unless nobody listens or this is a statement.
pub(super) fn start(
    referrer: &Referrer,
    asked: &ModuleRequest,
    context: &mut Context,
) -> JsResult<Option<JsValue>> {
    let is_statement =
        matches!(referrer, Referrer::Module(importer) if matches!(importer.status(), ModuleStatus::Unlinked));
    if is_statement || !context.state::<IsTracing>().0.get() {
        return Ok(None);
    }
    let request = Request::from_engine(asked, referrer.path(), context);
    let url = request.specifier.as_str().into_js(context)?;
    let parent = request.parent.as_ref().map(url::Url::as_str).into_js(context)?;
    let promise = import(request, context).into();
    call_export("diagnostics_channel/modules.js", "traceImport", &[promise, url, parent], context).map(Some)
}
