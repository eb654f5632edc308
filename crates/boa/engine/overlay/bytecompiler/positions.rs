//! Where stack traces, profiles and error messages say that a piece of code is.
//!
//! Code without a position of its own has that of the code around it.

use std::ops::ControlFlow;

use boa_ast::{
    Declaration, Expression, Position, Spanned, Statement,
    expression::{OptionalOperation, OptionalOperationKind, access::PropertyAccess},
    statement::LabelledItem,
    visitor::{VisitWith, Visitor},
};

use super::{ByteCompiler, Callable, Register};

/// A statement has no span, so it is placed at the expression that heads it.
pub(super) fn statement_position(statement: &Statement) -> Option<Position> {
    let head = match statement {
        Statement::Block(_) | Statement::Try(_) => None,
        Statement::Labelled(labelled) => match labelled.item() {
            // The inner label places it.
            LabelledItem::Statement(Statement::Labelled(_)) => None,
            LabelledItem::Statement(inner) => return statement_position(inner),
            LabelledItem::FunctionDeclaration(_) => None,
        },
        Statement::ForInLoop(for_in) => Some(for_in.target()),
        Statement::ForOfLoop(for_of) => Some(for_of.iterable()),
        Statement::DoWhileLoop(do_while) => Some(do_while.cond()),
        _ => return first_expression(statement),
    };
    head.map(|head| head.span().start())
}

pub(super) fn declaration_position(declaration: &Declaration) -> Option<Position> {
    match declaration {
        Declaration::ClassDeclaration(class) => Some(class.name().span().start()),
        Declaration::Lexical(variables) => first_expression(variables),
        _ => None,
    }
}

/// Calls, assignments and property reads are not here, as they place each of their steps.
pub(super) fn expression_position(expression: &Expression) -> Option<Position> {
    match expression {
        // The parser does not keep the operator's position, and the right side is next to it.
        Expression::Binary(binary) => Some(binary.rhs().span().start()),
        Expression::ArrayLiteral(_)
        | Expression::Await(_)
        | Expression::BinaryInPrivate(_)
        | Expression::ClassExpression(_)
        | Expression::Identifier(_)
        | Expression::ImportCall(_)
        | Expression::ObjectLiteral(_)
        | Expression::SuperCall(_)
        | Expression::TaggedTemplate(_)
        | Expression::TemplateLiteral(_)
        | Expression::This(_)
        | Expression::Yield(_) => Some(expression.span().start()),
        _ => None,
    }
}

/// Where V8 says that a call is: at `new`, at the method's name, or else at the start of the callee.
pub(super) fn call_position(callable: Callable<'_>) -> Position {
    match callable {
        Callable::New(new) => new.span().start(),
        Callable::Call(call) => match call.function() {
            Expression::PropertyAccess(PropertyAccess::Simple(access)) => access.field().span().start(),
            Expression::PropertyAccess(PropertyAccess::Private(access)) => access.field().span().start(),
            Expression::Identifier(name) => name.span().start(),
            callee => callee.span().end(),
        },
    }
}

impl ByteCompiler<'_> {
    /// Compiles one link of an optional chain, which may span many lines.
    pub(super) fn compile_optional_link(
        &mut self,
        link: &OptionalOperation,
        this: &Register,
        value: &Register,
    ) {
        let span = match link.kind() {
            OptionalOperationKind::SimplePropertyAccess { field } => field.span(),
            OptionalOperationKind::PrivatePropertyAccess { field } => field.span(),
            OptionalOperationKind::Call { .. } => link.span(),
        };
        self.position_guard(span).compile_optional_item_kind(link.kind(), this, value);
    }
}

fn first_expression(node: &impl VisitWith) -> Option<Position> {
    struct Search;

    impl<'ast> Visitor<'ast> for Search {
        type BreakTy = Position;

        fn visit_expression(&mut self, expression: &'ast Expression) -> ControlFlow<Position> {
            ControlFlow::Break(expression.span().start())
        }
    }

    node.visit_with(&mut Search).break_value()
}
