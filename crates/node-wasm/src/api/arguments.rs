//! The API's conversions of its arguments, with V8's messages.

use boa_engine::{JsBigInt, js_error};
use coil_core::native::{Context, JsObject, JsResult, JsString, JsValue, js_string};
use wasmtime::{HeapType, RefType, ValType};

/// The width of the addresses of a memory or a table. JavaScript has 64-bit ones as BigInts.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub(super) is_64: bool,
}

impl Address {
    pub(super) fn of(api: &str, descriptor: &JsObject, context: &mut Context) -> JsResult<Self> {
        let name = descriptor.get(js_string!("address"), context)?;
        if name.is_undefined() {
            return Ok(Self { is_64: false });
        }
        match &*name.to_string(context)?.to_std_string_lossy() {
            "i32" => Ok(Self { is_64: false }),
            "i64" => Ok(Self { is_64: true }),
            other => {
                Err(js_error!(TypeError: "{}: Unknown address type '{}'; pass 'i32' or 'i64'", api, other))
            }
        }
    }

    /// `what` names the value in a message.
    pub(super) fn read(self, api: &str, what: &str, value: &JsValue, context: &mut Context) -> JsResult<u64> {
        let problem = if self.is_64 {
            match u64::try_from(value.to_bigint(context)?.to_i128()) {
                Ok(number) => return Ok(number),
                Err(_) => "must be in u64 range",
            }
        } else {
            match value.to_number(context)?.trunc() {
                number if !number.is_finite() => "must be convertible to a valid number",
                number if number < 0.0 => "must be non-negative",
                number if number > u32::MAX.into() => "must be in the unsigned long range",
                number => return Ok(number as u64),
            }
        };
        Err(js_error!(TypeError: "{}: {} {}", api, what, problem))
    }

    pub(super) fn to_js(self, number: u64) -> JsValue {
        if self.is_64 { JsBigInt::from(number).into() } else { number.into() }
    }

    /// The `initial` and `maximum` of a descriptor, each within its bound.
    pub(super) fn limits(
        self,
        api: &str,
        descriptor: &JsObject,
        [most_initial, most_maximum]: [u64; 2],
        context: &mut Context,
    ) -> JsResult<(u64, Option<u64>)> {
        let mut read = |name: &str, least: u64, most: u64| -> JsResult<Option<u64>> {
            let (value, what) =
                (descriptor.get(JsString::from(name), context)?, format!("Property '{name}'"));
            if value.is_undefined() {
                return Ok(None);
            }
            match self.read(api, &what, &value, context)? {
                number if number < least => Err(
                    js_error!(RangeError: "{}: {}: value {} is below the lower bound {}", api, what, number, least),
                ),
                number if number > most => Err(
                    js_error!(RangeError: "{}: {}: value {} is above the upper bound {}", api, what, number, most),
                ),
                number => Ok(Some(number)),
            }
        };
        let initial = read("initial", 0, most_initial)?;
        let initial =
            initial.ok_or_else(|| js_error!(TypeError: "{}: Property 'initial' is required", api))?;
        Ok((initial, read("maximum", initial, most_maximum)?))
    }
}

pub(super) fn descriptor(api: &str, what: &str, args: &[JsValue]) -> JsResult<JsObject> {
    let object = args.first().and_then(JsValue::as_object);
    object.ok_or_else(|| js_error!(TypeError: "{}: Argument 0 must be a {}", api, what))
}

/// The type that `name` stands for, if any.
pub(super) fn value_type(name: &JsValue, context: &mut Context) -> JsResult<Option<ValType>> {
    let heap_type = match &*name.to_string(context)?.to_std_string_lossy() {
        "i32" => return Ok(Some(ValType::I32)),
        "i64" => return Ok(Some(ValType::I64)),
        "f32" => return Ok(Some(ValType::F32)),
        "f64" => return Ok(Some(ValType::F64)),
        "externref" => HeapType::Extern,
        "anyfunc" => HeapType::Func,
        "anyref" => HeapType::Any,
        "eqref" => HeapType::Eq,
        "structref" => HeapType::Struct,
        "arrayref" => HeapType::Array,
        "i31ref" => HeapType::I31,
        _ => return Ok(None),
    };
    Ok(Some(RefType::new(true, heap_type).into()))
}

/// What stands for a reference that was left out.
pub(super) fn default_reference(ty: &RefType) -> JsValue {
    if ty.heap_type().is_extern() { JsValue::undefined() } else { JsValue::null() }
}

/// The elements of an array or the like.
pub(super) fn elements(list: &JsObject, most: u32, context: &mut Context) -> JsResult<Option<Vec<JsValue>>> {
    let length = list.get(js_string!("length"), context)?.as_number();
    let length = length.filter(|length| length.fract() == 0.0 && (0.0..=f64::from(most)).contains(length));
    length.map(|length| (0..length as u32).map(|index| list.get(index, context)).collect()).transpose()
}
