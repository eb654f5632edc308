//! A sampler hears of allocations in proportion to their bytes, and of the end of each.

use std::{cell::RefCell, collections::HashMap, rc::Rc};

use boa_gc::{Allocation, AllocationId, ExternalBytes, Gc, Owner, Sampler, block};

use crate::{Census, on_new_heap};

struct Ledger {
    distance: usize,
    random: RefCell<fastrand::Rng>,
    alive: RefCell<HashMap<AllocationId, usize>>,
}

impl Ledger {
    /// With a distance of zero it hears of everything.
    fn start(owner: &Owner, distance: usize) -> Rc<Self> {
        let random = fastrand::Rng::with_seed(1).into();
        let ledger = Rc::new(Self { distance, random, alive: RefCell::default() });
        owner.set_sampler(Some(ledger.clone()));
        ledger
    }

    fn bytes(&self) -> usize {
        self.alive.borrow().values().sum()
    }
}

impl Sampler for Ledger {
    fn next_distance(&self) -> usize {
        self.random.borrow_mut().usize(0..=2 * self.distance)
    }

    fn allocated(&self, allocation: Allocation) {
        assert_eq!(self.alive.borrow_mut().insert(allocation.id, allocation.bytes), None);
    }

    fn freed(&self, id: AllocationId) {
        assert!(self.alive.borrow_mut().remove(&id).is_some());
    }
}

#[test]
fn every_sample_is_followed_to_its_end() {
    on_new_heap(|| {
        let (owner, mut random) = (Owner::create(), fastrand::Rng::with_seed(2));
        let ledger = Ledger::start(&owner, 0);
        let (mut blocks, mut charges) = (Vec::new(), Vec::new());
        for _ in 0..60_000 {
            let size = [24, 24, 40, 500, 513, 3000][random.usize(..6)];
            match random.u8(..8) {
                0..4 => blocks.push((block::allocate(size), size)),
                4 => charges.push(ExternalBytes::new(size)),
                5 if !charges.is_empty() => charges[random.usize(..charges.len())].set(size / 2),
                _ if blocks.is_empty() => {}
                choice => {
                    let (start, old) = blocks.swap_remove(random.usize(..blocks.len()));
                    // SAFETY: the block has that size, and leaves the list.
                    unsafe {
                        match choice {
                            6 => block::free(start, old),
                            _ => blocks.push((block::reallocate(start, old, size), size)),
                        }
                    }
                }
            }
        }
        let charged: usize = charges.iter().map(ExternalBytes::get).sum();
        assert_eq!(owner.usage().external_bytes, charged);
        assert_eq!(ledger.bytes(), charged + blocks.iter().map(|(_, size)| size).sum::<usize>());

        drop(charges);
        // SAFETY: each block has its size, and is not used again.
        blocks.into_iter().for_each(|(start, size)| unsafe { block::free(start, size) });
        Census::default().ring(100);
        assert_eq!(ledger.alive.borrow().len(), 100);
        boa_gc::force_collect();
        assert_eq!((ledger.bytes(), boa_gc::allocated_bytes()), (0, 0));
    });
}

/// A freed cell is used again at once, so it is always the temporary that finds its page full.
#[test]
fn what_is_kept_is_sampled_among_temporaries_of_its_size() {
    on_new_heap(|| {
        let owner = Owner::create();
        let ledger = Ledger::start(&owner, 1000);
        let keep = |number: u64| {
            let kept = Gc::new(number);
            drop(Gc::new(number));
            kept
        };
        let kept: Vec<_> = (0..100_000).map(keep).collect();
        let estimate = ledger.alive.borrow().len() * 1000;
        assert!(estimate.abs_diff(kept.len() * 16) < kept.len() * 2, "{estimate}");
    });
}

#[test]
fn a_sampler_hears_only_of_its_owner_and_only_while_it_is_set() {
    on_new_heap(|| {
        let (watched, other) = (Owner::create(), Owner::create());
        let ledger = Ledger::start(&watched, 0);
        let _unseen = (Gc::new(1), ExternalBytes::new(100));
        watched.activate();
        let _seen = Gc::new(2);
        other.activate();
        let _unseen = Gc::new(3);
        watched.activate();
        watched.set_sampler(None);
        let _unseen = Gc::new(4);
        assert_eq!(ledger.alive.borrow().len(), 1);
    });
}
