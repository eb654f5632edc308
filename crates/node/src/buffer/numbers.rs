//! `readUInt8`, `writeDoubleBE` and the sixty or so like them, from one table.

use boa_engine::JsBigInt;
use coil_core::native::{View, *};

use super::{method, out_of_bounds, type_error};

#[derive(Clone, Copy, Eq, PartialEq)]
enum Kind {
    Unsigned,
    Signed,
    Float,
}

/// The middle of each name, and the width in bytes. With `None`, the caller gives the width.
const TYPES: [(&str, Kind, Option<usize>); 12] = [
    ("BigUInt64", Kind::Unsigned, Some(8)),
    ("BigInt64", Kind::Signed, Some(8)),
    ("UInt", Kind::Unsigned, None),
    ("UInt32", Kind::Unsigned, Some(4)),
    ("UInt16", Kind::Unsigned, Some(2)),
    ("UInt8", Kind::Unsigned, Some(1)),
    ("Int", Kind::Signed, None),
    ("Int32", Kind::Signed, Some(4)),
    ("Int16", Kind::Signed, Some(2)),
    ("Int8", Kind::Signed, Some(1)),
    ("Float", Kind::Float, Some(4)),
    ("Double", Kind::Float, Some(8)),
];

/// The widest integer that a number holds exactly.
const MAX_VARIABLE_WIDTH: usize = 6;

#[derive(Clone, Copy)]
struct Format {
    kind: Kind,
    width: Option<usize>,
    is_big_endian: bool,
}

pub(super) fn define(exports: &mut Exports<'_>) {
    for (stem, kind, width) in TYPES {
        let suffixes: &[&str] = if width == Some(1) { &[""] } else { &["LE", "BE"] };
        let extra_arguments = if width.is_some() { 0 } else { 2 };
        for &suffix in suffixes {
            let format = Format { kind, width, is_big_endian: suffix == "BE" };
            let names = [format!("read{stem}{suffix}"), format!("write{stem}{suffix}")];
            let functions = [
                method(exports, &names[0], extra_arguments, move |view, args, context| {
                    format.read(&view, args, context)
                }),
                method(exports, &names[1], 1 + extra_arguments, move |view, args, context| {
                    format.write(&view, args, context)
                }),
            ];
            for (name, function) in names.iter().zip(functions).filter(|_| kind == Kind::Unsigned) {
                exports.value(&name.replace("UInt", "Uint"), function);
            }
        }
    }
}

/// An integer argument from `min` to `max`, with the wording of these methods' errors.
fn checked(
    value: &JsValue,
    name: &str,
    min: usize,
    max: Option<usize>,
    context: &mut Context,
) -> JsResult<usize> {
    let number = f64::from_arg(value, name, context)?;
    match max {
        _ if number.floor() != number => Err(out_of_range(name, "an integer", value, context)),
        None => Err(out_of_bounds(None, context)),
        Some(max) if number >= min as f64 && number <= max as f64 => Ok(number as usize),
        Some(max) => Err(out_of_range(name, &format!(">= {min} and <= {max}"), value, context)),
    }
}

impl Format {
    /// `place` is `(offset)` or `(offset, byteLength)`.
    fn width(self, place: &[JsValue], context: &mut Context) -> JsResult<usize> {
        let given =
            |context| checked(place.get_or_undefined(1), "byteLength", 1, Some(MAX_VARIABLE_WIDTH), context);
        self.width.map_or_else(|| given(context), Ok)
    }

    fn offset(self, view: &View, width: usize, place: &[JsValue], context: &mut Context) -> JsResult<usize> {
        let (given, zero) = (place.get_or_undefined(0), JsValue::from(0));
        let offset = if given.is_undefined() && self.width.is_some() { &zero } else { given };
        checked(offset, "offset", 0, view.len().checked_sub(width), context)
    }

    fn read(self, view: &View, place: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let width = self.width(place, context)?;
        let offset = self.offset(view, width, place, context)?;
        let push = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = view.part(offset, offset + width).read(|bytes| {
            let bytes = bytes.iter();
            if self.is_big_endian { bytes.fold(0, push) } else { bytes.rfold(0, push) }
        });
        let unused = 64 - 8 * width;
        Ok(match (self.kind, width) {
            (Kind::Float, 4) => f64::from(f32::from_bits(bits as u32)).into(),
            (Kind::Float, _) => f64::from_bits(bits).into(),
            (Kind::Unsigned, 8) => JsBigInt::from(bits).into(),
            (Kind::Signed, 8) => JsBigInt::from(bits as i64).into(),
            (Kind::Unsigned, _) => bits.into(),
            (Kind::Signed, _) => ((bits << unused) as i64 >> unused).into(),
        })
    }

    fn write(self, view: &View, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let (value, place) = (args.get_or_undefined(0), args.get(1..).unwrap_or_default());
        let width = self.width(place, context)?;
        let bits = match (self.kind, width) {
            (Kind::Float, 4) => (value.to_number(context)? as f32).to_bits().into(),
            (Kind::Float, _) => value.to_number(context)?.to_bits(),
            _ => self.integer_bits(value, width, context)?,
        };
        let offset = self.offset(view, width, place, context)?;
        let mut bytes = bits.to_le_bytes();
        if self.is_big_endian {
            bytes[..width].reverse();
        }
        view.part(offset, offset + width).store(&bytes);
        Ok((offset + width).into())
    }

    fn integer_bits(self, value: &JsValue, width: usize, context: &mut Context) -> JsResult<u64> {
        let is_signed = self.kind == Kind::Signed;
        let power = 8 * width - usize::from(is_signed);
        let (min, max) = (if is_signed { -(1i128 << power) } else { 0 }, (1i128 << power) - 1);
        let shown = if width == 8 {
            let mixed = || type_error("Cannot mix BigInt and other types, use explicit conversions");
            let integer = value.as_bigint().ok_or_else(mixed)?;
            if (JsBigInt::from(min)..=JsBigInt::from(max)).contains(&integer) {
                return Ok(integer.to_i128() as u64);
            }
            value.clone()
        } else {
            let number = value.to_number(context)?;
            if number.is_nan() || (min as f64..=max as f64).contains(&number) {
                return Ok(number as i64 as u64);
            }
            number.into()
        };
        let n = if width == 8 { "n" } else { "" };
        let range = match () {
            () if width <= 4 => format!(">= {min} and <= {max}"),
            () if is_signed => format!(">= -(2{n} ** {power}{n}) and < 2{n} ** {power}{n}"),
            () => format!(">= 0{n} and < 2{n} ** {power}{n}"),
        };
        Err(out_of_range("value", &range, &shown, context))
    }
}
