//! Finds out whether anything in a node is evaluated.

use std::ops::ControlFlow;

use crate::{
    Expression,
    visitor::{VisitWith, Visitor},
};

/// For a parameter, whether it has a default or a computed key at any depth.
pub(crate) fn has_expression(node: &impl VisitWith) -> bool {
    struct Search;

    impl<'ast> Visitor<'ast> for Search {
        type BreakTy = ();

        fn visit_expression(&mut self, _: &'ast Expression) -> ControlFlow<()> {
            ControlFlow::Break(())
        }
    }

    node.visit_with(&mut Search).is_break()
}
