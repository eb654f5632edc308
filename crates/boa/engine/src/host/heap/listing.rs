//! Lists what a node has: its memory, and its edges by name.

use std::ptr::NonNull;

use boa_gc::{
    AllocationId, Gc, GcErased, Trace, block,
    inspect::{Part, parts_of},
};
use boa_string::Form;

use super::{
    HeapNode, HeapView,
    node::{Repr, object_of},
};
use crate::{
    JsObject, JsString, JsSymbol, JsValue,
    bigint::RawBigInt,
    builtins::{
        Promise, Proxy,
        array_buffer::SharedArrayBuffer,
        function::{BoundFunction, OrdinaryFunction},
        map::ordered_map::OrderedMap,
        set::ordered_set::OrderedSet,
        typed_array::TypedArray,
    },
    counted::{CountedBox, Weighed},
    object::shape::Shape,
    vm::{Code, Scope, coroutine::Suspended},
};

/// The tag of a [`Part::Foreign`] that is a [`Suspended`]. The smaller ones are those of values.
pub(crate) const SUSPENDED_TAG: u8 = 4;

/// How one node holds another. A key is a string or a symbol.
#[derive(Debug, Clone)]
pub enum Link {
    /// As the value of the property or the private field with this key.
    Property(JsValue),
    /// As the getter for this key.
    Getter(JsValue),
    /// As the setter for this key.
    Setter(JsValue),
    /// As an element.
    Element(u32),
    /// As its prototype.
    Prototype,
    /// As a key of a `Map`.
    Key,
    /// As a value of a `Map` or a member of a `Set`.
    Value,
    /// As the value that a `WeakMap` has for it.
    WeakMapValue,
    /// In a variable that closures have captured.
    Variable(JsString),
    /// In a variable of a call that is in progress or suspended.
    Local(JsString),
    /// In a field of the engine's or the host's.
    Internal(&'static str),
    /// Without keeping it alive.
    Weak,
}

/// One thing that a node has.
#[derive(Debug)]
pub enum Content {
    /// An edge.
    Edge(Link, HeapNode),
    /// Bytes of its own, with the id that a [`Sampler`](boa_gc::Sampler) would know them by.
    Memory(usize, Option<AllocationId>),
}

/// A frame, on the stack or off it.
pub(crate) struct FrameView<'a> {
    pub(crate) registers: &'a [JsValue],
    pub(crate) scope: Option<&'a Scope>,
    pub(crate) address: u32,
    /// How many scopes it has pushed.
    pub(crate) scopes: u32,
}

impl FrameView<'_> {
    pub(super) fn code(&self) -> Option<Gc<Code>> {
        let callee = self.registers.first()?.as_object()?;
        Some(callee.immutable_data::<OrdinaryFunction>()?.code.clone())
    }
}

pub(crate) struct Listing<'a> {
    pub(super) view: &'a HeapView<'a>,
    pub(super) visit: &'a mut dyn FnMut(Content),
}

impl Listing<'_> {
    pub(crate) fn value(&mut self, link: Link, value: &JsValue) {
        if let Some(target) = HeapNode::of(value) {
            self.edge(link, target);
        }
    }

    pub(crate) fn bytes(&mut self, bytes: usize) {
        (self.visit)(Content::Memory(bytes, None));
    }

    pub(crate) fn block<T>(&mut self, start: NonNull<T>, bytes: usize) {
        (self.visit)(Content::Memory(block::rounded(bytes), Some(AllocationId::of(start))));
    }

    /// Lists all that `value` shows, with one name for every edge.
    pub(crate) fn fields(&mut self, name: &'static str, value: &dyn Trace) {
        self.parts(&Link::Internal(name), parts_of(value));
    }

    /// Contexts that share a thread do not see each other's values.
    fn edge(&mut self, link: Link, target: HeapNode) {
        if target.as_erased().is_none_or(|value| self.view.context.vm.memory.owner.owns(value)) {
            (self.visit)(Content::Edge(link, target));
        }
    }

    fn parts(&mut self, link: &Link, parts: Vec<Part>) {
        for part in parts {
            match part {
                Part::Handle(value) => self.edge(link.clone(), value.into()),
                Part::Weak(value) => self.edge(Link::Weak, value.into()),
                Part::Bytes(bytes, id) => (self.visit)(Content::Memory(bytes, id)),
                Part::Foreign(SUSPENDED_TAG, frame) => {
                    // SAFETY: that tag is a suspended frame's, which the node still holds.
                    let frame = unsafe { frame.cast::<Suspended>().as_ref() };
                    self.bytes(frame.bytes());
                    self.frame(&frame.view());
                }
                // SAFETY: any other is a primitive's, which the node still holds.
                Part::Foreign(tag, address) => self.edge(link.clone(), unsafe { HeapNode::at(tag, address) }),
            }
        }
    }

    pub(super) fn frame(&mut self, frame: &FrameView<'_>) {
        let len = frame.registers.len();
        let names = frame.code().map(|code| code.function.registers_at(frame.address, len));
        let mut names = names.unwrap_or_default().into_iter();
        for (index, value) in frame.registers.iter().enumerate() {
            let unnamed = ["function", "receiver"].get(index).copied().unwrap_or("temporary");
            self.value(names.next().flatten().map_or(Link::Internal(unnamed), Link::Local), value);
        }
        if let Some(scope) = frame.scope {
            self.edge(Link::Internal("context"), scope.as_erased().clone().into());
        }
    }

    pub(super) fn node(&mut self, node: &HeapNode) {
        let id = Some(AllocationId::of(node.tagged_address().1));
        match &node.0 {
            Repr::Value(value) => {
                (self.visit)(Content::Memory(value.bytes(), id));
                self.heap_value(value);
            }
            Repr::Primitive(value) => {
                let bytes = self.primitive(value);
                (self.visit)(Content::Memory(bytes, id));
            }
        }
    }

    /// Lists its edges, and returns its size.
    fn primitive(&mut self, value: &JsValue) -> usize {
        if let Some(string) = value.as_string() {
            let names = if string.form() == Form::Rope { ["first", "second"] } else { ["parent", "actual"] };
            for (name, held) in names.into_iter().zip(string.held_strings()) {
                self.value(Link::Internal(name), &held.map(JsValue::from).unwrap_or_default());
            }
            string.own_bytes()
        } else if let Some(symbol) = value.as_symbol() {
            self.value(Link::Internal("name"), &symbol.description().map(JsValue::from).unwrap_or_default());
            JsSymbol::BYTES
        } else {
            let digits = value.as_bigint().map_or(0, |integer| integer.as_inner().owned_bytes());
            size_of::<CountedBox<RawBigInt>>() + digits
        }
    }

    fn heap_value(&mut self, value: &GcErased) {
        if let Some(object) = object_of(value) {
            object.properties().list(self);
            self.data(&object, value);
            self.parts(&Link::WeakMapValue, value.parts_as_key());
        } else if let Some(scope) = Scope::from_erased(value) {
            self.scope(&scope);
        } else if let Some(shape) = Shape::from_erased(value) {
            shape.list(self);
        } else if let Some(code) = value.clone().downcast::<Code>() {
            code.list(self);
        } else {
            self.parts(&Link::Internal("field"), value.parts());
            if let Some(source) = self.view.sources.get(&value.address()).cloned() {
                self.value(Link::Internal("source"), &source.text().clone().into());
                self.fields("tables", source.charge());
            }
        }
    }

    fn scope(&mut self, scope: &Scope) {
        let (variables, names) = (scope.variables(), self.view.names_of(scope));
        let mut names = names.map(|names| names.by_slot(variables.len())).unwrap_or_default().into_iter();
        for variable in variables {
            self.value(
                names.next().flatten().map_or(Link::Internal("variable"), Link::Variable),
                &variable.get(),
            );
        }
        if let Some(parent) = scope.parent() {
            self.edge(Link::Internal("previous"), parent.as_erased().clone().into());
        }
    }

    fn data(&mut self, object: &JsObject, value: &GcErased) {
        // The handles in data that is being written count as roots.
        if object.is_ordinary() || object.is_array() || object.try_borrow().is_err() {
            return;
        }
        if let Some(function) = object.immutable_data::<OrdinaryFunction>() {
            self.fields("context", &function.scope);
            self.fields("shared", &function.code);
        } else if let Some(bound) = object.immutable_data::<BoundFunction>() {
            self.fields("bound_function", bound.target_function());
            self.value(Link::Internal("bound_this"), bound.this());
            bound.args().iter().for_each(|argument| self.value(Link::Internal("bound_argument"), argument));
            self.bytes(size_of_val(bound.args()));
        } else if let Some(map) = object.downcast_ref::<OrderedMap<JsValue>>() {
            for (key, value) in map.iter() {
                self.value(Link::Key, key);
                self.value(Link::Value, value);
            }
            self.fields("table", map.charge());
        } else if let Some(set) = object.downcast_ref::<OrderedSet>() {
            set.iter().for_each(|member| self.value(Link::Value, member));
            self.fields("table", set.charge());
        } else if let Some(buffer) = object.downcast_ref::<SharedArrayBuffer>() {
            self.bytes(buffer.len());
        } else if object.is::<Proxy>() {
            for (name, part) in ["target", "handler"].into_iter().zip(value.parts()) {
                self.parts(&Link::Internal(name), vec![part]);
            }
        } else if object.is::<TypedArray>() {
            self.parts(&Link::Internal("buffer"), value.parts());
        } else if object.is::<Promise>() {
            self.parts(&Link::Internal("reactions_or_result"), value.parts());
        } else {
            self.parts(&Link::Internal("field"), value.parts());
        }
    }
}
