//! Random changes to a graph of values, weak references and weak maps, checked against a model that only marks.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use boa_gc::{Finalize, Gc, GcSlice, Stress, Trace, WeakGc, WeakMap, allocated_bytes, force_collect};
use fastrand::Rng;

use crate::{churn_until, on_new_heap};

type Id = usize;
type Undropped = Rc<RefCell<BTreeSet<Id>>>;

struct Witness(Id, Undropped);

impl Drop for Witness {
    fn drop(&mut self) {
        assert!(self.1.borrow_mut().remove(&self.0), "dropped twice");
    }
}

type Link = RefCell<Option<Gc<Vertex>>>;

#[derive(Trace, Finalize)]
struct Vertex {
    #[unsafe_ignore_trace]
    witness: Witness,
    links: GcSlice<(), Link>,
    map: WeakMap<Vertex, Gc<Vertex>>,
}

#[derive(Default)]
struct Model {
    links: BTreeMap<Id, BTreeMap<usize, Id>>,
    /// By map and key.
    entries: BTreeMap<(Id, Id), Id>,
}

#[derive(Default)]
struct World {
    roots: Vec<Gc<Vertex>>,
    weak: Vec<(Id, WeakGc<Vertex>)>,
    undropped: Undropped,
    model: Model,
}

fn id(vertex: &Vertex) -> Id {
    vertex.witness.0
}

impl World {
    fn add(&mut self, len: usize) {
        let id = self.model.links.len();
        self.model.links.insert(id, BTreeMap::new());
        self.undropped.borrow_mut().insert(id);
        let (witness, links) =
            (Witness(id, self.undropped.clone()), GcSlice::new((), len, |_| Link::default()));
        self.roots.push(Gc::new(Vertex { witness, links, map: WeakMap::new() }));
    }

    fn link(&mut self, from: &Vertex, index: usize, to: Option<Gc<Vertex>>) {
        let links = self.model.links.get_mut(&id(from)).unwrap();
        match &to {
            Some(to) => links.insert(index, id(to)),
            None => links.remove(&index),
        };
        from.links.items()[index].replace(to);
    }

    fn change(&mut self, rng: &mut Rng) {
        if self.roots.is_empty() {
            self.add(1);
        }
        let [a, b, c] = [(); 3].map(|()| rng.choice(&self.roots).unwrap().clone());
        let index = rng.usize(..a.links.items().len());
        match rng.u8(..20) {
            0..4 => self.add(if rng.u8(..30) == 0 { 300 } else { rng.usize(1..4) }),
            4..9 => self.link(&a, index, Some(b)),
            9 => self.link(&a, index, None),
            // More handles to one value than its header can tally.
            10 => (0..a.links.items().len()).for_each(|index| self.link(&a, index, Some(b.clone()))),
            11..13 => {
                let target = a.links.items()[index].borrow().clone();
                assert_eq!(target.as_deref().map(id), self.model.links[&id(&a)].get(&index).copied());
                self.roots.extend(target);
            }
            13..16 => {
                let old = self.model.entries.insert((id(&a), id(&b)), id(&c));
                assert_eq!(a.map.insert(&b, c).as_deref().map(id), old);
            }
            16 => {
                assert_eq!(a.map.remove(&b).as_deref().map(id), self.model.entries.remove(&(id(&a), id(&b))))
            }
            17 => self.roots.extend(rng.choice(a.map.entries()).into_iter().flat_map(<[_; 2]>::from)),
            18 => self.weak.push((id(&a), WeakGc::new(&a))),
            _ if self.weak.is_empty() => {}
            _ => self.roots.extend(self.weak.swap_remove(rng.usize(..self.weak.len())).1.upgrade()),
        }
        while self.roots.len() > rng.usize(4..24) {
            self.roots.swap_remove(rng.usize(..self.roots.len()));
        }
    }

    fn reachable(&self) -> BTreeSet<Id> {
        let mut reached: BTreeSet<_> = self.roots.iter().map(|root| id(root)).collect();
        loop {
            let links = reached.iter().flat_map(|from| self.model.links[from].values());
            let entries = self
                .model
                .entries
                .iter()
                .filter(|((map, key), _)| reached.contains(map) && reached.contains(key));
            let new: Vec<_> =
                links.chain(entries.map(|(_, value)| value)).filter(|id| !reached.contains(id)).collect();
            if new.is_empty() {
                return reached;
            }
            reached.extend(new);
        }
    }

    fn check_sound(&self) {
        assert!(self.reachable().is_subset(&self.undropped.borrow()));
        for (id, weak) in &self.weak {
            assert_eq!(weak.is_upgradable(), self.undropped.borrow().contains(id));
        }
    }
}

fn run(seed: u64, separate_allocations: bool) {
    let rng = &mut Rng::with_seed(seed);
    Stress { period: [1, 3, 10, 50][rng.usize(..4)], separate_allocations }.apply();
    let mut world = World::default();
    for _ in 0..6 {
        for _ in 0..10 {
            (0..40).for_each(|_| world.change(rng));
            world.check_sound();
        }
        let reachable = world.reachable();
        let is_exact = || *world.undropped.borrow() == reachable;
        match rng.u8(..3) {
            0 => {
                force_collect();
                assert!(is_exact(), "seed {seed}");
            }
            1 => churn_until(is_exact),
            _ => {}
        }
        world.check_sound();
    }
    let undropped = world.undropped.clone();
    drop(world);
    force_collect();
    assert_eq!((undropped.borrow().len(), allocated_bytes()), (0, 0), "seed {seed}");
}

#[test]
fn graphs_in_pages_agree_with_the_model() {
    (0..40).for_each(|seed| on_new_heap(|| run(seed, false)));
}

#[test]
fn graphs_in_separate_allocations_agree_with_the_model() {
    (40..80).for_each(|seed| on_new_heap(|| run(seed, true)));
}
