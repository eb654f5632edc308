//! Comparing strings in the order of a language.

use std::rc::Rc;

use coil_core::native::{JsResult, JsString};
use coil_core::plain_native_value;
use icu_collator::CollatorBorrowed;
use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use icu_locale::Locale;

/// Without data for any order, which ICU4X always has, strings compare by code unit.
pub(super) struct Collation(Option<CollatorBorrowed<'static>>);

plain_native_value!(Collation);

/// The order that English and most other languages share.
impl Default for Collation {
    fn default() -> Self {
        Self(CollatorBorrowed::try_new(Default::default(), CollatorOptions::default()).ok())
    }
}

impl Collation {
    /// The tag's `-u-` extension chooses the collation, the order of cases, and numeric order.
    pub(super) fn new(tag: String, sensitivity: String, ignore_punctuation: bool) -> JsResult<Rc<Self>> {
        let mut options = CollatorOptions::default();
        options.strength = Some(match sensitivity.as_str() {
            "base" | "case" => Strength::Primary,
            "accent" => Strength::Secondary,
            _ => Strength::Tertiary,
        });
        options.case_level = (sensitivity == "case").then_some(CaseLevel::On);
        options.alternate_handling = Some(if ignore_punctuation {
            AlternateHandling::Shifted
        } else {
            AlternateHandling::NonIgnorable
        });
        let locale = Locale::try_from_str(&tag).unwrap_or(Locale::UNKNOWN);
        Ok(Rc::new(Self(CollatorBorrowed::try_new((&locale).into(), options).ok())))
    }

    pub(super) fn compare(&self, a: &JsString, b: &JsString) -> i32 {
        self.0.as_ref().map_or_else(|| a.cmp(b), |order| order.compare_utf16(&a.to_vec(), &b.to_vec())) as i32
    }
}
