//! What `Intl` needs from ICU4X and the time zone database. The formats themselves are JavaScript.

mod collation;
mod methods;

use boa_engine::TimeZone;
use coil_core::native::{Context, Exports, JsResult, JsString};
use icu_locale::{Locale, LocaleCanonicalizer, LocaleDirectionality, LocaleExpander};
use icu_plurals::{PluralCategory, PluralRules, PluralRulesWithRanges, RawPluralOperands};
use icu_segmenter::{GraphemeClusterSegmenter, SentenceSegmenter, WordSegmenter};
pub use methods::install;

use collation::Collation;

const CATEGORY_NAMES: [(PluralCategory, &str); 6] = [
    (PluralCategory::Zero, "zero"),
    (PluralCategory::One, "one"),
    (PluralCategory::Two, "two"),
    (PluralCategory::Few, "few"),
    (PluralCategory::Many, "many"),
    (PluralCategory::Other, "other"),
];

/// The exports of `native:intl`.
pub fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("dataFile", ["name"], |name: String| {
        coil_runtime_js::source(&format!("intl/data/{name}.json")).map(|text| JsString::from(&*text))
    });
    exports.function("canonicalTag", ["tag"], |tag: String| {
        transform(&tag, |locale| _ = LocaleCanonicalizer::new_extended().canonicalize(locale))
    });
    exports.function("maximalTag", ["tag"], |tag: String| {
        transform(&tag, |locale| _ = LocaleExpander::new_extended().maximize(&mut locale.id))
    });
    exports.function("minimalTag", ["tag"], |tag: String| {
        transform(&tag, |locale| _ = LocaleExpander::new_extended().minimize(&mut locale.id))
    });
    exports.function("isCommonLanguage", ["language"], |language: String| {
        let likely = transform(&language, |locale| _ = LocaleExpander::new_common().maximize(&mut locale.id));
        language != "und" && likely.is_some_and(|tag| tag != language)
    });
    exports.function("isRightToLeft", ["tag"], |tag: String| {
        Locale::try_from_str(&tag)
            .is_ok_and(|it| LocaleDirectionality::new_extended().is_right_to_left(&it.id))
    });
    exports.function("pluralCategory", ["locale", "ordinal", "digits"], plural_category);
    exports.function("pluralCategories", ["locale", "ordinal"], |locale: String, ordinal: bool| {
        plural_rules(&locale, ordinal).map(|rules| rules.categories().map(category_name).collect::<Vec<_>>())
    });
    exports.function("pluralRangeCategory", ["locale", "start", "end"], plural_range_category);
    exports.function("segmentEnds", ["text", "granularity"], segment_ends);
    exports.function("zoneId", ["name"], |name: Option<String>, context: &mut Context| {
        zone(name, context).and_then(|zone| zone.id().map(str::to_owned))
    });
    exports.function(
        "zoneOffset",
        ["name", "time"],
        |name: Option<String>, time: f64, context: &mut Context| {
            zone(name, context).map(|zone| zone.offset_at(unix_seconds(time)))
        },
    );
    exports.function(
        "zoneName",
        ["name", "time"],
        |name: Option<String>, time: f64, context: &mut Context| {
            let name = zone(name, context)?.name_at(unix_seconds(time))?;
            Some(vec![Some(name.long), name.short])
        },
    );
    exports.class("Collation", ["locale", "sensitivity", "ignorePunctuation"], Collation::new).method(
        "compare",
        ["a", "b"],
        |this: std::rc::Rc<Collation>, a: JsString, b: JsString| this.compare(&a, &b),
    );
    Ok(())
}

/// `tag` after a change, or `None` if it is malformed.
fn transform(tag: &str, change: impl FnOnce(&mut Locale)) -> Option<String> {
    let mut locale = Locale::try_from_str(tag).ok()?;
    change(&mut locale);
    Some(locale.to_string())
}

fn category_name(category: PluralCategory) -> &'static str {
    CATEGORY_NAMES.iter().find(|(known, _)| *known == category).map_or("other", |(_, name)| name)
}

fn plural_rules(locale: &str, ordinal: bool) -> Option<PluralRules> {
    let preferences = (&Locale::try_from_str(locale).ok()?).into();
    if ordinal {
        PluralRules::try_new_ordinal(preferences)
    } else {
        PluralRules::try_new_cardinal(preferences)
    }
    .ok()
}

fn plural_category(locale: String, ordinal: bool, digits: String) -> &'static str {
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    // No rule looks at more than the last few digits, or at whether the rest are all zero.
    let value = |digits: &str| {
        digits.parse().unwrap_or_else(|_| {
            digits
                .get(digits.len().saturating_sub(9)..)
                .and_then(|last| last.parse::<u64>().ok())
                .map_or(0, |last| last + 1_000_000_000)
        })
    };
    let trimmed = fraction.trim_end_matches('0');
    let (i, v, w, f, t) = (value(whole), fraction.len(), trimmed.len(), value(fraction), value(trimmed));
    let operands = RawPluralOperands { i, v, w, f, t, c: 0 };
    plural_rules(&locale, ordinal).map_or("other", |rules| category_name(rules.category_for(operands)))
}

fn plural_range_category(locale: String, start: String, end: String) -> Option<&'static str> {
    let rules =
        PluralRulesWithRanges::try_new_cardinal((&Locale::try_from_str(&locale).ok()?).into()).ok()?;
    let (start, end) =
        (PluralCategory::get_for_cldr_string(&start)?, PluralCategory::get_for_cldr_string(&end)?);
    Some(category_name(rules.resolve_range(start, end)))
}

/// Where each segment ends. The end of a segment that is like a word is negated.
fn segment_ends(text: JsString, granularity: String) -> Vec<i32> {
    let units = text.to_vec();
    let ends: Vec<(usize, bool)> = match granularity.as_str() {
        "word" => {
            let ends =
                WordSegmenter::new_dictionary(Default::default()).segment_utf16(&units).iter_with_word_type();
            ends.map(|(end, kind)| (end, kind.is_word_like())).collect()
        }
        "sentence" => {
            SentenceSegmenter::new(Default::default()).segment_utf16(&units).map(|end| (end, false)).collect()
        }
        _ => GraphemeClusterSegmenter::new().segment_utf16(&units).map(|end| (end, false)).collect(),
    };
    ends.into_iter()
        .filter(|(end, _)| *end > 0)
        .map(|(end, is_word)| if is_word { -(end as i32) } else { end as i32 })
        .collect()
}

/// The named zone, or the runtime's own.
fn zone(name: Option<String>, context: &Context) -> Option<TimeZone> {
    name.map_or_else(|| Some(context.host_hooks().time_zone()), |name| TimeZone::named(&name))
}

fn unix_seconds(time: f64) -> i64 {
    (time / 1000.0).floor() as i64
}
