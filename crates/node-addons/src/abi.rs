//! The pointers and values that cross from C.
//!
//! Rust cannot make an [`Out`] or a [`List`], so each one came from an addon, which promises that it is null
//! or valid as `node_api.h` describes. That promise is what each `unsafe` block here rests on.

use std::ffi::c_void;
use std::{mem, ptr, slice};

use coil_core::codec::{Encoding, try_decode};
use coil_core::native::{JsObject, JsString, JsValue};

use crate::status::{Outcome, Status};

/// `NAPI_AUTO_LENGTH`: the text ends at a zero.
pub const AUTO_LENGTH: usize = usize::MAX;

/// An address of the addon's, which Coil only hands back.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
#[repr(transparent)]
pub struct Data(pub *mut c_void);

impl Data {
    pub const NULL: Self = Self(ptr::null_mut());
}

// SAFETY: Coil never reads through it.
unsafe impl Send for Data {}
// SAFETY: as above.
unsafe impl Sync for Data {}

/// What an addon takes for a pointer to a reference, a piece of work and the like. It is a key that is never
/// used twice, so one that is stale finds nothing.
pub type Id = usize;

/// `napi_value`: the very word of a `JsValue`, or null. It is not counted. What keeps its value alive is the
/// frame of the call, for an argument, and otherwise [a handle](crate::handles).
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Value(usize);

const _: () = assert!(size_of::<JsValue>() == size_of::<Value>(), "addons need a 64-bit machine");

impl Value {
    pub const NULL: Self = Self(0);

    /// The caller must keep `value` alive for as long as the addon may use it.
    #[inline]
    pub fn of(value: &JsValue) -> Self {
        // SAFETY: the sizes agree, and any word is a `usize`. No value's word is zero.
        unsafe { mem::transmute_copy(value) }
    }

    #[inline]
    pub fn optional(&self) -> Option<&JsValue> {
        // SAFETY: a word that is not null came from `of`, and the addon promises that its scope is open.
        (self.0 != 0).then(|| unsafe { &*ptr::from_ref(self).cast() })
    }

    #[inline]
    pub fn get(&self) -> Outcome<&JsValue> {
        Ok(self.optional().ok_or(Status::InvalidArg)?)
    }

    /// The object, or else the status `otherwise`.
    #[inline]
    pub fn object(self, otherwise: Status) -> Outcome<JsObject> {
        Ok(self.get()?.as_object().ok_or(otherwise)?)
    }

    pub fn string(self) -> Outcome<JsString> {
        Ok(self.get()?.as_string().ok_or(Status::StringExpected)?)
    }

    pub fn function(self) -> Outcome<JsObject> {
        Ok(self.get()?.as_callable().ok_or(Status::InvalidArg)?)
    }
}

/// Where a result goes.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T: Copy> Out<T> {
    #[inline]
    pub fn is_given(&self) -> bool {
        !self.0.is_null()
    }

    /// For a function that must fail before it has any effect.
    #[inline]
    pub fn require(&self) -> Outcome {
        Status::InvalidArg.unless(self.is_given())
    }

    /// Stores a result that the addon must take.
    #[inline]
    pub fn set(&self, value: T) -> Outcome {
        self.offer(value);
        self.require()
    }

    /// Stores a result that the addon may decline.
    #[inline]
    pub fn offer(&self, value: T) {
        if self.is_given() {
            // SAFETY: it is not null, so it has room for a `T`.
            unsafe { self.0.write(value) };
        }
    }

    /// For a parameter that goes both ways.
    #[inline]
    pub fn read(&self) -> Outcome<T> {
        self.require()?;
        // SAFETY: it is not null, and the addon has set it.
        Ok(unsafe { self.0.read() })
    }

    /// The first `room` places of an array, whose size the addon has stated.
    #[inline]
    pub fn array(&mut self, room: usize) -> &mut [T] {
        if !self.is_given() {
            return &mut [];
        }
        // SAFETY: it is not null, so it has that much room, and every `T` that is used here is a plain number.
        unsafe { slice::from_raw_parts_mut(self.0, room) }
    }
}

/// An array of the addon's.
#[repr(transparent)]
pub struct List<T>(*const T);

impl<T> List<T> {
    #[inline]
    pub fn is_given(&self) -> bool {
        !self.0.is_null()
    }

    pub fn address(&self) -> Data {
        Data(self.0.cast_mut().cast())
    }

    /// An empty one may be null.
    #[inline]
    pub fn items(&self, count: usize) -> Outcome<&[T]> {
        if count == 0 {
            return Ok(&[]);
        }
        Status::InvalidArg.unless(self.is_given() && count <= isize::MAX as usize / size_of::<T>())?;
        // SAFETY: it is not null, so it has as many items as the addon says.
        Ok(unsafe { slice::from_raw_parts(self.0, count) })
    }
}

impl<T: Copy + Default + PartialEq> List<T> {
    /// The code units of a text, whose `length` may be [`AUTO_LENGTH`].
    pub fn units(&self, length: usize) -> Outcome<&[T]> {
        if length != AUTO_LENGTH {
            Status::InvalidArg.unless(i32::try_from(length).is_ok())?;
            return self.items(length);
        }
        Status::InvalidArg.unless(self.is_given())?;
        // SAFETY: it is not null, so a zero ends it, and no unit after that is read.
        self.items((0..).take_while(|&index| unsafe { self.0.add(index).read() } != T::default()).count())
    }
}

/// `const char*`.
pub type Text = List<u8>;

impl Text {
    pub fn decode(&self, length: usize, encoding: Encoding) -> Outcome<JsString> {
        Ok(try_decode(self.units(length)?, encoding).map_err(|_| Status::GenericFailure)?)
    }

    pub fn utf8(&self, length: usize) -> Outcome<JsString> {
        self.decode(length, Encoding::Utf8)
    }
}

impl List<Value> {
    /// The arguments for a call, where they are.
    #[inline]
    pub fn values(&self, count: usize) -> Outcome<&[JsValue]> {
        let words = self.items(count)?;
        Status::InvalidArg.unless(words.iter().all(|word| word.optional().is_some()))?;
        // SAFETY: as in `Value::optional`, for each.
        Ok(unsafe { slice::from_raw_parts(words.as_ptr().cast(), count) })
    }
}
