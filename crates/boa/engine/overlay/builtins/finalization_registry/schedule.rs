//! Runs a registry's callback after the collector has freed one of its targets.

use async_channel::Receiver;
use boa_gc::{HeapBytes, WeakGc};

use super::FinalizationRegistry;
use crate::{
    Context, JsObject,
    job::{Job, NativeAsyncJob},
    object::VTableObject,
};

/// About what the channel and the job take.
const BYTES_WHILE_WAITING: usize = 1024;

/// Queues a job that waits for the next signal, and that queues another for as long as the registry lives.
pub(super) fn await_cleanup(
    registry: WeakGc<VTableObject<FinalizationRegistry>>,
    signals: Receiver<()>,
    context: &mut Context,
) {
    let bytes = HeapBytes::new(BYTES_WHILE_WAITING);
    let signal = async move {
        let _bytes = bytes;
        signals.recv().await.map(|()| signals)
    };
    let job = NativeAsyncJob::after(signal, move |signalled, context| {
        let (Ok(signals), Some(object)) = (signalled, registry.upgrade()) else { return Ok(()) };
        let result = FinalizationRegistry::cleanup(&JsObject::from_inner(object), context);
        await_cleanup(registry, signals, context);
        result
    });
    context.enqueue_job(Job::FinalizationRegistryCleanupJob(job));
}
