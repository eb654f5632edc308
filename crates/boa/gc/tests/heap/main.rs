//! The heap on its own, with no engine.

mod cycles;
mod graphs;
mod inspection;
mod memory;
mod sampling;
mod weak;

use std::{cell::RefCell, rc::Rc};

use boa_gc::{Finalize, Gc, Trace};

/// A value with any number of handles.
#[derive(Default, Trace, Finalize)]
struct Node {
    links: RefCell<Vec<Gc<Node>>>,
    #[unsafe_ignore_trace]
    _witness: Option<Rc<()>>,
}

/// Counts the nodes that it has made and that are not yet dropped.
#[derive(Default)]
struct Census(Rc<()>);

impl Census {
    fn node(&self) -> Gc<Node> {
        Gc::new(Node { links: RefCell::default(), _witness: Some(self.0.clone()) })
    }

    /// The first node of a ring of `len`.
    fn ring(&self, len: usize) -> Gc<Node> {
        let last = self.node();
        let first = (1..len).fold(last.clone(), |next, _| linked(self.node(), next));
        linked(last, first.clone());
        first
    }

    fn alive(&self) -> usize {
        Rc::strong_count(&self.0) - 1
    }
}

fn linked(from: Gc<Node>, to: Gc<Node>) -> Gc<Node> {
    from.links.borrow_mut().push(to);
    from
}

/// Makes short-lived cycles until `is_done`, and never asks for a collection.
fn churn_until(mut is_done: impl FnMut() -> bool) {
    let census = Census::default();
    for _ in 0..50_000_000 {
        if is_done() {
            return;
        }
        census.ring(1);
    }
    panic!("the collector did not get there");
}

/// Runs `test` with a heap that nothing has used, even when the tests share a thread.
fn on_new_heap(test: impl FnOnce() + Send) {
    std::thread::scope(|scope| {
        scope.spawn(test).join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
}
