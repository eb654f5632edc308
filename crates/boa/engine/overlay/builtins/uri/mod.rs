//! `encodeURI`, `decodeURI` and their forms for a component.

use boa_gc::{Finalize, Trace};

use crate::library::standard::global_function;
use crate::library::string::finish;
use crate::object::JsFunction;
use crate::string::{CodePoint, TextBuffer};
use crate::{Context, JsArgs, JsError, JsNativeError, JsResult, JsStr, JsValue};

/// A realm's four functions.
#[derive(Debug, Trace, Finalize)]
pub struct UriFunctions([JsFunction; 4]);

impl Default for UriFunctions {
    fn default() -> Self {
        Self(std::array::from_fn(|_| JsFunction::empty_intrinsic_function(false)))
    }
}

global_function!(DecodeUri, "decodeURI", 1, decode::<SEPARATORS>, |objects| objects.uri_functions().0[0]
    .clone());
global_function!(DecodeUriComponent, "decodeURIComponent", 1, decode::<0>, |objects| objects
    .uri_functions()
    .0[1]
    .clone());
global_function!(EncodeUri, "encodeURI", 1, encode::<{ PLAIN | SEPARATORS }>, |objects| objects
    .uri_functions()
    .0[2]
    .clone());
global_function!(EncodeUriComponent, "encodeURIComponent", 1, encode::<PLAIN>, |objects| objects
    .uri_functions()
    .0[3]
    .clone());

/// One bit for each of some ASCII characters.
const fn set_of(characters: &[u8]) -> u128 {
    match characters {
        [] => 0,
        [first, rest @ ..] => 1 << *first | set_of(rest),
    }
}

const SEPARATORS: u128 = set_of(b";/?:@&=+$,#");
const PLAIN: u128 = set_of(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ")
    | set_of(b"abcdefghijklmnopqrstuvwxyz")
    | set_of(b"0123456789-_.!~*'()");

#[inline]
fn has(set: u128, code: u32) -> bool {
    code < 128 && set >> code & 1 == 1
}

#[cold]
fn malformed() -> JsError {
    JsNativeError::uri().with_message("URI malformed").into()
}

/// Escapes everything but the characters in `KEPT`.
fn encode<const KEPT: u128>(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = args.get_or_undefined(0).to_string(context)?;
    if text.as_str().as_latin1().is_some_and(|bytes| bytes.iter().all(|byte| has(KEPT, (*byte).into()))) {
        return Ok(text.into());
    }
    let (mut out, hex) = (TextBuffer::with_capacity(text.len() + text.len() / 2 + 16), |digit: u8| {
        b"0123456789ABCDEF"[usize::from(digit)]
    });
    for point in text.code_points() {
        let CodePoint::Unicode(character) = point else { return Err(malformed()) };
        if has(KEPT, character.into()) {
            out.push_byte(character as u8);
            continue;
        }
        for byte in character.encode_utf8(&mut [0; 4]).bytes() {
            out.push(JsStr::latin1(&[b'%', hex(byte >> 4), hex(byte & 15)]));
        }
    }
    finish(out)
}

/// Undoes every escape but those of the characters in `KEPT`.
fn decode<const KEPT: u128>(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let string = args.get_or_undefined(0).to_string(context)?;
    if !string.contains(b'%') {
        return Ok(string.into());
    }
    let (text, mut out, mut copied) = (string.as_str(), TextBuffer::with_capacity(string.len()), 0);
    while let Some(at) = text.index_of(JsStr::latin1(b"%"), copied) {
        let character = escaped_character(text, at).ok_or_else(malformed)?;
        let end = at + 3 * character.len_utf8();
        if has(KEPT, character.into()) {
            out.push_range(text, copied, end);
        } else {
            out.push_range(text, copied, at);
            out.push(JsStr::utf16(character.encode_utf16(&mut [0; 2])));
        }
        copied = end;
    }
    out.push_range(text, copied, text.len());
    finish(out)
}

/// The character whose UTF-8 is escaped from `at` on.
fn escaped_character(text: JsStr<'_>, at: usize) -> Option<char> {
    let digit = |at: usize| char::from_u32(text.get(at)?.into())?.to_digit(16);
    let byte = |at: usize| {
        (text.get(at)? == u16::from(b'%')).then_some((digit(at + 1)? << 4 | digit(at + 2)?) as u8)
    };
    let mut bytes = [byte(at)?; 4];
    if bytes[0].is_ascii() {
        return Some(bytes[0].into());
    }
    let count = bytes[0].leading_ones() as usize;
    for (index, place) in bytes.get_mut(..count)?.iter_mut().enumerate().skip(1) {
        *place = byte(at + 3 * index)?;
    }
    str::from_utf8(&bytes[..count]).ok()?.chars().next()
}
