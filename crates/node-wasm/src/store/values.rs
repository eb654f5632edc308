//! Values between JavaScript and a store.

use boa_engine::{JsBigInt, js_error};
use coil_core::native::{Context, JsError, JsResult, JsValue};
use wasmtime::{AnyRef, HeapType, Val, ValRaw, ValType};

use super::references::failure;
use super::{Access, Store};

#[cold]
pub(super) fn no_js_form() -> JsError {
    js_error!(TypeError: "type incompatibility when transforming from/to JS")
}

fn family(ty: &ValType) -> Option<HeapType> {
    Some(ty.as_ref()?.heap_type().top())
}

/// Whether JavaScript can hold a value of this type.
pub(crate) fn has_js_form(ty: &ValType) -> bool {
    !ty.is_v128() && !matches!(family(ty), Some(HeapType::Exn | HeapType::Cont))
}

/// Whether a value of this type can be one that only its own store understands.
pub(crate) fn is_tied_to_store(ty: &ValType) -> bool {
    matches!(family(ty), Some(HeapType::Any | HeapType::Exn))
}

#[inline]
pub(super) fn number_to_raw(value: &JsValue, ty: &ValType, context: &mut Context) -> JsResult<ValRaw> {
    Ok(match ty {
        ValType::I32 => ValRaw::i32(value.to_i32(context)?),
        ValType::I64 => ValRaw::i64(value.to_big_int64(context)?),
        ValType::F32 => ValRaw::f32((value.to_number(context)? as f32).to_bits()),
        ValType::F64 => ValRaw::f64(value.to_number(context)?.to_bits()),
        ValType::V128 | ValType::Ref(_) => return Err(no_js_form()),
    })
}

/// `undefined` if `ty` is not that of a number.
#[inline]
pub(super) fn number_from_raw(raw: ValRaw, ty: &ValType) -> JsValue {
    match ty {
        ValType::I32 => raw.get_i32().into(),
        ValType::I64 => JsBigInt::from(raw.get_i64()).into(),
        ValType::F32 => f64::from(f32::from_bits(raw.get_f32())).into(),
        ValType::F64 => f64::from_bits(raw.get_f64()).into(),
        ValType::V128 | ValType::Ref(_) => JsValue::undefined(),
    }
}

/// The part of a conversion that may run a script, and so comes before [`Store::to_wasm`].
pub(crate) fn coerce(value: &JsValue, ty: &ValType, context: &mut Context) -> JsResult<JsValue> {
    if ty.is_ref() { Ok(value.clone()) } else { Ok(number_from_raw(number_to_raw(value, ty, context)?, ty)) }
}

impl Store {
    /// `value` has been through [`coerce`].
    pub(crate) fn to_wasm(
        &self,
        value: &JsValue,
        ty: &ValType,
        access: &mut Access<'_>,
        context: &mut Context,
    ) -> JsResult<Val> {
        Ok(match ty {
            ValType::Ref(ty) => self.reference_to_wasm(value, ty, access, context)?.into(),
            _ if value.is_object() => return Err(no_js_form()),
            ValType::I32 => Val::I32(value.to_i32(context)?),
            ValType::I64 => Val::I64(value.to_big_int64(context)?),
            ValType::F32 => (value.to_number(context)? as f32).into(),
            ValType::F64 => value.to_number(context)?.into(),
            ValType::V128 => return Err(no_js_form()),
        })
    }

    pub(crate) fn to_js(
        &self,
        value: Val,
        access: &mut Access<'_>,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        Ok(match value {
            Val::I32(number) => number.into(),
            Val::I64(number) => JsBigInt::from(number).into(),
            Val::F32(bits) => f64::from(f32::from_bits(bits)).into(),
            Val::F64(bits) => f64::from_bits(bits).into(),
            Val::FuncRef(None) | Val::ExternRef(None) | Val::AnyRef(None) => JsValue::null(),
            Val::FuncRef(Some(function)) => self.function_to_js(function, None, access, context)?.into(),
            Val::AnyRef(Some(reference)) => self.reference_to_js(reference, access, context)?,
            Val::ExternRef(Some(reference)) => {
                let reference = AnyRef::convert_extern(&mut *access, reference).map_err(failure)?;
                self.reference_to_js(reference, access, context)?
            }
            Val::V128(_) | Val::ExnRef(_) | Val::ContRef(_) => return Err(no_js_form()),
        })
    }

    pub(super) fn all_to_wasm(
        &self,
        values: &[JsValue],
        types: &[ValType],
        access: &mut Access<'_>,
        context: &mut Context,
    ) -> JsResult<Vec<Val>> {
        values.iter().zip(types).map(|(value, ty)| self.to_wasm(value, ty, access, context)).collect()
    }

    pub(super) fn all_to_js(
        &self,
        values: &[Val],
        access: &mut Access<'_>,
        context: &mut Context,
    ) -> JsResult<Vec<JsValue>> {
        values.iter().map(|&value| self.to_js(value, access, context)).collect()
    }
}
