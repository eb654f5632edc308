//! Finds the functions in blocks that sloppy code also declares as `var`s.

use std::{convert::Infallible, ops::ControlFlow};

use boa_interner::Sym;

use super::{bound_names, lexically_declared_names};
use crate::{
    Declaration, Expression, Statement, StatementList, StatementListItem,
    declaration::Binding,
    statement::{
        Block, Catch, LabelledItem,
        iteration::{ForLoopInitializer, IterableLoopInitializer},
    },
    visitor::{NodeRef, VisitWith, Visitor},
};

/// The names of the functions in a body's blocks for which a `var` in the same place would be no error.
///
/// The caller checks them against the declarations at the top of the body.
#[must_use]
pub fn annex_b_function_declarations_names<'a, N>(node: &'a N) -> Vec<Sym>
where
    &'a N: Into<NodeRef<'a>>,
{
    let mut search = Search::default();
    _ = search.visit(node.into());
    search.found
}

#[derive(Default)]
struct Search {
    /// What the enclosing statements declare.
    taken: Vec<Sym>,
    found: Vec<Sym>,
}

impl Search {
    fn within(&mut self, declared: Vec<Sym>, node: &impl VisitWith) -> ControlFlow<Infallible> {
        let outer = self.taken.len();
        self.taken.extend(declared);
        node.visit_with(self)?;
        self.taken.truncate(outer);
        ControlFlow::Continue(())
    }

    fn add_functions(&mut self, list: &StatementList) {
        for item in list.statements() {
            if let StatementListItem::Declaration(declaration) = item
                && let Declaration::FunctionDeclaration(function) = &**declaration
                && !self.taken.contains(&function.name().sym())
            {
                self.found.push(function.name().sym());
            }
        }
    }
}

fn declared_by(head: &IterableLoopInitializer) -> Vec<Sym> {
    match head {
        IterableLoopInitializer::Let(binding) | IterableLoopInitializer::Const(binding) => {
            bound_names(binding)
        }
        _ => Vec::new(),
    }
}

impl<'ast> Visitor<'ast> for Search {
    type BreakTy = Infallible;

    fn visit_statement(&mut self, node: &'ast Statement) -> ControlFlow<Infallible> {
        let declared = match node {
            Statement::Switch(switch) => {
                for case in switch.cases() {
                    self.add_functions(case.body());
                }
                lexically_declared_names(switch)
            }
            Statement::ForLoop(each) => match each.init() {
                Some(ForLoopInitializer::Lexical(head)) => bound_names(head.declaration()),
                _ => Vec::new(),
            },
            Statement::ForInLoop(each) => declared_by(each.initializer()),
            Statement::ForOfLoop(each) => declared_by(each.initializer()),
            _ => Vec::new(),
        };
        self.within(declared, node)
    }

    fn visit_block(&mut self, node: &'ast Block) -> ControlFlow<Infallible> {
        self.add_functions(node.statement_list());
        self.within(lexically_declared_names(node.statement_list()), node)
    }

    /// A `var` may repeat a plain parameter of `catch`, but no name in a pattern.
    fn visit_catch(&mut self, node: &'ast Catch) -> ControlFlow<Infallible> {
        match node.parameter() {
            Some(Binding::Pattern(pattern)) => self.within(bound_names(pattern), node),
            _ => node.visit_with(self),
        }
    }

    fn visit_labelled_item(&mut self, node: &'ast LabelledItem) -> ControlFlow<Infallible> {
        match node {
            LabelledItem::Statement(statement) => self.visit_statement(statement),
            LabelledItem::FunctionDeclaration(_) => ControlFlow::Continue(()),
        }
    }

    fn visit_declaration(&mut self, _: &'ast Declaration) -> ControlFlow<Infallible> {
        ControlFlow::Continue(())
    }

    fn visit_expression(&mut self, _: &'ast Expression) -> ControlFlow<Infallible> {
        ControlFlow::Continue(())
    }
}
