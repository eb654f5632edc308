//! What the top level of a REPL's input consists of. That is a script in which `await` is an operator.

use std::ops::Range;

use boa_string::JsString;

use crate::limits::{Guard, too_large, with_stack};
use crate::names::Names;
use crate::parser::{Parsed, Parser};
use crate::tree::{Id, Kind, Tree, VariableKind};
use crate::{Error, Interrupt};

/// The top level of an input.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// Whether it awaits outside any function.
    pub awaits: bool,
    /// The global names that it declares with `let`, `const` or `class`.
    pub lexicals: Vec<String>,
    /// Those that it declares with `var` or `function`.
    pub variables: Vec<String>,
    /// The offsets of the statements that declare those names, and of a last expression, in order.
    pub parts: Vec<(Part, Range<u32>)>,
}

/// A part of an input that concerns the global scope, or the input's value.
#[derive(Debug, PartialEq, Eq)]
pub enum Part {
    /// A declaration with `var`, `let` or `const`, without its semicolon.
    Variables,
    /// The `var` and its target in the head of a `for…in` or a `for…of`.
    LoopVariable,
    /// A class with this name.
    Class(String),
    /// A function with this name, at the top level.
    Function(String),
    /// A function with this name in a block, which sloppy code also assigns to a global.
    BlockFunction(String),
    /// The expression that is the last statement, with its semicolon if it has one.
    Value,
}

/// Why an input has no summary.
#[derive(Debug)]
pub struct Refusal {
    /// What is wrong.
    pub error: Error,
    /// Whether the parser had read every token by then.
    pub is_at_end: bool,
}

/// Checks an input, and describes it without compiling it.
pub fn summarize_input(text: &JsString, interrupt: Interrupt<'_>) -> Result<Summary, Refusal> {
    if i32::try_from(text.len()).is_err() {
        return Err(Refusal { error: *too_large(), is_at_end: false });
    }
    let (mut names, mut guard, mut is_at_end) = (Names::new(), Guard::new(interrupt), false);
    let parsed =
        with_stack(|| Parser::new(text.as_str(), false, &mut names, &mut guard).input(&mut is_at_end));
    let Parsed { tree, root, .. } = parsed.map_err(|error| Refusal { error: *error, is_at_end })?;
    let top = tree.function(root);
    let body = top.body.unwrap_or_default();
    let declared = |is_wanted: fn(VariableKind) -> bool| -> Vec<String> {
        let variables = tree.scope(body.scope).iter().filter(|variable| is_wanted(variable.kind));
        variables.map(|variable| names.show(variable.name)).collect()
    };
    Ok(Summary {
        awaits: top.record.is_async,
        lexicals: declared(VariableKind::is_lexical),
        variables: declared(VariableKind::is_var),
        parts: find_parts(&tree, &tree[body.statements], &names),
    })
}

fn find_parts(tree: &Tree, statements: &[Id], names: &Names) -> Vec<(Part, Range<u32>)> {
    let mut parts = Vec::new();
    let mut add = |part: Part, id: Id| parts.push((part, tree[id].span.start..tree[id].span.end));
    let is_var = |id: Id| matches!(tree[id].kind, Kind::Declaration { kind: VariableKind::Var, .. });
    let mut nested = Vec::new();
    for &id in statements {
        match tree[id].kind {
            Kind::Declaration { declarators, .. } => {
                let first = tree[tree[declarators][0]];
                // A class has no keyword in front of its one declarator.
                if first.span.start == tree[id].span.start
                    && let Kind::Declarator { target, .. } = first.kind
                    && let Kind::Identifier(name) = tree[target].kind
                {
                    add(Part::Class(names.show(name)), id);
                } else {
                    add(Part::Variables, id);
                }
            }
            Kind::FunctionDeclaration { name, .. } => add(Part::Function(names.show(name)), id),
            _ => nested.push(id),
        }
    }
    while let Some(id) = nested.pop() {
        match tree[id].kind {
            Kind::Declaration { kind: VariableKind::Var, .. } => add(Part::Variables, id),
            Kind::FunctionDeclaration { name, is_hoisted: true, .. } => {
                add(Part::BlockFunction(names.show(name)), id);
            }
            Kind::ForEach { target, body, .. } => {
                if is_var(target) {
                    add(Part::LoopVariable, target);
                }
                nested.push(body);
            }
            Kind::Block { body: list, .. }
            | Kind::Case { body: list, .. }
            | Kind::Switch { cases: list, .. } => {
                nested.extend_from_slice(&tree[list]);
            }
            Kind::If { then, otherwise, .. } => nested.extend(otherwise.into_iter().chain([then])),
            Kind::For { first, rest, .. } => nested.extend([first, rest]),
            Kind::Try { block, handler, finalizer } => {
                nested.extend([Some(block), handler, finalizer].into_iter().flatten());
            }
            Kind::DoWhile { body, .. }
            | Kind::Loop { body, .. }
            | Kind::Labeled { body, .. }
            | Kind::Catch { body, .. }
            | Kind::With { body, .. } => nested.push(body),
            _ => {}
        }
    }
    let last = statements.iter().rfind(|&&id| !matches!(tree[id].kind, Kind::Empty));
    if let Some(&id) = last.filter(|&&id| matches!(tree[id].kind, Kind::Expression(_))) {
        add(Part::Value, id);
    }
    parts.sort_by_key(|(_, range)| range.start);
    parts
}

#[cfg(test)]
mod tests {
    use super::{Part, Refusal, Summary, summarize_input};

    fn summary(source: &str) -> Result<Summary, Refusal> {
        summarize_input(&source.into(), &mut || false)
    }

    #[test]
    fn lists_the_global_names() {
        let source = "const { a, x: [b] } = await this; class c {} function d(x) { var y }
            { let z; var e } for (var e, f;;); try {} catch (v) {}";
        let found = summary(source).unwrap();
        assert!(found.awaits);
        assert_eq!(found.lexicals, ["a", "b", "c"]);
        assert_eq!(found.variables, ["d", "e", "f"]);
    }

    #[test]
    fn finds_what_declares_them() {
        let source = "class A {} for (var b of c) { let d; var e = 1; } (f);;";
        let parts = summary(source).unwrap().parts.into_iter();
        let found: Vec<_> =
            parts.map(|(part, range)| (part, &source[range.start as usize..range.end as usize])).collect();
        let expected = [
            (Part::Class("A".into()), "class A {}"),
            (Part::LoopVariable, "var b"),
            (Part::Variables, "var e = 1"),
            (Part::Value, "(f);"),
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn says_whether_the_input_ran_out() {
        assert!(summary("f(await 1").unwrap_err().is_at_end);
        assert!(!summary("f(1 2)").unwrap_err().is_at_end);
        assert!(!summary("async () => await 1").unwrap().awaits);
    }
}
