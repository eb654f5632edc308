//! Finds what holds the memory that leaks, and puts that in the program's own words.

use boa_engine::host::heap::{Content, HeapNode, HeapView, Identity, Link};
use boa_gc::{AllocationId, GcErased};
use coil_core::native::JsObject;
use rustc_hash::FxHashSet;

use crate::snapshot::{KeySet, key_name, text_of};

/// The search ends when it has met this many of the samples.
const ENOUGH_FOUND: usize = 128;
/// The paths to this many of those are compared.
const COMPARED: usize = 12;
/// A path along a linked list is as long as the list, and its start says all there is to say.
const MAX_STEPS: usize = 256;
const MAX_WORDS: usize = 12;
/// A path that takes more steps than this to an object whose methods are running starts at that object instead.
const STEPS_TO_RECEIVER: usize = 4;
const NO_PARENT: u32 = u32::MAX;

/// A breadth-first search, so that each path is a shortest one.
#[derive(Default)]
struct Search {
    seen: KeySet,
    /// Each node that was reached, with the index of the one that led to it.
    reached: Vec<(u64, u32)>,
    visited: usize,
    found: Vec<usize>,
}

impl Search {
    fn reach(&mut self, node: &HeapNode, parent: u32) {
        if self.seen.insert(node.key()) {
            self.reached.push((node.key(), parent));
        }
    }

    fn node(&self, index: usize) -> HeapNode {
        // SAFETY: nothing is freed while the heap is looked at.
        unsafe { HeapNode::from_key(self.reached[index].0) }
    }

    fn run(&mut self, view: &HeapView<'_>, wanted: &FxHashSet<AllocationId>) {
        while self.visited < self.reached.len() && self.found.len() < wanted.len().min(ENOUGH_FOUND) {
            let index = self.visited;
            self.visited += 1;
            view.contents(&self.node(index), &mut |content| match content {
                Content::Edge(Link::Weak | Link::Prototype, _) => {}
                Content::Edge(_, target) => self.reach(&target, index as u32),
                Content::Memory(_, id) => {
                    self.found.extend(id.filter(|id| wanted.contains(id)).map(|_| index))
                }
            });
        }
    }

    /// From a root.
    fn path_to(&self, index: usize) -> Vec<usize> {
        let parent =
            |index: &usize| Some(self.reached[*index].1).filter(|it| *it != NO_PARENT).map(|it| it as usize);
        let mut path: Vec<_> = std::iter::successors(Some(index), parent).collect();
        path.reverse();
        path.truncate(MAX_STEPS);
        path
    }
}

/// One step of a path.
#[derive(Clone)]
struct Word {
    text: String,
    /// Whether it picks one of a collection's many members.
    is_member: bool,
}

impl Word {
    fn named(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_member: false }
    }

    /// A field of the engine's has no word.
    fn of(link: Link) -> Option<Self> {
        let member = |text: String| Self { text, is_member: true };
        Some(match link {
            Link::Property(key) | Link::Getter(key) | Link::Setter(key) => Self::named(key_name(&key)),
            Link::Variable(name) | Link::Local(name) => Self::named(text_of(&name)?),
            Link::Element(index) => member(format!("[{index}]")),
            Link::Key => member("(key)".into()),
            Link::Value => member("(value)".into()),
            Link::WeakMapValue => Self::named("(its value in a WeakMap)"),
            Link::Internal("reactions_or_result") => Self::named("(then)"),
            Link::Internal(_) | Link::Prototype | Link::Weak => return None,
        })
    }

    fn is_like(&self, other: &Self) -> bool {
        self.text == other.text || (self.is_member && other.is_member)
    }
}

/// The usual path to the `wanted` allocations. One from a module's variables among `holders` is preferred, since
/// it starts with a name.
pub(super) fn find(
    view: &HeapView<'_>,
    wanted: &FxHashSet<AllocationId>,
    holders: &[GcErased],
    global: &JsObject,
) -> Vec<String> {
    let mut search = Search::default();
    let holders: Vec<_> = holders.iter().cloned().map(HeapNode::from).collect();
    holders.iter().filter(|it| is_outermost_scope(it)).for_each(|scope| search.reach(scope, NO_PARENT));
    search.run(view, wanted);
    view.roots().iter().for_each(|(root, _)| search.reach(root, NO_PARENT));
    search.run(view, wanted);

    let chosen = search.found.iter().step_by(search.found.len().div_ceil(COMPARED).max(1));
    let paths: Vec<_> = chosen.map(|&index| search.path_to(index)).collect();
    let in_words = |path: &Vec<usize>| {
        // What all of a leak hangs from is on most paths. A variable further on belongs to one of the leaked values.
        let is_shared = |step: &usize| {
            2 * paths.iter().filter(|it| it.get(*step) == path.get(*step)).count() > paths.len()
        };
        let nodes: Vec<_> = path.iter().map(|&index| search.node(index)).collect();
        let is_start = |node: &HeapNode| is_outermost_scope(node) || is_object(node, global);
        let shared = &nodes[..(0..path.len() - 1).take_while(is_shared).count()];
        let start = shared.iter().rposition(is_start).unwrap_or(0);
        let receiver = shared.iter().rposition(|node| holders.iter().any(|it| it.key() == node.key()));
        let start = receiver.filter(|&step| step > start + STEPS_TO_RECEIVER).unwrap_or(start);
        words_for(&nodes[start..], view, global)
    };
    let described: Vec<_> = paths.iter().map(in_words).collect();
    let agreement = |words: &&Vec<Word>| {
        let shared =
            |other: &Vec<Word>| words.iter().zip(other).filter(|(ours, theirs)| ours.is_like(theirs)).count();
        (described.iter().map(shared).sum::<usize>(), std::cmp::Reverse(words.len()))
    };
    described.iter().max_by_key(agreement).cloned().map(shorten).unwrap_or_default()
}

fn is_outermost_scope(node: &HeapNode) -> bool {
    matches!(node.identity(), Identity::Scope { is_outermost: true })
}

fn is_object(node: &HeapNode, object: &JsObject) -> bool {
    matches!(node.identity(), Identity::Object(own, _) if own == *object)
}

fn link_to(target: &HeapNode, list: impl FnOnce(&mut dyn FnMut(Content))) -> Option<Word> {
    let mut word = None;
    list(&mut |content| match content {
        Content::Edge(link, node) if word.is_none() && node.key() == target.key() => word = Word::of(link),
        _ => {}
    });
    word
}

fn words_for(nodes: &[HeapNode], view: &HeapView<'_>, global: &JsObject) -> Vec<Word> {
    let first = match nodes[0].identity() {
        Identity::Object(object, _) if object == *global => Some(Word::named("globalThis")),
        Identity::Object(_, name) | Identity::Function(_, name) => {
            link_to(&nodes[0], |visit| view.stack(visit))
                .filter(|local| local.text != "this")
                .or_else(|| text_of(&name).filter(|name| !name.is_empty()).map(Word::named))
        }
        _ => None,
    };
    let steps = nodes.windows(2).filter_map(|pair| link_to(&pair[1], |visit| view.contents(&pair[0], visit)));
    first.into_iter().chain(steps).collect()
}

/// Ends a path at the value that leaks, and not inside it or far along a chain of them.
fn shorten(mut words: Vec<Word>) -> Vec<String> {
    let is_repeat = |index: &usize| {
        (1..=index / 2).any(|period| {
            (0..=period).all(|back| {
                index
                    .checked_sub(back + period)
                    .is_some_and(|earlier| words[index - back].is_like(&words[earlier]))
            })
        })
    };
    let end = (0..words.len()).find(is_repeat).unwrap_or(words.len()).min(MAX_WORDS);
    let is_cut = end < words.len();
    words.truncate(end);
    let first_member = words.iter().position(|word| word.is_member).unwrap_or(usize::MAX);
    if !is_cut && words.len() > first_member.saturating_add(2) && words.last().is_some_and(|it| it.is_member)
    {
        words.pop();
    }
    words.into_iter().map(|word| word.text).chain(is_cut.then(|| "…".into())).collect()
}
