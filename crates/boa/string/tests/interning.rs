//! Equal strings share one interned string, however each is stored, and it is freed with the last of them.

use boa_gc::allocated_bytes;
use boa_string::{JsStr, JsString};

/// `text` as a copy, as a copy in wide units, as a view and as a rope.
fn forms(text: &str) -> [JsString; 4] {
    let units: Vec<u16> = text.encode_utf16().collect();
    let (left, right) = units.split_at(units.len() / 2);
    [
        JsString::from(text),
        JsString::concat(JsStr::utf16(left), JsStr::utf16(right)),
        JsString::from(format!("€{text}!")).slice(1, units.len() + 1),
        JsString::from(left).append(&JsString::from(right)).unwrap(),
    ]
}

#[test]
fn every_form_leads_to_one_string_in_every_order() {
    let before = allocated_bytes();
    for text in ["ab", "café", "日本語", &"a long name ".repeat(8), &"長い名前".repeat(20)] {
        for first in 0..4 {
            let mut forms = forms(text);
            forms.rotate_left(first);
            let borrowed = forms.each_ref().map(JsString::as_str);
            let interned = forms[0].interned();
            for (form, borrowed) in forms.iter().zip(borrowed) {
                assert!(form.interned().ptr_eq(&interned) && form.interned().ptr_eq(&interned));
                assert_eq!(form.to_std_string_lossy(), text);
                assert_eq!(borrowed.to_std_string_lossy(), text);
                assert_eq!(form.append(form).unwrap().to_std_string_lossy(), text.repeat(2));
            }
            assert_ne!(interned, JsString::from(format!("{text}?")).interned());
        }
    }
    assert_eq!(allocated_bytes(), before);
}

#[test]
fn a_literal_and_a_copy_are_the_same_name() {
    let literal = boa_string::StaticJsStrings::LENGTH;
    assert!(JsString::from("length").interned().ptr_eq(&literal.interned()));
    assert!(literal.interned().is_interned() && !literal.is_interned());
}
