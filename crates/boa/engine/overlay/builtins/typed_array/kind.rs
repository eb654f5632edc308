//! The types of element. Whatever its type, an element travels as the low bytes of a `u64`.

use float16::f16;

use crate::builtins::array_buffer::Store;
use crate::builtins::number::f64_to_int32;
use crate::context::intrinsics::StandardConstructors as Classes;
use crate::library::standard::Intrinsic;
use crate::{Context, JsBigInt, JsResult, JsString, JsValue, js_string};

/// The type of a typed array's elements.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named for its class")]
pub enum TypedArrayKind {
    Int8,
    Uint8,
    Uint8Clamped,
    Int16,
    Uint16,
    Int32,
    Uint32,
    BigInt64,
    BigUint64,
    Float16,
    Float32,
    Float64,
}

/// Evaluates `$body` with `$kind` as the constant `$constant`, so that each type gets code of its own.
macro_rules! for_kind {
    ($kind:expr, |$constant:ident| $body:expr) => {
        for_kind!($kind, $constant, $body, Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 BigInt64 BigUint64 Float16 Float32 Float64)
    };
    ($kind:expr, $constant:ident, $body:expr, $($name:ident)*) => {
        match $kind {
            $(TypedArrayKind::$name => {
                const $constant: TypedArrayKind = TypedArrayKind::$name;
                $body
            })*
        }
    };
}
pub(super) use for_kind;

impl TypedArrayKind {
    pub(crate) const ALL: [Self; 12] = [
        Self::Int8,
        Self::Uint8,
        Self::Uint8Clamped,
        Self::Int16,
        Self::Uint16,
        Self::Int32,
        Self::Uint32,
        Self::BigInt64,
        Self::BigUint64,
        Self::Float16,
        Self::Float32,
        Self::Float64,
    ];

    pub(crate) const fn js_name(self) -> JsString {
        match self {
            Self::Int8 => js_string!("Int8Array"),
            Self::Uint8 => js_string!("Uint8Array"),
            Self::Uint8Clamped => js_string!("Uint8ClampedArray"),
            Self::Int16 => js_string!("Int16Array"),
            Self::Uint16 => js_string!("Uint16Array"),
            Self::Int32 => js_string!("Int32Array"),
            Self::Uint32 => js_string!("Uint32Array"),
            Self::BigInt64 => js_string!("BigInt64Array"),
            Self::BigUint64 => js_string!("BigUint64Array"),
            Self::Float16 => js_string!("Float16Array"),
            Self::Float32 => js_string!("Float32Array"),
            Self::Float64 => js_string!("Float64Array"),
        }
    }

    pub(crate) const fn intrinsic(self) -> Intrinsic {
        match self {
            Self::Int8 => Classes::typed_int8_array,
            Self::Uint8 => Classes::typed_uint8_array,
            Self::Uint8Clamped => Classes::typed_uint8clamped_array,
            Self::Int16 => Classes::typed_int16_array,
            Self::Uint16 => Classes::typed_uint16_array,
            Self::Int32 => Classes::typed_int32_array,
            Self::Uint32 => Classes::typed_uint32_array,
            Self::BigInt64 => Classes::typed_bigint64_array,
            Self::BigUint64 => Classes::typed_biguint64_array,
            Self::Float16 => Classes::typed_float16_array,
            Self::Float32 => Classes::typed_float32_array,
            Self::Float64 => Classes::typed_float64_array,
        }
    }

    /// The bytes in an element.
    #[inline(always)]
    pub(crate) const fn size(self) -> usize {
        match self {
            Self::Int8 | Self::Uint8 | Self::Uint8Clamped => 1,
            Self::Int16 | Self::Uint16 | Self::Float16 => 2,
            Self::Int32 | Self::Uint32 | Self::Float32 => 4,
            Self::BigInt64 | Self::BigUint64 | Self::Float64 => 8,
        }
    }

    #[inline(always)]
    pub(crate) const fn is_bigint(self) -> bool {
        matches!(self, Self::BigInt64 | Self::BigUint64)
    }

    #[inline(always)]
    pub(crate) const fn is_float(self) -> bool {
        matches!(self, Self::Float16 | Self::Float32 | Self::Float64)
    }

    /// The bits that an element has.
    pub(crate) const fn mask(self) -> u64 {
        u64::MAX >> (64 - 8 * self.size())
    }

    /// Whether converting an element of `source` leaves its bytes as they are.
    pub(super) fn has_bytes_of(self, source: Self) -> bool {
        let are_integers = !self.is_float() && !source.is_float() && self.size() == source.size();
        self == source || are_integers && (self, source) != (Self::Uint8Clamped, Self::Int8)
    }

    #[inline(always)]
    pub(crate) fn decode(self, bits: u64) -> JsValue {
        match self {
            Self::Int8 => i32::from(bits as i8).into(),
            Self::Uint8 | Self::Uint8Clamped => i32::from(bits as u8).into(),
            Self::Int16 => i32::from(bits as i16).into(),
            Self::Uint16 => i32::from(bits as u16).into(),
            Self::Int32 => (bits as i32).into(),
            Self::Uint32 => (bits as u32).into(),
            Self::BigInt64 => JsBigInt::from(bits as i64).into(),
            Self::BigUint64 => JsBigInt::from(bits).into(),
            Self::Float16 => f16::from_bits(bits as u16).to_f64().into(),
            Self::Float32 => f64::from(f32::from_bits(bits as u32)).into(),
            Self::Float64 => f64::from_bits(bits).into(),
        }
    }

    /// The element for `value`, if that is a number and this type holds numbers. Its high bits may be set.
    #[inline(always)]
    pub(crate) fn encode_number(self, value: &JsValue) -> Option<u64> {
        Some(match self {
            Self::BigInt64 | Self::BigUint64 => return None,
            Self::Float16 => f16::from_f64(value.number()?).to_bits().into(),
            Self::Float32 => (value.number()? as f32).to_bits().into(),
            Self::Float64 => value.number()?.to_bits(),
            Self::Uint8Clamped => match value.small_integer() {
                Some(integer) => integer.clamp(0, 255) as u64,
                None => (value.number()?.round_ties_even() as u8).into(),
            },
            _ => value.small_integer().or_else(|| value.number().map(f64_to_int32))? as u64,
        })
    }

    /// The element for any value. Converting it may run a script.
    #[inline]
    pub(crate) fn encode(self, value: &JsValue, context: &mut Context) -> JsResult<u64> {
        match self.encode_number(value) {
            Some(bits) => Ok(bits),
            None => self.convert(value, context),
        }
    }

    fn convert(self, value: &JsValue, context: &mut Context) -> JsResult<u64> {
        if self.is_bigint() {
            return value.to_big_uint64(context);
        }
        Ok(self.encode_number(&value.to_number(context)?.into()).unwrap_or_default())
    }

    /// Element `index` of those that start at the byte `offset`.
    #[inline(always)]
    pub(super) fn load(self, store: &Store, offset: usize, index: usize) -> Option<JsValue> {
        for_kind!(self, |KIND| Some(
            KIND.decode(store.load::<{ KIND.size() }>(offset + index * KIND.size())?)
        ))
    }

    /// A key that sorts as the element does, with NaN last. [`Self::sorted_element`] undoes it.
    pub(super) fn sort_key(self, bits: u64) -> u64 {
        let sign = self.mask() ^ self.mask() >> 1;
        let infinity = match self {
            Self::Int8 | Self::Int16 | Self::Int32 | Self::BigInt64 => return bits ^ sign,
            Self::Float16 => f16::INFINITY.to_bits().into(),
            Self::Float32 => f32::INFINITY.to_bits().into(),
            Self::Float64 => f64::INFINITY.to_bits(),
            _ => return bits,
        };
        if bits & sign == 0 || bits & !sign > infinity { bits | sign } else { !bits & self.mask() }
    }

    pub(super) fn sorted_element(self, key: u64) -> u64 {
        let sign = self.mask() ^ self.mask() >> 1;
        match self {
            Self::Int8 | Self::Int16 | Self::Int32 | Self::BigInt64 => key ^ sign,
            _ if !self.is_float() => key,
            _ if key & sign != 0 => key ^ sign,
            _ => !key,
        }
    }
}
