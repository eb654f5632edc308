//! What the `i` flag does to characters and sets. Each set gains its other cases as it is read, so
//! that complements, differences and intersections need no further care.

use crate::Flags;
use crate::codepointset::{CodePointSet, Interval};
use crate::ir::Node;
use crate::unicode::{add_icase_code_points, expand_code_point};

/// The node for one character of a pattern.
pub(super) fn literal(c: u32, flags: Flags) -> Node {
    let mut cases = match char::from_u32(c) {
        _ if !flags.icase => return Node::Char { c },
        Some('k' | 'K' | 's' | 'S') if flags.unicode => expand_code_point(c, true, true),
        Some('a'..='z' | 'A'..='Z') => vec![c & !0x20, c | 0x20],
        Some('\0'..='\x7F') => return Node::Char { c },
        _ => expand_code_point(c, true, flags.unicode),
    };
    // Without the `u` flag, no other character is a case of an ASCII one.
    cases.retain(|other| flags.unicode || (*other < 0x80) == (c < 0x80));
    if cases.len() == 1 { Node::Char { c } } else { Node::CharSet(cases) }
}

/// Adds the other cases of each character. Without the `u` flag, a few characters that Unicode
/// folds to a Latin-1 letter have no other case: `/[\u017F]/i` does not match `s`.
pub(super) fn with_other_cases(mut set: CodePointSet, flags: Flags) -> CodePointSet {
    const APART: [Interval; 4] = [
        Interval::new(0x17F, 0x17F),
        Interval::new(0x1E9E, 0x1E9E),
        Interval::new(0x2126, 0x2126),
        Interval::new(0x212A, 0x212B),
    ];
    if !flags.icase {
        return set;
    }
    if flags.unicode {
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
