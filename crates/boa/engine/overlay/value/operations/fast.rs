//! The operators on two numbers, as Boa's instructions ask for them.

use crate::JsValue;

macro_rules! on_numbers {
    ($($name:ident $read:ident $result:ty, $operator:expr;)*) => {
        impl JsValue {
            $(#[inline]
            pub(crate) fn $name(&self, other: &Self) -> Option<$result> {
                Some($operator(self.$read()?, other.$read()?))
            })*
        }
    };
}

on_numbers! {
    add_fast number Self, |left: f64, right: f64| Self::from(left + right).narrowed();
    sub_fast number Self, |left: f64, right: f64| Self::from(left - right).narrowed();
    mul_fast number Self, |left: f64, right: f64| Self::from(left * right).narrowed();
    div_fast number Self, |left: f64, right: f64| Self::from(left / right).narrowed();
    rem_fast number Self, |left, right| Self::from(super::remainder(left, right)).narrowed();
    pow_fast number Self, |left, right| Self::from(super::power(left, right)).narrowed();
    bitand_fast small_integer Self, |left: i32, right: i32| Self::from(left & right);
    bitor_fast small_integer Self, |left: i32, right: i32| Self::from(left | right);
    bitxor_fast small_integer Self, |left: i32, right: i32| Self::from(left ^ right);
    shl_fast small_integer Self, |left: i32, right: i32| Self::from(left << (right & 31));
    shr_fast small_integer Self, |left: i32, right: i32| Self::from(left >> (right & 31));
    ushr_fast small_integer Self, |left: i32, right: i32| Self::from(left as u32 >> (right & 31));
    lt_fast number bool, |left, right| left < right;
    le_fast number bool, |left, right| left <= right;
    gt_fast number bool, |left, right| left > right;
    ge_fast number bool, |left, right| left >= right;
    equals_fast number Self, |left, right| Self::from(left == right);
    not_equals_fast number Self, |left, right| Self::from(left != right);
}
