//! The allocator and the byte counts.

use std::cell::RefCell;
use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use boa_gc::{
    ExternalBytes, Finalize, Gc, GcSlice, HeapBytes, Owner, Trace, Usage, allocated_bytes, block,
    force_collect,
};
use fastrand::Rng;

use crate::{Census, churn_until, on_new_heap};

#[test]
fn blocks_keep_their_bytes_and_are_counted() {
    on_new_heap(|| {
        let (mut rng, mut blocks) = (Rng::with_seed(1), Vec::new());
        for turn in 0..60_000 {
            let (size, fill) = (rng.usize(..if turn % 8 == 0 { 2000 } else { 100 }), rng.u8(..));
            let grows = rng.u8(..8) < if turn < 30_000 { 6 } else { 1 };
            // SAFETY: each block is used within its size, and freed once.
            unsafe {
                let mut fresh = grows.then(|| block::allocate(size));
                if !grows && !blocks.is_empty() {
                    let (mut start, mut len, fill) = blocks.swap_remove(rng.usize(..blocks.len()));
                    if turn % 4 == 0 {
                        start = block::reallocate(start, len, size);
                        (fresh, len) = (Some(start), size.min(len));
                    }
                    assert!(std::slice::from_raw_parts(start.as_ptr(), len).iter().all(|&byte| byte == fill));
                    if fresh.is_none() {
                        block::free(start, len);
                    }
                }
                if let Some(start) = fresh {
                    assert_eq!(start.addr().get() % 8, 0);
                    start.write_bytes(fill, size);
                    blocks.push((start, size, fill));
                }
            }
        }
        assert!(allocated_bytes() >= blocks.iter().map(|(_, size, _)| size).sum());
        // SAFETY: these are the blocks that are left, with their sizes.
        blocks.into_iter().for_each(|(start, size, _)| unsafe { block::free(start, size) });
        assert_eq!(allocated_bytes(), 0);
    });
}

#[test]
fn a_value_costs_eight_bytes_more_than_its_fields_and_its_room() {
    on_new_heap(|| {
        let _object = Gc::new_with_room(24, |_| [0_u64; 3]);
        assert_eq!(allocated_bytes(), 56);
        assert_eq!(size_of::<Option<GcSlice<u8, u8>>>(), size_of::<usize>());
    });
}

#[test]
fn values_and_items_are_aligned() {
    for len in 0..80 {
        let (value, slice) =
            (Gc::new_with_room(len * 8, |_| 1_u128), GcSlice::new(1_u8, len, |index| index as u128));
        assert!(std::ptr::from_ref::<u128>(&value).is_aligned() && slice.items().as_ptr().is_aligned());
        assert!(slice.items().iter().copied().eq(0..len as u128));
    }
}

#[test]
fn memory_counts_for_the_owner_that_took_it_whoever_frees_it() {
    on_new_heap(|| {
        let first = Owner::create();
        let held = (Gc::new(0_u64), Gc::new([0_u8; 4000]), ExternalBytes::new(500), HeapBytes::new(70));
        let (usage, second) = (first.usage(), Owner::create());
        assert!((4086..4200).contains(&usage.heap_bytes) && usage.external_bytes == 500);
        let _other = Gc::new(0_u64);
        drop(held);
        assert_eq!((first.usage(), second.usage().heap_bytes), (Usage::default(), 16));
    });
}

#[test]
fn a_vector_counts_once_it_has_survived_a_collection() {
    on_new_heap(|| {
        let (owner, vector) = (Owner::create(), Gc::new(vec![0_u8; 50 << 20]));
        churn_until(|| owner.usage().heap_bytes > 50 << 20);
        drop(vector);
        force_collect();
        assert_eq!(owner.usage().heap_bytes, 0);
    });
}

#[test]
fn an_alarm_is_called_near_its_mark() {
    on_new_heap(|| {
        let (owner, has_rung, mut kept) = (Owner::create(), Arc::new(AtomicBool::new(false)), Vec::new());
        let flag = has_rung.clone();
        owner.set_alarm(300_000, move || flag.store(true, Relaxed));
        while !has_rung.load(Relaxed) {
            kept.push(Gc::new(0_u64));
        }
        assert!(owner.usage().heap_bytes.abs_diff(300_000) < 10_000 && !owner.has_alarm());
    });
}

#[test]
fn buffers_in_dead_cycles_bring_collections() {
    on_new_heap(|| {
        let census = Census::default();
        for _ in 0..1000 {
            let _buffer = ExternalBytes::new(8 << 20);
            census.ring(1);
            assert!(census.alive() < 4);
        }
    });
}

#[derive(Trace, Finalize)]
struct Shared {
    #[unsafe_ignore_trace]
    _witness: Arc<()>,
    own: RefCell<Option<Gc<Shared>>>,
}

#[test]
fn a_thread_frees_its_cycles_as_it_ends_and_late_handles_stay_good() {
    thread_local!(static LATE: RefCell<Option<Gc<Shared>>> = const { RefCell::new(None) });
    let witness = Arc::new(());
    on_new_heap(|| {
        // This is registered before the heap's own destructor, and so runs after it.
        LATE.take();
        let [cycle, late] = [(); 2].map(|()| Gc::new(Shared { _witness: witness.clone(), own: None.into() }));
        cycle.own.replace(Some(cycle.clone()));
        LATE.set(Some(late));
    });
    assert_eq!(Arc::strong_count(&witness), 1);
}

#[test]
fn empty_pages_go_back_to_the_system() {
    on_new_heap(|| {
        let values: Vec<_> = (0..100_000).map(|_| Gc::new([1_u64; 31])).collect();
        let pages: Vec<_> =
            values.iter().step_by(16).map(|value| Gc::as_raw(value).addr().get() & !0xFFFF).collect();
        let resident = || {
            let is_resident = |&&page: &&usize| {
                let mut state = 0;
                // SAFETY: it writes one byte for the one page that is asked about.
                unsafe { libc::mincore(page as *mut _, 1, &mut state) == 0 && state & 1 != 0 }
            };
            pages.iter().filter(is_resident).count()
        };
        let before = resident();
        drop(values);
        assert!(resident() < before / 4);
    });
}
