//! Choosing a plural form. The rules come from the archive, since ICU4X's own data leaves out rarer languages.

use std::rc::Rc;

use boa_engine::js_error;
use coil_core::native::JsResult;
use coil_core::plain_native_value;
use icu_plurals::RawPluralOperands;
use icu_plurals::provider::rules::reference::ast;
use icu_plurals::provider::rules::runtime::ast::Rule;
use icu_plurals::provider::rules::runtime::test_rule;

pub(super) struct Plurals(Vec<Rule<'static>>);

plain_native_value!(Plurals);

impl Plurals {
    /// Each condition is in CLDR's syntax, as `i = 1 and v = 0` is.
    pub(super) fn new(conditions: Vec<String>) -> JsResult<Rc<Self>> {
        let rules = conditions.iter().map(|text| rule(text));
        let rules =
            rules.collect::<Option<_>>().ok_or_else(|| js_error!(RangeError: "Invalid plural rule"))?;
        Ok(Rc::new(Self(rules)))
    }

    /// The index of the first condition that holds for a numeral such as `1.50`, or else their number.
    /// `exponent` is the power of ten that a compact notation leaves out when it shows the numeral.
    pub(super) fn select(&self, numeral: &str, exponent: usize) -> i32 {
        let (whole, fraction) = numeral.split_once('.').unwrap_or((numeral, ""));
        let trimmed = fraction.trim_end_matches('0');
        let (i, f, t) = (operand(whole), operand(fraction), operand(trimmed));
        let operands = RawPluralOperands { i, v: fraction.len(), w: trimmed.len(), f, t, c: exponent }.into();
        self.0.iter().take_while(|rule| !test_rule(rule, &operands)).count() as i32
    }
}

/// ICU4X's own parser needs a feature that the engine's crates would then be built with too.
fn rule(text: &str) -> Option<Rule<'static>> {
    let all = |text: &str| text.split(" and ").map(relation).collect::<Option<_>>().map(ast::AndCondition);
    let condition = ast::Condition(text.split(" or ").map(all).collect::<Option<_>>()?);
    Rule::try_from(&ast::Rule { condition, samples: None }).ok()
}

/// Such as `n % 10 != 2..4,9`.
fn relation(text: &str) -> Option<ast::Relation> {
    let value = |text: &str| text.trim().parse().ok().map(ast::Value);
    let range = |text: &str| {
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        Some(ast::RangeListItem::Range(value(first)?..=value(last)?))
    };
    let (left, ranges) = text.split_once('=')?;
    let operand = match left.chars().next()? {
        'n' => ast::Operand::N,
        'i' => ast::Operand::I,
        'v' => ast::Operand::V,
        'w' => ast::Operand::W,
        'f' => ast::Operand::F,
        't' => ast::Operand::T,
        'c' | 'e' => ast::Operand::C,
        _ => return None,
    };
    let modulus = left.trim_end_matches('!').split_once('%').and_then(|(_, modulus)| value(modulus));
    Some(ast::Relation {
        expression: ast::Expression { operand, modulus },
        operator: if left.ends_with('!') { ast::Operator::NotEq } else { ast::Operator::Eq },
        range_list: ast::RangeList(ranges.split(',').map(range).collect::<Option<_>>()?),
    })
}

/// As ICU does, this reads only the last 18 digits.
fn operand(digits: &str) -> u64 {
    digits.get(digits.len().saturating_sub(18)..).and_then(|last| last.parse().ok()).unwrap_or(0)
}
