//! Frees cycles, and values that only weak references point at.
//!
//! A value with more handles than the heap holds is a root. What no root reaches is garbage.

use std::{mem, time::Instant};

use crate::{
    Cause, Collection, EphemeronPointer, GcErasedPointer, Tracer,
    heap::{HEAP, Heap, Lists, MIN_HEADROOM},
    observers,
};

/// Runs a collection now, unless a value is being dropped.
pub fn force_collect() {
    collect_for(Cause::Request);
}

/// As [`force_collect`], with the cause that observers are told.
pub fn collect_for(cause: Cause) {
    HEAP.with(|heap| collect(heap, cause));
}

pub(crate) fn collect(heap: &Heap, cause: Cause) {
    if heap.nested_drops.get() != 0 {
        return;
    }
    let start = Instant::now();
    heap.defer_releases();
    // SAFETY: tracing allocates and drops nothing, and the garbage is out of the lists before it is dropped.
    unsafe {
        let keyless = heap.lists(|lists| mark(lists));
        let (values, ephemerons) = heap.lists(|lists| take_garbage(lists));
        destroy(heap, &values, &keyless, &ephemerons);
        sweep_weak_maps(heap);
    }
    heap.free_released();

    // Growing in proportion keeps the time spent here in proportion to what is allocated.
    let live = heap.total_bytes();
    heap.threshold.set(live + live.max(MIN_HEADROOM));
    let duration = start.elapsed();
    heap.statistics.set(heap.statistics.get().after_collection(duration));
    observers::report(Collection { start, duration, cause });
}

/// Marks what is reachable, and returns the ephemerons whose values are not.
///
/// # Safety
///
/// Everything in the lists must be alive.
unsafe fn mark(lists: &Lists) -> Vec<EphemeronPointer> {
    // SAFETY: the caller vouches for the pointers, and each function comes from its own value's table.
    unsafe {
        lists.values.iter().for_each(|value| value.as_ref().trace_non_roots_fn()(*value));
        lists.ephemerons.iter().for_each(|ephemeron| ephemeron.as_ref().trace_non_roots());

        let mut tracer = Tracer::new();
        for root in lists.values.iter().filter(|value| value.as_ref().is_rooted()) {
            tracer.enqueue(*root);
            tracer.trace_until_empty();
        }
        let headers = lists.ephemerons.iter().map(|ephemeron| ephemeron.as_ref().header());
        headers.filter(|header| header.is_rooted()).for_each(|header| header.mark());

        // A value that an ephemeron keeps alive may be another one's key.
        let mut waiting = lists.ephemerons.clone();
        loop {
            let before = waiting.len();
            waiting.retain(|ephemeron| {
                let is_traced = ephemeron.as_ref().trace(&mut tracer);
                tracer.trace_until_empty();
                !is_traced
            });
            if waiting.len() == before {
                return waiting;
            }
            // A chain that was made in either direction is then followed in one pass.
            waiting.reverse();
        }
    }
}

/// Takes what is not marked out of the lists, and readies the rest for the next collection.
///
/// # Safety
///
/// Everything in the lists must be alive.
unsafe fn take_garbage(lists: &mut Lists) -> (Vec<GcErasedPointer>, Vec<EphemeronPointer>) {
    let mut kept = 0;
    let values = lists.values.extract_if(.., |value| {
        // SAFETY: the caller vouches for the pointer.
        let header = &unsafe { value.as_ref() }.header;
        let is_garbage = !header.is_marked();
        if is_garbage {
            header.pin();
        } else {
            header.reset_non_root_count();
            header.index.set(kept);
            kept += 1;
        }
        is_garbage
    });
    let ephemerons = lists.ephemerons.extract_if(.., |ephemeron| {
        // SAFETY: the caller vouches for the pointer.
        let header = unsafe { ephemeron.as_ref() }.header();
        let is_garbage = !header.is_marked();
        header.reset_non_root_count();
        is_garbage
    });
    (values.collect(), ephemerons.collect())
}

/// Finalizers run while all the garbage is whole, and destructors while its headers are still there.
/// A finalizer must not store a handle to garbage.
///
/// # Safety
///
/// `values` and `ephemerons` must be garbage that is in no list, and `keyless` must be alive.
unsafe fn destroy(
    heap: &Heap,
    values: &[GcErasedPointer],
    keyless: &[EphemeronPointer],
    ephemerons: &[EphemeronPointer],
) {
    // SAFETY: the caller vouches for the pointers, and each is dropped and freed once.
    unsafe {
        values.iter().for_each(|value| value.as_ref().run_finalizer_fn()(*value));
        keyless.iter().for_each(|ephemeron| ephemeron.as_ref().finalize_and_clear());

        heap.is_sweeping.set(true);
        values.iter().for_each(|value| (value.as_ref().vtable.drop_value_fn)(*value));
        heap.is_sweeping.set(false);

        for value in values {
            let layout =
                crate::heap::with_room(value.as_ref().vtable.layout, value.as_ref().header.room.get());
            heap.bytes.set(heap.bytes.get() - layout.size());
            std::alloc::dealloc(value.as_ptr().cast(), layout);
        }
        for ephemeron in ephemerons {
            heap.bytes.set(heap.bytes.get() - size_of_val(ephemeron.as_ref()));
            drop(Box::from_raw(ephemeron.as_ptr()));
        }
    }
}

/// # Safety
///
/// The heap's lists must not be in use.
unsafe fn sweep_weak_maps(heap: &Heap) {
    // SAFETY: the list is taken out while its entries are used, and each is freed once.
    unsafe {
        let mut maps = heap.lists(|lists| mem::take(&mut lists.weak_maps));
        maps.extract_if(.., |map| !map.as_ref().is_live()).for_each(|map| drop(Box::from_raw(map.as_ptr())));
        maps.iter().for_each(|map| map.as_ref().clear_dead_entries());
        heap.lists(|lists| {
            lists.weak_maps.append(&mut maps);
            lists.values.shrink_to(4 * lists.values.len());
        });
    }
}
