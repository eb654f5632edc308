//! What crosses without being converted: handles and bytes.

use std::cell::RefCell;
use std::fmt;
use std::rc::{Rc, Weak};

use boa_engine::{Context, JsValue};
use coil_core::context::ContextExt;
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};
use slab::Slab;

/// The name under which a [`Value`] passes through serde.
pub(super) const VALUE_TOKEN: &str = "$coiljs::Value";

thread_local! {
    /// Serde has no channel for a foreign type, so a handle waits here while its token goes through.
    static IN_TRANSIT: RefCell<Option<Value>> = const { RefCell::new(None) };
}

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
#[derive(Clone)]
pub struct Value(Rc<Slot>);

impl Value {
    pub(super) fn new(value: JsValue, context: &mut Context) -> Self {
        let table = context.state::<Table>();
        let index = table.0.borrow_mut().insert(value);
        Self(Rc::new(Slot { table: Rc::downgrade(&table), index }))
    }

    /// `None` in another runtime.
    pub(super) fn get(&self, context: &mut Context) -> Option<JsValue> {
        let table = self.0.table.upgrade().filter(|table| Rc::ptr_eq(table, &context.state()))?;
        table.0.borrow().get(self.0.index).cloned()
    }

    pub(super) fn send(self) {
        IN_TRANSIT.set(Some(self));
    }

    pub(super) fn receive() -> Option<Self> {
        IN_TRANSIT.take()
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Value").field(&self.0.index).finish()
    }
}

const FOREIGN_FORMAT: &str = "a coiljs::Value can only pass to and from its runtime";

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.clone().send();
        let result = serializer.serialize_unit_struct(VALUE_TOKEN);
        if Self::receive().is_some() { Err(ser::Error::custom(FOREIGN_FORMAT)) } else { result }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_unit_struct(VALUE_TOKEN, de::IgnoredAny)?;
        Self::receive().ok_or_else(|| de::Error::custom(FOREIGN_FORMAT))
    }
}

/// Bytes that cross as a `Buffer`, and come back from any typed array or `ArrayBuffer`.
/// A plain `Vec<u8>` crosses as an array of numbers.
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
