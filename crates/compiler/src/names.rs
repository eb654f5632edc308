//! The names and string constants of one source, as small numbers.

use std::hash::BuildHasher;

use boa_string::{JsStr, JsStrVariant, JsString, StaticString};
use hashbrown::{DefaultHashBuilder, HashTable};

use crate::lexer::values;
use crate::parser::Chains;

/// An index into [`Names`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Name(pub(crate) u32);

macro_rules! well_known {
    ($($name:ident $text:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "it only numbers the constants")]
        enum Index { $($name),* }

        #[allow(dead_code, reason = "some are used only as part of a range")]
        impl Name {
            $(pub(crate) const $name: Name = Name(Index::$name as u32);)*
        }

        static WELL_KNOWN: &[StaticString] = &[$(StaticString::new(JsStr::latin1($text.as_bytes()))),*];
    };
}

well_known! {
    THIS "this" NEW_TARGET "new.target" FUNCTION "%function" HOME "%home" FIELDS "%fields"
    BRAND "%brand" WITH "%with" VARIABLES "%variables" DEFAULT_EXPORT "*default*"
    EVAL "eval" ARGUMENTS "arguments"
    LET "let" YIELD "yield" STATIC "static" IMPLEMENTS "implements" INTERFACE "interface" PACKAGE "package"
    PRIVATE "private" PROTECTED "protected" PUBLIC "public"
    UNDEFINED "undefined" LENGTH "length" PROTOTYPE "prototype" CONSTRUCTOR "constructor" PROTO "__proto__"
    DEFAULT "default" EMPTY ""
}

impl Name {
    pub(crate) fn is_eval_or_arguments(self) -> bool {
        self == Self::EVAL || self == Self::ARGUMENTS
    }

    pub(crate) fn is_reserved_when_strict(self) -> bool {
        (Self::LET..=Self::PUBLIC).contains(&self)
    }
}

#[derive(Debug, Clone)]
struct Entry {
    /// One byte to a unit whenever the units allow it.
    text: JsString,
    chains: Chains,
}

#[derive(Debug, Default)]
pub(crate) struct Names {
    entries: Vec<Entry>,
    table: HashTable<(u32, Name)>,
    hasher: DefaultHashBuilder,
    narrowed: Vec<u8>,
    /// Counts parses, so that each starts with empty chains and need not clear them.
    epoch: u32,
}

/// Spreads 32 bits over the 64 that the table looks at.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[inline]
fn is_same(a: JsStr<'_>, b: JsStr<'_>) -> bool {
    match (a.variant(), b.variant()) {
        (JsStrVariant::Latin1(a), JsStrVariant::Latin1(b)) => a == b,
        _ => a == b,
    }
}

impl Names {
    pub(crate) fn new() -> Self {
        thread_local! {
            // Hashing these would be a third of the work on a small source.
            static FIRST: Names = {
                let mut names = Names { table: HashTable::with_capacity(56), ..Names::default() };
                for text in WELL_KNOWN.iter().map(JsString::from_static) {
                    names.add(names.hash(text.as_str()), text);
                }
                names
            };
        }
        FIRST.with(|first| {
            let mut entries = Vec::with_capacity(first.table.capacity());
            entries.extend_from_slice(&first.entries);
            Self { entries, table: first.table.clone(), hasher: first.hasher.clone(), ..Self::default() }
        })
    }

    /// The size of the tables. The strings count for themselves.
    pub(crate) fn bytes(&self) -> usize {
        self.entries.capacity() * size_of::<Entry>() + self.table.allocation_size()
    }

    #[inline]
    fn hash(&self, text: JsStr<'_>) -> u32 {
        match text.variant() {
            JsStrVariant::Latin1(units) => self.hasher.hash_one(units) as u32,
            JsStrVariant::Utf16(units) => self.hasher.hash_one(units) as u32,
        }
    }

    #[inline(always)]
    fn find_hashed(&self, text: JsStr<'_>, hash: u32) -> Option<Name> {
        let is_match =
            |&(other, name): &(u32, Name)| other == hash && is_same(self.text(name).as_str(), text);
        self.table.find(spread(hash), is_match).map(|found| found.1)
    }

    /// Finds the text of a name of another table.
    pub(crate) fn find(&self, text: &JsString) -> Option<Name> {
        self.find_hashed(text.as_str(), self.hash(text.as_str()))
    }

    #[inline]
    pub(crate) fn intern(&mut self, text: JsStr<'_>) -> Name {
        match text.variant() {
            JsStrVariant::Utf16(units) if units.iter().all(|&unit| unit <= 0xFF) => {
                let mut narrowed = std::mem::take(&mut self.narrowed);
                narrowed.clear();
                narrowed.extend(units.iter().map(|&unit| unit as u8));
                let name = self.intern_narrowest(JsStr::latin1(&narrowed));
                if narrowed.capacity() <= 1024 {
                    self.narrowed = narrowed;
                }
                name
            }
            _ => self.intern_narrowest(text),
        }
    }

    fn intern_narrowest(&mut self, text: JsStr<'_>) -> Name {
        let hash = self.hash(text);
        self.find_hashed(text, hash).unwrap_or_else(|| self.add(hash, text.into()))
    }

    fn add(&mut self, hash: u32, text: JsString) -> Name {
        let name = Name(self.entries.len() as u32);
        self.entries.push(Entry { text, chains: Chains::empty(self.epoch) });
        self.table.insert_unique(spread(hash), (hash, name), |entry| spread(entry.0));
        name
    }

    pub(crate) fn intern_ascii(&mut self, text: &str) -> Name {
        self.intern_narrowest(JsStr::latin1(text.as_bytes()))
    }

    /// Interns the value of source text that may have escapes.
    pub(crate) fn intern_cooked(&mut self, text: JsStr<'_>) -> Name {
        match values::unescaped(text) {
            Some(units) => self.intern(JsStr::utf16(&units)),
            None => self.intern(text),
        }
    }

    pub(crate) fn text(&self, name: Name) -> &JsString {
        &self.entries[name.0 as usize].text
    }

    /// The text, for a message.
    pub(crate) fn show(&self, name: Name) -> String {
        self.text(name).to_std_string_lossy()
    }

    pub(crate) fn start_parse(&mut self) {
        self.epoch = self.epoch.wrapping_add(1);
    }

    /// What the running parse knows of `name`.
    #[inline]
    pub(crate) fn chains(&mut self, name: Name) -> &mut Chains {
        let chains = &mut self.entries[name.0 as usize].chains;
        if chains.epoch != self.epoch {
            *chains = Chains::empty(self.epoch);
        }
        chains
    }
}
