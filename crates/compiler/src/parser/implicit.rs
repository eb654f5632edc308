//! The variables that a function has without declaring them.

use super::Parser;
use super::functions::Header;
use crate::Kind as FunctionKind;
use crate::names::Name;
use crate::tree::{Id, Kind, Span, VariableKind};

impl Parser<'_, '_> {
    pub(super) fn declare_eval_variables(&mut self) {
        if self.is_wanted(Name::VARIABLES) {
            self.add_variable(Name::VARIABLES, VariableKind::Hidden, Span::default());
        }
    }

    /// Declares those of `this`, `arguments` and the like that the function uses.
    pub(super) fn declare_implicit(&mut self, header: &mut Header, is_simple: bool) {
        self.hoist_block_functions();
        self.declare_eval_variables();
        if header.record.kind == FunctionKind::Arrow {
            return;
        }
        let is_derived = header.record.kind == FunctionKind::DerivedConstructor;
        for name in [Name::THIS, Name::NEW_TARGET, Name::FUNCTION, Name::HOME] {
            let is_possible = match name {
                Name::FUNCTION => is_derived,
                Name::HOME => header.record.kind != FunctionKind::Ordinary,
                _ => true,
            };
            if is_possible && (self.is_wanted(name) || (is_derived && name == Name::THIS)) {
                self.add_variable(name, VariableKind::Hidden, Span::default());
                header.record.uses_home |= name == Name::HOME;
            }
        }
        if !self.function.context.forbids_arguments && self.is_wanted(Name::ARGUMENTS) {
            self.declare_arguments(is_simple);
        }
        if let Some((name, span)) = header.name
            && header.binds_name
            && self.own_variable(name).is_none()
            && self.is_wanted(name)
        {
            self.add_variable(name, VariableKind::Callee, span);
        }
    }

    fn declare_arguments(&mut self, is_simple: bool) {
        if !self.function.may_change_length
            && self.own_uses(Name::ARGUMENTS) == Some(self.function.length_reads)
        {
            self.add_variable(Name::ARGUMENTS, VariableKind::ArgumentCount, Span::default());
            return;
        }
        match self.own_variable(Name::ARGUMENTS) {
            Some(variable) if matches!(variable.kind, VariableKind::Var | VariableKind::HoistedVar) => {
                variable.kind = VariableKind::Arguments;
            }
            Some(_) => return,
            None => _ = self.add_variable(Name::ARGUMENTS, VariableKind::Arguments, Span::default()),
        }
        if is_simple && !self.is_strict() {
            // The object shares the parameters' slots.
            for open in &mut self.scopes.current().variables {
                open.variable.is_captured |= open.variable.kind == VariableKind::Parameter;
            }
        }
    }

    /// Notes that a property is assigned to, deleted or called.
    pub(super) fn note_property_changed(&mut self, target: Id) {
        if let Kind::Member { object } = self.tree[target].kind {
            self.function.may_change_length |=
                matches!(self.tree[object].kind, Kind::Identifier(Name::ARGUMENTS));
        }
    }
}
