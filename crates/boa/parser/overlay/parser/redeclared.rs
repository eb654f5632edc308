//! The error for a name that is declared twice in one scope, placed at the second declaration.

use std::{convert::Infallible, mem, ops::ControlFlow};

use boa_ast::{
    Declaration, Expression, Span, Spanned, Statement,
    declaration::{ImportDeclaration, VarDeclaration, VariableList},
    expression::Identifier,
    property::PropertyName,
    visitor::{VisitWith, Visitor},
};
use boa_interner::{Interner, Sym};

use crate::Error;

pub(super) fn redeclared(name: Sym, scope: &impl VisitWith, interner: &Interner) -> Error {
    let mut search = Search { name, found: Vec::new(), is_nested: false, is_declaring: false };
    _ = scope.visit_with(&mut search);
    // With only one in the body, the first declaration is a parameter.
    let position = search.found.iter().take(2).next_back().map(|span| span.start()).unwrap_or_default();
    Error::general(
        format!("Identifier '{}' has already been declared", interner.resolve_expect(name)),
        position,
    )
}

struct Search {
    name: Sym,
    found: Vec<Span>,
    /// Inside a statement, from which only a `var` reaches the scope.
    is_nested: bool,
    is_declaring: bool,
}

type Flow = ControlFlow<Infallible>;

impl Search {
    fn declaring_name(&mut self, name: Identifier) -> Flow {
        self.found.extend((name.sym() == self.name).then(|| name.span()));
        Flow::Continue(())
    }

    fn declaring(&mut self, node: &impl VisitWith) -> Flow {
        self.is_declaring = true;
        let flow = node.visit_with(self);
        self.is_declaring = false;
        flow
    }
}

impl<'ast> Visitor<'ast> for Search {
    type BreakTy = Infallible;

    fn visit_identifier(&mut self, node: &'ast Identifier) -> Flow {
        if self.is_declaring { self.declaring_name(*node) } else { Flow::Continue(()) }
    }

    fn visit_expression(&mut self, _: &'ast Expression) -> Flow {
        Flow::Continue(())
    }

    fn visit_property_name(&mut self, _: &'ast PropertyName) -> Flow {
        Flow::Continue(())
    }

    fn visit_statement(&mut self, node: &'ast Statement) -> Flow {
        let was_nested = mem::replace(&mut self.is_nested, true);
        let flow = node.visit_with(self);
        self.is_nested = was_nested;
        flow
    }

    fn visit_var_declaration(&mut self, node: &'ast VarDeclaration) -> Flow {
        self.declaring(node)
    }

    fn visit_variable_list(&mut self, node: &'ast VariableList) -> Flow {
        if self.is_nested && !self.is_declaring { Flow::Continue(()) } else { self.declaring(node) }
    }

    fn visit_import_declaration(&mut self, node: &'ast ImportDeclaration) -> Flow {
        self.declaring(node)
    }

    fn visit_declaration(&mut self, node: &'ast Declaration) -> Flow {
        match node {
            _ if self.is_nested => Flow::Continue(()),
            Declaration::FunctionDeclaration(function) => self.declaring_name(function.name()),
            Declaration::GeneratorDeclaration(function) => self.declaring_name(function.name()),
            Declaration::AsyncFunctionDeclaration(function) => self.declaring_name(function.name()),
            Declaration::AsyncGeneratorDeclaration(function) => self.declaring_name(function.name()),
            Declaration::ClassDeclaration(class) => self.declaring_name(class.name()),
            Declaration::Lexical(names) => names.visit_with(self),
        }
    }
}
