//! A recursive-descent parser that never backtracks. It finds all early errors, and which variables are captured.
//!
//! The first pass over a source leaves an [`Outline`]. A later parse of one function uses it to skip the
//! functions inside that one.

mod classes;
mod declarations;
mod errors;
mod expressions;
mod functions;
mod implicit;
mod literals;
mod loops;
mod modules;
mod patterns;
mod primary;
mod programs;
mod scopes;
mod statements;

use boa_string::JsStr;

use crate::lexer::token::{T, Token};
use crate::lexer::{Lexer, Notes};
use crate::limits::{Fallible, Guard, MAX_NESTING, Recursive};
use crate::names::{Name, Names};
use crate::tree::{Id, Kind, List, Record, Span, Tree};
pub(crate) use errors::{redeclared, syntax_error};
pub(crate) use modules::{Exported, Linkage};
pub(crate) use scopes::Chains;
use scopes::Scopes;

/// What the first pass keeps of a source.
#[derive(Debug, Default)]
pub(crate) struct Outline {
    /// Every function, in the order of their heads.
    records: Vec<Record>,
    /// The start of the scope and the name of every captured variable, in order.
    captured: Vec<(u32, Name)>,
}

impl Outline {
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.records[..]) + size_of_val(&self.captured[..])
    }
}

/// What code inherits from the nearest function around it that is not an arrow function.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Context {
    pub(crate) is_strict: bool,
    pub(crate) allows_new_target: bool,
    pub(crate) allows_super_property: bool,
    pub(crate) allows_super_call: bool,
    pub(crate) forbids_arguments: bool,
}

impl Context {
    /// For a function that is not an arrow function.
    pub(crate) fn of_function(kind: crate::Kind, is_strict: bool) -> Self {
        Self {
            is_strict,
            allows_new_target: true,
            allows_super_property: kind != crate::Kind::Ordinary,
            allows_super_call: kind == crate::Kind::DerivedConstructor,
            forbids_arguments: false,
        }
    }
}

/// What `await` is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Await {
    #[default]
    Identifier,
    Operator,
    Reserved,
}

/// The state that each function has for itself.
#[derive(Clone, Copy, Default)]
struct FunctionState {
    context: Context,
    await_is: Await,
    is_generator: bool,
    allows_return: bool,
    /// Whether its tree is wanted.
    is_kept: bool,
    in_loop: bool,
    in_breakable: bool,
    in_with: bool,
    /// Where its labels start in `Parser::labels`.
    first_label: u32,
    /// The last of each, which are errors if they turn out to be in parameters.
    last_yield: Option<Span>,
    last_await: Option<Span>,
    last_await_identifier: Option<Span>,
    duplicate_parameter: Option<Span>,
    /// How often it says `arguments.length`, and whether that may be anything but a read of the count.
    length_reads: u32,
    may_change_length: bool,
}

pub(crate) struct Parser<'a, 'i> {
    text: JsStr<'a>,
    lexer: Lexer<'a>,
    token: Token,
    previous: Token,
    names: &'a mut Names,
    guard: &'a mut Guard<'i>,
    tree: Tree,
    /// The items of the lists that are being read.
    items: Vec<Id>,
    scopes: Scopes,
    function: FunctionState,
    is_module: bool,
    allows_in: bool,
    /// The labels in force, and whether each is on a loop.
    labels: Vec<(Name, bool)>,
    /// Where the statement after the last label starts, and the first of the labels that stand right before it.
    labeled_start: u32,
    first_in_label_set: usize,
    /// Errors that stand unless the literal turns out to be a pattern.
    unless_pattern: Vec<(Id, &'static str, Span)>,
    /// Where the innermost assignment expression starts, as an arrow function must.
    arrow_start: u32,
    /// A function that starts here is probably called at once.
    probable_call: u32,
    /// Where the parameters of the next function must end, for `new Function`.
    parameters_end: Option<u32>,
    /// What the first pass is finding.
    outline: Outline,
    /// What it found, if this is a later parse.
    known: Option<&'a Outline>,
    /// The records of the functions that a later parse has not reached.
    ahead: &'a [Record],
    /// If wanted, where each regular expression starts, and each piece of a template but the first.
    pub(crate) literal_starts: Option<&'a mut Vec<u32>>,
    linkage: Linkage,
}

/// The result of a parse.
pub(crate) struct Parsed {
    pub(crate) tree: Tree,
    pub(crate) root: Id,
    pub(crate) outline: Outline,
    pub(crate) notes: Notes,
    pub(crate) linkage: Linkage,
}

impl<'i> Recursive<'i> for Parser<'_, 'i> {
    const MAX_DEPTH: u32 = MAX_NESTING;

    fn guard(&mut self) -> &mut Guard<'i> {
        self.guard
    }
}

impl Token {
    fn span(self) -> Span {
        Span { start: self.start, end: self.end }
    }
}

impl<'a, 'i> Parser<'a, 'i> {
    pub(crate) fn new(
        text: JsStr<'a>,
        is_module: bool,
        names: &'a mut Names,
        guard: &'a mut Guard<'i>,
    ) -> Self {
        names.start_parse();
        let token =
            Token { kind: T::End, after_newline: false, escaped: false, flawed: false, start: 0, end: 0 };
        Self {
            text,
            lexer: Lexer::new(text, is_module),
            token,
            previous: token,
            names,
            guard,
            tree: Tree::default(),
            items: Vec::new(),
            scopes: Scopes::default(),
            function: FunctionState { is_kept: true, ..FunctionState::default() },
            is_module,
            allows_in: true,
            labels: Vec::new(),
            labeled_start: u32::MAX,
            first_in_label_set: 0,
            unless_pattern: Vec::new(),
            arrow_start: u32::MAX,
            probable_call: u32::MAX,
            parameters_end: None,
            outline: Outline::default(),
            known: None,
            ahead: &[],
            literal_starts: None,
            linkage: Linkage::default(),
        }
    }

    /// Moves on, and gives the token that was passed.
    #[inline]
    fn advance(&mut self) -> Token {
        self.previous = self.token;
        self.token = self.lexer.token(self.token.end);
        self.previous
    }

    /// Goes on as if a token had ended at `offset`.
    fn resume_at(&mut self, offset: u32) {
        self.token.end = offset;
        self.advance();
    }

    /// Notes that the current token is not the punctuator that the lexer took it for.
    fn note_literal_start(&mut self) {
        if let Some(starts) = &mut self.literal_starts {
            starts.push(self.token.start);
        }
    }

    fn peek(&self) -> Token {
        self.token_after(self.token)
    }

    fn token_after(&self, token: Token) -> Token {
        { self.lexer }.token(token.end)
    }

    #[inline]
    fn at(&self, kind: T) -> bool {
        self.token.kind == kind
    }

    #[inline]
    fn eat(&mut self, kind: T) -> bool {
        let is_there = self.at(kind);
        if is_there {
            self.advance();
        }
        is_there
    }

    #[inline]
    fn expect(&mut self, kind: T) -> Fallible {
        if self.eat(kind) { Ok(()) } else { Err(self.unexpected()) }
    }

    /// Whether the token is this word, which has no token of its own, with no escapes.
    fn at_word(&self, word: &str) -> bool {
        self.at(T::Identifier) && self.token.span().of(self.text) == JsStr::latin1(word.as_bytes())
    }

    fn can_end_statement(&self) -> bool {
        self.token.after_newline || matches!(self.token.kind, T::Semicolon | T::RBrace | T::End)
    }

    fn semicolon(&mut self) -> Fallible {
        if self.eat(T::Semicolon) || self.can_end_statement() {
            return Ok(());
        }
        if self.previous.kind == T::Await && self.function.await_is != Await::Operator {
            let message = "await is only valid in async functions and the top level bodies of modules";
            return Err(syntax_error(message, self.previous.span()));
        }
        Err(self.unexpected())
    }

    fn is_strict(&self) -> bool {
        self.function.context.is_strict
    }

    /// From `start` to the end of the last token.
    fn since(&self, start: u32) -> Span {
        Span { start, end: self.previous.end }
    }

    #[inline]
    fn node(&mut self, kind: Kind, start: u32) -> Id {
        self.node_at(kind, start, start)
    }

    #[inline]
    fn node_at(&mut self, kind: Kind, start: u32, position: u32) -> Id {
        self.tree.add(kind, self.since(start), position)
    }

    /// A node for the current token, which it passes.
    #[inline]
    fn leaf(&mut self, kind: Kind) -> Id {
        let start = self.advance().start;
        self.node(kind, start)
    }

    /// Makes a list of the items from `first` on.
    fn list(&mut self, first: usize) -> List {
        let list = List { start: self.tree.lists.len() as u32, len: (self.items.len() - first) as u32 };
        self.tree.lists.extend_from_slice(&self.items[first..]);
        self.items.truncate(first);
        list
    }

    fn list_of(&mut self, item: Id) -> List {
        self.items.push(item);
        self.list(self.items.len() - 1)
    }

    /// The value of a word.
    #[inline]
    fn name_of(&mut self, token: Token) -> Name {
        let text = token.span().of(self.text);
        if token.escaped { self.names.intern_cooked(text) } else { self.names.intern(text) }
    }

    #[inline]
    fn with_in<R>(&mut self, allows_in: bool, parse: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.allows_in, allows_in);
        let result = parse(self);
        self.allows_in = outer;
        result
    }
}
