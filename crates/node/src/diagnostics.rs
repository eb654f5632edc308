//! The loop's metrics for `coil:loop`, and the profiler for the inspector.

use std::time::Duration;

use coil_core::diagnostics::{self, Probe};
use coil_core::native::{Context, Exports, JsError, JsResult, JsValue};

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    // Loading this binding is what turns the metrics on.
    probe(exports.context)?;
    exports.function("metrics", [], |context: &mut Context| {
        let metrics = serde_json::to_value(probe(context)?.recorder.metrics()).map_err(JsError::from_rust)?;
        JsValue::from_json(&metrics, context)
    });
    exports.function("prometheus", [], |context: &mut Context| {
        probe(context).map(|probe| probe.recorder.metrics().to_prometheus())
    });
    exports.function("startProfile", ["interval"], |microseconds: u64, context: &mut Context| {
        probe(context).map(|probe| probe.start_profile(Duration::from_micros(microseconds), context))
    });
    exports.function("stopProfile", [], |context: &mut Context| probe(context).map(Probe::stop_profile));
    Ok(())
}

fn probe(context: &Context) -> JsResult<&Probe> {
    diagnostics::probe(context).map_err(JsError::from_rust)
}
