//! The bindings of one scope, found by name in constant time however many there are.

use std::ops::{Deref, DerefMut};

use boa_string::JsString;
use rustc_hash::FxHashMap;

use super::Binding;

/// Up to this many are quicker to scan than to index.
const MOST_UNINDEXED: usize = 8;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Bindings {
    list: Vec<Binding>,
    places: FxHashMap<JsString, usize>,
}

impl Bindings {
    #[inline]
    fn place(&self, name: &JsString) -> Option<usize> {
        if self.list.len() > MOST_UNINDEXED {
            return self.places.get(name).copied();
        }
        let hash = name.hash_code();
        self.list.iter().position(|binding| binding.name.hash_code() == hash && binding.name == *name)
    }

    #[inline]
    pub(super) fn named(&self, name: &JsString) -> Option<&Binding> {
        self.place(name).map(|place| &self.list[place])
    }

    #[inline]
    pub(super) fn named_mut(&mut self, name: &JsString) -> Option<&mut Binding> {
        self.place(name).map(|place| &mut self.list[place])
    }

    /// Adds a binding with a name that is not there yet.
    pub(super) fn push(&mut self, binding: Binding) {
        self.list.push(binding);
        if self.list.len() > MOST_UNINDEXED {
            let unindexed = self.list.iter().enumerate().skip(self.places.len());
            self.places.extend(unindexed.map(|(place, binding)| (binding.name.clone(), place)));
        }
    }
}

impl Deref for Bindings {
    type Target = [Binding];

    fn deref(&self) -> &[Binding] {
        &self.list
    }
}

impl DerefMut for Bindings {
    fn deref_mut(&mut self) -> &mut [Binding] {
        &mut self.list
    }
}
