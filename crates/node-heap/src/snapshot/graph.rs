//! Numbers all that a heap's roots reach. Edges are not stored: each pass asks the engine for them again.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::io;
use std::rc::Rc;

use boa_engine::host::heap::{Content, HeapNode, HeapView, Identity, Link, StringForm};
use coil_core::native::{Context, ContextExt};

use super::keys::{KeySet, SortedKeys};

/// The ids under this are those of the snapshot's own nodes. All are odd, as V8's are.
const FIRST_ID: u32 = 9;
const ID_STEP: u32 = 2;
/// How much of the end of a string tells it from an earlier one at its address.
const CHECKED_UNITS: usize = 32;

/// The ids that nodes had in the last graph. A node keeps its id, and a newer one gets a greater one, so that
/// DevTools can compare snapshots.
#[derive(Default)]
struct Ids {
    keys: SortedKeys,
    ids: Vec<u32>,
    /// A primitive has no room for a mark, so it is known by a hash of its content.
    checks: Vec<u16>,
    given: u32,
}

#[derive(Default)]
struct LastIds(RefCell<Rc<Ids>>);

fn check_of(node: &HeapNode) -> u16 {
    let Identity::Primitive(value) = node.identity() else { return 0 };
    let Some(string) = value.as_string().filter(|string| string.form() == StringForm::Text) else { return 0 };
    let text = string.as_str();
    let last_units = text.get(text.len().saturating_sub(CHECKED_UNITS)..text.len());
    (rustc_hash::FxBuildHasher.hash_one((text.len(), last_units)) >> 20) as u16
}

/// While this lasts no script runs and no value is made or freed, so every key stays that of a live node.
pub(super) struct Graph<'a> {
    pub(super) view: HeapView<'a>,
    pub(super) edge_count: usize,
    ids: Rc<Ids>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(context: &'a mut Context) -> io::Result<Self> {
        let last = context.state::<LastIds>();
        let view = HeapView::new(context).ok_or(io::ErrorKind::ResourceBusy)?;
        let (keys, edge_count) = discover(&view);
        let old = last.0.take();
        let mut new = Ids { given: old.given, ..Ids::default() };
        new.ids.reserve_exact(keys.len());
        new.checks.reserve_exact(keys.len());
        for key in keys.iter() {
            // SAFETY: it was just found.
            let node = unsafe { HeapNode::from_key(key) };
            let (was_seen, check) =
                node.as_erased().map_or_else(|| (true, check_of(&node)), |it| (it.mark_as_seen(), 0));
            let known = old.keys.index_of(key).filter(|&index| was_seen && old.checks[index] == check);
            let id = known.map_or_else(|| new.next_id(), |index| old.ids[index]);
            new.ids.push(id);
            new.checks.push(check);
        }
        let ids = Rc::new(Ids { keys, ..new });
        last.0.replace(ids.clone());
        Ok(Self { view, edge_count, ids })
    }

    pub(super) fn len(&self) -> usize {
        self.ids.keys.len()
    }

    /// The greatest id that any node has had.
    pub(super) fn last_id(&self) -> u32 {
        self.ids.last_id()
    }

    /// Each node with its id. Those of one kind, such as strings, are together.
    pub(super) fn nodes(&self) -> impl Iterator<Item = (HeapNode, u32)> {
        // SAFETY: the nodes live as long as the graph.
        self.ids.keys.iter().map(|key| unsafe { HeapNode::from_key(key) }).zip(self.ids.ids.iter().copied())
    }

    pub(super) fn index_of(&self, node: &HeapNode) -> Option<usize> {
        self.ids.keys.index_of(node.key())
    }

    pub(super) fn id_of(&self, node: &HeapNode) -> Option<u32> {
        self.index_of(node).map(|index| self.ids.ids[index])
    }

    /// The node's bytes, and the number of its edges.
    pub(super) fn measure(&self, node: &HeapNode) -> (usize, usize) {
        let (mut bytes, mut edges) = (0, 0);
        self.view.contents(node, &mut |content| match content {
            Content::Memory(size, _) => bytes += size,
            Content::Edge(..) => edges += 1,
        });
        (bytes, edges)
    }

    pub(super) fn stack_edges(&self) -> Vec<(Link, HeapNode)> {
        let mut edges = Vec::new();
        self.view.stack(&mut |content| {
            if let Content::Edge(link, target) = content {
                edges.push((link, target));
            }
        });
        edges
    }
}

impl Ids {
    fn next_id(&mut self) -> u32 {
        self.given = self.given.wrapping_add(ID_STEP);
        self.last_id()
    }

    fn last_id(&self) -> u32 {
        self.given.wrapping_add(FIRST_ID - ID_STEP)
    }
}

/// The nodes, and the number of edges between them.
fn discover(view: &HeapView<'_>) -> (SortedKeys, usize) {
    let (mut keys, mut pending, mut edge_count) = (KeySet::default(), Vec::new(), 0);
    let mut reach = |node: &HeapNode, pending: &mut Vec<u64>| {
        let key = node.key();
        pending.extend(keys.insert(key).then_some(key));
    };
    view.roots().iter().for_each(|(root, _)| reach(root, &mut pending));
    view.stack(&mut |content| {
        if let Content::Edge(_, target) = content {
            reach(&target, &mut pending);
        }
    });
    while let Some(key) = pending.pop() {
        // SAFETY: what led to it still holds it.
        view.contents(&unsafe { HeapNode::from_key(key) }, &mut |content| {
            if let Content::Edge(_, target) = content {
                edge_count += 1;
                reach(&target, &mut pending);
            }
        });
    }
    (keys.sort(), edge_count)
}
