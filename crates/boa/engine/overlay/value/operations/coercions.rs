//! The standard's conversions to primitives. Each is inlined for a value that needs no converting.

use num_bigint::Sign;

use crate::builtins::number::f64_to_int32;
use crate::library::number::numeral;
use crate::library::standard::{index, integer};
use crate::property::PropertyKey;
use crate::value::{IntegerOrInfinity, Numeric, PreferredType};
use crate::vm::messages::describe;
use crate::{Context, JsBigInt, JsResult, JsString, JsValue, JsVariant, js_error, js_string};

impl JsValue {
    /// `ToString`.
    #[inline]
    pub fn to_string(&self, context: &mut Context) -> JsResult<JsString> {
        self.string_ref().map_or_else(|| self.spell(context), |text| Ok(text.clone()))
    }

    fn spell(&self, context: &mut Context) -> JsResult<JsString> {
        if let Some(integer) = self.as_i32() {
            return Ok(numeral(integer, context));
        }
        Ok(match self.variant() {
            JsVariant::Undefined => js_string!("undefined"),
            JsVariant::Null => js_string!("null"),
            JsVariant::Boolean(true) => js_string!("true"),
            JsVariant::Boolean(false) => js_string!("false"),
            JsVariant::Integer32(integer) => integer.into(),
            JsVariant::Float64(number) => number.into(),
            JsVariant::String(text) => text,
            JsVariant::BigInt(integer) => integer.to_string().into(),
            JsVariant::Symbol(_) => {
                return Err(js_error!(TypeError: "Cannot convert a Symbol value to a string"));
            }
            JsVariant::Object(object) => {
                object.to_primitive(context, PreferredType::String)?.to_string(context)?
            }
        })
    }

    /// `ToPropertyKey`.
    pub fn to_property_key(&self, context: &mut Context) -> JsResult<PropertyKey> {
        if let Some(index) = self.index() {
            return Ok(index.into());
        }
        match self.variant() {
            JsVariant::String(name) => Ok(name.into()),
            JsVariant::Symbol(symbol) => Ok(symbol.into()),
            JsVariant::Object(object) => {
                object.to_primitive(context, PreferredType::String)?.to_property_key(context)
            }
            _ => self.spell(context).map(PropertyKey::from),
        }
    }

    /// `ToNumber`.
    #[inline]
    pub fn to_number(&self, context: &mut Context) -> JsResult<f64> {
        self.number().map_or_else(|| self.convert_to_number(context), Ok)
    }

    fn convert_to_number(&self, context: &mut Context) -> JsResult<f64> {
        Ok(match self.variant() {
            JsVariant::Undefined => f64::NAN,
            JsVariant::Null => 0.0,
            JsVariant::Boolean(truth) => truth.into(),
            JsVariant::Integer32(integer) => integer.into(),
            JsVariant::Float64(number) => number,
            JsVariant::String(text) => text.to_number(),
            JsVariant::BigInt(_) => {
                return Err(js_error!(TypeError: "Cannot convert a BigInt value to a number"));
            }
            JsVariant::Symbol(_) => {
                return Err(js_error!(TypeError: "Cannot convert a Symbol value to a number"));
            }
            JsVariant::Object(object) => {
                object.to_primitive(context, PreferredType::Number)?.to_number(context)?
            }
        })
    }

    /// `ToNumeric`.
    pub fn to_numeric(&self, context: &mut Context) -> JsResult<Numeric> {
        if let Some(object) = self.object_ref() {
            return object.to_primitive(context, PreferredType::Number)?.to_numeric(context);
        }
        self.as_bigint().map_or_else(
            || self.to_number(context).map(Numeric::Number),
            |integer| Ok(Numeric::BigInt(integer)),
        )
    }

    /// What `Number(self)` gives.
    pub fn to_numeric_number(&self, context: &mut Context) -> JsResult<f64> {
        Ok(match self.to_numeric(context)? {
            Numeric::Number(number) => number,
            Numeric::BigInt(integer) => integer.to_f64(),
        })
    }

    /// `ToBigInt`.
    pub fn to_bigint(&self, context: &mut Context) -> JsResult<JsBigInt> {
        match self.variant() {
            JsVariant::BigInt(integer) => Ok(integer),
            JsVariant::Boolean(truth) => Ok(i32::from(truth).into()),
            JsVariant::String(text) => JsBigInt::from_js_string(&text).ok_or_else(
                || js_error!(SyntaxError: "Cannot convert {} to a BigInt", text.to_std_string_lossy()),
            ),
            JsVariant::Object(object) => {
                object.to_primitive(context, PreferredType::Number)?.to_bigint(context)
            }
            _ => Err(js_error!(TypeError: "Cannot convert {} to a BigInt", describe(self))),
        }
    }

    /// `ToBigUint64`.
    pub fn to_big_uint64(&self, context: &mut Context) -> JsResult<u64> {
        let integer = self.to_bigint(context)?;
        let low = integer.as_inner().iter_u64_digits().next().unwrap_or(0);
        Ok(if integer.as_inner().sign() == Sign::Minus { low.wrapping_neg() } else { low })
    }

    /// `ToBigInt64`.
    pub fn to_big_int64(&self, context: &mut Context) -> JsResult<i64> {
        Ok(self.to_big_uint64(context)? as i64)
    }

    /// `ToInt32`.
    #[inline]
    pub fn to_i32(&self, context: &mut Context) -> JsResult<i32> {
        self.small_integer().map_or_else(|| self.to_number(context).map(f64_to_int32), Ok)
    }

    /// `ToUint32`.
    #[inline]
    pub fn to_u32(&self, context: &mut Context) -> JsResult<u32> {
        Ok(self.to_i32(context)? as u32)
    }

    /// `ToInt8`.
    pub fn to_int8(&self, context: &mut Context) -> JsResult<i8> {
        Ok(self.to_i32(context)? as i8)
    }

    /// `ToUint8`.
    pub fn to_uint8(&self, context: &mut Context) -> JsResult<u8> {
        Ok(self.to_i32(context)? as u8)
    }

    /// `ToInt16`.
    pub fn to_int16(&self, context: &mut Context) -> JsResult<i16> {
        Ok(self.to_i32(context)? as i16)
    }

    /// `ToUint16`.
    pub fn to_uint16(&self, context: &mut Context) -> JsResult<u16> {
        Ok(self.to_i32(context)? as u16)
    }

    /// `ToIndex`.
    pub fn to_index(&self, context: &mut Context) -> JsResult<u64> {
        let index = index(self, context)?.map(|index| index as u64);
        index.ok_or_else(|| js_error!(RangeError: "Invalid value: not (convertible to) a safe integer"))
    }

    /// `ToLength`.
    #[inline]
    pub fn to_length(&self, context: &mut Context) -> JsResult<u64> {
        Ok(integer(self, context)?.clamp(0, (1 << 53) - 1) as u64)
    }

    /// `ToIntegerOrInfinity`.
    #[inline]
    pub fn to_integer_or_infinity(&self, context: &mut Context) -> JsResult<IntegerOrInfinity> {
        match self.small_integer() {
            Some(integer) => Ok(IntegerOrInfinity::Integer(integer.into())),
            None => self.to_number(context).map(IntegerOrInfinity::from),
        }
    }

    /// `RequireObjectCoercible`.
    #[inline]
    pub fn require_object_coercible(&self) -> JsResult<&Self> {
        if self.is_null_or_undefined() {
            Err(js_error!(TypeError: "Cannot convert undefined or null to object"))
        } else {
            Ok(self)
        }
    }
}
