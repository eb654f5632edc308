//! The constants of V8's serialization format, so that Node and Coil read each other's data.

use boa_engine::builtins::typed_array::TypedArrayKind;
use boa_engine::context::intrinsics::{StandardConstructor, StandardConstructors};

/// The version that is written.
pub(super) const VERSION: u32 = 15;
/// The oldest version that is read. It is what Node 8 wrote.
pub(super) const OLDEST_VERSION: u32 = 13;
/// From this version on, a view ends with its flags.
pub(super) const VERSION_WITH_VIEW_FLAGS: u32 = 14;

/// The byte that each value starts with.
pub(super) mod tag {
    pub(crate) const VERSION: u8 = 0xff;
    pub(crate) const PADDING: u8 = 0;
    pub(crate) const HOLE: u8 = b'-';
    pub(crate) const UNDEFINED: u8 = b'_';
    pub(crate) const NULL: u8 = b'0';
    pub(crate) const TRUE: u8 = b'T';
    pub(crate) const FALSE: u8 = b'F';
    pub(crate) const INT32: u8 = b'I';
    pub(crate) const UINT32: u8 = b'U';
    pub(crate) const DOUBLE: u8 = b'N';
    pub(crate) const BIGINT: u8 = b'Z';
    pub(crate) const UTF8: u8 = b'S';
    pub(crate) const LATIN1: u8 = b'"';
    pub(crate) const UTF16: u8 = b'c';
    pub(crate) const REFERENCE: u8 = b'^';
    pub(crate) const OBJECT: u8 = b'o';
    pub(crate) const OBJECT_END: u8 = b'{';
    pub(crate) const SPARSE_ARRAY: u8 = b'a';
    pub(crate) const SPARSE_ARRAY_END: u8 = b'@';
    pub(crate) const DENSE_ARRAY: u8 = b'A';
    pub(crate) const DENSE_ARRAY_END: u8 = b'$';
    pub(crate) const DATE: u8 = b'D';
    pub(crate) const BOXED_TRUE: u8 = b'y';
    pub(crate) const BOXED_FALSE: u8 = b'x';
    pub(crate) const BOXED_NUMBER: u8 = b'n';
    pub(crate) const BOXED_BIGINT: u8 = b'z';
    pub(crate) const BOXED_STRING: u8 = b's';
    pub(crate) const REGEXP: u8 = b'R';
    pub(crate) const MAP: u8 = b';';
    pub(crate) const MAP_END: u8 = b':';
    pub(crate) const SET: u8 = b'\'';
    pub(crate) const SET_END: u8 = b',';
    pub(crate) const BUFFER: u8 = b'B';
    pub(crate) const RESIZABLE_BUFFER: u8 = b'~';
    pub(crate) const TRANSFERRED_BUFFER: u8 = b't';
    pub(crate) const SHARED_BUFFER: u8 = b'u';
    /// Follows the buffer that it views.
    pub(crate) const VIEW: u8 = b'V';
    pub(crate) const HOST_OBJECT: u8 = b'\\';
    pub(crate) const ERROR: u8 = b'r';
    pub(crate) const ERROR_MESSAGE: u8 = b'm';
    pub(crate) const ERROR_STACK: u8 = b's';
    pub(crate) const ERROR_CAUSE: u8 = b'c';
    pub(crate) const ERROR_END: u8 = b'.';
}

pub(super) type Constructor = fn(&StandardConstructors) -> &StandardConstructor;

/// The errors that keep their class. Any other arrives as an `Error`.
pub(super) const ERRORS: [(u8, &str, Constructor); 6] = [
    (b'E', "EvalError", StandardConstructors::eval_error),
    (b'R', "RangeError", StandardConstructors::range_error),
    (b'F', "ReferenceError", StandardConstructors::reference_error),
    (b'S', "SyntaxError", StandardConstructors::syntax_error),
    (b'T', "TypeError", StandardConstructors::type_error),
    (b'U', "URIError", StandardConstructors::uri_error),
];

pub(super) struct ViewType {
    pub tag: u8,
    /// `None` for a `DataView`.
    pub kind: Option<TypedArrayKind>,
    pub(crate) element_size: u64,
    pub constructor: Constructor,
}

const fn typed(tag: u8, kind: TypedArrayKind, element_size: u64, constructor: Constructor) -> ViewType {
    ViewType { tag, kind: Some(kind), element_size, constructor }
}

pub(super) const VIEWS: [ViewType; 13] = [
    typed(b'B', TypedArrayKind::Uint8, 1, StandardConstructors::typed_uint8_array),
    typed(b'b', TypedArrayKind::Int8, 1, StandardConstructors::typed_int8_array),
    typed(b'C', TypedArrayKind::Uint8Clamped, 1, StandardConstructors::typed_uint8clamped_array),
    typed(b'w', TypedArrayKind::Int16, 2, StandardConstructors::typed_int16_array),
    typed(b'W', TypedArrayKind::Uint16, 2, StandardConstructors::typed_uint16_array),
    typed(b'd', TypedArrayKind::Int32, 4, StandardConstructors::typed_int32_array),
    typed(b'D', TypedArrayKind::Uint32, 4, StandardConstructors::typed_uint32_array),
    typed(b'h', TypedArrayKind::Float16, 2, StandardConstructors::typed_float16_array),
    typed(b'f', TypedArrayKind::Float32, 4, StandardConstructors::typed_float32_array),
    typed(b'F', TypedArrayKind::Float64, 8, StandardConstructors::typed_float64_array),
    typed(b'q', TypedArrayKind::BigInt64, 8, StandardConstructors::typed_bigint64_array),
    typed(b'Q', TypedArrayKind::BigUint64, 8, StandardConstructors::typed_biguint64_array),
    ViewType { tag: b'?', kind: None, element_size: 1, constructor: StandardConstructors::data_view },
];

/// The flag of a view whose length follows its buffer's.
pub(super) const VIEW_TRACKS_LENGTH: u64 = 1;

/// A regular expression's flags, by the position of each one's bit.
pub(super) const REGEXP_FLAGS: &str = "gimyusldv";
