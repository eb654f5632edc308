//! Arithmetic and conversions. Small integers and floats are handled in line, and anything else by `JsValue`.

use coil_compiler::bytecode::{Reg, op};

use super::machine::{Flow, Machine};
use crate::{Context, JsBigInt, JsResult, JsString, JsValue, js_error, value::Numeric};

/// The general form of a binary operator.
type General = fn(&JsValue, &JsValue, &mut Context) -> JsResult<JsValue>;

/// An operand on the right: a register, or an integer in the instruction.
pub(super) trait Right: Copy + 'static {
    fn integer(self, machine: &Machine<'_>) -> Option<i32>;
    fn number(self, machine: &Machine<'_>) -> Option<f64>;
    fn value(self, machine: &Machine<'_>) -> JsValue;
}

impl Right for Reg {
    #[inline(always)]
    fn integer(self, machine: &Machine<'_>) -> Option<i32> {
        machine.registers[self].small_integer()
    }

    #[inline(always)]
    fn number(self, machine: &Machine<'_>) -> Option<f64> {
        machine.registers[self].number()
    }

    #[inline(always)]
    fn value(self, machine: &Machine<'_>) -> JsValue {
        machine.registers[self].clone()
    }
}

impl Right for i32 {
    #[inline(always)]
    fn integer(self, _: &Machine<'_>) -> Option<i32> {
        Some(self)
    }

    #[inline(always)]
    fn number(self, _: &Machine<'_>) -> Option<f64> {
        Some(self.into())
    }

    #[inline(always)]
    fn value(self, _: &Machine<'_>) -> JsValue {
        self.into()
    }
}

/// `ToInt32`, for a number that fits in 64 bits.
#[inline(always)]
pub(in crate::vm) fn truncated(number: f64) -> Option<i32> {
    // SAFETY: the number is finite and in range.
    (number.abs() < 9e18).then(|| unsafe { number.to_int_unchecked::<i64>() } as i32)
}

/// A product of zero may be negative zero, which is not an integer.
#[inline(always)]
pub(in crate::vm) fn integer_product(left: i32, right: i32) -> Option<i32> {
    left.checked_mul(right).filter(|product| *product != 0 || left | right >= 0)
}

#[inline(always)]
fn integer_remainder(left: i32, right: i32) -> Option<i32> {
    (left >= 0 && right > 0).then(|| (left as u32 % right as u32) as i32)
}

/// Hashes take the remainders of large whole numbers, for which a division is far quicker than `fmod`.
#[inline(never)]
pub(in crate::vm) fn remainder(left: f64, right: f64) -> JsValue {
    let (dividend, divisor) = (left as i64, right as i64);
    let is_whole = dividend > 0
        && divisor > 0
        && left < 9e18
        && right < 9e18
        && dividend as f64 == left
        && divisor as f64 == right;
    JsValue::float(if is_whole { (dividend % divisor) as f64 } else { left % right }).narrowed()
}

fn sum(left: &JsValue, right: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    match (left.string_ref(), right.string_ref()) {
        (Some(left), Some(right)) => append(&left, &right).map(JsValue::from),
        _ => left.add(right, context),
    }
}

fn append(left: &JsString, right: &JsString) -> JsResult<JsString> {
    left.append(right).ok_or_else(|| js_error!(RangeError: "Invalid string length"))
}

/// A short result is made in one piece. A long one is a rope, so that a loop that adds to it stays linear.
fn concat(parts: &mut [JsValue]) -> JsResult<JsString> {
    const LONGEST_FLAT: usize = 256;
    let strings: arrayvec::ArrayVec<JsString, 16> =
        parts.iter().map_while(JsValue::as_string).take(16).collect();
    let joined = if strings.len() == parts.len()
        && strings.iter().map(JsString::len).sum::<usize>() <= LONGEST_FLAT
    {
        JsString::concat_array(&strings.iter().map(JsString::as_str).collect::<arrayvec::ArrayVec<_, 16>>())
    } else {
        parts
            .iter()
            .filter_map(JsValue::as_string)
            .try_fold(JsString::default(), |all, part| append(&all, &part))?
    };
    parts.fill(JsValue::undefined());
    Ok(joined)
}

/// The value as a number or a big integer, and that plus `step`.
fn stepped(value: &JsValue, step: i32, context: &mut Context) -> JsResult<(JsValue, JsValue)> {
    Ok(match value.to_numeric(context)? {
        Numeric::Number(number) => {
            (JsValue::float(number).narrowed(), JsValue::float(number + f64::from(step)).narrowed())
        }
        Numeric::BigInt(big) => (big.clone().into(), JsBigInt::add(&big, &step.into()).into()),
    })
}

macro_rules! operators {
    ($($method:ident($op:ident) $(and $with_integer:ident($int_op:ident))? => $form:ident $arguments:tt;)*) => {$(
        operators!(@one $method $op $form $arguments);
        $(operators!(@one $with_integer $int_op $form $arguments);)?
    )*};
    (@one $method:ident $op:ident $form:ident ($($argument:expr),*)) => {
        #[inline(always)]
        pub(super) fn $method(&mut self, op: &op::$op) -> Flow {
            self.$form(op.dst, op.left, op.right, $($argument),*)
        }
    };
}

impl Machine<'_> {
    #[inline(always)]
    fn general(&mut self, dst: Reg, left: Reg, right: impl Right, operator: General) -> Flow {
        self.out_of_line(move |machine| {
            let result = operator(&machine.registers[left], &right.value(machine), machine.context);
            machine.context.offer_sample();
            machine.settle(dst, result.map(JsValue::narrowed))
        })
    }

    #[inline(always)]
    fn numeric(
        &mut self,
        dst: Reg,
        left: Reg,
        right: impl Right,
        integers: impl FnOnce(i32, i32) -> Option<i32>,
        floats: impl FnOnce(f64, f64) -> JsValue,
        general: General,
    ) -> Flow {
        if let (Some(left), Some(right)) = (left.integer(self), right.integer(self))
            && let Some(result) = integers(left, right)
        {
            return self.set(dst, result);
        }
        match (left.number(self), right.number(self)) {
            (Some(left), Some(right)) => self.set(dst, floats(left, right)),
            _ => self.general(dst, left, right, general),
        }
    }

    #[inline(always)]
    fn bitwise<T: Into<JsValue>>(
        &mut self,
        dst: Reg,
        left: Reg,
        right: impl Right,
        integers: impl FnOnce(i32, i32) -> T,
        general: General,
    ) -> Flow {
        let first = left.integer(self).or_else(|| truncated(left.number(self)?));
        match (first, right.integer(self).or_else(|| truncated(right.number(self)?))) {
            (Some(left), Some(right)) => self.set(dst, integers(left, right)),
            _ => self.general(dst, left, right, general),
        }
    }

    operators! {
        add(Add) and add_int(AddInt) => numeric(i32::checked_add, |a, b| JsValue::float(a + b), sum);
        sub(Sub) and sub_int(SubInt) => numeric(i32::checked_sub, |a, b| JsValue::float(a - b), JsValue::sub);
        mul(Mul) and mul_int(MulInt) => numeric(integer_product, |a, b| JsValue::float(a * b), JsValue::mul);
        div(Div) and div_int(DivInt) => numeric(|_, _| None, |a, b| JsValue::float(a / b).narrowed(), JsValue::div);
        rem(Rem) and rem_int(RemInt) => numeric(integer_remainder, remainder, JsValue::rem);
        bit_and(BitAnd) and bit_and_int(BitAndInt) => bitwise(|a, b| a & b, JsValue::bitand);
        bit_or(BitOr) and bit_or_int(BitOrInt) => bitwise(|a, b| a | b, JsValue::bitor);
        bit_xor(BitXor) => bitwise(|a, b| a ^ b, JsValue::bitxor);
        shl(Shl) and shl_int(ShlInt) => bitwise(|a, b| a.wrapping_shl(b as u32), JsValue::shl);
        shr(Shr) and shr_int(ShrInt) => bitwise(|a, b| a.wrapping_shr(b as u32), JsValue::shr);
        ushr(Ushr) and ushr_int(UshrInt) => bitwise(|a, b| (a as u32).wrapping_shr(b as u32), JsValue::ushr);
    }

    pub(super) fn pow(&mut self, op: &op::Pow) -> Flow {
        let power = self.registers[op.left].pow(&self.registers[op.right], self.context);
        self.settle(op.dst, power.map(JsValue::narrowed))
    }

    #[inline(always)]
    fn step_by(&mut self, dst: Reg, src: Reg, step: i32) -> Flow {
        if let Some(result) = src.integer(self).and_then(|integer| integer.checked_add(step)) {
            return self.set(dst, result);
        }
        self.out_of_line(move |machine| {
            let result = stepped(&machine.registers[src], step, machine.context);
            machine.settle(dst, result.map(|(_, new)| new))
        })
    }

    #[inline(always)]
    fn step_after(&mut self, dst: Reg, variable: Reg, step: i32) -> Flow {
        if let Some(old) = variable.integer(self)
            && let Some(new) = old.checked_add(step)
        {
            self.set(variable, new)?;
            return self.set(dst, old);
        }
        self.out_of_line(move |machine| {
            let result = stepped(&machine.registers[variable], step, machine.context);
            let (old, new) = machine.check(result)?;
            machine.set(variable, new)?;
            machine.set(dst, old)
        })
    }

    #[inline(always)]
    pub(super) fn increment(&mut self, op: &op::Increment) -> Flow {
        self.step_by(op.dst, op.src, 1)
    }

    #[inline(always)]
    pub(super) fn decrement(&mut self, op: &op::Decrement) -> Flow {
        self.step_by(op.dst, op.src, -1)
    }

    #[inline(always)]
    pub(super) fn post_increment(&mut self, op: &op::PostIncrement) -> Flow {
        self.step_after(op.dst, op.variable, 1)
    }

    #[inline(always)]
    pub(super) fn post_decrement(&mut self, op: &op::PostDecrement) -> Flow {
        self.step_after(op.dst, op.variable, -1)
    }

    #[inline(always)]
    pub(super) fn negate(&mut self, op: &op::Negate) -> Flow {
        self.numeric(
            op.dst,
            op.src,
            -1,
            integer_product,
            |number, _| JsValue::float(-number),
            |value, _, context| {
                Ok(match value.to_numeric(context)? {
                    Numeric::Number(number) => JsValue::float(-number),
                    Numeric::BigInt(big) => JsBigInt::neg(&big).into(),
                })
            },
        )
    }

    #[inline(always)]
    pub(super) fn bit_not(&mut self, op: &op::BitNot) -> Flow {
        self.bitwise(
            op.dst,
            op.src,
            -1,
            |integer, _| !integer,
            |value, ones, context| match value.to_numeric(context)? {
                Numeric::Number(number) => JsValue::float(number).bitxor(ones, context),
                Numeric::BigInt(big) => Ok(JsBigInt::not(&big).into()),
            },
        )
    }

    #[inline(always)]
    pub(super) fn type_of(&mut self, op: &'static op::TypeOf) -> Flow {
        #[inline(never)]
        fn type_of(value: &JsValue) -> JsValue {
            value.js_type_of().into()
        }
        self.set(op.dst, type_of(&self.registers[op.src]))
    }

    #[inline(always)]
    pub(super) fn convert_to_number(&mut self, op: &op::ToNumber) -> Flow {
        if op.src.number(self).is_some() {
            return self.set(op.dst, op.src.value(self));
        }
        self.general(op.dst, op.src, 0, |value, _, context| value.to_number(context).map(JsValue::float))
    }

    #[inline(always)]
    pub(super) fn convert_to_string(&mut self, op: &op::ToString) -> Flow {
        if self.registers[op.src].is_string() {
            return self.set(op.dst, op.src.value(self));
        }
        self.general(op.dst, op.src, 0, |value, _, context| value.to_string(context).map(JsValue::from))
    }

    pub(super) fn convert_to_object(&mut self, op: &op::ToObject) -> Flow {
        let object = self.registers[op.src].to_object(self.context);
        self.settle(op.dst, object)
    }

    #[inline(always)]
    pub(super) fn concat(&mut self, op: &'static op::Concat) -> Flow {
        self.out_of_line(move |machine| {
            let joined = concat(machine.registers.run(op.parts));
            machine.settle(op.dst, joined)
        })
    }
}
