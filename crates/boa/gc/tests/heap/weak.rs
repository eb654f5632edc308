//! Weak references and weak maps.

use boa_gc::{Ephemeron, Finalize, Gc, Trace, WeakGc, WeakMap, force_collect};

use crate::{Census, Node, churn_until, on_new_heap};

#[test]
fn a_weak_reference_is_cleared_by_a_collection() {
    let census = Census::default();
    let weak = WeakGc::new(&census.node());
    assert!(weak.upgrade().is_some());
    churn_until(|| weak.upgrade().is_none());
    assert_eq!(census.alive(), 0);
}

#[test]
fn a_value_does_not_wait_once_its_weak_references_are_gone() {
    let census = Census::default();
    drop(WeakGc::new(&census.node()));
    assert_eq!(census.alive(), 0);
}

#[test]
fn an_entry_goes_at_once_with_its_key_or_its_map() {
    let (census, kept) = (Census::default(), Gc::new(()));
    let (map, key) = (WeakMap::new(), Gc::new(()));
    map.insert(&key, census.node());
    map.insert(&kept, census.node());
    let ephemeron = Ephemeron::new(&key, census.node());
    assert!(ephemeron.get().is_some());
    drop(key);
    assert_eq!((census.alive(), map.entries().len(), ephemeron.get().is_some()), (1, 1, false));
    drop(map);
    assert_eq!(census.alive(), 0);
}

#[test]
fn a_young_key_that_its_value_holds_is_freed_from_an_old_map() {
    on_new_heap(|| {
        let (census, map) = (Census::default(), WeakMap::new());
        force_collect();
        for _ in 0..200_000 {
            let key = census.node();
            map.insert(&key, key.clone());
        }
        assert!(census.alive() < 40_000);
    });
}

#[test]
fn a_map_that_only_its_own_value_holds_is_freed_while_the_key_lives() {
    #[derive(Trace, Finalize)]
    struct Holder(WeakMap<(), Gc<Holder>>, Gc<Node>);

    let (census, key) = (Census::default(), Gc::new(()));
    let holder = Gc::new(Holder(WeakMap::new(), census.node()));
    holder.0.insert(&key, holder.clone());
    drop(holder);
    force_collect();
    assert_eq!(census.alive(), 0);
}

/// Either of these would take hours if it were quadratic.
#[test]
fn long_chains_of_entries_and_keys_in_many_maps_are_cheap() {
    let (census, shared) = (Census::default(), Gc::new(Node::default()));
    let maps: Vec<_> = (0..100_000).map(|_| WeakMap::new()).collect();
    let first = (0..maps.len()).fold(census.node(), |next, index| {
        let (map, key) = (&maps[index * 7919 % maps.len()], census.node());
        map.insert(&key, next);
        map.insert(&shared, shared.clone());
        key
    });
    force_collect();
    assert_eq!(census.alive(), maps.len() + 1);
    drop(first);
    assert_eq!(census.alive(), 0);
}
