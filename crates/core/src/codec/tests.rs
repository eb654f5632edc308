use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[test]
fn names_are_read_in_any_case() {
    assert_eq!(Encoding::parse("UCS-2").map(Encoding::name), Some("utf16le"));
    assert_eq!(Encoding::parse("utf-9"), None);
}

#[test]
fn malformed_base64_and_hex_give_what_can_be_read() {
    assert_eq!(encode(&"YW Jj*Z".into(), Encoding::Base64), b"abc");
    assert_eq!(encode(&"YQ==YQ==".into(), Encoding::Base64), b"a");
    assert_eq!(encode(&"-_+/".into(), Encoding::Base64), [0xfb, 0xff, 0xbf]);
    assert_eq!(encode(&"61zz62".into(), Encoding::Hex), b"a");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn binary_encodings_round_trip(bytes in any::<Vec<u8>>()) {
        for encoding in [Encoding::Latin1, Encoding::Base64, Encoding::Base64Url, Encoding::Hex] {
            let text = decode(&bytes, encoding).unwrap();
            prop_assert_eq!(byte_length(&text, encoding), bytes.len());
            prop_assert_eq!(&encode(&text, encoding), &bytes);
        }
    }

    #[test]
    fn utf8_agrees_with_the_standard_library(units in any::<Vec<u16>>(), bytes in any::<Vec<u8>>()) {
        prop_assert_eq!(encode(&units[..].into(), Encoding::Utf8), String::from_utf16_lossy(&units).into_bytes());
        prop_assert_eq!(decode(&bytes, Encoding::Utf8).unwrap().to_std_string_lossy(), String::from_utf8_lossy(&bytes));
    }

    #[test]
    fn utf8_splits_only_between_characters(text in any::<String>(), at in any::<prop::sample::Index>()) {
        let at = at.index(text.len() + 1);
        let (held, _) = incomplete_tail(&text.as_bytes()[..at], Encoding::Utf8);
        prop_assert_eq!(at - held, text.floor_char_boundary(at));
    }
}
