//! Runs a registry's callback after the collector has freed one of its targets.

use async_channel::Receiver;
use boa_gc::WeakGc;

use super::FinalizationRegistry;
use crate::{
    Context, JsObject,
    job::{Job, NativeAsyncJob},
    object::VTableObject,
};

/// Queues a job that waits for the next signal, and that queues another for as long as the registry lives.
pub(super) fn await_cleanup(
    registry: WeakGc<VTableObject<FinalizationRegistry>>,
    signals: Receiver<()>,
    context: &mut Context,
) {
    let signal = async move { signals.recv().await.map(|()| signals) };
    let job = NativeAsyncJob::after(signal, move |signalled, context| {
        let (Ok(signals), Some(object)) = (signalled, registry.upgrade()) else { return Ok(()) };
        let result = FinalizationRegistry::cleanup(&JsObject::from_inner(object), context);
        await_cleanup(registry, signals, context);
        result
    });
    context.enqueue_job(Job::FinalizationRegistryCleanupJob(job));
}
