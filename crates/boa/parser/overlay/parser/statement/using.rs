//! `using` is an ordinary name, except where it begins a declaration.

use boa_ast::declaration::{Binding, LexicalDeclaration, Variable, VariableList};
use boa_ast::expression::Identifier;
use boa_ast::statement::Block;
use boa_ast::statement::iteration::IterableLoopInitializer;
use boa_ast::{
    Declaration, Keyword, LinearPosition, Punctuator, Spanned, Statement, StatementList, StatementListItem,
};
use boa_interner::{Interner, Sym};

use crate::lexer::token::ContainsEscapeSequence;
use crate::lexer::{InputElement, TokenKind};
use crate::parser::{Cursor, ParseResult};
use crate::source::ReadChar;

pub(crate) const USING: TokenKind = TokenKind::IdentifierName((Sym::USING, ContainsEscapeSequence(false)));

/// Whether `using NAME` or `await using NAME` comes next, all on one line.
pub(super) fn begins_declaration<R: ReadChar>(
    cursor: &mut Cursor<R>,
    interner: &mut Interner,
    in_loop_head: bool,
) -> ParseResult<bool> {
    // Nothing has looked past the first token yet, so this settles how a `/` after a name is read.
    if cursor.peek(0, interner)?.is_some_and(|token| token.kind().is_name()) {
        cursor.set_goal(InputElement::Div);
    }
    let mut peek = |skip| {
        cursor
            .peek(skip, interner)
            .map(|token| token.map(|token| (token.kind().clone(), token.span().start().line_number())))
    };
    let Some((first, line)) = peek(0)? else { return Ok(false) };
    let awaits = first == TokenKind::Keyword((Keyword::Await, false));
    if first != USING && !(awaits && peek(1)? == Some((USING, line))) {
        return Ok(false);
    }
    Ok(match peek(1 + usize::from(awaits))?.filter(|(_, name_line)| *name_line == line) {
        // `for (using of list)` assigns to a variable called `using`.
        Some((TokenKind::Keyword((Keyword::Of, _)), _)) if in_loop_head && !awaits => {
            peek(2)?.is_some_and(|(next, _)| next == TokenKind::Punctuator(Punctuator::Assign))
        }
        next => next.is_some_and(|(kind, _)| kind.is_name()),
    })
}

/// The kind of a `using` declaration, as a way to make another. `None` for `let` and `const`.
pub(super) fn kind_of(declaration: &LexicalDeclaration) -> Option<fn(VariableList) -> LexicalDeclaration> {
    match declaration {
        LexicalDeclaration::Using(_) => Some(LexicalDeclaration::Using),
        LexicalDeclaration::AwaitUsing(_) => Some(LexicalDeclaration::AwaitUsing),
        _ => None,
    }
}

/// `for (using x of list) body` is parsed as `for (const x of list) { using _ = x; body }`, with a
/// name that no script can write. This makes that block.
pub(super) fn loop_body(
    kind: Option<fn(VariableList) -> LexicalDeclaration>,
    head: &IterableLoopInitializer,
    body: Statement,
    interner: &mut Interner,
) -> Statement {
    let (Some(declare), IterableLoopInitializer::Const(Binding::Identifier(name))) = (kind, head) else {
        return body;
    };
    let hidden = Identifier::new(interner.get_or_intern("(resource)"), name.span());
    let Some(variables) = VariableList::new([Variable::from_identifier(hidden, Some((*name).into()))].into())
    else {
        return body;
    };
    let items = vec![StatementListItem::from(Declaration::Lexical(declare(variables))), body.into()];
    Block::from(StatementList::new(items, LinearPosition::default(), false)).into()
}

/// The clauses of a `switch` share one scope, so a `using` there needs a block of its own.
pub(super) fn refuse_in_clause(clause: &StatementList, position: boa_ast::Position) -> ParseResult<()> {
    let is_using = |item: &StatementListItem| match item {
        StatementListItem::Declaration(declaration) => {
            matches!(&**declaration, Declaration::Lexical(lexical) if kind_of(lexical).is_some())
        }
        StatementListItem::Statement(_) => false,
    };
    if clause.statements().iter().any(is_using) {
        return Err(crate::Error::general(
            "A using declaration in a switch clause must be inside a block",
            position,
        ));
    }
    Ok(())
}
