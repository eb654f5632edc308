//! What an object's header says about its kind.

use std::{any::TypeId, ptr, sync::OnceLock};

use bitflags::bitflags;

use super::{
    NativeObject,
    internal_methods::{InternalObjectMethods, ORDINARY},
};
use crate::{
    builtins::{
        Array, OrdinaryObject, Proxy,
        array::ARRAY_EXOTIC_INTERNAL_METHODS,
        function::{BoundFunction, OrdinaryFunction},
        typed_array::TypedArray,
    },
    native_function::NativeFunctionObject,
};

/// The type of an object's data, for the types that the interpreter asks about. Each but `Other` is one type.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Class {
    Ordinary,
    Array,
    TypedArray,
    Function,
    NativeFunction,
    BoundFunction,
    Proxy,
    Other,
}

impl Class {
    /// The class of the objects whose data is a `T`. The compiler reduces this to a constant.
    #[inline(always)]
    pub(crate) fn of<T: 'static>() -> Self {
        match TypeId::of::<T>() {
            id if id == TypeId::of::<OrdinaryObject>() => Self::Ordinary,
            id if id == TypeId::of::<Array>() => Self::Array,
            id if id == TypeId::of::<TypedArray>() => Self::TypedArray,
            id if id == TypeId::of::<OrdinaryFunction>() => Self::Function,
            id if id == TypeId::of::<NativeFunctionObject>() => Self::NativeFunction,
            id if id == TypeId::of::<BoundFunction>() => Self::BoundFunction,
            id if id == TypeId::of::<Proxy>() => Self::Proxy,
            _ => Self::Other,
        }
    }
}

/// Data that is read without a borrow, through `JsObject::immutable_data`.
///
/// # Safety
///
/// The data is never borrowed mutably while a reference from `immutable_data` is in use.
pub(crate) unsafe trait ImmutableData: NativeObject {}

// SAFETY: a function's data changes only while the function is being set up, when nothing else reads it.
unsafe impl ImmutableData for OrdinaryFunction {}
// SAFETY: as above.
unsafe impl ImmutableData for NativeFunctionObject {}
// SAFETY: it never changes.
unsafe impl ImmutableData for BoundFunction {}

bitflags! {
    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    pub(super) struct Flags: u16 {
        const CALLABLE = 1;
        const CONSTRUCTOR = 1 << 1;
        /// The internal methods answer for every key, and the shape has only private names.
        const INTERCEPTS_NAMES = 1 << 2;
        /// The internal methods answer for array indices.
        const INTERCEPTS_ELEMENTS = 1 << 3;
        const NOT_EXTENSIBLE = 1 << 4;
        /// An array whose `length` is not writable.
        const FIXED_LENGTH = 1 << 5;
        const PROTOTYPE = 1 << 6;
        /// The slots are in a block of their own.
        const OWNS_SLOTS = 1 << 7;
        /// Not an array, but the word after its slots points at elements.
        const LINKS_ELEMENTS = 1 << 8;
        /// What that word points at is in a block of its own.
        const OWNS_ELEMENTS = 1 << 9;
    }
}

/// The engine has about twenty tables of internal methods, and no other crate can make one.
const MOST_TABLES: usize = 64;

/// Every table that an object has had, so that a header can name its own in one byte.
static TABLES: [OnceLock<(&InternalObjectMethods, Flags)>; MOST_TABLES] =
    [const { OnceLock::new() }; MOST_TABLES];

/// A table of internal methods.
#[derive(Debug, Clone, Copy)]
pub(super) struct Methods(u8);

impl Methods {
    const ORDINARY: Self = Self(u8::MAX);
    const ARRAY: Self = Self(u8::MAX - 1);

    /// The number of `table`, and the flags that follow from it.
    #[inline(always)]
    pub(super) fn of(table: &'static InternalObjectMethods, class: Class) -> (Self, Flags) {
        if class == Class::Array {
            return (Self::ARRAY, Flags::empty());
        }
        if ptr::eq(table, &raw const ORDINARY) {
            return (Self::ORDINARY, Flags::empty());
        }
        let place = ptr::from_ref(table).addr() / size_of::<InternalObjectMethods>() % MOST_TABLES;
        match TABLES[place].get() {
            Some((known, flags)) if ptr::eq(*known, table) => (Self(place as u8), *flags),
            _ => Self::register(table, place),
        }
    }

    #[cold]
    fn register(table: &'static InternalObjectMethods, first_place: usize) -> (Self, Flags) {
        let mut places = (first_place..MOST_TABLES).chain(0..first_place);
        let found = places.find_map(|place| {
            let (known, flags) = TABLES[place].get_or_init(|| (table, flags_of(table)));
            ptr::eq(*known, table).then_some((Self(place as u8), *flags))
        });
        found.expect("there is a place for every table")
    }

    #[inline]
    pub(super) fn table(self) -> &'static InternalObjectMethods {
        match TABLES.get(usize::from(self.0)).and_then(OnceLock::get) {
            Some((table, _)) => table,
            None if self.0 == Self::ARRAY.0 => &ARRAY_EXOTIC_INTERNAL_METHODS,
            None => &ORDINARY,
        }
    }
}

fn flags_of(table: &InternalObjectMethods) -> Flags {
    let mut flags = Flags::empty();
    flags.set(Flags::CALLABLE, !ptr::fn_addr_eq(table.__call__, ORDINARY.__call__));
    flags.set(Flags::CONSTRUCTOR, !ptr::fn_addr_eq(table.__construct__, ORDINARY.__construct__));
    flags.set(Flags::INTERCEPTS_NAMES, table.intercepts_names);
    flags.set(
        Flags::INTERCEPTS_ELEMENTS,
        !ptr::fn_addr_eq(table.__get_own_property__, ORDINARY.__get_own_property__),
    );
    flags
}
