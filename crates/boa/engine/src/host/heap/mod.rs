//! A context's heap as a graph whose edges have names, for snapshots and for finding what holds a value.
//!
//! Looking runs no script, makes no value and joins no rope. So the graph stays the same from one pass to the next.

mod listing;
mod node;

use std::{fmt, ptr::NonNull, rc::Rc};

use boa_gc::{GcErased, inspect::Part};
pub use boa_string::Form as StringForm;
use coil_compiler::{ScopeNames, Source};
use rustc_hash::FxHashMap;

pub(crate) use self::listing::{FrameView, Listing, SUSPENDED_TAG};
pub use self::{
    listing::{Content, Link},
    node::{HeapNode, Identity},
};
pub use crate::vm::call_reader::{Call, CallReader, ScriptCall};
use crate::{
    Context, JsObject, Module,
    builtins::{Promise, async_generator::AsyncGenerator, function::OrdinaryFunction, generator::Generator},
    vm::{Code, Scope, coroutine::Suspended},
};

/// The values of one context, just after a full collection.
pub struct HeapView<'a> {
    context: &'a Context,
    roots: Vec<(HeapNode, u64)>,
    /// Every scope, by address. It does not know its names, but the closures and frames that hold it do.
    /// A hash table would take nearly as much memory as the scopes.
    scopes: Vec<(NonNull<()>, Option<ScopeNames>)>,
    /// The source of each unit.
    sources: FxHashMap<NonNull<()>, Rc<Source>>,
}

impl<'a> HeapView<'a> {
    /// Collects first. It is `None` inside a destructor, where no collection can run.
    #[must_use]
    pub fn new(context: &'a Context) -> Option<Self> {
        let owner = &context.vm.memory.owner;
        let roots = owner.roots()?.into_iter().map(|(value, count)| (value.into(), count)).collect();
        let mut view = Self { context, roots, scopes: Vec::new(), sources: FxHashMap::default() };
        // SAFETY: a collection has just run and ended, and looking at a value makes none.
        unsafe {
            let mut count = 0;
            owner.for_each_value(|value| count += usize::from(Scope::from_erased(value).is_some()));
            view.scopes.reserve_exact(count);
            owner.for_each_value(|value| {
                view.scopes.extend(Scope::from_erased(value).map(|_| (value.address(), None)));
            });
            view.scopes.sort_unstable_by_key(|(address, _)| *address);
            owner.for_each_value(|value| view.learn_names(value));
        }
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
            match self.index_of(scope).map(|index| &mut self.scopes[index].1) {
                Some(unknown @ None) => *unknown = Some(names),
                _ => break,
            }
        }
    }

    fn index_of(&self, scope: &Scope) -> Option<usize> {
        self.scopes.binary_search_by_key(&scope.as_erased().address(), |(address, _)| *address).ok()
    }

    fn names_of(&self, scope: &Scope) -> Option<&ScopeNames> {
        self.scopes[self.index_of(scope)?].1.as_ref()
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
