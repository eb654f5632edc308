//! Where machine code finds things. An offset that is an `i8` takes one byte of an instruction.

use std::mem::offset_of;

use crate::{
    Context, JsString,
    builtins::function::OrdinaryFunction,
    object::{Elements, PropertyMap, shape::Shape},
    vm::{
        Code, Scope,
        stack::{Frame, Link},
    },
};

const fn near(offset: usize) -> i8 {
    assert!(offset <= i8::MAX as usize);
    offset as i8
}

/// The tags and words of values.
pub(super) mod value {
    use crate::JsValue;

    /// A value is counted if it has none of these bits.
    pub const UNCOUNTED_BITS: i32 = 0xFFFC;
    /// With these bits alone, both tags of a string, or of a symbol, are the same.
    pub const KIND_BITS: i32 = 0xFFFB;
    pub const STRING: i32 = 1;
    pub const SYMBOL: i32 = 2;
    pub const BIG_INT: i32 = 3;
    pub const INTEGER: i32 = word(JsValue::ZERO);
    pub const UNDEFINED: i32 = word(JsValue::undefined());
    pub const NULL: i32 = word(JsValue::null());
    pub const FALSE: i32 = NULL + 1;
    pub const TRUE: i32 = NULL + 2;
    pub const HOLE: i32 = word(JsValue::UNINITIALIZED);
    pub const FIRST_FLOAT: i32 = word(JsValue::float(0.0));

    const fn word(value: JsValue) -> i32 {
        crate::vm::jit::leaves::Word::of(value).0 as i32
    }
}

pub(super) mod context {
    use super::*;

    pub const TOP: i32 = offset_of!(Context, vm.stack.top) as i32;
    pub const LIMIT: i32 = offset_of!(Context, vm.stack.limit) as i32;
    pub const REALM: i32 = offset_of!(Context, vm.realm) as i32;
}

pub(super) mod frame {
    use super::*;

    pub const SIZE: i8 = near(size_of::<Frame>());
    pub const PC: i8 = near(offset_of!(Frame, pc));
    pub const START: i8 = near(offset_of!(Frame, registers));
    pub const END: i8 = near(offset_of!(Frame, end));
    pub const BODY: i8 = near(offset_of!(Frame, body));
    pub const SCOPE: i8 = near(offset_of!(Frame, scope));
    pub const SCOPES: i8 = near(offset_of!(Frame, scopes));
    pub const ARGUMENT_COUNT: i8 = near(offset_of!(Frame, argument_count));
    pub const LINK: i8 = near(offset_of!(Frame, link));
    pub const FLAGS: i8 = LINK + near(offset_of!(Link, flags));
    /// The link of the frame that was popped last.
    pub const LAST_RESULT: i8 = SIZE + LINK + near(offset_of!(Link, result));
    pub const LAST_FLAGS: i8 = SIZE + FLAGS;
}

/// Everything on the heap starts with its count, and these offsets are from there.
pub(super) mod object {
    use super::*;

    pub const PROPERTIES: i8 = near(boa_gc::HEADER_BYTES);
    pub const SHAPE: i8 = PROPERTIES + near(offset_of!(PropertyMap, shape));
    pub const SLOTS: i8 = PROPERTIES + near(PropertyMap::SLOTS_OFFSET);
    pub const CLASS: i8 = PROPERTIES + near(PropertyMap::CLASS_OFFSET);
    pub const FLAGS: i8 = PROPERTIES + near(PropertyMap::FLAGS_OFFSET);
    pub const CAPACITY: i8 = PROPERTIES + near(PropertyMap::CAPACITY_OFFSET);
    const DATA: i8 = PROPERTIES + near(size_of::<PropertyMap>());

    pub const ELEMENTS: i8 = DATA + near(Elements::START_OFFSET);
    pub const ELEMENT_COUNT: i8 = DATA + near(Elements::LEN_OFFSET);
    pub const LENGTH: i8 = DATA + near(Elements::LENGTH_OFFSET);
    pub const ELEMENT_STATE: i8 = DATA + near(Elements::STATE_OFFSET);

    pub const CODE: i8 = DATA + near(offset_of!(OrdinaryFunction, code));
    pub const SCOPE: i8 = DATA + near(offset_of!(OrdinaryFunction, scope));
}

pub(super) mod cache {
    use super::near;
    use crate::object::PropertyCache;

    pub const SHAPE: i8 = near(PropertyCache::SHAPE_OFFSET);
    pub const INDEX: i8 = near(PropertyCache::INDEX_OFFSET);
    pub const HOLDER: i8 = near(PropertyCache::HOLDER_OFFSET);
    pub const NEXT: i8 = near(PropertyCache::NEXT_OFFSET);
}

pub(super) const SHAPE_ID: i8 = near(boa_gc::HEADER_BYTES + Shape::ID_OFFSET);
pub(super) const PROLOGUE: i8 = near(boa_gc::HEADER_BYTES + offset_of!(Code, prologue));
pub(super) const SCOPE_PARENT: i8 = near(Scope::PARENT_OFFSET);
pub(super) const SCOPE_VARIABLES: i32 = Scope::VARIABLES_OFFSET as i32;
pub(super) const STRING_LEN: i8 = near(JsString::LEN_OFFSET);
