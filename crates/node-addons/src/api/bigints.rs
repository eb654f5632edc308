//! `BigInt`.

use boa_engine::bigint::RawBigInt;
use boa_engine::{JsBigInt, JsNativeError};

use crate::abi::{List, Out, Value};
use crate::env::EnvPtr;
use crate::status::{Outcome, Status};

/// The engine's limit of 2³⁰ bits.
const MOST_WORDS: usize = 1 << 24;

fn bigint(value: Value) -> Outcome<JsBigInt> {
    Ok(value.get()?.as_bigint().ok_or(Status::BigIntExpected)?)
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_bigint_int64(env: EnvPtr, value: i64, result: Out<Value>) -> Status {
    env.call(|env, _| result.set(env.keep(JsBigInt::from(value))))
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_bigint_uint64(env: EnvPtr, value: u64, result: Out<Value>) -> Status {
    env.call(|env, _| result.set(env.keep(JsBigInt::from(value))))
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_bigint_words(
    env: EnvPtr,
    sign: i32,
    count: usize,
    words: List<u64>,
    result: Out<Value>,
) -> Status {
    env.run(|env, _| {
        Status::InvalidArg.unless(words.is_given() && i32::try_from(count).is_ok())?;
        if count > MOST_WORDS {
            let error = JsNativeError::range().with_message("Maximum BigInt size exceeded");
            return Err(Status::PendingException.throwing(error));
        }
        // The extra byte keeps the highest bit from being read as a sign.
        let bytes: Vec<u8> =
            words.items(count)?.iter().flat_map(|word| word.to_le_bytes()).chain([0]).collect();
        let magnitude = RawBigInt::from_signed_bytes_le(&bytes);
        result.set(env.keep(JsBigInt::from(if sign % 2 == 0 { magnitude } else { -magnitude })))
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_value_bigint_int64(
    env: EnvPtr,
    value: Value,
    result: Out<i64>,
    lossless: Out<bool>,
) -> Status {
    env.call(|_, context| {
        lossless.set(i64::try_from(bigint(value)?.as_inner()).is_ok())?;
        result.set(value.get()?.to_big_int64(context)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_value_bigint_uint64(
    env: EnvPtr,
    value: Value,
    result: Out<u64>,
    lossless: Out<bool>,
) -> Status {
    env.call(|_, context| {
        lossless.set(u64::try_from(bigint(value)?.as_inner()).is_ok())?;
        result.set(value.get()?.to_big_uint64(context)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_value_bigint_words(
    env: EnvPtr,
    value: Value,
    sign: Out<i32>,
    count: Out<usize>,
    mut words: Out<u64>,
) -> Status {
    env.call(|_, _| {
        let number = bigint(value)?;
        let digits = number.as_inner().iter_u64_digits();
        let needed = digits.len();
        if sign.is_given() || words.is_given() {
            words.require()?;
            sign.set((number < JsBigInt::zero()).into())?;
            words
                .array(count.read()?.min(needed))
                .iter_mut()
                .zip(digits)
                .for_each(|(word, digit)| *word = digit);
        }
        count.set(needed)
    })
}
