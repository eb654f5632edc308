//! Strings, in Latin-1, UTF-8 and UTF-16.

use coil_core::codec::{Encoding, MAX_STRING_LENGTH, byte_length, encode_into};
use coil_core::native::JsString;

use crate::abi::{Data, List, Out, Text, Value};
use crate::env::EnvPtr;
use crate::finalizers::Finalize;
use crate::status::{Outcome, Status};

fn utf16(text: &List<u16>, length: usize) -> Outcome<JsString> {
    let units = text.units(length)?;
    Status::GenericFailure.unless(units.len() <= MAX_STRING_LENGTH)?;
    Ok(units.into())
}

fn create(env: EnvPtr, result: &Out<Value>, text: impl FnOnce() -> Outcome<JsString>) -> Status {
    env.call(|env, _| result.set(env.keep(text()?)))
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_string_latin1(
    env: EnvPtr,
    text: Text,
    length: usize,
    result: Out<Value>,
) -> Status {
    create(env, &result, || text.decode(length, Encoding::Latin1))
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_string_utf8(env: EnvPtr, text: Text, length: usize, result: Out<Value>) -> Status {
    create(env, &result, || text.utf8(length))
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_string_utf16(
    env: EnvPtr,
    text: List<u16>,
    length: usize,
    result: Out<Value>,
) -> Status {
    create(env, &result, || utf16(&text, length))
}

#[unsafe(no_mangle)]
extern "C" fn node_api_create_property_key_latin1(
    env: EnvPtr,
    text: Text,
    length: usize,
    result: Out<Value>,
) -> Status {
    create(env, &result, || Ok(text.decode(length, Encoding::Latin1)?.interned()))
}

#[unsafe(no_mangle)]
extern "C" fn node_api_create_property_key_utf8(
    env: EnvPtr,
    text: Text,
    length: usize,
    result: Out<Value>,
) -> Status {
    create(env, &result, || Ok(text.utf8(length)?.interned()))
}

#[unsafe(no_mangle)]
extern "C" fn node_api_create_property_key_utf16(
    env: EnvPtr,
    text: List<u16>,
    length: usize,
    result: Out<Value>,
) -> Status {
    create(env, &result, || Ok(utf16(&text, length)?.interned()))
}

/// The engine's strings own their text, so an external one is copied. Node-API allows that, if the addon is
/// told and its finalizer is called at once.
fn report_copy(
    env: EnvPtr,
    status: Status,
    finalize: Option<Finalize>,
    data: [Data; 2],
    copied: &Out<bool>,
) -> Status {
    if status == Status::Ok {
        copied.offer(true);
        finalize.inspect(|finalize| finalize(env, data[0], data[1]));
    }
    status
}

#[unsafe(no_mangle)]
extern "C" fn node_api_create_external_string_latin1(
    env: EnvPtr,
    text: Text,
    length: usize,
    finalize: Option<Finalize>,
    hint: Data,
    result: Out<Value>,
    copied: Out<bool>,
) -> Status {
    let status = create(env, &result, || text.decode(length, Encoding::Latin1));
    report_copy(env, status, finalize, [text.address(), hint], &copied)
}

#[unsafe(no_mangle)]
extern "C" fn node_api_create_external_string_utf16(
    env: EnvPtr,
    text: List<u16>,
    length: usize,
    finalize: Option<Finalize>,
    hint: Data,
    result: Out<Value>,
    copied: Out<bool>,
) -> Status {
    let status = create(env, &result, || utf16(&text, length));
    report_copy(env, status, finalize, [text.address(), hint], &copied)
}

/// Has `write` fill the addon's buffer, and ends that with a zero. Gives the number of units before it.
fn fill<T: Copy + Default>(
    buffer: &mut Out<T>,
    size: usize,
    most: usize,
    write: impl FnOnce(&mut [T]) -> usize,
) -> usize {
    let buffer = buffer.array(size.min(most + 1));
    let Some(room) = buffer.len().checked_sub(1) else { return 0 };
    let written = write(&mut buffer[..room]);
    buffer[written] = T::default();
    written
}

fn read_bytes(
    value: Value,
    encoding: Encoding,
    mut buffer: Out<u8>,
    size: usize,
    result: &Out<usize>,
) -> Outcome {
    let text = value.string()?;
    if !buffer.is_given() {
        return result.set(byte_length(&text, encoding));
    }
    result.offer(fill(&mut buffer, size, 3 * text.len(), |target| {
        encode_into(&text, encoding, target).written
    }));
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_value_string_latin1(
    env: EnvPtr,
    value: Value,
    buffer: Out<u8>,
    size: usize,
    result: Out<usize>,
) -> Status {
    env.call(|_, _| read_bytes(value, Encoding::Latin1, buffer, size, &result))
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_value_string_utf8(
    env: EnvPtr,
    value: Value,
    buffer: Out<u8>,
    size: usize,
    result: Out<usize>,
) -> Status {
    env.call(|_, _| read_bytes(value, Encoding::Utf8, buffer, size, &result))
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_value_string_utf16(
    env: EnvPtr,
    value: Value,
    mut buffer: Out<u16>,
    size: usize,
    result: Out<usize>,
) -> Status {
    env.call(|_, _| {
        let text = value.string()?;
        if !buffer.is_given() {
            return result.set(text.len());
        }
        result.offer(fill(&mut buffer, size, text.len(), |target| {
            target.iter_mut().zip(text.iter()).for_each(|(place, unit)| *place = unit);
            target.len()
        }));
        Ok(())
    })
}
