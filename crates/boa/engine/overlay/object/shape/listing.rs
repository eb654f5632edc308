//! What a tool that describes the heap sees of a shape.

use std::rc::Rc;

use boa_gc::GcErased;

use super::{Layout, Shape, slot::Slot};
use crate::{
    JsValue,
    host::heap::{Link, Listing},
};

impl Shape {
    pub(crate) fn from_erased(value: &GcErased) -> Option<Self> {
        value.clone().downcast::<Layout>().map(Self)
    }

    /// Visits every property, with the private ones.
    pub(crate) fn for_each_property(&self, mut visit: impl FnMut(&JsValue, Slot)) {
        if let Ok(table) = self.0.table.try_borrow() {
            table.entries(self.0.len).for_each(|entry| visit(&entry.key, entry.slot));
        }
    }

    /// Lists the keys that its parent lacks, the shapes that it holds, and its share of its table.
    pub(crate) fn list(&self, listing: &mut Listing<'_>) {
        if let Ok(table) = self.0.table.try_borrow() {
            let inherited = self.0.parent.as_ref().map_or(0, |parent| parent.0.len as usize);
            for entry in table.entries(self.0.len).skip(inherited) {
                listing.value(Link::Internal("key"), &entry.key);
            }
            listing.bytes(table.bytes() / Rc::strong_count(&self.0.table));
        }
        if let Ok(keys) = self.0.keys.try_borrow() {
            listing.bytes(keys.as_ref().map_or(0, |keys| size_of_val(keys.all())));
        }
        listing.fields("prototype", &self.0.prototype);
        listing.fields("back_pointer", &self.0.parent);
        listing.fields("transition", &self.0.transitions);
        listing.fields("initial_map", &self.0.instances);
    }
}
