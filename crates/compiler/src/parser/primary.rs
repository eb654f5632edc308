//! Expressions that start with a word or a parenthesis.

use super::{Await, Parser, syntax_error};
use crate::lexer::token::T;
use crate::limits::{Fallible, Recursive};
use crate::names::Name;
use crate::tree::{Id, Kind, List, Span};

impl Parser<'_, '_> {
    pub(super) fn primary(&mut self) -> Fallible<Id> {
        match self.token.kind {
            T::Async => self.after_async(),
            kind if kind.is_identifier() => self.identifier_reference(),
            T::Number | T::String | T::BigInt => self.simple_literal(),
            T::Null => Ok(self.leaf(Kind::Null)),
            kind @ (T::True | T::False) => Ok(self.leaf(Kind::Bool(kind == T::True))),
            T::This => {
                self.use_name(Name::THIS, self.token.start);
                Ok(self.leaf(Kind::This))
            }
            T::LParen => self.parenthesized(),
            T::LBracket => self.array_literal(),
            T::LBrace => self.object_literal(),
            T::Function => self.function_expression(),
            T::Class => self.nested(|this| this.class(false)).map(|class| class.0),
            T::Slash | T::SlashAssign => self.regexp(),
            T::Template => {
                let start = self.token.start;
                let parts = self.template(false)?;
                Ok(self.node(Kind::Template(parts), start))
            }
            T::New => self.nested(Self::new_expression),
            T::Super => self.super_keyword(true),
            T::Import => self.import_expression(true),
            _ => Err(self.unexpected()),
        }
    }

    /// Checks that the current token can be an identifier here, and gives its name without passing it.
    #[inline]
    pub(super) fn identifier_name(&mut self) -> Fallible<Name> {
        let is_allowed = match self.token.kind {
            kind if kind.is_plain_identifier() => true,
            T::Await => {
                self.function.last_await_identifier = Some(self.token.span());
                self.function.await_is == Await::Identifier && !self.is_module
            }
            T::Yield => !self.function.is_generator && !self.is_strict(),
            kind => kind.is_identifier() && !self.is_strict(),
        };
        if is_allowed { Ok(self.name_of(self.token)) } else { Err(self.unexpected()) }
    }

    #[inline]
    pub(super) fn identifier_reference(&mut self) -> Fallible<Id> {
        let name = self.identifier_name()?;
        if name == Name::ARGUMENTS && self.function.context.forbids_arguments {
            let message =
                "'arguments' is not allowed in class field initializer or static initialization block";
            return Err(self.error_here(message));
        }
        let identifier = self.leaf(Kind::Identifier(name));
        // A label is no use of a variable, but taking it for one does no harm.
        self.use_name(name, self.previous.start);
        Ok(identifier)
    }

    pub(super) fn at_async_function(&self) -> bool {
        self.at(T::Async) && {
            let next = self.peek();
            next.kind == T::Function && !next.after_newline
        }
    }

    fn after_async(&mut self) -> Fallible<Id> {
        let (start, next) = (self.token.start, self.peek());
        if next.after_newline {
            return self.identifier_reference();
        }
        if next.kind == T::Function {
            return self.function_expression();
        }
        if start != self.arrow_start {
            return self.identifier_reference();
        }
        if next.kind.is_identifier() && (next.kind != T::Of || self.token_after(next).kind == T::Arrow) {
            self.advance();
            let parameter = self.identifier_reference()?;
            if !self.at(T::Arrow) {
                return Err(self.unexpected_token(next));
            }
            let list = self.list_of(parameter);
            return Ok(self.node(Kind::ArrowParameters { list, is_async: true }, start));
        }
        let callee = self.identifier_reference()?;
        if next.kind != T::LParen {
            return Ok(callee);
        }
        let list = self.arguments()?;
        let kind = match self.token.kind {
            T::Arrow => Kind::ArrowParameters { list, is_async: true },
            _ => Kind::Call { callee, arguments: list },
        };
        Ok(self.node(kind, start))
    }

    fn parenthesized(&mut self) -> Fallible<Id> {
        let may_be_arrow = self.token.start == self.arrow_start;
        let start = self.advance().start;
        let outer_call = std::mem::replace(&mut self.probable_call, self.token.start);
        let (first, inner_start) = (self.items.len(), self.token.start);
        // A token that only the parameters of an arrow function allow.
        let mut odd_token = None;
        loop {
            if matches!(self.token.kind, T::RParen | T::Ellipsis) {
                odd_token = Some(self.token);
            }
            if self.at(T::RParen) {
                break;
            }
            let item = self.element()?;
            self.items.push(item);
            if odd_token.is_some() && self.at(T::Comma) {
                return Err(self.error_here("Rest parameter must be last formal parameter"));
            }
            if !self.eat(T::Comma) {
                break;
            }
        }
        let inner = self.since(inner_start);
        self.expect(T::RParen)?;
        self.probable_call = outer_call;
        if self.at(T::Arrow) && may_be_arrow {
            let list = self.list(first);
            return Ok(self.node(Kind::ArrowParameters { list, is_async: false }, start));
        }
        if let Some(token) = odd_token {
            return Err(if self.at(T::Arrow) {
                self.malformed_arrow(start)
            } else {
                self.unexpected_token(token)
            });
        }
        let expression = match self.items[first..] {
            [only] => only,
            _ => {
                let list = self.list(first);
                self.tree.add(Kind::Sequence(list), inner, inner.start)
            }
        };
        self.items.truncate(first);
        self.tree.node_mut(expression).is_parenthesized = true;
        Ok(expression)
    }

    /// Passes the dot and the word of `new.target` or `import.meta`.
    fn meta_property(&mut self, word: &str, whole: &str, start: u32) -> Fallible {
        self.advance();
        if !self.at_word(word) {
            if self.at(T::Identifier) && self.name_of(self.token) == self.names.intern_ascii(word) {
                let span = Span { start, end: self.token.end };
                return Err(syntax_error(format!("'{whole}' must not contain escaped characters"), span));
            }
            return Err(self.unexpected());
        }
        self.advance();
        Ok(())
    }

    fn new_expression(&mut self) -> Fallible<Id> {
        let start = self.advance().start;
        if self.at(T::Dot) {
            self.meta_property("target", "new.target", start)?;
            if !self.function.context.allows_new_target {
                return Err(syntax_error("new.target expression is not allowed here", self.previous.span()));
            }
            self.use_name(Name::NEW_TARGET, start);
            return Ok(self.node(Kind::NewTarget, start));
        }
        let callee_start = self.token.start;
        let callee = match self.token.kind {
            T::Super => self.super_keyword(false)?,
            T::Import => self.import_expression(false)?,
            _ => self.primary()?,
        };
        let callee = self.links(callee, callee_start, false)?;
        let arguments = if self.at(T::LParen) { self.arguments()? } else { List::default() };
        Ok(self.node(Kind::New { callee, arguments }, start))
    }

    fn super_keyword(&mut self, allows_call: bool) -> Fallible<Id> {
        let node = self.leaf(Kind::Super);
        let context = self.function.context;
        let names: &[Name] = match self.token.kind {
            T::Dot | T::LBracket if context.allows_super_property => &[Name::THIS, Name::HOME],
            T::LParen if context.allows_super_call && allows_call => {
                &[Name::THIS, Name::NEW_TARGET, Name::FUNCTION]
            }
            _ => return Err(self.error_at("'super' keyword unexpected here", node)),
        };
        for &name in names {
            self.use_name(name, self.previous.start);
        }
        Ok(node)
    }

    /// Passes the dot and the word of `import.source` or `import.defer`, if they are there.
    fn eat_import_phase(&mut self, phase: &str) -> bool {
        let is_there = self.at(T::Dot) && self.peek().span().of(self.text) == phase;
        if is_there {
            self.advance();
            self.advance();
        }
        is_there
    }

    fn import_expression(&mut self, allows_call: bool) -> Fallible<Id> {
        let keyword = self.advance();
        let is_source = self.eat_import_phase("source");
        // A deferred module is evaluated at once, as any other is.
        let has_phase = is_source || self.eat_import_phase("defer");
        if self.at(T::Dot) && !has_phase {
            self.meta_property("meta", "import.meta", keyword.start)?;
            if !self.is_module {
                return Err(syntax_error("Cannot use 'import.meta' outside a module", self.previous.span()));
            }
            return Ok(self.node(Kind::ImportMeta, keyword.start));
        }
        if !self.at(T::LParen) && !self.is_module && !has_phase {
            return Err(syntax_error("Cannot use import statement outside a module", keyword.span()));
        }
        if !allows_call {
            return Err(syntax_error("Cannot use new with import", keyword.span()));
        }
        self.expect(T::LParen)?;
        if self.at(T::RParen) {
            return Err(syntax_error("import() requires a specifier", self.previous.span()));
        }
        let specifier = self.inner_assignment()?;
        let mut options = None;
        if self.eat(T::Comma) && !self.at(T::RParen) {
            options = Some(self.inner_assignment()?);
            self.eat(T::Comma);
        }
        self.expect(T::RParen)?;
        Ok(self.node(Kind::Import { specifier, options, is_source }, keyword.start))
    }
}
