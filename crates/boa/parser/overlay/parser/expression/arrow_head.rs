//! An arrow function's parameters, which are read as expressions until the `=>` shows what they are.

use std::ops::ControlFlow;

use boa_ast::expression::Call;
use boa_ast::expression::operator::assign::{AssignOp, AssignTarget};
use boa_ast::function::{FormalParameter, FormalParameterList, FunctionBody};
use boa_ast::operations::bound_names;
use boa_ast::pattern::{ArrayPatternElement, ObjectPatternElement, Pattern};
use boa_ast::visitor::{VisitWith, Visitor};
use boa_ast::{Expression, Span, Spanned};
use boa_interner::Sym;

use super::primary::expression_to_formal_parameters;
use crate::Error;
use crate::error::ParseResult;
use crate::parser::Cursor;
use crate::source::ReadChar;

fn malformed(span: Span) -> Error {
    Error::general("Malformed arrow function parameter list", span.start())
}

/// Refuses what may be assigned to but cannot be declared, such as `[a.b]` and `a += 1`.
pub(super) fn check_parameter(parameter: &Expression, strict: bool) -> ParseResult<()> {
    let declares = match parameter {
        Expression::Assign(assign) if assign.op() != AssignOp::Assign => false,
        Expression::Assign(assign) => {
            !matches!(assign.lhs(), AssignTarget::Pattern(it) if !only_declares(it))
        }
        Expression::ObjectLiteral(object) => {
            object.to_pattern(strict).is_none_or(|it| only_declares(&it.into()))
        }
        Expression::ArrayLiteral(array) => {
            array.to_pattern(strict).is_none_or(|it| only_declares(&it.into()))
        }
        _ => true,
    };
    if declares { Ok(()) } else { Err(malformed(parameter.span())) }
}

fn only_declares(pattern: &Pattern) -> bool {
    use {ArrayPatternElement as Element, ObjectPatternElement as Property};
    match pattern {
        Pattern::Object(object) => object.bindings().iter().all(|property| match property {
            Property::AssignmentPropertyAccess { .. } | Property::AssignmentRestPropertyAccess { .. } => {
                false
            }
            Property::Pattern { pattern, .. } => only_declares(pattern),
            _ => true,
        }),
        Pattern::Array(array) => array.bindings().iter().all(|element| match element {
            Element::PropertyAccess { .. } | Element::PropertyAccessRest { .. } => false,
            Element::Pattern { pattern, .. } | Element::PatternRest { pattern } => only_declares(pattern),
            _ => true,
        }),
    }
}

/// The parameters of `async (…) =>`, from the call of `async` that they were taken for.
pub(super) fn async_parameters<R: ReadChar>(
    call: &Call,
    cursor: &Cursor<R>,
) -> ParseResult<FormalParameterList> {
    let (span, strict) = (call.span(), cursor.strict());
    if !matches!(call.function(), Expression::Identifier(_)) {
        return Err(malformed(span));
    }
    let mut parameters = Vec::new();
    for (index, argument) in call.args().iter().enumerate() {
        let Expression::Spread(rest) = argument else {
            expression_to_formal_parameters(argument, &mut parameters, strict, span)?;
            continue;
        };
        let is_last = index + 1 == call.args().len() && !cursor.arguments_ended_in_comma;
        if !is_last || matches!(rest.target(), Expression::Assign(_)) {
            return Err(malformed(span));
        }
        expression_to_formal_parameters(rest.target(), &mut parameters, strict, span)?;
        let last = parameters.pop();
        parameters.extend(last.map(|last| FormalParameter::new(last.variable().clone(), true)));
    }
    let parameters = FormalParameterList::from(parameters);
    match NamedAwait.visit_formal_parameter_list(&parameters) {
        ControlFlow::Break(()) => Err(Error::general("Unexpected reserved word", span.start())),
        ControlFlow::Continue(()) => Ok(parameters),
    }
}

/// Finds `await` as a name, which it may be in the arguments of a call and not in these parameters.
struct NamedAwait;

impl NamedAwait {
    fn check(name: Sym) -> ControlFlow<()> {
        if name == Sym::AWAIT { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl<'ast> Visitor<'ast> for NamedAwait {
    type BreakTy = ();

    fn visit_formal_parameter_list(&mut self, list: &'ast FormalParameterList) -> ControlFlow<()> {
        bound_names(list).into_iter().try_for_each(Self::check)?;
        list.visit_with(self)
    }

    fn visit_expression(&mut self, expression: &'ast Expression) -> ControlFlow<()> {
        match expression {
            Expression::Identifier(name) => Self::check(name.sym()),
            Expression::FunctionExpression(_) | Expression::GeneratorExpression(_) => {
                ControlFlow::Continue(())
            }
            _ => expression.visit_with(self),
        }
    }

    fn visit_function_body(&mut self, _: &'ast FunctionBody) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}
