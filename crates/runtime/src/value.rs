//! What crosses without being converted: handles and bytes.

use std::cell::RefCell;
use std::fmt;
use std::rc::{Rc, Weak};
use std::sync::{Arc, Mutex};

use boa_engine::{Context, JsValue};
use coil_core::context::ContextExt;
use coil_core::mutex::lock;
use coil_core::native::buffer_of;
use serde::de::Visitor;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use slab::Slab;

use crate::convert::{ConvertError, Converted, transit};
use crate::promises::mark_handled;

/// The runtime owns what handles refer to, so dropping it frees them too.
#[derive(Default)]
struct Table(RefCell<Slab<JsValue>>);

struct Slot {
    table: Weak<Table>,
    index: usize,
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.table.upgrade().map(|table| table.0.borrow_mut().remove(self.index));
    }
}

/// Keeps a JavaScript value, such as a function, an object or a promise, for later.
///
/// Ask for a `Value` wherever a result is deserialised, and pass one wherever an argument is
/// serialised, also inside a struct or a list. It works only with the runtime that it came from.
/// A promise that is kept so counts as handled: its rejection waits for the host.
#[derive(Clone)]
pub struct Value(Rc<Slot>);

impl Value {
    pub(super) fn new(value: JsValue, context: &mut Context) -> Self {
        let table = context.state::<Table>();
        let index = table.0.borrow_mut().insert(value);
        Self(Rc::new(Slot { table: Rc::downgrade(&table), index }))
    }

    pub(super) fn get(&self, context: &mut Context) -> Converted {
        let table = self.0.table.upgrade().filter(|table| Rc::ptr_eq(table, &context.state()));
        let value = table.and_then(|table| table.0.borrow().get(self.0.index).cloned());
        value.ok_or_else(|| ConvertError::mismatch("the Value belongs to another runtime"))
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Value").field(&self.0.index).finish()
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value = self.clone();
        transit::send(serializer, "Value", move |context| value.get(context))
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        transit::receive(deserializer, "Value", |value, arrival| {
            mark_handled(&value, arrival.context)?;
            Ok(Self::new(value, arrival.context))
        })
    }
}

/// Bytes that move into a runtime with no copy, and become a `Buffer`. They can cross only once.
/// A vector that is less than half full is shrunk first.
///
/// To read or write a script's bytes with no copy, use [`Scope::with_bytes`](crate::Scope::with_bytes)
/// or [`Runtime::with_bytes`](crate::Runtime::with_bytes).
pub struct Buffer(Arc<Mutex<Option<Vec<u8>>>>);

impl From<Vec<u8>> for Buffer {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Arc::new(Mutex::new(Some(bytes))))
    }
}

impl fmt::Debug for Buffer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Buffer").field("len", &lock(&self.0).as_ref().map(Vec::len)).finish()
    }
}

impl Serialize for Buffer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let held = self.0.clone();
        transit::send(serializer, "Buffer", move |context| {
            let bytes =
                lock(&held).take().ok_or_else(|| ConvertError::mismatch("the Buffer has moved already"))?;
            Ok(buffer_of(bytes, context)?.into())
        })
    }
}

/// Bytes that cross as a `Buffer`, and come back from any typed array or `ArrayBuffer`.
/// A plain `Vec<u8>` crosses as an array of numbers. Both are copied, and a [`Buffer`] is not.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub struct Bytes(pub Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct BytesVisitor;

        impl Visitor<'_> for BytesVisitor {
            type Value = Bytes;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a Buffer, a typed array or an ArrayBuffer")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Bytes, E> {
                Ok(Bytes(bytes.to_vec()))
            }

            fn visit_byte_buf<E>(self, bytes: Vec<u8>) -> Result<Bytes, E> {
                Ok(Bytes(bytes))
            }
        }

        deserializer.deserialize_byte_buf(BytesVisitor)
    }
}
