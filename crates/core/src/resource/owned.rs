//! A resource that ends with its owner.

use std::ops::Deref;
use std::rc::{Rc, Weak};

use boa_engine::{Context, Finalize, Trace};

use super::{AsyncId, Resource, Tracker};
use crate::context::ContextExt;

/// Ends its resource when it is dropped or collected. Unlike an [`OpenResource`](super::OpenResource),
/// it is in no list and keeps nothing alive.
#[derive(Finalize, Trace)]
#[boa_gc(unsafe_no_drop)]
pub struct OwnedResource {
    resource: Resource,
    #[unsafe_ignore_trace]
    _end: End,
}

struct End(Weak<Tracker>, AsyncId);

impl Drop for End {
    fn drop(&mut self) {
        if let Some(tracker) = self.0.upgrade() {
            tracker.end(self.1);
        }
    }
}

impl OwnedResource {
    /// Takes charge of the end of `resource`.
    pub fn new(resource: Resource, context: &Context) -> Self {
        Self { _end: End(Rc::downgrade(context.resources()), resource.id), resource }
    }
}

impl Deref for OwnedResource {
    type Target = Resource;

    fn deref(&self) -> &Resource {
        &self.resource
    }
}
