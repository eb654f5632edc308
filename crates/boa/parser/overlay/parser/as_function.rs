//! Parses a whole source as the body of a function.

use boa_ast::{
    SourceText, Spanned,
    function::{FormalParameterList, FunctionBody, FunctionExpression},
    operations::{
        ContainsSymbol, all_private_identifiers_valid, bound_names, contains, lexically_declared_names,
        var_declared_names,
    },
    scope::Scope,
};
use boa_interner::{Interner, Sym};
use rustc_hash::FxHashSet;

use super::{Parser, redeclared::redeclared};
use crate::{Error, Source, error::ParseResult, lexer::InputElement, source::ReadChar};

impl<R: ReadChar> Parser<'_, R> {
    /// Parses the source, which may start with a hashbang, as a function that is defined in `scope`.
    pub fn parse_as_function(
        &mut self,
        parameters: &[&str],
        scope: &Scope,
        interner: &mut Interner,
    ) -> ParseResult<(FunctionExpression, SourceText)> {
        let names = parameters.join(",");
        let parameters =
            Parser::new(Source::from_bytes(&names)).parse_formal_parameters(interner, false, false)?;

        self.cursor.set_goal(InputElement::HashbangOrRegExp);
        let body = self.parse_function_body(interner, false, false)?;
        if let Some(token) = self.cursor.peek(0, interner)? {
            return Err(Error::unexpected(
                token.to_string(interner),
                token.span(),
                "after the function's body",
            ));
        }
        check_body(&parameters, &body, interner)?;

        let span = body.span();
        let mut function = FunctionExpression::new(None, parameters, body, None, false, span);
        function.analyze_scope(false, scope, interner).map_err(Error::scope_analysis)?;
        Ok((function, self.cursor.take_source()))
    }
}

fn check_body(parameters: &FormalParameterList, body: &FunctionBody, interner: &Interner) -> ParseResult<()> {
    let start = body.span().start();
    check_declarations(body, bound_names(parameters), interner)?;
    if contains(body, ContainsSymbol::Super) {
        return Err(Error::general("'super' keyword unexpected here", start));
    }
    if !all_private_identifiers_valid(body, Vec::new()) {
        return Err(Error::general("A private field must be declared in an enclosing class", start));
    }
    Ok(())
}

/// Fails if the body's `let`, `const` or `class` names clash with each other, its `var`s, or `others`.
pub(super) fn check_declarations(
    body: &FunctionBody,
    others: Vec<Sym>,
    interner: &Interner,
) -> ParseResult<()> {
    let lexical = lexically_declared_names(body);
    if lexical.is_empty() {
        return Ok(());
    }
    let mut declared: FxHashSet<_> = others.into_iter().chain(var_declared_names(body)).collect();
    let clash = lexical.into_iter().find(|name| !declared.insert(*name));
    clash.map_or(Ok(()), |name| Err(redeclared(name, body, interner)))
}
