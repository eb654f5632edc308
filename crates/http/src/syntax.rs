//! The character classes of RFC 9110.

const TOKEN_BYTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric()
            || matches!(byte, b'!' | b'#'..=b'\'' | b'*' | b'+' | b'-' | b'.' | b'^'..=b'`' | b'|' | b'~');
        byte += 1;
    }
    table
};

pub(crate) fn is_token_byte(byte: u8) -> bool {
    TOKEN_BYTES[usize::from(byte)]
}

const VALUE_BYTES: [bool; 256] = {
    let mut table = [true; 256];
    let mut byte = 0;
    while byte < b' ' {
        table[byte as usize] = byte == b'\t';
        byte += 1;
    }
    table[0x7f] = false;
    table
};

pub(crate) fn is_value_byte(byte: u8) -> bool {
    VALUE_BYTES[usize::from(byte)]
}

pub(crate) fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

pub(crate) fn is_line_break(byte: u8) -> bool {
    byte == b'\r' || byte == b'\n'
}

/// Whether `text` may be a method or the name of a field.
pub fn is_token(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(|&byte| is_token_byte(byte))
}

/// Whether `text` may be the value of a field, or a reason phrase.
pub fn is_field_value(text: &[u8]) -> bool {
    // Nearly all values are valid, so it pays not to branch at each byte.
    text.iter().fold(true, |is_valid, &byte| is_valid & is_value_byte(byte))
}

/// `text` without the bytes at its end for which `is_padding` holds.
pub(crate) fn trim_end(text: &[u8], is_padding: impl Fn(u8) -> bool) -> &[u8] {
    &text[..text.iter().rposition(|&byte| !is_padding(byte)).map_or(0, |last| last + 1)]
}

/// The members of a comma-separated list.
///
/// As on Node, a tab after a member is part of it. Proxies disagree on such a `chunked`, so it is no coding.
pub(crate) fn members(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    list.split(|&byte| byte == b',').map(|member| {
        let padding = member.iter().take_while(|&&byte| is_blank(byte)).count();
        trim_end(&member[padding..], |byte| byte == b' ')
    })
}

/// Whether `word` stands in `text` between word boundaries, in either case.
pub(crate) fn has_word(text: &[u8], word: &[u8]) -> bool {
    text.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_')
        .any(|part| part.eq_ignore_ascii_case(word))
}
