//! Splitting text into graphemes, words or sentences.

use coil_core::native::JsString;
use icu_locale::LanguageIdentifier;
use icu_segmenter::options::SentenceBreakOptions;
use icu_segmenter::{GraphemeClusterSegmenter, SentenceSegmenter, WordSegmenter};

/// Where each segment ends.
pub(super) fn ends(text: JsString, granularity: String, locale: String) -> Option<Vec<i32>> {
    let units = text.to_vec();
    let ends: Vec<usize> = match granularity.as_str() {
        "word" => WordSegmenter::new_dictionary(Default::default()).segment_utf16(&units).collect(),
        "sentence" => {
            let language = LanguageIdentifier::try_from_str(&locale).ok();
            let mut options = SentenceBreakOptions::default();
            options.content_locale = language.as_ref();
            SentenceSegmenter::try_new(options).ok()?.as_borrowed().segment_utf16(&units).collect()
        }
        _ => GraphemeClusterSegmenter::new().segment_utf16(&units).collect(),
    };
    Some(ends.into_iter().filter(|end| *end > 0).map(|end| end as i32).collect())
}
