//! What the top level of a module consists of, for a REPL.

use boa_string::JsString;

use crate::limits::{Guard, too_large, with_stack};
use crate::names::{Name, Names};
use crate::parser::{Parsed, Parser};
use crate::tree::Kind;
use crate::{Error, Interrupt};

/// The top level of a module.
#[derive(Debug, PartialEq, Eq)]
pub struct Summary {
    /// The names that it declares, each once, with those of a `var` in a block.
    pub names: Vec<String>,
    /// How many statements it has. Empty ones, imports and lists of exports do not count.
    pub statement_count: usize,
    /// Whether the last of those is an expression.
    pub ends_in_expression: bool,
}

/// Checks a module, and describes it without compiling it.
pub fn summarize_module(source: &str, interrupt: Interrupt<'_>) -> Result<Summary, Error> {
    if i32::try_from(source.len()).is_err() {
        return Err(*too_large());
    }
    let (text, mut names, mut guard) = (JsString::from(source), Names::new(), Guard::new(interrupt));
    let Parsed { tree, root, .. } =
        with_stack(|| Parser::new(text.as_str(), true, &mut names, &mut guard).module())
            .map_err(|error| *error)?;
    let body = tree.function(root).body.unwrap_or_default();
    let declared = tree.scope(body.scope).iter().filter(|variable| {
        (variable.kind.is_lexical() || variable.kind.is_var()) && variable.name != Name::DEFAULT_EXPORT
    });
    let mut statements =
        tree[body.statements].iter().map(|&id| tree[id].kind).filter(|kind| !matches!(kind, Kind::Empty));
    Ok(Summary {
        names: declared.map(|variable| names.show(variable.name)).collect(),
        statement_count: statements.clone().count(),
        ends_in_expression: matches!(statements.next_back(), Some(Kind::Expression(_))),
    })
}

#[cfg(test)]
mod tests {
    use super::{Summary, summarize_module};

    fn summary(source: &str) -> Summary {
        summarize_module(source, &mut || false).unwrap()
    }

    #[test]
    fn lists_the_names_of_the_top_level() {
        let source = "const { a, x: [b] } = await this; class c {} function d(x) { var y }
            { let z; function w() {} var e } for (var e, f;;); try {} catch (v) {}";
        assert_eq!(summary(source).names, ["a", "b", "c", "d", "e", "f"]);
    }

    #[test]
    fn counts_statements_that_are_not_empty() {
        for (source, count, ends_in_expression) in [
            (";;", 0, false),
            ("'a'", 1, true),
            ("let a, b;; await a;;", 2, true),
            ("a; { b }", 2, false),
            ("a; function b() {} class c {}", 3, false),
        ] {
            let found = summary(source);
            assert_eq!((found.statement_count, found.ends_in_expression), (count, ends_in_expression));
        }
        assert!(summarize_module("return", &mut || false).is_err());
    }
}
