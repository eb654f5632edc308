//! Where a named property is stored, and its attributes.

use bitflags::bitflags;

use crate::{JsValue, property::PropertyDescriptor};

bitflags! {
    /// The first three have the values of [`crate::property::Attribute`].
    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    pub(crate) struct SlotAttributes: u8 {
        const WRITABLE = 1;
        const ENUMERABLE = 1 << 1;
        const CONFIGURABLE = 1 << 2;
        /// Either of these makes an accessor, which takes two slots: the getter and the setter.
        const GET = 1 << 3;
        const SET = 1 << 4;
        /// A private field, or a value that the engine hides. It is never listed.
        const PRIVATE = 1 << 5;
        /// A data property that takes no slot, because the object can tell its value.
        const COMPUTED = 1 << 6;
    }
}

impl SlotAttributes {
    /// Those of a property that is made by assignment.
    pub(crate) const PLAIN: Self = Self::WRITABLE.union(Self::ENUMERABLE).union(Self::CONFIGURABLE);
    pub(crate) const ACCESSOR: Self = Self::GET.union(Self::SET);

    /// A field that `property` lacks counts as false.
    pub(crate) fn of(property: &PropertyDescriptor) -> Self {
        let mut attributes = Self::empty();
        attributes.set(Self::WRITABLE, property.writable() == Some(true));
        attributes.set(Self::ENUMERABLE, property.enumerable() == Some(true));
        attributes.set(Self::CONFIGURABLE, property.configurable() == Some(true));
        attributes.set(Self::ACCESSOR, property.is_accessor_descriptor());
        attributes
    }

    /// The complete descriptor. In an accessor, `value` is the getter.
    #[inline]
    pub(crate) fn describe(self, value: JsValue, setter: impl FnOnce() -> JsValue) -> PropertyDescriptor {
        let property = if self.is_accessor_descriptor() {
            PropertyDescriptor::builder().get(value).set(setter())
        } else {
            PropertyDescriptor::builder().value(value).writable(self.contains(Self::WRITABLE))
        };
        property
            .enumerable(self.contains(Self::ENUMERABLE))
            .configurable(self.contains(Self::CONFIGURABLE))
            .build()
    }

    #[inline]
    pub(crate) const fn is_accessor_descriptor(self) -> bool {
        self.intersects(Self::ACCESSOR)
    }

    pub(crate) const fn has_get(self) -> bool {
        self.is_accessor_descriptor()
    }

    /// Whether the property's value is simply what its slot holds.
    #[inline]
    pub(crate) const fn is_stored_data(self) -> bool {
        !self.intersects(Self::ACCESSOR.union(Self::COMPUTED))
    }

    /// The number of slots that the property takes.
    #[inline]
    pub(crate) fn width(self) -> u32 {
        if self.contains(Self::COMPUTED) { 0 } else { 1 + u32::from(self.is_accessor_descriptor()) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Slot {
    /// For a computed property, this says which one it is.
    pub(crate) index: u32,
    pub(crate) attributes: SlotAttributes,
}
