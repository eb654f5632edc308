//! Domain names as text, with the escapes of RFC 1035: `\.` for a special character, `\233` for any byte.

use hickory_resolver::proto::rr::Name;

/// `None` unless `text` is a host or service name.
pub(super) fn parse(text: &str) -> Option<Name> {
    let ascii = if text.is_ascii() { text.to_ascii_lowercase() } else { idna::domain_to_ascii(text).ok()? };
    if ascii == "." {
        return Some(Name::root());
    }
    let (mut labels, mut label) = (Vec::new(), Vec::new());
    let mut rest = ascii.as_bytes();
    loop {
        let (byte, length) = match rest {
            [] => break,
            [b'.', tail @ ..] => {
                labels.push(std::mem::take(&mut label));
                rest = tail;
                continue;
            }
            [b'\\', b'0'..=b'9', ..] => (str::from_utf8(rest.get(1..4)?).ok()?.parse().ok()?, 4),
            [b'\\', escaped, ..] => (*escaped, 2),
            [plain, ..] => (*plain, 1),
        };
        if !byte.is_ascii_alphanumeric() && !b"-_./*".contains(&byte) {
            return None;
        }
        label.push(byte);
        rest = &rest[length..];
    }
    if !label.is_empty() {
        labels.push(label);
    }
    Name::from_labels(labels).ok()
}

/// The text of `name`, without a final dot.
pub(super) fn format(name: &Name) -> String {
    let escape = |&byte: &u8| match byte {
        b'"' | b'$' | b'(' | b')' | b'.' | b';' | b'@' | b'\\' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03}"),
    };
    name.iter().map(|label| label.iter().map(escape).collect()).collect::<Vec<String>>().join(".")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::{format, parse};

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_name_survives_its_text(text in r"[a-c0-9.\\é_ ]{0,12}") {
            if let Some(name) = parse(&text) {
                prop_assert_eq!(parse(&format(&name)), Some(name));
            }
        }
    }
}
