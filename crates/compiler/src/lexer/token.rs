//! Tokens, and the table that finds keywords.

/// Declares the words that have a token of their own, so that their spelling is written once.
macro_rules! tokens {
    (others: $($other:ident)*; words: $($word:ident $text:literal)*) => {
        /// The kind of a token. The order of the words matters: see the `is_` methods.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum T { $($other,)* $($word,)* }

        const WORDS: &[(&[u8], T)] = &[$(($text.as_bytes(), T::$word),)*];
    };
}

tokens! {
    others:
    End Illegal Number BigInt String Template PrivateName
    LParen RParen LBracket RBracket LBrace RBrace Dot Ellipsis Semicolon Comma Colon Question QuestionDot
    Arrow Not Tilde Increment Decrement
    Coalesce Or And BitOr BitXor BitAnd Eq Ne StrictEq StrictNe Lt Gt Le Ge Shl Shr UShr
    Plus Minus Star Slash Percent Power
    Assign CoalesceAssign OrAssign AndAssign BitOrAssign BitXorAssign BitAndAssign ShlAssign ShrAssign
    UShrAssign PlusAssign MinusAssign StarAssign SlashAssign PercentAssign PowerAssign
    EscapedKeyword Identifier;
    words:
    Async "async" Get "get" Set "set" Of "of" Using "using" As "as" From "from"
    Await "await" Yield "yield" Let "let" Static "static" Implements "implements" Interface "interface"
    Package "package" Private "private" Protected "protected" Public "public"
    Break "break" Case "case" Catch "catch" Class "class" Const "const" Continue "continue"
    Debugger "debugger" Default "default" Delete "delete" Do "do" Else "else" Enum "enum" Export "export"
    Extends "extends" False "false" Finally "finally" For "for" Function "function" If "if" Import "import"
    In "in" Instanceof "instanceof" New "new" Null "null" Return "return" Super "super" Switch "switch"
    This "this" Throw "throw" True "true" Try "try" Typeof "typeof" Var "var" Void "void" While "while"
    With "with"
}

impl T {
    /// Whether this can follow a dot.
    pub(crate) fn is_word(self) -> bool {
        self >= T::EscapedKeyword
    }

    /// Whether this is an identifier in every context.
    pub(crate) fn is_plain_identifier(self) -> bool {
        (T::Identifier..=T::From).contains(&self)
    }

    /// Whether this is an identifier in some context.
    pub(crate) fn is_identifier(self) -> bool {
        (T::Identifier..=T::Public).contains(&self)
    }

    pub(crate) fn is_reserved_when_strict(self) -> bool {
        (T::Yield..=T::Public).contains(&self)
    }

    pub(crate) fn is_assignment(self) -> bool {
        (T::Assign..=T::PowerAssign).contains(&self)
    }

    /// How tightly a binary operator binds, or 0 for any other token.
    pub(crate) fn precedence(self) -> u8 {
        match self {
            T::Coalesce => 1,
            T::Or => 2,
            T::And => 3,
            T::BitOr => 4,
            T::BitXor => 5,
            T::BitAnd => 6,
            T::Eq | T::Ne | T::StrictEq | T::StrictNe => 7,
            T::Lt | T::Gt | T::Le | T::Ge | T::In | T::Instanceof => 8,
            T::Shl | T::Shr | T::UShr => 9,
            T::Plus | T::Minus => 10,
            T::Star | T::Slash | T::Percent => 11,
            T::Power => 12,
            _ => 0,
        }
    }

    /// The operator that a compound assignment applies.
    pub(crate) fn without_assignment(self) -> T {
        match self {
            T::CoalesceAssign => T::Coalesce,
            T::OrAssign => T::Or,
            T::AndAssign => T::And,
            T::BitOrAssign => T::BitOr,
            T::BitXorAssign => T::BitXor,
            T::BitAndAssign => T::BitAnd,
            T::ShlAssign => T::Shl,
            T::ShrAssign => T::Shr,
            T::UShrAssign => T::UShr,
            T::PlusAssign => T::Plus,
            T::MinusAssign => T::Minus,
            T::StarAssign => T::Star,
            T::SlashAssign => T::Slash,
            T::PercentAssign => T::Percent,
            T::PowerAssign => T::Power,
            other => other,
        }
    }
}

/// A token. Its text stays in the source.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub(crate) kind: T,
    /// Whether a line ends between the token before and this one.
    pub(crate) after_newline: bool,
    /// A word or string with a backslash in it.
    pub(crate) escaped: bool,
    /// A number or string that strict code refuses, or a piece of a template with a bad escape.
    /// The lexer's `flaw` says why.
    pub(crate) flawed: bool,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

const TABLE_SIZE: usize = 256;

const fn slot(first: u32, second: u32, last: u32, length: usize) -> usize {
    (first as usize + second as usize + last as usize * 12 + length * 19) % TABLE_SIZE
}

/// For each slot, an index into `WORDS`. Building it fails if two words share a slot.
static TABLE: [u8; TABLE_SIZE] = {
    let mut table = [u8::MAX; TABLE_SIZE];
    let mut index = 0;
    while index < WORDS.len() {
        let word = WORDS[index].0;
        let slot = slot(word[0] as u32, word[1] as u32, word[word.len() - 1] as u32, word.len());
        assert!(table[slot] == u8::MAX);
        table[slot] = index as u8;
        index += 1;
    }
    table
};

/// The kind of the word that `units` spell.
#[inline]
pub(crate) fn word_kind<U: Copy + Into<u32>>(units: &[U]) -> T {
    let &[first, second, ..] = units else { return T::Identifier };
    let last = units[units.len() - 1];
    match WORDS.get(usize::from(TABLE[slot(first.into(), second.into(), last.into(), units.len())])) {
        Some(&(word, kind))
            if word.len() == units.len()
                && word.iter().zip(units).all(|(&a, &b)| u32::from(a) == b.into()) =>
        {
            kind
        }
        _ => T::Identifier,
    }
}
