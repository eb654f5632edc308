//! The two widths of source text, and the classes of characters.

/// A code unit: Latin-1 or UTF-16.
pub(crate) trait Unit: Copy + Into<u32> + Eq {
    /// The index of the first unit that is one of three ASCII characters.
    fn find(units: &[Self], a: u8, b: u8, c: u8) -> Option<usize>;

    /// The index of the first line terminator.
    fn find_line_end(units: &[Self]) -> Option<usize>;
}

impl Unit for u8 {
    fn find(units: &[u8], a: u8, b: u8, c: u8) -> Option<usize> {
        memchr::memchr3(a, b, c, units)
    }

    fn find_line_end(units: &[u8]) -> Option<usize> {
        memchr::memchr2(b'\n', b'\r', units)
    }
}

impl Unit for u16 {
    fn find(units: &[u16], a: u8, b: u8, c: u8) -> Option<usize> {
        units.iter().position(|&unit| unit == a.into() || unit == b.into() || unit == c.into())
    }

    fn find_line_end(units: &[u16]) -> Option<usize> {
        units.iter().position(|&unit| is_line_end(unit.into()))
    }
}

pub(crate) fn is_line_end(c: u32) -> bool {
    matches!(c, 0x0A | 0x0D | 0x2028 | 0x2029)
}

pub(crate) fn is_space(c: u32) -> bool {
    matches!(c, 9 | 0xB | 0xC | 0x20 | 0xA0 | 0x1680 | 0x2000..=0x200A | 0x202F | 0x205F | 0x3000 | 0xFEFF)
}

static ASCII_WORD_PART: [bool; 256] = {
    let mut table = [false; 256];
    let mut c = 0u8;
    while c < 128 {
        table[c as usize] = c.is_ascii_alphanumeric() || c == b'_' || c == b'$';
        c += 1;
    }
    table
};

#[inline]
pub(crate) fn is_ascii_word_part(c: u32) -> bool {
    ASCII_WORD_PART.get(c as usize).is_some_and(|&part| part)
}

pub(crate) fn is_word_start(c: u32) -> bool {
    char::from_u32(c).is_some_and(|c| c == '$' || c == '_' || unicode_id_start::is_id_start(c))
}

pub(crate) fn is_word_part(c: u32) -> bool {
    matches!(c, 0x24 | 0x5F | 0x200C | 0x200D)
        || char::from_u32(c).is_some_and(unicode_id_start::is_id_continue)
}

/// The value of the digit `c`.
pub(crate) fn digit(c: u32, radix: u32) -> Option<u32> {
    char::from_u32(c)?.to_digit(radix)
}
