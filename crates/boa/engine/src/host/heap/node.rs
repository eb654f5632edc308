//! One allocation of the heap's graph.

use std::{path::Path, ptr::NonNull, rc::Rc};

use boa_gc::GcErased;

use crate::{
    JsObject, JsString, JsValue, js_string,
    object::{ErasedVTableObject, shape::Shape},
    vm::{Code, Scope, Unit, messages},
};

/// An address has no more bits than this, so a key has the tag above them.
const ADDRESS_BITS: u32 = 48;
/// Every allocation is aligned to this.
const ALIGNMENT: u64 = 8;

/// A handle to an object, a string, a symbol, a big integer, or one of the engine's own values.
#[derive(Debug, Clone)]
pub struct HeapNode(pub(super) Repr);

#[derive(Debug, Clone)]
pub(super) enum Repr {
    Value(GcErased),
    /// One that has an address.
    Primitive(JsValue),
}

/// What a node is. A name in it may be a rope.
#[derive(Debug)]
pub enum Identity {
    /// An object that cannot be called, and the name of its constructor.
    Object(JsObject, JsString),
    /// A function and its name.
    Function(JsObject, JsString),
    /// A string, a symbol or a big integer.
    Primitive(JsValue),
    /// The variables that closures have captured.
    Scope {
        /// Whether no scope is around it, as none is around a module's.
        is_outermost: bool,
    },
    /// What all the closures of the function with this name share.
    Code(JsString),
    /// One source, and its file.
    Script(Option<Rc<Path>>),
    /// The layout of objects.
    Shape,
    /// A value of the Rust type with this name.
    Other(&'static str),
}

pub(super) fn object_of(value: &GcErased) -> Option<JsObject> {
    // SAFETY: only objects are listed, and the erased form of an object is valid for any of them.
    value.is_listed().then(|| unsafe { value.clone().downcast_unchecked::<ErasedVTableObject>() }.into())
}

impl From<GcErased> for HeapNode {
    fn from(value: GcErased) -> Self {
        Self(Repr::Value(value))
    }
}

impl HeapNode {
    /// `None` for a value that takes no memory of its own, such as a number.
    #[must_use]
    pub fn of(value: &JsValue) -> Option<Self> {
        // SAFETY: the value is alive.
        value.tagged_address().map(|(tag, address)| unsafe { Self::at(tag, address) })
    }

    /// # Safety
    ///
    /// The two are those of a node that is alive.
    pub(super) unsafe fn at(tag: u8, address: NonNull<()>) -> Self {
        // SAFETY: the caller vouches for them.
        Self(unsafe {
            match tag {
                0 => Repr::Value(GcErased::at(address)),
                _ => Repr::Primitive(JsValue::at_tagged_address(tag, address)),
            }
        })
    }

    pub(super) fn tagged_address(&self) -> (u8, NonNull<()>) {
        match &self.0 {
            Repr::Value(value) => (0, value.address()),
            Repr::Primitive(value) => value.tagged_address().expect("only a value with an address is a node"),
        }
    }

    /// A number that no other live node has. Nodes that lie close together have close keys.
    #[inline]
    #[must_use]
    pub fn key(&self) -> u64 {
        let (tag, address) = self.tagged_address();
        (u64::from(tag) << ADDRESS_BITS | address.expose_provenance().get() as u64) / ALIGNMENT
    }

    /// The node with this [key](Self::key).
    ///
    /// # Safety
    ///
    /// That node is still alive, on this thread.
    #[must_use]
    pub unsafe fn from_key(key: u64) -> Self {
        let word = key * ALIGNMENT;
        let address = std::ptr::with_exposed_provenance_mut(word as usize & ((1 << ADDRESS_BITS) - 1));
        // SAFETY: the caller vouches for the key, which has an address in it.
        unsafe { Self::at((word >> ADDRESS_BITS) as u8, NonNull::new_unchecked(address)) }
    }

    /// The handle, unless the node is a primitive.
    #[must_use]
    pub fn as_erased(&self) -> Option<&GcErased> {
        match &self.0 {
            Repr::Value(value) => Some(value),
            Repr::Primitive(_) => None,
        }
    }

    /// What it is.
    #[must_use]
    pub fn identity(&self) -> Identity {
        let value = match &self.0 {
            Repr::Value(value) => value,
            Repr::Primitive(value) => return Identity::Primitive(value.clone()),
        };
        if let Some(object) = object_of(value) {
            if object.is_callable() {
                let name = messages::function_name(&object).unwrap_or_default();
                return Identity::Function(object, name);
            }
            // A prototype has a `constructor` of its own, and is no instance of that.
            let name = object.prototype().as_ref().map_or(js_string!("Object"), messages::class_name);
            Identity::Object(object, name)
        } else if let Some(scope) = Scope::from_erased(value) {
            Identity::Scope { is_outermost: scope.parent().is_none() }
        } else if let Some(code) = value.clone().downcast::<Code>() {
            Identity::Code(code.function.name())
        } else if let Some(unit) = value.clone().downcast::<Unit>() {
            Identity::Script(unit.path.clone())
        } else if Shape::from_erased(value).is_some() {
            Identity::Shape
        } else {
            Identity::Other(value.type_name())
        }
    }
}
