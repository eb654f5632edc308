//! `JSON.parse`: one pass over the text, with a stack of its own, so nesting has no limit.

use std::ops::Range;

use boa_gc::HeapBytes;

use super::objects::Objects;
use super::scan::Unit;
use super::syntax_error::{located, unexpected};
use crate::builtins::Array;
use crate::property::PropertyKey;
use crate::string::{JsStrVariant, TextBuffer};
use crate::{Context, JsError, JsResult, JsStr, JsString, JsValue};

/// One parsed value, for a reviver. Members come before their container, and the root is last.
pub(super) struct Record {
    pub(super) value: JsValue,
    /// The key under which its container holds it.
    pub(super) key: PropertyKey,
    /// Where a primitive is in the text.
    pub(super) source: Range<usize>,
    /// The index of the first record inside this one, or its own if there is none.
    pub(super) first_inside: usize,
}

pub(super) fn parse(
    text: &JsString,
    records: Option<&mut Vec<Record>>,
    context: &mut Context,
) -> JsResult<JsValue> {
    let objects = Objects::for_document(text.len());
    match text.variant() {
        JsStrVariant::Latin1(units) => Parser { text, units, at: 0, objects }.document(records, context),
        JsStrVariant::Utf16(units) => Parser { text, units, at: 0, objects }.document(records, context),
    }
}

pub(super) fn is_space(unit: u32) -> bool {
    matches!(unit, 0x20 | 0x09 | 0x0A | 0x0D)
}

/// An array or object that is not closed yet. Its members are on top of the shared stacks.
#[derive(Clone, Copy)]
struct Open {
    is_object: bool,
    first_value: usize,
    first_record: usize,
}

struct Parser<'a, U> {
    text: &'a JsString,
    units: &'a [U],
    at: usize,
    objects: Objects,
}

impl<'a, U: Unit> Parser<'a, U> {
    fn document(
        &mut self,
        mut records: Option<&mut Vec<Record>>,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        let (mut open, mut keys, mut values) =
            (Vec::<Open>::new(), Vec::<PropertyKey>::new(), Vec::<JsValue>::new());
        let held = HeapBytes::default();
        loop {
            // Most documents never have enough in these stacks to be worth counting.
            let stacked = open.len() + values.len() + records.as_ref().map_or(0, |records| records.len());
            if stacked >= 1 << 14 {
                let recorded = records.as_ref().map_or(0, |records| size_of_val(&records[..]));
                held.set(
                    size_of_val(&open[..]) + size_of_val(&keys[..]) + size_of_val(&values[..]) + recorded,
                );
            }
            context.poll_interrupt()?;
            let token = self.token();
            let (start, mut first_inside) = (self.at, records.as_ref().map_or(0, |records| records.len()));
            let mut value = match token {
                b'[' | b'{' => {
                    let is_object = token == b'{';
                    self.at += 1;
                    if !self.accept(if is_object { b'}' } else { b']' }) {
                        open.push(Open { is_object, first_value: values.len(), first_record: first_inside });
                        if is_object {
                            keys.push(self.key("Expected property name or '}' in")?);
                        }
                        continue;
                    }
                    self.close(is_object, values.len(), &mut keys, &mut values, context)
                }
                b'"' => self.string()?.into(),
                b'-' | b'0'..=b'9' => self.number()?,
                b't' => self.word(b"true", true.into())?,
                b'f' => self.word(b"false", false.into())?,
                b'n' => self.word(b"null", JsValue::null())?,
                _ => return Err(unexpected(self.text, self.at)),
            };

            loop {
                let container = open.last().copied();
                if let Some(records) = &mut records {
                    let key = keys.last().filter(|_| container.is_some_and(|open| open.is_object)).cloned();
                    let key = key.unwrap_or_else(|| {
                        (values.len() - container.map_or(0, |open| open.first_value)).into()
                    });
                    records.push(Record { value: value.clone(), key, source: start..self.at, first_inside });
                }
                let Some(Open { is_object, first_value, first_record }) = container else {
                    self.token();
                    let is_all = self.at == self.units.len();
                    return if is_all {
                        Ok(value)
                    } else {
                        Err(self.error("Unexpected non-whitespace character after"))
                    };
                };
                values.push(value);
                if self.accept(b',') {
                    if is_object {
                        keys.push(self.key("Expected double-quoted property name in")?);
                    }
                    break;
                }
                if is_object {
                    self.expect(b'}', "Expected ',' or '}' after property value in")?;
                } else {
                    self.expect(b']', "Expected ',' or ']' after array element in")?;
                }
                open.pop();
                first_inside = first_record;
                value = self.close(is_object, first_value, &mut keys, &mut values, context);
            }
        }
    }

    /// Makes a container of the values from `first` on, and of as many keys if it is an object.
    fn close(
        &mut self,
        is_object: bool,
        first: usize,
        keys: &mut Vec<PropertyKey>,
        values: &mut Vec<JsValue>,
        context: &Context,
    ) -> JsValue {
        if !is_object {
            return Array::from_values(values.drain(first..), context).into();
        }
        let first_key = keys.len() - (values.len() - first);
        let object = self.objects.object(&keys[first_key..], values.drain(first..), context);
        keys.truncate(first_key);
        object.into()
    }

    #[cold]
    fn error(&self, problem: &str) -> JsError {
        located(problem, self.text, self.at)
    }

    /// The next unit. Any unit beyond Latin-1 reads as 0xFF, and the end of the text as 0.
    #[inline(always)]
    fn peek(&self) -> u8 {
        self.units.get(self.at).map_or(0, |unit| (*unit).into().min(0xFF) as u8)
    }

    #[inline(always)]
    fn token(&mut self) -> u8 {
        while is_space(self.peek().into()) {
            self.at += 1;
        }
        self.peek()
    }

    #[inline(always)]
    fn accept(&mut self, token: u8) -> bool {
        // Not `at += usize::from(found)`, which Rust 1.95 miscompiles (rust-lang/rust#158206).
        if self.token() != token {
            return false;
        }
        self.at += 1;
        true
    }

    #[inline(always)]
    fn expect(&mut self, token: u8, problem: &str) -> JsResult<()> {
        if self.accept(token) { Ok(()) } else { Err(self.error(problem)) }
    }

    fn word(&mut self, word: &[u8], value: JsValue) -> JsResult<JsValue> {
        for letter in word {
            if self.peek() != *letter {
                return Err(unexpected(self.text, self.at));
            }
            self.at += 1;
        }
        Ok(value)
    }

    /// Reads the units that stand for themselves in a string.
    #[inline(always)]
    fn plain_run(&mut self) -> JsStr<'a> {
        let units: &'a [U] = self.units;
        let rest = &units[self.at..];
        let count = U::count_plain(rest);
        self.at += count;
        U::text(&rest[..count])
    }

    #[inline(always)]
    fn key(&mut self, problem: &str) -> JsResult<PropertyKey> {
        self.expect(b'"', problem)?;
        let plain = self.plain_run();
        let key = if self.peek() == b'"' { self.objects.key(plain) } else { self.escaped(plain)?.into() };
        self.at += 1;
        self.expect(b':', "Expected ':' after property name in")?;
        Ok(key)
    }

    /// Strings are copied, so that a small one does not keep the whole document alive.
    #[inline(always)]
    fn string(&mut self) -> JsResult<JsString> {
        self.at += 1;
        let plain = self.plain_run();
        let string = if self.peek() == b'"' { plain.into() } else { self.escaped(plain)? };
        self.at += 1;
        Ok(string)
    }

    /// Reads the rest of a string that began with `plain`, up to its closing quote.
    #[inline(never)]
    fn escaped(&mut self, plain: JsStr<'_>) -> JsResult<JsString> {
        let mut buffer = TextBuffer::with_capacity(plain.len() + 32);
        buffer.push(plain);
        loop {
            match self.peek() {
                b'"' => return Ok(buffer.as_str().into()),
                b'\\' => buffer.push_unit(self.escape()?),
                _ if self.at == self.units.len() => return Err(self.error("Unterminated string in")),
                _ => return Err(self.error("Bad control character in string literal in")),
            }
            buffer.push(self.plain_run());
        }
    }

    fn escape(&mut self) -> JsResult<u16> {
        self.at += 1;
        let unit = match self.peek() {
            letter @ (b'"' | b'\\' | b'/') => letter.into(),
            b'b' => 0x08,
            b'f' => 0x0C,
            b'n' => 0x0A,
            b'r' => 0x0D,
            b't' => 0x09,
            b'u' => (0..4).try_fold(0, |unit, _| {
                self.at += 1;
                let digit = char::from(self.peek())
                    .to_digit(16)
                    .ok_or_else(|| self.error("Bad Unicode escape in"))?;
                JsResult::Ok(unit * 16 + digit as u16)
            })?,
            _ if self.text.code_unit_at(self.at).is_none_or(|unit| unit > 0xFF) => {
                return Err(unexpected(self.text, self.at));
            }
            _ => return Err(self.error("Bad escaped character in")),
        };
        self.at += 1;
        Ok(unit)
    }

    /// Reads one or more digits, and gives their value if it is small.
    fn digits(&mut self, problem: &str) -> JsResult<i32> {
        let (start, mut value) = (self.at, 0_i32);
        while let digit @ b'0'..=b'9' = self.peek() {
            value = value.wrapping_mul(10).wrapping_add((digit - b'0').into());
            self.at += 1;
        }
        if self.at == start { Err(self.error(problem)) } else { Ok(value) }
    }

    fn number(&mut self) -> JsResult<JsValue> {
        let start = self.at;
        let negative = self.accept(b'-');
        let (first_digit, leading_zero) = (self.at, self.peek() == b'0');
        let whole = self.digits("No number after minus sign in")?;
        if leading_zero && self.at > first_digit + 1 {
            return Err(unexpected(self.text, first_digit + 1));
        }
        let end_of_whole = self.at;
        if self.peek() == b'.' {
            self.at += 1;
            self.digits("Unterminated fractional number in")?;
        }
        if matches!(self.peek(), b'e' | b'E') {
            self.at += 1;
            self.at += usize::from(matches!(self.peek(), b'+' | b'-'));
            self.digits("Exponent part is missing a number in")?;
        }
        if self.at == end_of_whole && self.at - first_digit <= 9 && !(negative && whole == 0) {
            return Ok(if negative { -whole } else { whole }.into());
        }
        let digits = self.text.as_str().get(start..self.at).unwrap_or(JsStr::EMPTY);
        Ok(digits
            .as_latin1()
            .and_then(|bytes| fast_float2::parse(bytes).ok())
            .unwrap_or_else(|| digits.to_number())
            .into())
    }
}
