//! Divides the heap among the realms, for `vm.measureMemory`.

use boa_engine::host::heap::{Content, HeapNode, HeapView, Identity, Link};
use coil_core::native::{Context, JsObject};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Sandbox;

/// An object with more prototypes than this counts for whoever holds it, which keeps the walk linear.
const LONGEST_CHAIN: usize = 32;

fn key_of(object: JsObject) -> Option<u64> {
    HeapNode::of(&object.into()).as_ref().map(HeapNode::key)
}

/// The bytes of the current realm, and then of each of `sandboxes`.
///
/// An object belongs to the realm whose `Object.prototype` it inherits from. Any other value belongs to the
/// realm of the first holder that is found.
pub(super) fn measure(sandboxes: Vec<Sandbox>, context: &mut Context) -> Vec<usize> {
    let mut sizes = vec![0; sandboxes.len() + 1];
    let realms = std::iter::once(context.realm()).chain(sandboxes.iter().map(|sandbox| &sandbox.realm));
    let owners: FxHashMap<u64, usize> = realms
        .enumerate()
        .filter_map(|(index, realm)| {
            Some((key_of(realm.intrinsics().constructors().object().prototype())?, index))
        })
        .collect();
    let owner_of = |node: &HeapNode| {
        let (Identity::Object(object, _) | Identity::Function(object, _)) = node.identity() else {
            return None;
        };
        let root = std::iter::successors(Some(object), JsObject::prototype).take(LONGEST_CHAIN).last()?;
        owners.get(&key_of(root)?).copied()
    };
    let Some(view) = HeapView::new(context) else { return sizes };
    let mut pending: Vec<_> = view.roots().iter().map(|(root, _)| (root.clone(), 0)).collect();
    let mut seen: FxHashSet<u64> = pending.iter().map(|(root, _)| root.key()).collect();
    while let Some((node, holder)) = pending.pop() {
        let owner = owner_of(&node).unwrap_or(holder);
        view.contents(&node, &mut |content| match content {
            Content::Memory(bytes, _) => sizes[owner] += bytes,
            Content::Edge(Link::Weak, _) => {}
            Content::Edge(_, target) => pending.extend(seen.insert(target.key()).then_some((target, owner))),
        });
    }
    sizes
}
