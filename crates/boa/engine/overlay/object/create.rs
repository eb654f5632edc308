//! Making objects. Each is one allocation: the header, the data, any inline elements, and the inline slots.

use std::{cell::UnsafeCell, iter, ptr::NonNull};

use boa_gc::Gc;

use super::{
    Elements, JsObject, JsPrototype, Name, NativeObject, Object, PropertyMap, VTableObject,
    class::{Class, Flags, Methods},
    internal_methods::InternalObjectMethods,
    shape::{Naming, RootShape, Shape, property_table::PropertyTable, slot::SlotAttributes},
};
use crate::{
    Context, JsValue,
    builtins::{Array, OrdinaryObject},
    context::intrinsics::Intrinsics,
    string::StaticJsStrings,
};

/// The inline slots of an object of which nothing is known.
pub(super) const USUAL_ROOM: usize = 4;
const MOST_INLINE_SLOTS: usize = 48;
/// Inline room is wasted once it is outgrown, and arrays often grow.
const MOST_INLINE_ELEMENTS: usize = 12;

/// The inline room of a new object.
#[derive(Clone, Copy)]
struct Room {
    slots: usize,
    /// `None` if it starts with no elements at all.
    elements: Option<usize>,
}

/// `shape` is the object's alone if it is a dictionary. Slots that `values` do not reach are `undefined`.
#[inline(always)]
fn allocate<T: NativeObject>(
    shape: Shape,
    data: T,
    table: &'static InternalObjectMethods,
    room: Room,
    values: impl Iterator<Item = JsValue>,
) -> JsObject<T> {
    let class = Class::of::<T>();
    let (methods, mut flags) = Methods::of(table, class);
    // An object that intercepts names must never match a cache that an ordinary one filled.
    let shape = if flags.contains(Flags::INTERCEPTS_NAMES) { shape.to_dictionary() } else { shape };
    let slot_count = shape.slot_count();
    let is_inline = slot_count <= MOST_INLINE_SLOTS;
    let capacity = if is_inline { slot_count.max(room.slots) } else { 0 };
    let element_room = room.elements.or((class == Class::Array).then_some(0));
    let element_bytes = element_room.map_or(0, |count| size_of::<Elements>() + count * size_of::<JsValue>());
    let has_link = element_room.is_some() && class != Class::Array;
    flags.set(Flags::LINKS_ELEMENTS, has_link);
    let bytes = element_bytes + (capacity + usize::from(has_link)) * size_of::<JsValue>();

    let mut values = values.take(slot_count).fuse();
    // SAFETY: the room has space for all that is written. An array has no data, so its room follows its header.
    let object = JsObject::from_inner(Gc::new_listed_with_room(bytes, |start| unsafe {
        let (elements, slots) = (start.cast::<Elements>(), start.add(element_bytes).cast::<JsValue>());
        if let Some(count) = element_room {
            elements.write(Elements::in_room(elements.add(1).cast(), count));
        }
        for index in 0..capacity {
            slots.add(index).write(values.next().unwrap_or_default());
        }
        if has_link {
            slots.add(capacity).cast::<NonNull<Elements>>().write(elements);
        }
        VTableObject {
            header: PropertyMap::new(shape, (slots, capacity as u16), class, (methods, flags)),
            object: UnsafeCell::new(Object::new(data)),
        }
    }));
    if !is_inline {
        object.properties().reserve_slots(slot_count);
        (0..).zip(values).for_each(|(index, value)| object.properties().set_slot(index, value));
    }
    object
}

/// An object with no properties yet, but for the `length` of an array.
#[inline]
fn instantiate<T: NativeObject>(mut shape: Shape, data: T) -> JsObject<T> {
    let slots = shape.room_for_instance(if Class::of::<T>() == Class::Ordinary { USUAL_ROOM } else { 0 });
    if Class::of::<T>() == Class::Array {
        let attributes = SlotAttributes::WRITABLE | SlotAttributes::COMPUTED;
        shape = shape.with(Name::of_string(&StaticJsStrings::LENGTH), attributes, Naming::Fixed).0;
    }
    let table = data.internal_methods();
    allocate(shape, data, table, Room { slots, elements: None }, iter::empty())
}

fn first_shape(prototype: JsPrototype, root: Option<&RootShape>) -> Shape {
    match (prototype, root) {
        (Some(prototype), _) => Shape::of_instances(&prototype),
        (None, Some(root)) => root.shape().clone(),
        (None, None) => Shape::dictionary(None, PropertyTable::default()),
    }
}

impl<T: NativeObject> JsObject<T> {
    /// An object with `data` and no properties.
    #[inline]
    pub fn new(root_shape: &RootShape, prototype: impl Into<JsPrototype>, data: T) -> Self {
        instantiate(first_shape(prototype.into(), Some(root_shape)), data)
    }

    /// As [`new`](Self::new), where there is no root shape at hand.
    #[inline]
    pub fn new_unique(prototype: impl Into<JsPrototype>, data: T) -> Self {
        instantiate(first_shape(prototype.into(), None), data)
    }
}

impl JsObject {
    /// An object whose slots hold `values`, in order.
    #[inline(always)]
    pub(crate) fn with_shape<T: NativeObject>(
        shape: &Shape,
        data: T,
        values: impl Iterator<Item = JsValue>,
    ) -> Self {
        let table = data.internal_methods();
        allocate(shape.duplicate(), data, table, Room { slots: 0, elements: None }, values).upcast()
    }

    /// As [`with_shape`](Self::with_shape), with elements too. `UNINITIALIZED` is a hole.
    #[inline(always)]
    pub(crate) fn with_elements<T: NativeObject>(
        shape: &Shape,
        data: T,
        values: impl Iterator<Item = JsValue>,
        elements: impl ExactSizeIterator<Item = JsValue>,
    ) -> Self {
        let (table, count) = (data.internal_methods(), elements.len());
        let room = Room { slots: 0, elements: Some(if count <= MOST_INLINE_ELEMENTS { count } else { 0 }) };
        let object = allocate(shape.duplicate(), data, table, room, values).upcast();
        object.properties().elements().inspect(|stored| stored.extend(elements));
        object
    }

    /// What `{}` makes.
    #[inline]
    pub(crate) fn empty(context: &Context) -> Self {
        Self::with_object_proto(context.intrinsics())
    }

    /// What `{}` makes, with inline room for about `slots` properties.
    #[inline]
    pub(crate) fn with_room(slots: usize, intrinsics: &Intrinsics) -> Self {
        let shape = intrinsics.templates().ordinary_object().shape().clone();
        let room = Room { slots: slots.min(MOST_INLINE_SLOTS), elements: None };
        allocate(shape, OrdinaryObject, &super::internal_methods::ORDINARY, room, iter::empty()).upcast()
    }

    /// An empty ordinary object, with the inline room that the first instances of `prototype` came to need.
    #[inline]
    pub(crate) fn instance_of(prototype: &Self) -> Self {
        instantiate(Shape::of_instances(prototype), OrdinaryObject).upcast()
    }

    /// What `{}` makes.
    #[must_use]
    pub fn with_object_proto(intrinsics: &Intrinsics) -> Self {
        Self::with_room(USUAL_ROOM, intrinsics)
    }

    /// What `{}` makes.
    #[must_use]
    pub fn default(intrinsics: &Intrinsics) -> Self {
        Self::with_object_proto(intrinsics)
    }

    /// An empty ordinary object with no prototype.
    #[must_use]
    pub fn with_null_proto() -> Self {
        Self::from_proto_and_data(None, OrdinaryObject)
    }

    /// An object with `data` and no properties.
    pub fn from_proto_and_data<O: Into<JsPrototype>, T: NativeObject>(prototype: O, data: T) -> Self {
        JsObject::new_unique(prototype, data).upcast()
    }

    #[inline]
    pub(crate) fn from_proto_and_data_with_shared_shape<O: Into<JsPrototype>, T: NativeObject>(
        root_shape: &RootShape,
        prototype: O,
        data: T,
    ) -> JsObject<T> {
        JsObject::new(root_shape, prototype, data)
    }

    /// An empty object with no prototype and no data, whose internal methods are `table`.
    pub(crate) fn with_methods(table: &'static InternalObjectMethods) -> Self {
        let room = Room { slots: 0, elements: None };
        allocate(first_shape(None, None), OrdinaryObject, table, room, iter::empty()).upcast()
    }

    /// A new ordinary object with the same prototype and named properties as this one.
    #[must_use]
    pub fn duplicate(&self) -> Self {
        let properties = self.properties();
        let shape = properties.shape.get().duplicate();
        // Copies of a model tend to gain a few properties.
        let room = Room { slots: (shape.slot_count() + USUAL_ROOM).min(MOST_INLINE_SLOTS), elements: None };
        let copy =
            allocate(shape, OrdinaryObject, &super::internal_methods::ORDINARY, room, iter::empty()).upcast();
        copy.properties().copy_slots(properties);
        if !self.extensible() {
            copy.properties().raise(Flags::NOT_EXTENSIBLE);
        }
        copy
    }
}

impl Array {
    /// An array of the current realm. `UNINITIALIZED` is a hole.
    #[inline]
    pub(crate) fn from_values(values: impl ExactSizeIterator<Item = JsValue>, context: &Context) -> JsObject {
        context.intrinsics().templates().array().create_with_elements(Self, [], values)
    }

    /// As [`from_values`](Self::from_values), with copies of `values`.
    #[inline]
    pub(crate) fn from_slice(values: &[JsValue], context: &Context) -> JsObject {
        if values.len() <= MOST_INLINE_ELEMENTS {
            return Self::from_values(values.iter().cloned(), context);
        }
        let array = Self::from_values(iter::empty(), context);
        array.properties().elements().inspect(|elements| elements.extend_from(values));
        array
    }
}
