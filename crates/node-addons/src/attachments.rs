//! What addons have tied to an object. It goes when the object does.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use boa_engine::host::ObjectMap;
use boa_engine::{Finalize, Trace};
use coil_core::native::JsObject;

use crate::abi::{Data, Id};
use crate::finalizers::Trigger;

/// What is tied to one object.
#[derive(Default)]
pub struct Attachments {
    /// The class of `napi_define_class` that made it.
    pub class: Cell<Option<Id>>,
    /// What `napi_wrap` was given, and the id of its finalizer.
    pub wrapped: Cell<Option<(Data, Id)>>,
    pub tag: Cell<Option<[u64; 2]>>,
    /// It is an `ArrayBuffer` over an addon's memory.
    pub is_borrowed: Cell<bool>,
    pub triggers: RefCell<Vec<Trigger>>,
}

#[derive(Clone, Finalize, Trace)]
#[boa_gc(unsafe_no_drop)]
struct Entry(#[unsafe_ignore_trace] Rc<Attachments>);

/// The attachments of one runtime's objects.
#[derive(Default)]
pub struct AttachmentTable(RefCell<Option<ObjectMap<Entry>>>);

impl AttachmentTable {
    pub fn open(&self) {
        self.0.replace(Some(ObjectMap::default()));
    }

    pub fn close(&self) {
        self.0.take();
    }

    #[inline]
    pub fn find(&self, object: &JsObject) -> Option<Rc<Attachments>> {
        Some(self.0.borrow().as_ref()?.get(object)?.0)
    }

    pub fn find_or_add(&self, object: &JsObject) -> Rc<Attachments> {
        self.find(object).unwrap_or_else(|| {
            let attachments = Rc::<Attachments>::default();
            self.0.borrow().as_ref().inspect(|map| map.insert(object, Entry(attachments.clone())));
            attachments
        })
    }

    /// The buffers that are over an addon's memory.
    pub fn borrowed_buffers(&self) -> Vec<JsObject> {
        let entries = self.0.borrow().as_ref().map(ObjectMap::entries).unwrap_or_default();
        entries.into_iter().filter(|(_, entry)| entry.0.is_borrowed.get()).map(|(object, _)| object).collect()
    }
}
