//! Which characters can come next if the rest of a pattern is to match.

use super::class::{Class, Latin1Set};
use crate::ir::{AnchorType, Node};

/// A superset of what can be at the current position. All characters beyond Latin-1 count as one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct NextChars {
    pub(super) latin1: Latin1Set,
    pub(super) wide: bool,
    /// Whether the input may end here.
    pub(super) end: bool,
}

impl NextChars {
    pub(super) const ANY: Self = Self { latin1: Latin1Set([u64::MAX; 4]), wide: true, end: true };

    pub(super) fn of_class(class: &Class) -> Self {
        Self { latin1: class.latin1, wide: !class.wide.is_empty(), end: false }
    }

    pub(super) fn or(self, other: Self) -> Self {
        let latin1 = Latin1Set(std::array::from_fn(|word| self.latin1.0[word] | other.latin1.0[word]));
        Self { latin1, wide: self.wide || other.wide, end: self.end || other.end }
    }

    pub(super) fn and(self, other: Self) -> Self {
        let latin1 = Latin1Set(std::array::from_fn(|word| self.latin1.0[word] & other.latin1.0[word]));
        Self { latin1, wide: self.wide && other.wide, end: self.end && other.end }
    }

    /// Whether a code unit, or the end of the input, may come next.
    #[inline(always)]
    pub(super) fn allows(&self, unit: Option<u32>) -> bool {
        unit.map_or(self.end, |unit| u8::try_from(unit).map_or(self.wide, |byte| self.latin1.contains(byte)))
    }

    /// What can come first when `node` is matched forwards and `follow` can come after it.
    pub(super) fn before(node: &Node, follow: Self) -> Self {
        let (consumed, passed) = Self::split(node);
        consumed.or(passed.and(follow))
    }

    /// What `node` can consume first, and what can be next if it matches without consuming.
    fn split(node: &Node) -> (Self, Self) {
        let none = Self::default();
        match node {
            Node::Cat(nodes) => {
                let (mut consumed, mut passed) = (none, Self::ANY);
                for node in nodes {
                    let (first, through) = Self::split(node);
                    consumed = consumed.or(first.and(passed));
                    passed = passed.and(through);
                    if passed == none {
                        break;
                    }
                }
                (consumed, passed)
            }
            Node::Alt(left, right) => {
                let (left, right) = (Self::split(left), Self::split(right));
                (left.0.or(right.0), left.1.or(right.1))
            }
            Node::CaptureGroup { contents, .. } => Self::split(contents),
            Node::Loop { loopee, quant, .. } => {
                let (consumed, passed) = Self::split(loopee);
                (consumed, if quant.min == 0 { Self::ANY } else { passed })
            }
            Node::Anchor { anchor_type: AnchorType::EndOfLine, multiline } => {
                let line_ends = Self::of_class(&Class::from_chars(&[0x0A, 0x0D, 0x2028]));
                (none, Self { end: true, ..if *multiline { line_ends } else { none } })
            }
            Node::LookaroundAssertion { negate: false, backwards: false, contents, .. } => {
                (none, Self::before(contents, Self::ANY))
            }
            Node::Empty
            | Node::Goal
            | Node::Anchor { .. }
            | Node::WordBoundary { .. }
            | Node::LookaroundAssertion { .. } => (none, Self::ANY),
            _ => Class::of(node).map_or((Self::ANY, Self::ANY), |class| (Self::of_class(&class), none)),
        }
    }
}

/// Whether `node` might match without consuming anything, in either direction.
pub(super) fn may_be_empty(node: &Node) -> bool {
    match node {
        Node::Cat(nodes) => nodes.iter().all(may_be_empty),
        Node::Alt(left, right) => may_be_empty(left) || may_be_empty(right),
        Node::CaptureGroup { contents, .. } => may_be_empty(contents),
        Node::Loop { loopee, quant, .. } => quant.min == 0 || may_be_empty(loopee),
        _ => !node.matches_exactly_one_char(),
    }
}

/// Whether every match of `node` begins at the start of the input.
pub(super) fn is_anchored(node: &Node) -> bool {
    match node {
        Node::Anchor { anchor_type: AnchorType::StartOfLine, multiline } => !multiline,
        Node::Cat(nodes) => nodes.first().is_some_and(is_anchored),
        Node::Alt(left, right) => is_anchored(left) && is_anchored(right),
        Node::CaptureGroup { contents, .. } => is_anchored(contents),
        _ => false,
    }
}
