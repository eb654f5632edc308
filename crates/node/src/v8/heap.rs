//! The heap's figures, which `process`, `v8`, `vm` and workers all report.

use std::cell::Cell;

use coil_core::native::{Context, ContextExt};
use coil_sys::{machine, process};

use crate::vm::realm_count;

/// One runtime's memory, in bytes.
pub(crate) struct Heap {
    pub(crate) used: usize,
    /// With what the allocator holds besides, where that is known.
    pub(crate) total: usize,
    /// The contents of buffers, which the other two leave out.
    pub(crate) external: usize,
}

/// The most that the heap and its buffers took at any measurement.
#[derive(Default)]
struct Peak(Cell<usize>);

impl Heap {
    pub(crate) fn measure(context: &mut Context) -> Self {
        let usage = context.memory_usage();
        let (used, external) = (usage.heap_bytes, usage.external_bytes);
        let peak = context.state::<Peak>();
        peak.0.set(peak.0.get().max(used + external));
        Self { used, total: used.max(allocated(context).saturating_sub(external)), external }
    }
}

/// The engine takes large values from the process's allocator, and a thread's spare pages have no owner. So
/// only the runtime that owns the process can count those as its own.
fn allocated(context: &Context) -> usize {
    let settings = context.settings();
    if !settings.process.is_real || settings.is_worker() {
        return 0;
    }
    process::private_memory().unwrap_or(0).min(settings.memory_limit.unwrap_or(usize::MAX))
}

/// The least of the runtime's own limit, its control group's and the machine's memory, in bytes.
pub(crate) fn heap_limit(context: &Context) -> f64 {
    let own = context.settings().memory_limit.map(|bytes| bytes as f64);
    let group = Some(process::constrained_memory()).filter(|&bytes| bytes > 0).map(|bytes| bytes as f64);
    own.into_iter().chain(group).fold(machine::total_memory(), f64::min)
}

/// In the order that `describeHeap` of `v8/heap.js` takes them.
pub(crate) fn heap_figures(context: &mut Context) -> Vec<f64> {
    let Heap { used, total, external } = Heap::measure(context);
    let counts = [used, total, external, context.state::<Peak>().0.get(), realm_count(context)];
    counts
        .into_iter()
        .map(|count| count as f64)
        .chain([heap_limit(context), context.machine_code_bytes() as f64])
        .collect()
}
