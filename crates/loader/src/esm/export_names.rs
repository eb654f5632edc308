//! Finds the names that a CommonJS module exports, without running it.
//!
//! An `import` needs them before anything is evaluated. Node looks for patterns of tokens, and so never
//! sees past the opening of an expression. These are the same patterns, with any spacing.

use std::collections::HashMap;

use coil_compiler::{CheckedBody, Token, TokenKind, Tokens};

use super::super::compile::COMMONJS_PARAMETERS;
use super::patterns::{self, attempt, eat, expect};

#[derive(Debug, Default, PartialEq)]
pub(super) struct ExportNames {
    pub names: Vec<String>,
    /// Specifiers of the modules whose exports are passed on whole.
    pub(crate) reexports: Vec<String>,
}

/// `None` if `source` is not valid CommonJS.
pub(super) fn check(source: &str) -> Option<CheckedBody<'_>> {
    let source = source.strip_prefix('\u{feff}').unwrap_or(source);
    CheckedBody::new(source, &COMMONJS_PARAMETERS, &mut || false).ok()
}

/// `None` if `source` is not valid CommonJS.
pub(super) fn scan(source: &str) -> Option<ExportNames> {
    let body = check(source)?;
    let (mut scanner, mut tokens) = (Scanner::default(), body.tokens());
    let (mut depth, mut is_property) = (0, false);
    while let Some(token) = tokens.next() {
        if token.kind == TokenKind::Word {
            if !is_property {
                scanner.scan_anywhere(token, &mut tokens.clone());
            }
            if depth == 0 {
                scanner.scan_top_level(token, &mut tokens.clone());
            }
            is_property = false;
        } else {
            depth += patterns::depth_change(token);
            is_property = token.is(".") || token.is("?.");
        }
    }
    Some(scanner.found)
}

/// Its methods get the tokens after the `first` of a pattern, and give `None` once it cannot match.
#[derive(Default)]
struct Scanner {
    found: ExportNames,
    /// Variables initialised by `require`, with the specifier.
    required: HashMap<String, String>,
}

impl Scanner {
    fn add_name(&mut self, name: Token<'_>) {
        // A name with a lone surrogate has no UTF-8 form, and cannot be imported.
        self.found.names.extend(name.value());
    }

    fn scan_anywhere(&mut self, first: Token<'_>, tokens: &mut Tokens<'_>) -> Option<()> {
        if first.is("Object") {
            self.add_name(patterns::defined_name(tokens)?);
        } else if first.is("exports") || (first.is("module") && eat(tokens, ". exports")) {
            let key = attempt(tokens, patterns::member);
            patterns::equals_sign(&mut tokens.clone())?;
            if let Some(key) = key {
                self.add_name(key);
            } else if first.is("module") {
                // Only the last assignment's re-exports count.
                self.found.reexports.clear();
                expect(tokens, "=")?;
                if eat(tokens, "{") {
                    while self.scan_property(tokens).is_some() && eat(tokens, ",") {}
                } else {
                    self.found.reexports.push(patterns::require(tokens)?);
                }
            }
        }
        Some(())
    }

    /// One of `{ a, b: c, ...require("d") }`. As on Node, the first other form ends the search.
    fn scan_property(&mut self, tokens: &mut Tokens<'_>) -> Option<()> {
        let key = tokens.next()?;
        if key.is("...") {
            match attempt(tokens, patterns::require) {
                Some(specifier) => self.found.reexports.push(specifier),
                None => _ = patterns::word(tokens)?,
            }
            return Some(());
        }
        if eat(tokens, ":") {
            self.found.reexports.extend(patterns::require(&mut tokens.clone()));
            patterns::word(tokens)?;
        } else if key.kind != TokenKind::Word || (key.is("get") && attempt(tokens, patterns::word).is_some())
        {
            return None;
        }
        self.found.names.push(key.value()?);
        Some(())
    }

    /// What compilers write for `export *`, which does not count inside brackets.
    fn scan_top_level(&mut self, first: Token<'_>, tokens: &mut Tokens<'_>) -> Option<()> {
        if first.is("var") || first.is("let") || first.is("const") {
            self.required.extend(patterns::required_variable(tokens));
        } else if first.is("__exportStar") || first.is("__export") {
            expect(tokens, "(")?;
            self.found.reexports.push(patterns::require(tokens)?);
        } else if first.is("Object") {
            self.found.reexports.push(self.required.get(&patterns::copied_variable(tokens)?)?.clone());
        }
        Some(())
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
    fn reads_an_object_literal_as_far_as_node_does() {
        let source = "module.exports = { ...require('a'), b, ...c, 'd': e, f: require('g').h, i }";
        assert_eq!(names(source), ["b", "d", "f"]);
        assert_eq!(reexports(source), ["a", "g"]);
        assert_eq!(names("module.exports = { get, a() {}, b }"), ["get", "a"]);
        assert_eq!(names("module.exports = { a, get b() {}, c }"), ["a"]);
    }

    #[test]
    fn accepts_only_getters_without_effects() {
        let define = |getter| names(&format!("Object.defineProperty(exports, 'a', {{ {getter} }})"));
        assert_eq!(define("enumerable: true, get: function get() { return b['c']; },"), ["a"]);
        assert!(define("get() { return b() }").is_empty());
    }

    #[test]
    fn passes_over_text_and_other_objects() {
        let source = "\u{feff}#!exports.a = 1\nif (x) /exports.b = '/; `exports.c = ${exports.d = 1}`; x.exports.e = 1";
        assert_eq!(names(source), ["d"]);
        assert_eq!(names(r"exports['\x61'] = exports['\ud800'] = exports.é = 1"), ["a", "é"]);
        assert!(reexports("`${__exportStar(require('a'))}`; { __exportStar(require('b')) }").is_empty());
    }

    #[test]
    fn refuses_module_syntax() {
        assert_eq!(scan("export const a = 1"), None);
        assert_eq!(scan("const require = 1"), None);
    }
}
