//! Finds the names that a CommonJS module exports, without running it.
//!
//! An `import` needs them before anything is evaluated. Node looks for patterns of tokens, and so never
//! sees past the opening of an expression. These are the same patterns, in the syntax tree.

use std::convert::Infallible;
use std::ops::ControlFlow;

use boa_engine::ast::declaration::{Binding, VariableList};
use boa_engine::ast::expression::access::{PropertyAccess, PropertyAccessField};
use boa_engine::ast::expression::literal::{LiteralKind, ObjectLiteral, PropertyDefinition};
use boa_engine::ast::expression::operator::assign::{Assign, AssignOp, AssignTarget};
use boa_engine::ast::expression::operator::binary::{Binary, BinaryOp, RelationalOp};
use boa_engine::ast::expression::{Call, Expression, Parenthesized};
use boa_engine::ast::function::FunctionBody;
use boa_engine::ast::operations::lexically_declared_names;
use boa_engine::ast::property::{MethodDefinitionKind, PropertyName};
use boa_engine::ast::statement::{Block, Statement};
use boa_engine::ast::visitor::{VisitWith, Visitor};
use boa_engine::host::with_room_for_source;
use boa_engine::interner::{Interner, Sym};
use boa_engine::parser::{Parser, Source};
use rustc_hash::FxHashMap;

use super::super::compile::COMMONJS_PARAMETERS;
use super::super::source::without_hashbang;
use super::shapes::{
    closing, is_word, member, only_returns_a_name, openings, starts_with_word, statements, string_literal,
};

#[derive(Debug, Default, PartialEq)]
pub(super) struct ExportNames {
    pub names: Vec<String>,
    /// Specifiers of the modules whose exports are passed on whole.
    pub(crate) reexports: Vec<String>,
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
    let mut scanner = Scanner {
        interner: &interner,
        found: ExportNames::default(),
        required: FxHashMap::default(),
        depth: 0,
    };
    let ControlFlow::Continue(()) = body.visit_with(&mut scanner);
    Some(scanner.found)
}

struct Scanner<'a> {
    interner: &'a Interner,
    found: ExportNames,
    /// Variables initialised by `require`, with the specifier.
    required: FxHashMap<Sym, String>,
    /// Above zero inside brackets of any kind, where the re-exports of compilers do not count.
    depth: usize,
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
        let Expression::PropertyAccess(PropertyAccess::Simple(access)) = expression else { return None };
        let is_named =
            matches!(access.field(), PropertyAccessField::Const(key) if self.spells(key.sym(), name));
        is_named.then(|| access.target())
    }

    fn is_member(&self, expression: &Expression, object: &str, name: &str) -> bool {
        self.owner(expression, name).is_some_and(|owner| self.is_variable(owner, object))
    }

    fn is_exports(&self, expression: &Expression) -> bool {
        self.is_variable(expression, "exports") || self.is_member(expression, "module", "exports")
    }

    fn is_string(&self, expression: &Expression, text: &str) -> bool {
        string_literal(expression).is_some_and(|string| self.spells(string, text))
    }

    /// The specifier, if `expression` opens with `require("specifier")`.
    fn required_by(&self, expression: &Expression) -> Option<String> {
        openings(expression).find_map(|part| {
            let Expression::Call(call) = part else { return None };
            let [specifier] = call.args() else { return None };
            let specifier =
                string_literal(specifier).filter(|_| self.is_variable(call.function(), "require"));
            specifier.map(|specifier| self.text(specifier))
        })
    }

    fn add_name(&mut self, name: Sym) {
        // A name with a lone surrogate has no UTF-8 form, and cannot be imported.
        self.found.names.extend(self.interner.resolve_expect(name).utf8().map(str::to_owned));
    }

    /// `target = value`. Node looks no further than the first `=`, so a comparison counts too.
    fn scan_assignment(&mut self, target: &PropertyAccess, value: Option<&Expression>) {
        let Some((object, key, is_dotted)) = member(target) else { return };
        if self.is_exports(object) {
            self.add_name(key);
        } else if is_dotted && self.is_variable(object, "module") && self.spells(key, "exports") {
            // Only the last assignment's re-exports count.
            self.found.reexports = value.and_then(|value| self.required_by(value)).into_iter().collect();
            if let Some(Expression::ObjectLiteral(literal)) = value.and_then(|value| openings(value).last()) {
                self.scan_literal(literal);
            }
        }
    }

    /// `module.exports = { a, b: c, ...require("d") }`. As on Node, the first other form ends the search.
    fn scan_literal(&mut self, literal: &ObjectLiteral) {
        for property in literal.properties() {
            let (name, goes_on) = match property {
                PropertyDefinition::IdentifierReference(name) => (Some(*name), true),
                PropertyDefinition::Property(name, value) => {
                    let name = name.literal().filter(|_| starts_with_word(value));
                    self.found.reexports.extend(name.and_then(|_| self.required_by(value)));
                    (name, name.is_some() && is_word(value))
                }
                PropertyDefinition::MethodDefinition(method) => {
                    let is_plain = method.kind() == MethodDefinitionKind::Ordinary;
                    (method.name().literal().filter(|_| is_plain), false)
                }
                PropertyDefinition::SpreadObject(value) => {
                    let specifier = self.required_by(value);
                    let is_whole = specifier.is_some() && openings(value).count() == 2;
                    self.found.reexports.extend(specifier);
                    (None, is_whole || is_word(value))
                }
                PropertyDefinition::CoverInitializedName(..) => (None, false),
            };
            if let Some(name) = name {
                self.add_name(name.sym());
            }
            if !goes_on {
                break;
            }
        }
    }

    /// Whether a property descriptor has a value, or a getter too simple to have effects.
    fn is_safe_to_read(&self, descriptor: &Expression) -> bool {
        let Expression::ObjectLiteral(descriptor) = descriptor else { return false };
        let is = |name: &PropertyName, word| name.literal().is_some_and(|name| self.spells(name.sym(), word));
        let properties = match descriptor.properties() {
            [PropertyDefinition::Property(name, Expression::Literal(value)), rest @ ..]
                if is(name, "enumerable") && matches!(value.kind(), LiteralKind::Bool(true)) =>
            {
                rest
            }
            all => all,
        };
        match properties {
            [PropertyDefinition::Property(name, _), ..] if is(name, "value") => true,
            [PropertyDefinition::Property(name, Expression::FunctionExpression(getter))] => {
                is(name, "get") && only_returns_a_name(getter.body())
            }
            [PropertyDefinition::MethodDefinition(getter)] => {
                is(getter.name(), "get") && only_returns_a_name(getter.body())
            }
            _ => false,
        }
    }

    /// Whether `callback` is what Babel and Rollup write for `export *`: it skips `default`, and copies the rest.
    fn copies_exports(&self, callback: &Expression) -> bool {
        let Expression::FunctionExpression(function) = callback else { return false };
        let Some(Statement::If(guard)) = statements(function.body()).next() else { return false };
        let compares = |part: &Expression, operator, name| {
            matches!(part, Expression::Binary(test)
                if test.op() == BinaryOp::Relational(operator) && self.is_string(test.rhs(), name))
        };
        let skips_default = match guard.cond() {
            Expression::Binary(either) if compares(either.lhs(), RelationalOp::StrictEqual, "default") => {
                compares(either.rhs(), RelationalOp::StrictEqual, "__esModule")
            }
            test => openings(test).any(|part| compares(part, RelationalOp::StrictNotEqual, "default")),
        };
        skips_default && MentionsExports(self).visit_expression(callback).is_break()
    }

    fn scan_call(&mut self, call: &Call) -> Option<()> {
        let callee = call.function();
        let first = call.args().first()?;
        let is_helper = |name| self.is_variable(callee, name) || self.owner(callee, name).is_some();
        if self.is_member(callee, "Object", "defineProperty") && self.is_exports(first) {
            if self.is_safe_to_read(call.args().get(2)?) {
                self.add_name(string_literal(call.args().get(1)?)?);
            }
        } else if self.depth > 0 {
            return None;
        } else if is_helper("__exportStar") || is_helper("__export") {
            // TypeScript's `export *`.
            self.found.reexports.push(self.required_by(first)?);
        } else if let Expression::Call(keys) = self.owner(callee, "forEach")? {
            let Expression::Identifier(variable) = keys.args().first()? else { return None };
            if self.is_member(keys.function(), "Object", "keys") && self.copies_exports(first) {
                self.found.reexports.push(self.required.get(&variable.sym())?.clone());
            }
        }
        Some(())
    }

    fn visit_nested(&mut self, node: &impl VisitWith) -> ControlFlow<Infallible> {
        self.depth += 1;
        node.visit_with(self)?;
        self.depth -= 1;
        ControlFlow::Continue(())
    }
}

impl<'ast> Visitor<'ast> for Scanner<'_> {
    type BreakTy = Infallible;

    fn visit_assign(&mut self, node: &'ast Assign) -> ControlFlow<Infallible> {
        if let (AssignOp::Assign, AssignTarget::Access(target)) = (node.op(), node.lhs()) {
            self.scan_assignment(target, Some(node.rhs()));
        }
        node.visit_with(self)
    }

    fn visit_binary(&mut self, node: &'ast Binary) -> ControlFlow<Infallible> {
        if matches!(node.op(), BinaryOp::Relational(RelationalOp::Equal | RelationalOp::StrictEqual))
            && let Expression::PropertyAccess(target) = closing(node.lhs())
        {
            self.scan_assignment(target, None);
        }
        node.visit_with(self)
    }

    fn visit_call(&mut self, node: &'ast Call) -> ControlFlow<Infallible> {
        self.scan_call(node);
        self.visit_nested(node)
    }

    fn visit_variable_list(&mut self, node: &'ast VariableList) -> ControlFlow<Infallible> {
        if let Some(first) = node.as_ref().first().filter(|_| self.depth == 0)
            && let (Binding::Identifier(name), Some(value)) = (first.binding(), first.init())
        {
            let wrapped = match value {
                Expression::Call(call) if self.is_variable(call.function(), "_interopRequireWildcard") => {
                    call.args().first()
                }
                _ => None,
            };
            self.required
                .extend(self.required_by(wrapped.unwrap_or(value)).map(|specifier| (name.sym(), specifier)));
        }
        node.visit_with(self)
    }

    fn visit_block(&mut self, node: &'ast Block) -> ControlFlow<Infallible> {
        self.visit_nested(node)
    }

    fn visit_function_body(&mut self, node: &'ast FunctionBody) -> ControlFlow<Infallible> {
        self.visit_nested(node)
    }

    fn visit_parenthesized(&mut self, node: &'ast Parenthesized) -> ControlFlow<Infallible> {
        self.visit_nested(node)
    }
}

struct MentionsExports<'s, 'a>(&'s Scanner<'a>);

impl<'ast> Visitor<'ast> for MentionsExports<'_, '_> {
    type BreakTy = ();

    fn visit_expression(&mut self, node: &'ast Expression) -> ControlFlow<()> {
        if self.0.is_exports(node) { ControlFlow::Break(()) } else { node.visit_with(self) }
    }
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
        let copied = "var _a = require('a'); Object.keys(_a).forEach(function (k) { if (k !== 'default') exports[k] = _a[k] })";
        assert_eq!(reexports(copied), ["a"]);
        assert!(reexports("var _a = require('a'); Object.keys(_a).forEach(log)").is_empty());
    }

    #[test]
    fn refuses_module_syntax() {
        assert_eq!(scan("export const a = 1"), None);
    }
}
