//! Finds the names that a CommonJS module exports, without running it.
//!
//! An `import` needs them before anything is evaluated. The patterns are those that Node documents, so a
//! name that is importable here is importable there.

use std::convert::Infallible;
use std::ops::ControlFlow;

use boa_engine::ast::declaration::{Binding, Variable};
use boa_engine::ast::expression::access::{PropertyAccess, PropertyAccessField};
use boa_engine::ast::expression::literal::{ObjectLiteral, PropertyDefinition};
use boa_engine::ast::expression::operator::assign::{Assign, AssignOp, AssignTarget};
use boa_engine::ast::expression::{Call, Expression};
use boa_engine::ast::operations::lexically_declared_names;
use boa_engine::ast::visitor::{VisitWith, Visitor};
use boa_engine::host::with_room_for_source;
use boa_engine::interner::{Interner, Sym};
use boa_engine::parser::{Parser, Source};
use rustc_hash::FxHashMap;

use super::super::compile::COMMONJS_PARAMETERS;
use super::super::source::without_hashbang;

#[derive(Debug, Default, PartialEq)]
pub(super) struct ExportNames {
    pub names: Vec<String>,
    /// Specifiers of the modules whose exports are passed on whole.
    pub reexports: Vec<String>,
}

/// `None` if `source` is not valid CommonJS.
pub(super) fn scan(source: &str) -> Option<ExportNames> {
    with_room_for_source(source.len(), || parse_and_scan(&without_hashbang(source)))
}

fn parse_and_scan(source: &str) -> Option<ExportNames> {
    let mut interner = Interner::new();
    let body =
        Parser::new(Source::from_bytes(source)).parse_function_body(&mut interner, false, false).ok()?;
    let is_parameter =
        |name| interner.resolve_expect(name).utf8().is_some_and(|name| COMMONJS_PARAMETERS.contains(&name));
    if lexically_declared_names(&body).into_iter().any(is_parameter) {
        return None;
    }
    let mut scanner =
        Scanner { interner: &interner, found: ExportNames::default(), required: FxHashMap::default() };
    let ControlFlow::Continue(()) = scanner.visit_function_body(&body);
    Some(scanner.found)
}

struct Scanner<'a> {
    interner: &'a Interner,
    found: ExportNames,
    /// Variables initialised by `require`, with the specifier.
    required: FxHashMap<Sym, String>,
}

impl Scanner<'_> {
    fn text(&self, symbol: Sym) -> String {
        self.interner.resolve_expect(symbol).to_string()
    }

    fn spells(&self, symbol: Sym, word: &str) -> bool {
        self.interner.resolve_expect(symbol).utf8() == Some(word)
    }

    fn is_variable(&self, expression: &Expression, name: &str) -> bool {
        matches!(expression, Expression::Identifier(identifier) if self.spells(identifier.sym(), name))
    }

    /// The object of `object.name`.
    fn owner<'e>(&self, expression: &'e Expression, name: &str) -> Option<&'e Expression> {
        let Expression::PropertyAccess(access) = expression else { return None };
        member(access).filter(|&(_, key)| self.spells(key, name)).map(|(object, _)| object)
    }

    fn is_member(&self, expression: &Expression, object: &str, name: &str) -> bool {
        self.owner(expression, name).is_some_and(|owner| self.is_variable(owner, object))
    }

    fn is_exports(&self, expression: &Expression) -> bool {
        self.is_variable(expression, "exports") || self.is_member(expression, "module", "exports")
    }

    /// The specifier of `require("specifier")`.
    fn required_by(&self, expression: &Expression) -> Option<String> {
        let Expression::Call(call) = expression else { return None };
        let specifier = string_literal(call.args().first()?)?;
        self.is_variable(call.function(), "require").then(|| self.text(specifier))
    }

    /// `module.exports = { a, b: c, ...require("d") }`. As on Node, the first other form ends the search.
    fn scan_literal(&mut self, literal: &ObjectLiteral) {
        for property in literal.properties() {
            let (name, goes_on) = match property {
                PropertyDefinition::IdentifierReference(name) => (Some(*name), true),
                PropertyDefinition::Property(name, value) => {
                    let is_word = matches!(value, Expression::Identifier(_) | Expression::This(_))
                        || matches!(value, Expression::Literal(literal) if is_keyword(literal));
                    (name.literal().filter(|_| is_word || starts_with_word(value)), is_word)
                }
                PropertyDefinition::MethodDefinition(method) => (method.name().literal(), false),
                PropertyDefinition::SpreadObject(value) => {
                    let specifier = self.required_by(value);
                    let goes_on = specifier.is_some() || matches!(value, Expression::Identifier(_));
                    self.found.reexports.extend(specifier);
                    (None, goes_on)
                }
                PropertyDefinition::CoverInitializedName(..) => (None, false),
            };
            self.found.names.extend(name.map(|name| self.text(name.sym())));
            if !goes_on {
                break;
            }
        }
    }

    fn scan_call(&mut self, call: &Call) -> Option<()> {
        let callee = call.function();
        let first = call.args().first()?;
        let is_helper = |name| self.is_variable(callee, name) || self.owner(callee, name).is_some();
        if self.is_member(callee, "Object", "defineProperty") && self.is_exports(first) {
            self.found.names.push(self.text(string_literal(call.args().get(1)?)?));
        } else if is_helper("__exportStar") || is_helper("__export") {
            // TypeScript's `export *`.
            self.found.reexports.push(self.required_by(first)?);
        } else if let Expression::Call(keys) = self.owner(callee, "forEach")? {
            // Babel's and Rollup's: `Object.keys(required).forEach(...)`, copying to `exports`.
            let Expression::Identifier(variable) = keys.args().first()? else { return None };
            let mut mentions = MentionsExports(self);
            if self.is_member(keys.function(), "Object", "keys")
                && mentions.visit_expression(first).is_break()
            {
                self.found.reexports.push(self.required.get(&variable.sym())?.clone());
            }
        }
        Some(())
    }
}

impl<'ast> Visitor<'ast> for Scanner<'_> {
    type BreakTy = Infallible;

    fn visit_assign(&mut self, node: &'ast Assign) -> ControlFlow<Infallible> {
        if let (AssignOp::Assign, AssignTarget::Access(access)) = (node.op(), node.lhs())
            && let Some((object, key)) = member(access)
        {
            if self.is_exports(object) {
                self.found.names.push(self.text(key));
            } else if self.is_variable(object, "module") && self.spells(key, "exports") {
                // Only the last assignment's re-exports count.
                self.found.reexports = self.required_by(node.rhs()).into_iter().collect();
                if let Expression::ObjectLiteral(literal) = node.rhs() {
                    self.scan_literal(literal);
                }
            }
        }
        node.visit_with(self)
    }

    fn visit_call(&mut self, node: &'ast Call) -> ControlFlow<Infallible> {
        self.scan_call(node);
        node.visit_with(self)
    }

    fn visit_variable(&mut self, node: &'ast Variable) -> ControlFlow<Infallible> {
        if let (Binding::Identifier(name), Some(value @ Expression::Call(call))) =
            (node.binding(), node.init())
        {
            let wrapped =
                call.args().first().filter(|_| self.is_variable(call.function(), "_interopRequireWildcard"));
            self.required
                .extend(self.required_by(wrapped.unwrap_or(value)).map(|specifier| (name.sym(), specifier)));
        }
        node.visit_with(self)
    }
}

struct MentionsExports<'s, 'a>(&'s Scanner<'a>);

impl<'ast> Visitor<'ast> for MentionsExports<'_, '_> {
    type BreakTy = ();

    fn visit_expression(&mut self, node: &'ast Expression) -> ControlFlow<()> {
        if self.0.is_exports(node) { ControlFlow::Break(()) } else { node.visit_with(self) }
    }
}

/// The two halves of `object.key` or `object["key"]`.
fn member(access: &PropertyAccess) -> Option<(&Expression, Sym)> {
    let PropertyAccess::Simple(access) = access else { return None };
    let key = match access.field() {
        PropertyAccessField::Const(name) => name.sym(),
        PropertyAccessField::Expr(key) => string_literal(key)?,
    };
    Some((access.target(), key))
}

fn string_literal(expression: &Expression) -> Option<Sym> {
    let Expression::Literal(literal) = expression else { return None };
    literal.as_string()
}

fn is_keyword(literal: &boa_engine::ast::expression::literal::Literal) -> bool {
    use boa_engine::ast::expression::literal::LiteralKind::{Bool, Null, Undefined};
    matches!(literal.kind(), Bool(_) | Null | Undefined)
}

/// Whether the expression usually opens with a name or a keyword, which is all that Node's lexer checks.
fn starts_with_word(expression: &Expression) -> bool {
    !matches!(
        expression,
        Expression::Literal(_)
            | Expression::TemplateLiteral(_)
            | Expression::RegExpLiteral(_)
            | Expression::ArrayLiteral(_)
            | Expression::ObjectLiteral(_)
            | Expression::ArrowFunction(_)
            | Expression::Parenthesized(_)
    )
}

#[cfg(test)]
mod tests {
    use super::scan;

    fn names(source: &str) -> Vec<String> {
        scan(source).unwrap().names
    }

    fn reexports(source: &str) -> Vec<String> {
        scan(source).unwrap().reexports
    }

    #[test]
    fn finds_assigned_and_defined_names() {
        let source =
            "exports.a = module.exports['b'] = 1; if (x) Object.defineProperty(exports, 'c', { value: 1 });";
        assert_eq!(names(source), ["a", "b", "c"]);
        assert_eq!(names("module.exports = { a, b: c, d: 1, e }"), ["a", "b"]);
    }

    #[test]
    fn finds_the_reexports_of_compilers() {
        assert_eq!(reexports("module.exports = require('a'); module.exports = require('b')"), ["b"]);
        assert_eq!(reexports("tslib.__exportStar(require('a'), exports)"), ["a"]);
        let copied =
            "var _a = require('a'); Object.keys(_a).forEach(function (key) { exports[key] = _a[key] })";
        assert_eq!(reexports(copied), ["a"]);
        assert!(reexports("var _a = require('a'); Object.keys(_a).forEach(log)").is_empty());
    }

    #[test]
    fn refuses_module_syntax() {
        assert_eq!(scan("export const a = 1"), None);
    }
}
