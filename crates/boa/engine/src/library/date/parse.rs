//! `Date.parse`: the ISO format, and the many looser spellings that V8 accepts.

use crate::JsString;
use crate::builtins::date::calendar::{make_date, make_day, make_time, time_clip, utc_t};
use crate::context::HostHooks;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Token {
    /// Its first nine significant digits, and how many digits it has.
    Number(i32, usize),
    /// Its first three letters in lower case, padded with zeros, and its length.
    Word([u8; 3], usize),
    Symbol(u8),
    Space,
    /// A comment in parentheses, or a character that means nothing.
    Other,
    End,
}

const MONTHS: [&[u8; 3]; 12] =
    [b"jan", b"feb", b"mar", b"apr", b"may", b"jun", b"jul", b"aug", b"sep", b"oct", b"nov", b"dec"];
const Z: Token = Token::Word(*b"z\0\0", 1);
const T: Token = Token::Word(*b"t\0\0", 1);

/// The time value that `text` spells, if any.
pub(crate) fn parse_date(text: &JsString, hooks: &dyn HostHooks) -> Option<i64> {
    let tokens = tokenize(&text.to_vec());
    let mut parser = Parser { tokens: &tokens, ..Parser::default() };
    parser.iso_prefix()?;
    parser.loose_rest()?;

    let local = make_date(parser.day_number()?, parser.time_of_day()?);
    let time = match parser.zone {
        Some(Offset { sign, hours, minutes }) => {
            local - f64::from(sign) * (f64::from(hours) * 60.0 + f64::from(minutes.unwrap_or(0))) * 60_000.0
        }
        None => utc_t(local, hooks),
    };
    Some(time_clip(time)).filter(|time| time.is_finite()).map(|time| time as i64)
}

fn tokenize(mut rest: &[u16]) -> Vec<Token> {
    let is_space = |unit: u16| {
        unit == 0xFEFF || char::from_u32(unit.into()).is_some_and(|c| c.is_whitespace() && c != '\u{85}')
    };
    let mut tokens = Vec::new();
    while let Some(&first) = rest.first().filter(|unit| **unit != 0) {
        let run =
            |belongs: &dyn Fn(u16) -> bool| &rest[..rest.iter().take_while(|unit| belongs(**unit)).count()];
        let (token, len) = match first {
            0x30..=0x39 => {
                let digits = run(&|unit| matches!(unit, 0x30..=0x39));
                let significant = digits.iter().skip_while(|unit| **unit == 0x30).take(9);
                (
                    Token::Number(
                        significant.fold(0, |value, unit| value * 10 + i32::from(unit - 0x30)),
                        digits.len(),
                    ),
                    digits.len(),
                )
            }
            0x29 | 0x2B | 0x2D | 0x2E | 0x3A => (Token::Symbol(first as u8), 1),
            _ if is_space(first) => (Token::Space, run(&is_space).len()),
            0x41.. => {
                let word = run(&|unit| unit >= 0x41 && !is_space(unit));
                let letter =
                    |at: usize| word.get(at).map_or(0, |unit| ((*unit).min(0xFF) as u8).to_ascii_lowercase());
                (Token::Word(std::array::from_fn(letter), word.len()), word.len())
            }
            0x28 => {
                let mut depth = 0;
                let close = rest.iter().position(|unit| {
                    depth += i32::from(*unit == 0x28) - i32::from(*unit == 0x29);
                    depth == 0
                });
                (Token::Other, close.map_or(rest.len(), |close| close + 1))
            }
            _ => (Token::Other, 1),
        };
        tokens.push(token);
        rest = &rest[len..];
    }
    tokens
}

#[derive(Clone, Copy)]
struct Offset {
    sign: i32,
    hours: i32,
    /// `None` while they are still to come, after `+hh:`.
    minutes: Option<i32>,
}

impl Offset {
    const fn hours(hours: i32) -> Option<Self> {
        Some(Self { sign: 1, hours, minutes: Some(0) })
    }

    fn named(word: Token) -> Option<Self> {
        let Token::Word(name, ..=3) = word else { return None };
        Self::hours(match &name {
            b"z\0\0" | b"ut\0" | b"utc" | b"gmt" => 0,
            b"edt" => -4,
            b"est" | b"cdt" => -5,
            b"cst" | b"mdt" => -6,
            b"mst" | b"pdt" => -7,
            b"pst" => -8,
            _ => return None,
        })
    }
}

#[derive(Default)]
struct Parser<'a> {
    tokens: &'a [Token],
    /// Up to three numbers, whose meaning depends on their sizes and on `month`.
    day: Vec<i32>,
    month: Option<i32>,
    is_iso: bool,
    /// Hours, minutes, seconds and milliseconds.
    time: Vec<i32>,
    /// 0 for "am" and 12 for "pm".
    half_day: Option<i32>,
    zone: Option<Offset>,
}

impl Parser<'_> {
    fn peek(&self) -> Token {
        self.tokens.first().copied().unwrap_or(Token::End)
    }

    fn next(&mut self) -> Token {
        self.tokens.split_off_first().copied().unwrap_or(Token::End)
    }

    fn skip(&mut self, symbol: u8) -> bool {
        self.peek() == Token::Symbol(symbol) && self.next() != Token::End
    }

    fn sign(&mut self) -> Option<i32> {
        if self.skip(b'+') { Some(1) } else { self.skip(b'-').then_some(-1) }
    }

    /// A number of exactly `digits` digits within `range`.
    fn field(&mut self, digits: usize, range: std::ops::RangeInclusive<i32>) -> Option<i32> {
        let Token::Number(value, len) = self.peek() else { return None };
        (len == digits && range.contains(&value)).then(|| self.next()).and(Some(value))
    }

    fn milliseconds(&mut self) -> Option<i32> {
        let Token::Number(value, len) = self.next() else { return None };
        Some((i64::from(value) * 1000 / 10_i64.pow(len.min(9) as u32)) as i32)
    }

    /// Reads as much as follows the ISO format. What is left of a date may be loose, but after a `T` nothing may.
    fn iso_prefix(&mut self) -> Option<()> {
        let year =
            if let [Token::Symbol(sign @ (b'+' | b'-')), Token::Number(year, 6), rest @ ..] = self.tokens {
                self.tokens = rest;
                Some(if *sign == b'-' { -year } else { *year }).filter(|year| *year != 0 || *sign == b'+')?
            } else if let Some(year) = self.field(4, 0..=9999) {
                year
            } else {
                return Some(());
            };
        self.day.push(year);
        for last in [12, 31] {
            if !self.skip(b'-') {
                break;
            }
            let Some(value) = self.field(2, 1..=last) else { return Some(()) };
            self.day.push(value);
        }
        match self.peek() {
            Token::End => self.zone = Offset::hours(0),
            T => self.iso_time()?,
            _ => return Some(()),
        }
        self.is_iso = true;
        Some(())
    }

    fn iso_time(&mut self) -> Option<()> {
        self.next();
        let hours = self.field(2, 0..=24)?;
        let minutes = self.skip(b':').then(|| self.field(2, 0..=59))??;
        self.time = vec![hours, minutes, 0, 0];
        if self.skip(b':') {
            self.time[2] = self.field(2, 0..=59)?;
            if self.skip(b'.') {
                self.time[3] = self.milliseconds()?;
            }
        }
        if self.peek() == Z {
            self.zone = Offset::named(self.next());
        } else if let Some(sign) = self.sign() {
            let (hours, minutes) = match self.field(4, 0..=2359) {
                Some(both) => (both / 100, Some(both % 100).filter(|minutes| *minutes < 60)?),
                None => (self.field(2, 0..=23)?, self.skip(b':').then(|| self.field(2, 0..=59))??),
            };
            self.zone = Some(Offset { sign, hours, minutes: Some(minutes) });
        }
        (self.peek() == Token::End).then_some(())
    }

    /// Words before the first number are ignored. After it, every word must mean something.
    fn loose_rest(&mut self) -> Option<()> {
        let mut seen_number = !self.day.is_empty();
        loop {
            let is_utc = self.zone.is_some_and(|zone| zone.hours == 0 && zone.minutes == Some(0));
            if (is_utc || !self.time.is_empty())
                && let Some(sign) = self.sign()
            {
                seen_number = true;
                self.loose_offset(sign)?;
                continue;
            }
            match self.next() {
                Token::End => return Some(()),
                Token::Number(value, _) => {
                    seen_number = true;
                    self.loose_number(value)?;
                }
                Token::Word([half @ (b'a' | b'p'), b'm', 0], 2) if !self.time.is_empty() => {
                    self.half_day = Some(if half == b'a' { 0 } else { 12 })
                }
                word @ Token::Word(letters, _) => {
                    if let Some(month) = MONTHS.iter().position(|name| **name == letters) {
                        self.month = Some(month as i32 + 1);
                        self.skip(b'-');
                    } else if seen_number {
                        self.zone = Some(Offset::named(word)?);
                    } else if matches!(self.peek(), Token::Number(..)) {
                        return None;
                    }
                }
                Token::Symbol(b'+' | b'-' | b')') if seen_number => return None,
                _ => {}
            }
        }
    }

    fn loose_offset(&mut self, sign: i32) -> Option<()> {
        let (value, len) = match self.peek() {
            Token::Number(value, len) => self.tokens.split_off_first().and(Some((value, len)))?,
            _ => (0, 0),
        };
        let (hours, minutes) = match len {
            _ if self.peek() == Token::Symbol(b':') => (value, None),
            1 | 2 => (value, Some(0)),
            3 | 4 => (value / 100, Some(value % 100)),
            _ => return None,
        };
        self.zone = Some(Offset { sign, hours, minutes });
        Some(())
    }

    fn loose_number(&mut self, value: i32) -> Option<()> {
        let continues_time = matches!((self.time.len(), value), (1 | 2, ..60) | (3, ..1000));
        if self.skip(b':') {
            if self.skip(b':') {
                self.time.is_empty().then(|| self.time.extend([value, 0]))?;
            } else {
                (self.time.len() < 4).then(|| self.time.push(value))?;
                self.skip(b'.');
            }
        } else if self.skip(b'.') && continues_time {
            let milliseconds = self.milliseconds()?;
            self.time.extend([value, milliseconds]);
            self.time.resize(4, 0);
        } else if let Some(zone) = self.zone.as_mut().filter(|zone| zone.minutes.is_none() && value < 60) {
            zone.minutes = Some(value);
        } else if continues_time {
            self.time.push(value);
            self.time.resize(4, 0);
            matches!(self.peek(), Token::End | Token::Space | Z | Token::Symbol(b'+' | b'-')).then_some(())?;
        } else {
            (self.day.len() < 3).then(|| self.day.push(value))?;
            self.skip(b'-');
        }
        Some(())
    }

    fn day_number(&self) -> Option<f64> {
        let part = |index: usize| self.day.get(index).copied().unwrap_or(1);
        let (first, second, third) = (*self.day.first()?, part(1), part(2));
        let year_comes_first = self.is_iso || !(1..=31).contains(&first);
        let (year, month, day) = match (self.month, year_comes_first) {
            (None, true) => (first, second, third),
            (None, false) => (third, first, second),
            (Some(month), true) => (first, month, second),
            (Some(month), false) => (second, month, first),
        };
        let century = match year {
            0..50 if !self.is_iso => 2000,
            50..100 if !self.is_iso => 1900,
            _ => 0,
        };
        ((1..=12).contains(&month) && (1..=31).contains(&day))
            .then(|| make_day((century + year).into(), (month - 1).into(), day.into()))
    }

    fn time_of_day(&self) -> Option<f64> {
        let mut time: [i32; 4] = std::array::from_fn(|index| self.time.get(index).copied().unwrap_or(0));
        if let Some(half_day) = self.half_day {
            time[0] = (time[0] <= 12).then(|| time[0] % 12 + half_day)?;
        }
        let [hours, minutes, seconds, milliseconds] = time.map(f64::from);
        matches!(time, [..24, ..60, ..60, ..1000] | [24, 0, 0, 0])
            .then(|| make_time(hours, minutes, seconds, milliseconds))
    }
}
