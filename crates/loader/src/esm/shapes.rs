//! Questions about how a piece of syntax is written, for [`super::export_names`].

use boa_engine::ast::declaration::Binding;
use boa_engine::ast::expression::Expression;
use boa_engine::ast::expression::access::{PropertyAccess, PropertyAccessField};
use boa_engine::ast::expression::literal::LiteralKind;
use boa_engine::ast::expression::operator::unary::UnaryOp;
use boa_engine::ast::function::FunctionBody;
use boa_engine::ast::statement::Statement;
use boa_engine::ast::{Spanned, StatementListItem};
use boa_engine::interner::Sym;

/// The two halves of `object.key` or `object["key"]`, and whether it is the first form.
pub(super) fn member(access: &PropertyAccess) -> Option<(&Expression, Sym, bool)> {
    let PropertyAccess::Simple(access) = access else { return None };
    Some(match access.field() {
        PropertyAccessField::Const(name) => (access.target(), name.sym(), true),
        PropertyAccessField::Expr(key) => (access.target(), string_literal(key)?, false),
    })
}

pub(super) fn string_literal(expression: &Expression) -> Option<Sym> {
    let Expression::Literal(literal) = expression else { return None };
    literal.as_string()
}

/// `expression`, and each shorter one that starts where it does: `a.b() + c`, `a.b()`, `a.b`, `a`.
pub(super) fn openings(expression: &Expression) -> impl Iterator<Item = &Expression> {
    std::iter::successors(Some(expression), |&outer| match outer {
        Expression::Call(call) => Some(call.function()),
        Expression::PropertyAccess(PropertyAccess::Simple(access)) => Some(access.target()),
        Expression::Optional(chain) => Some(chain.target()),
        Expression::TaggedTemplate(template) => Some(template.tag()),
        Expression::Binary(binary) => Some(binary.lhs()),
        Expression::Conditional(conditional) => Some(conditional.condition()),
        _ => None,
    })
}

/// The last operand of `expression`.
pub(super) fn closing(mut expression: &Expression) -> &Expression {
    loop {
        expression = match expression {
            Expression::Unary(unary) => unary.target(),
            Expression::Binary(binary) => binary.rhs(),
            operand => return operand,
        };
    }
}

/// Whether `expression` is one name or keyword.
pub(super) fn is_word(expression: &Expression) -> bool {
    match expression {
        Expression::Literal(literal) => {
            matches!(literal.kind(), LiteralKind::Bool(_) | LiteralKind::Null | LiteralKind::Undefined)
        }
        other => matches!(other, Expression::Identifier(_) | Expression::This(_)),
    }
}

pub(super) fn starts_with_word(expression: &Expression) -> bool {
    openings(expression).last().is_some_and(|first| match first {
        Expression::Literal(_) => is_word(first),
        Expression::Unary(unary) => matches!(unary.op(), UnaryOp::TypeOf | UnaryOp::Void | UnaryOp::Delete),
        // Only a lone parameter without parentheses starts where its function does.
        Expression::ArrowFunction(arrow) => arrow.parameters().as_ref().first().is_some_and(|parameter| {
            matches!(parameter.variable().binding(), Binding::Identifier(name)
                if name.span().start() == arrow.span().start())
        }),
        Expression::TemplateLiteral(_)
        | Expression::RegExpLiteral(_)
        | Expression::ArrayLiteral(_)
        | Expression::ObjectLiteral(_)
        | Expression::Parenthesized(_) => false,
        _ => true,
    })
}

/// The statements of `body`, up to its first declaration.
pub(super) fn statements(body: &FunctionBody) -> impl Iterator<Item = &Statement> {
    body.statements().iter().map_while(|item| match item {
        StatementListItem::Statement(statement) => Some(&**statement),
        StatementListItem::Declaration(_) => None,
    })
}

/// Whether `body` is just `return a`, `return a.b` or `return a["b"]`.
pub(super) fn only_returns_a_name(body: &FunctionBody) -> bool {
    let (1, Some(Statement::Return(exit))) = (body.statements().len(), statements(body).next()) else {
        return false;
    };
    exit.target().is_some_and(|value| match value {
        Expression::PropertyAccess(access) => member(access).is_some_and(|(object, ..)| is_word(object)),
        other => is_word(other),
    })
}
