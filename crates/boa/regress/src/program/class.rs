//! A set of characters, laid out for testing.

use crate::codepointset::{CODE_POINT_MAX, CodePointSet, Interval, interval_contains};
use crate::ir::Node;

/// One bit for each Latin-1 character.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Latin1Set(pub(super) [u64; 4]);

impl Latin1Set {
    #[inline(always)]
    pub(super) fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte >> 6)] >> (byte & 63) & 1 != 0
    }

    pub(super) fn insert_range(&mut self, first: u32, last: u32) {
        for (word, base) in self.0.iter_mut().zip((0..256).step_by(64)) {
            let (low, high) = (first.max(base), last.min(base + 63));
            if low <= high {
                *word |= u64::MAX >> (63 - (high - low)) << (low - base);
            }
        }
    }

    /// The member, if there is exactly one.
    pub(super) fn only_member(&self) -> Option<u8> {
        let word = self.0.iter().position(|word| *word != 0)?;
        let count: u32 = self.0.iter().map(|word| word.count_ones()).sum();
        (count == 1).then(|| word as u8 * 64 + self.0[word].trailing_zeros() as u8)
    }
}

#[derive(Debug, Default)]
pub(super) struct Class {
    pub(super) latin1: Latin1Set,
    /// The ranges that reach beyond Latin-1, in order.
    pub(super) wide: Vec<Interval>,
    /// `latin1` again, in the form that is quickest for a long run.
    pub(super) table: Option<Box<[bool; 256]>>,
}

const NOT_LINE_TERMINATORS: [Interval; 4] = [
    Interval::new(0, 0x09),
    Interval::new(0x0B, 0x0C),
    Interval::new(0x0E, 0x2027),
    Interval::new(0x202A, CODE_POINT_MAX),
];

impl Class {
    fn from_intervals(intervals: &[Interval]) -> Self {
        let mut class = Self::default();
        for interval in intervals.iter().take_while(|interval| interval.first <= 0xFF) {
            class.latin1.insert_range(interval.first, interval.last);
        }
        class.wide = intervals[intervals.partition_point(|interval| interval.last <= 0xFF)..].to_vec();
        class
    }

    pub(super) fn with_table(self) -> Self {
        Self { table: Some(Box::new(std::array::from_fn(|byte| self.latin1.contains(byte as u8)))), ..self }
    }

    pub(super) fn from_chars(chars: &[u32]) -> Self {
        let mut set = CodePointSet::new();
        chars.iter().for_each(|c| set.add_one(*c));
        Self::from_intervals(set.intervals())
    }

    /// The characters that `node` matches, if it always matches exactly one.
    pub(super) fn of(node: &Node) -> Option<Self> {
        Some(match node {
            Node::Char { c } => Self::from_intervals(&[Interval::new(*c, *c)]),
            Node::CharSet(chars) => Self::from_chars(chars),
            Node::Bracket(bracket) if bracket.invert => {
                Self::from_intervals(bracket.cps.inverted().intervals())
            }
            Node::Bracket(bracket) => Self::from_intervals(bracket.cps.intervals()),
            Node::MatchAny => Self::from_intervals(&[Interval::new(0, CODE_POINT_MAX)]),
            Node::MatchAnyExceptLineTerminator => Self::from_intervals(&NOT_LINE_TERMINATORS),
            _ => return None,
        })
    }

    #[inline(always)]
    pub(super) fn contains(&self, c: u32) -> bool {
        match u8::try_from(c) {
            Ok(byte) => self.latin1.contains(byte),
            Err(_) => interval_contains(&self.wide, c),
        }
    }
}
