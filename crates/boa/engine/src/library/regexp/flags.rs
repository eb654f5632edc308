//! The flags of a regular expression.

use crate::JsString;

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    pub(crate) struct RegExpFlags: u8 {
        const HAS_INDICES = 1;
        const GLOBAL = 2;
        const IGNORE_CASE = 4;
        const MULTILINE = 8;
        const DOT_ALL = 16;
        const UNICODE = 32;
        const UNICODE_SETS = 64;
        const STICKY = 128;
    }
}

impl RegExpFlags {
    /// The letter of each bit, from the lowest.
    pub(crate) const LETTERS: &str = "dgimsuvy";

    pub(super) fn parse(letters: &str) -> Option<Self> {
        let flags = letters.chars().try_fold(Self::empty(), |flags, letter| {
            let flag = Self::from_bits(1 << Self::LETTERS.find(letter)?)?;
            (!flags.contains(flag)).then_some(flags | flag)
        });
        flags.filter(|flags| !flags.contains(Self::UNICODE | Self::UNICODE_SETS))
    }

    pub(super) fn letters(self) -> JsString {
        let present = Self::LETTERS.char_indices().filter(|(bit, _)| self.bits() >> bit & 1 == 1);
        present.map(|(_, letter)| letter).collect::<String>().into()
    }
}

impl From<RegExpFlags> for regress::Flags {
    fn from(flags: RegExpFlags) -> Self {
        Self {
            icase: flags.contains(RegExpFlags::IGNORE_CASE),
            multiline: flags.contains(RegExpFlags::MULTILINE),
            dot_all: flags.contains(RegExpFlags::DOT_ALL),
            unicode: flags.contains(RegExpFlags::UNICODE),
            unicode_sets: flags.contains(RegExpFlags::UNICODE_SETS),
            ..Self::default()
        }
    }
}
