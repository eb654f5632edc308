//! Corrections that the published parser calls.

use crate::Error;
use crate::codepointset::{CodePointSet, Interval};
use crate::ir::Node;
use crate::unicode::add_icase_code_points;

/// Joins alternatives into a balanced tree, so that a list of thousands does not nest as deep.
pub(crate) fn balanced_choice(mut nodes: Vec<Node>) -> Node {
    if nodes.len() < 2 {
        return nodes.pop().unwrap_or(Node::Empty);
    }
    let later = nodes.split_off(nodes.len() / 2);
    Node::Alt(Box::new(balanced_choice(nodes)), Box::new(balanced_choice(later)))
}

/// Adds the other cases of each character. Without the `u` flag, a few characters that Unicode
/// folds to a Latin-1 letter have no other case: `/[\W]/i` does not match `s` or `k`.
pub(crate) fn with_other_cases(mut set: CodePointSet, unicode: bool) -> CodePointSet {
    const APART: [Interval; 4] = [
        Interval::new(0x17F, 0x17F),
        Interval::new(0x1E9E, 0x1E9E),
        Interval::new(0x2126, 0x2126),
        Interval::new(0x212A, 0x212B),
    ];
    if unicode {
        return add_icase_code_points(set);
    }
    let mut apart = set.clone();
    apart.intersect(&APART);
    set.remove(&APART);
    let mut set = add_icase_code_points(set);
    set.remove(&APART);
    set.add_set(apart);
    set
}

/// Reads the four digits of a `\u` escape, which without the `u` flag is always one code unit.
pub(crate) fn four_hex_digits(input: &mut (impl Iterator<Item = u32> + Clone)) -> Option<u32> {
    let mut ahead = input.clone();
    let unit =
        (0..4).try_fold(0, |unit, _| Some(unit * 16 + char::from_u32(ahead.next()?)?.to_digit(16)?))?;
    *input = ahead;
    Some(unit)
}

impl Error {
    /// The fault, in V8's words.
    #[must_use]
    pub fn reason(&self) -> &str {
        match self.text.as_str() {
            "Unbalanced parenthesis" => "Unterminated group",
            "Unbalanced bracket" | "Unbalanced class set bracket" => "Unterminated character class",
            "Invalid atom character" | "Quantifier not allowed here" | "Invalid braced quantifier" => {
                "Nothing to repeat"
            }
            "Incomplete escape" | "Unterminated escape" => "\\ at end of pattern",
            "Invalid character escape" => "Invalid escape",
            "Invalid unicode escape" => "Invalid Unicode escape",
            "Invalid group modifier" => "Invalid group",
            "Invalid character range" => "Invalid character class",
            "Invalid token at named capture group identifier" => "Invalid capture group name",
            "Invalid named backreference syntax" => "Invalid named reference",
            "Capture group count limit exceeded" => "Too many captures",
            text if text.starts_with("Range values reversed") => "Range out of order in character class",
            text if text.starts_with("Backreference to invalid") => "Invalid named capture referenced",
            text => text,
        }
    }
}
