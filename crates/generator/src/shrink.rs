//! Cuts a program down to the part that matters.

use anyhow::Result;

use crate::grammar::{Grammar, Piece};
use crate::program::{Node, Program};

impl<'a> Program<'a> {
    /// Makes the program shorter for as long as `still_matters` accepts the shorter source.
    ///
    /// A rule's text is dropped, or replaced by other text of that rule, so the guards that end a program stay in it.
    pub fn shrink(
        &mut self,
        grammar: &Grammar,
        mut still_matters: impl FnMut(&str) -> Result<bool>,
    ) -> Result<()> {
        while self.shrink_at(&mut Vec::new(), grammar, &mut still_matters)? {}
        Ok(())
    }

    /// Returns whether anything was cut at `path`, which leads from the root through children, or below it.
    fn shrink_at(
        &mut self,
        path: &mut Vec<usize>,
        grammar: &Grammar,
        still_matters: &mut impl FnMut(&str) -> Result<bool>,
    ) -> Result<bool> {
        let mut has_shrunk = false;
        for candidate in shorter_forms(self.node(path), grammar) {
            let original = std::mem::replace(self.node(path), candidate);
            has_shrunk = still_matters(&self.to_string())?;
            if has_shrunk {
                break;
            }
            *self.node(path) = original;
        }
        for index in 0..self.node(path).children().len() {
            path.push(index);
            has_shrunk |= self.shrink_at(path, grammar, still_matters)?;
            path.pop();
        }
        Ok(has_shrunk)
    }

    fn node(&mut self, path: &[usize]) -> &mut Node<'a> {
        path.iter().fold(&mut self.root, |node, &index| &mut node.children_mut()[index])
    }
}

/// What might stand in a node's place: nothing, its rule's plainest text, or a use of the same rule inside it.
fn shorter_forms<'a>(node: &Node<'a>, grammar: &Grammar) -> Vec<Node<'a>> {
    let &Node::Rule { name, is_optional, .. } = node else { return Vec::new() };
    let mut forms: Vec<Vec<Node>> = Vec::new();
    if is_optional {
        forms.push(Vec::new());
    }
    if let Some(rule) = grammar.rules.get(name) {
        if let Some([Piece::Text(text)]) = rule.choices.first().map(|choice| &choice.pieces[..]) {
            forms.push(vec![Node::Text(text.clone())]);
        }
        collect_nested(node, name, &mut forms);
    }
    let length = node.to_string().len();
    let forms = forms.into_iter().map(|children| Node::Rule { name, is_optional, children });
    forms.filter(|form| form.to_string().len() < length).collect()
}

fn collect_nested<'a>(node: &Node<'a>, rule: &str, forms: &mut Vec<Vec<Node<'a>>>) {
    for child in node.children() {
        if matches!(child, Node::Rule { name, .. } if *name == rule) {
            forms.push(child.children().to_vec());
        }
        collect_nested(child, rule, forms);
    }
}

#[cfg(test)]
mod tests {
    use crate::Grammar;

    #[test]
    fn a_program_shrinks_to_what_is_asked_for() {
        let grammar = Grammar::read().unwrap();
        let mut programs = (0..).map(|seed| grammar.program(seed));
        let mut program = programs.find(|program| program.to_string().contains("switch (")).unwrap();
        let length = program.to_string().len();
        program.shrink(&grammar, |source| Ok(source.contains("switch ("))).unwrap();
        let source = program.to_string();
        assert!(source.contains("switch (") && source.len() < length / 4, "{source}");
    }
}
