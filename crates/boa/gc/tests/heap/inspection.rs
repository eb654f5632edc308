//! What tools see of the heap.

use boa_gc::{
    Finalize, Gc, GcErased, HeapBytes, Owner, Trace, WeakGc, WeakMap,
    inspect::{Part, parts_of},
};

use crate::{Census, linked, on_new_heap};

#[test]
fn roots_are_the_values_with_handles_outside_the_heap() {
    on_new_heap(|| {
        let census = Census::default();
        let _other_owner = Owner::create();
        let _others = census.node();
        let owner = Owner::create();
        let popular = census.node();
        let holder = (0..1000).fold(census.ring(3), |holder, _| linked(holder, popular.clone()));
        let (_again, _weak) = (holder.clone(), WeakGc::new(&popular));
        drop((popular, census.ring(5)));
        let roots = owner.roots().unwrap();
        let found: Vec<_> = roots.iter().map(|(value, count)| (value.address(), *count)).collect();
        assert_eq!(found, [(Gc::as_raw(&holder).cast(), 2)]);
        assert_eq!(census.alive(), 5);
    });
}

#[test]
fn parts_have_handles_weak_references_and_bytes() {
    #[derive(Trace, Finalize)]
    struct Holder(Vec<Gc<u8>>, WeakGc<u8>, HeapBytes);

    let target = Gc::new(1);
    let mut list = Vec::with_capacity(4);
    list.push(target.clone());
    let parts = parts_of(&Holder(list, WeakGc::new(&target), HeapBytes::new(70)));
    assert!(matches!(
        parts[..],
        [Part::Handle(_), Part::Weak(_), Part::Bytes(70, None), Part::Bytes(32, None)]
    ));

    let map = WeakMap::new();
    map.insert(&target, Gc::new(2_u16));
    assert!(matches!(&GcErased::new(target).parts_as_key()[..], [Part::Handle(value)] if value.is::<u16>()));
}

#[test]
fn a_seen_value_keeps_its_type_and_a_new_one_at_its_address_is_unseen() {
    let first = GcErased::new(Gc::new(1_u64));
    let address = first.address();
    assert_eq!((first.mark_as_seen(), first.mark_as_seen()), (false, true));
    assert_eq!((first.is::<u64>(), first.type_name(), first.bytes()), (true, "u64", 16));
    drop(first);
    let second = GcErased::new(Gc::new(2_u64));
    assert_eq!((second.address(), second.mark_as_seen()), (address, false));
}
