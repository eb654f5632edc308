//! A context's heap as a graph whose edges have names, for snapshots and for finding what holds a value.
//!
//! Looking runs no script, makes no value and joins no rope. So the graph stays the same from one pass to the next.

mod listing;
mod node;

use std::{collections::hash_map::Entry, fmt, ptr::NonNull, rc::Rc};

use boa_gc::{GcErased, inspect::Part};
pub use boa_string::Form as StringForm;
use coil_compiler::{ScopeNames, Source};
use rustc_hash::FxHashMap;

pub use self::{
    listing::{Content, Link},
    node::{HeapNode, Identity},
};
pub use crate::vm::call_reader::{Call, CallReader, ScriptCall};
pub(crate) use self::listing::{FrameView, Listing, SUSPENDED_TAG};
use crate::{
    Context, JsObject, Module,
    builtins::{
        Promise, async_generator::AsyncGenerator, function::OrdinaryFunction, generator::Generator,
    },
    vm::{Code, Scope, coroutine::Suspended},
};

/// The values of one context, just after a full collection.
pub struct HeapView<'a> {
    context: &'a Context,
    roots: Vec<(HeapNode, u64)>,
    /// A scope does not know its names. The closures and frames that hold it do.
    scopes: FxHashMap<NonNull<()>, ScopeNames>,
    /// The source of each unit.
    sources: FxHashMap<NonNull<()>, Rc<Source>>,
}

impl<'a> HeapView<'a> {
    /// Collects first. It is `None` inside a destructor, where no collection can run.
    #[must_use]
    pub fn new(context: &'a Context) -> Option<Self> {
        let owner = &context.vm.memory.owner;
        let roots = owner.roots()?.into_iter().map(|(value, count)| (value.into(), count)).collect();
        let mut view = Self { context, roots, scopes: FxHashMap::default(), sources: FxHashMap::default() };
        // SAFETY: a collection has just run and ended, and looking at a value makes none.
        unsafe { owner.for_each_value(|value| view.learn_names(value)) };
        context.vm.frame_views().for_each(|frame| view.name_scopes_of(&frame));
        Some(view)
    }

    /// The values that the stack or the host holds, each with its number of such handles.
    #[must_use]
    pub fn roots(&self) -> &[(HeapNode, u64)] {
        &self.roots
    }

    /// Visits what the calls in progress hold.
    pub fn stack(&self, visit: &mut dyn FnMut(Content)) {
        let mut listing = Listing { view: self, visit };
        self.context.vm.frame_views().for_each(|frame| listing.frame(&frame));
    }

    /// Visits the node's memory and the nodes that it points at, in the same order each time.
    pub fn contents(&self, node: &HeapNode, visit: &mut dyn FnMut(Content)) {
        Listing { view: self, visit }.node(node);
    }

    fn learn_names(&mut self, value: &GcErased) {
        let Some(object) = node::object_of(value) else {
            if let Some(code) = value.clone().downcast::<Code>() {
                let unit = GcErased::new(code.unit.clone()).address();
                self.sources.entry(unit).or_insert_with(|| code.function.source().clone());
            } else if let Some((code, scope)) = Module::code_and_scope(value) {
                self.name_scopes(Some(&scope), code.function.outer_scope());
            }
            return;
        };
        if let Some(function) = object.immutable_data::<OrdinaryFunction>() {
            self.name_scopes(function.scope.as_ref(), function.code.function.outer_scope());
        } else if may_have_frames(&object) {
            for part in value.parts() {
                if let Part::Foreign(SUSPENDED_TAG, frame) = part {
                    // SAFETY: that tag is a suspended frame's, which the object still holds.
                    self.name_scopes_of(&unsafe { frame.cast::<Suspended>().as_ref() }.view());
                }
            }
        }
    }

    fn name_scopes_of(&mut self, frame: &FrameView<'_>) {
        let names = frame.code().and_then(|code| code.function.scope_at(frame.address, frame.scopes));
        self.name_scopes(frame.scope, names);
    }

    fn name_scopes(&mut self, innermost: Option<&Scope>, names: Option<ScopeNames>) {
        let scopes = std::iter::successors(innermost, |scope| scope.parent());
        for (scope, names) in scopes.zip(std::iter::successors(names, ScopeNames::parent)) {
            let Entry::Vacant(entry) = self.scopes.entry(scope.as_erased().address()) else { break };
            entry.insert(names);
        }
    }
}

fn may_have_frames(object: &JsObject) -> bool {
    object.is::<Promise>() || object.is::<Generator>() || object.is::<AsyncGenerator>()
}

impl fmt::Debug for HeapView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HeapView").field("roots", &self.roots.len()).finish_non_exhaustive()
    }
}
