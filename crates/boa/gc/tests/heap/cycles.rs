//! What is freed when, and what finalizers may do.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use boa_gc::{
    Extent, Finalize, Gc, GcSlice, Observer, Stress, Trace, force_collect, listed_values, statistics,
};

use crate::{Census, Node, churn_until, linked, on_new_heap};

#[test]
fn a_long_chain_is_freed_with_its_last_handle() {
    let census = Census::default();
    let chain = (0..300_000).fold(census.node(), |next, _| linked(census.node(), next));
    assert_eq!(census.alive(), 300_001);
    drop(chain);
    assert_eq!(census.alive(), 0);
}

#[test]
fn young_cycles_need_only_young_collections() {
    on_new_heap(|| {
        let census = Census::default();
        let _observer = Observer::new(|collection| assert_eq!(collection.extent, Extent::Young));
        (0..200_000).for_each(|_| drop(census.ring(1)));
        assert!(census.alive() < 40_000);
    });
}

#[test]
fn values_that_are_freed_at_once_cause_no_collection() {
    on_new_heap(|| {
        (0..1_000_000).for_each(|number| drop(Gc::new(number)));
        assert_eq!(statistics().collections, 0);
    });
}

#[test]
fn steps_free_one_huge_old_cycle() {
    on_new_heap(|| {
        let census = Census::default();
        let ring = census.ring(200_000);
        force_collect();
        drop(ring);
        let _observer = Observer::new(|collection| assert_ne!(collection.extent, Extent::Full));
        churn_until(|| census.alive() == 0);
    });
}

#[test]
fn many_old_cycles_are_freed_a_few_at_a_time() {
    on_new_heap(|| {
        let (census, hub) = (Rc::new(Census::default()), Census::default());
        let shared = hub.ring(3);
        let rings: Vec<_> = (0..100_000).map(|_| linked(census.ring(2), shared.clone())).collect();
        force_collect();
        drop((rings, shared));
        let (alive, watched) = (Cell::new(census.alive()), census.clone());
        let _observer =
            Observer::new(move |_| assert!(alive.replace(watched.alive()) - watched.alive() < 50_000));
        churn_until(|| census.alive() + hub.alive() == 0);
    });
}

#[test]
fn a_cycle_through_a_very_wide_value_is_freed() {
    on_new_heap(|| {
        let census = Census::default();
        let wide = census.node();
        let spoke = linked(census.node(), wide.clone());
        wide.links.replace(vec![spoke; 700_000]);
        drop(wide);
        churn_until(|| census.alive() == 0);
    });
}

#[test]
fn a_value_whose_making_was_interrupted_by_a_collection_is_still_collected() {
    on_new_heap(|| {
        Stress { period: 5, separate_allocations: false }.apply();
        #[derive(Trace, Finalize)]
        struct Own(RefCell<Option<GcSlice<Own, Gc<Node>>>>);

        let census = Census::default();
        let slice = GcSlice::new(Own(RefCell::default()), 20, |_| census.node());
        slice.head().0.replace(Some(slice.clone()));
        assert_eq!((slice.items().len(), census.alive()), (20, 20));
        drop(slice);
        churn_until(|| census.alive() == 0);
    });
}

#[derive(Trace)]
struct Phoenix {
    own: RefCell<Option<Gc<Phoenix>>>,
    payload: Gc<Node>,
    #[unsafe_ignore_trace]
    nest: Rc<RefCell<Vec<Gc<Phoenix>>>>,
    rises: Cell<u8>,
}

impl Finalize for Phoenix {
    fn finalize(&self) {
        // Moving the handle out changes no count.
        let own = match self.rises.replace(self.rises.get() + 1) {
            0 => self.own.borrow().clone(),
            1 => self.own.take(),
            _ => None,
        };
        self.nest.borrow_mut().extend(own);
    }
}

#[test]
fn a_handle_that_a_finalizer_keeps_stays_good() {
    let (census, nest) = (Census::default(), Rc::<RefCell<_>>::default());
    let phoenix =
        Gc::new(Phoenix { own: None.into(), payload: census.ring(2), nest: nest.clone(), rises: 0.into() });
    phoenix.own.replace(Some(phoenix.clone()));
    drop(phoenix);
    for rises in 1..=2 {
        force_collect();
        let risen = nest.borrow_mut().pop().unwrap();
        assert_eq!((risen.rises.get(), risen.payload.links.borrow().len(), census.alive()), (rises, 1, 2));
    }
    force_collect();
    assert_eq!(census.alive(), 0);
}

#[test]
fn a_finalizer_runs_once_and_may_allocate_and_break_its_cycle() {
    #[derive(Trace)]
    struct Busy(RefCell<Option<Gc<Busy>>>, #[unsafe_ignore_trace] Rc<Cell<usize>>);

    impl Finalize for Busy {
        fn finalize(&self) {
            self.0.take();
            force_collect();
            self.1.set(self.1.get() + *Gc::new(1));
        }
    }

    let runs = Rc::new(Cell::new(0));
    let busy = Gc::new(Busy(None.into(), runs.clone()));
    busy.0.replace(Some(Gc::new(Busy(Some(busy.clone()).into(), runs.clone()))));
    drop(busy);
    force_collect();
    assert_eq!((runs.get(), Rc::strong_count(&runs)), (2, 1));
}

#[test]
fn a_value_knows_its_type_on_any_thread() {
    on_new_heap(|| {
        let (listed, _unlisted) = (Gc::new_listed(7_u32), Gc::new(7_u32));
        assert!(Gc::is::<u32>(&listed) && !Gc::is::<i32>(&listed) && !Gc::is::<[u8; 77]>(&listed));
        on_new_heap(|| assert!(Gc::is::<u32>(&Gc::new(1_u32))));
        let [found] = listed_values().try_into().unwrap();
        assert!(Gc::ptr_eq(&found.downcast::<u32>().unwrap(), &listed));
    });
}

thread_local!(static TRACES: Cell<usize> = const { Cell::new(0) });

/// A link of a ring, which counts how often the collector looks at it.
#[derive(Finalize)]
struct Watched(RefCell<Vec<Gc<Watched>>>);

// SAFETY: it reports the handles that it owns.
unsafe impl Trace for Watched {
    boa_gc::custom_trace!(this, mark, {
        TRACES.set(TRACES.get() + 1);
        let links = this.0.borrow();
        // SAFETY: this value owns them.
        mark(&unsafe { boa_gc::Items::new(&links) });
    });
}

#[test]
fn a_live_structure_that_keeps_changing_hands_is_never_traced_in_one_pause() {
    on_new_heap(|| {
        let watched = |next| Gc::new(Watched(RefCell::new(next)));
        let last = watched(Vec::new());
        let first = (0..200_000).fold(last.clone(), |next, _| watched(vec![next]));
        last.0.borrow_mut().push(first.clone());
        let mut holder = watched(vec![first]);
        drop(last);
        force_collect();

        TRACES.set(0);
        let total = Rc::new(Cell::new(0));
        let sum = total.clone();
        let _observer = Observer::new(move |_| {
            assert!(TRACES.get() < 150_000);
            sum.set(sum.get() + TRACES.take());
        });
        churn_until(|| {
            holder = watched(holder.0.take());
            total.get() > 1_500_000
        });
    });
}
