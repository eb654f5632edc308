//! Gives the variables of a scope their registers and slots.

use std::rc::Rc;

use hashbrown::HashMap;

use super::Compiler;
use crate::bytecode::{Reg, Run};
use crate::debug_info::RegisterVariable;
use crate::limits::Fallible;
use crate::names::Name;
use crate::static_scope::{Member, StaticScope};
use crate::tree::{Scope, Span, Variable, VariableKind};
use crate::{Kind as FunctionKind, ScopeRole};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Location {
    Register(Reg),
    /// The function's own scopes have levels from 1 up, and those around it from 0 down.
    Slot {
        level: i32,
        index: u32,
    },
    Import(u32),
    /// Nothing reads it.
    Unused,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Binding {
    pub(super) location: Location,
    pub(super) kind: VariableKind,
    pub(super) may_be_hole: bool,
    /// Where it is known not to be.
    pub(super) ready: Span,
    /// Where it is declared, if that is in this function.
    pub(super) declared_at: u32,
    pub(super) is_used_early: bool,
}

pub(super) struct Local {
    pub(super) name: Name,
    pub(super) binding: Binding,
    pub(super) shadowed: Option<usize>,
}

#[derive(Default)]
pub(super) struct Scopes {
    pub(super) locals: Vec<Local>,
    pub(super) innermost: HashMap<Name, usize>,
    /// Those of `locals` that hold an object whose properties are variables.
    pub(super) objects: Vec<usize>,
    /// What looking outside the function has found.
    pub(super) outer: HashMap<Name, Option<Binding>>,
    /// How many scopes the function has pushed.
    pub(super) level: u32,
    /// The registers that already hold the values of some variables of the next scope.
    pub(super) homes: HashMap<Name, Reg>,
    /// Whether the next scope has parameters that are not simple.
    pub(super) has_late_parameters: bool,
    /// Whether a statement has begun, so that the next scope is a block's.
    pub(super) is_in_body: bool,
}

/// What leaving a scope must undo.
pub(super) struct Entered {
    locals: usize,
    height: usize,
    address: u32,
    was_dynamic: bool,
    role: ScopeRole,
    pub(super) has_slots: bool,
}

/// The slots of a scope.
#[derive(Default)]
pub(super) struct Layout {
    pub(super) len: u32,
    pub(super) holes: u32,
}

pub(super) fn hidden_variable(name: Name) -> Variable {
    let (kind, span) = (VariableKind::Hidden, Span::default());
    Variable { name, kind, span, ready: span, is_used: true, is_used_early: false, is_captured: true }
}

impl Compiler<'_, '_> {
    fn may_be_hole(&self, variable: &Variable) -> bool {
        match variable.kind {
            VariableKind::Hidden => {
                variable.name == Name::THIS && self.record.kind == FunctionKind::DerivedConstructor
            }
            VariableKind::Parameter => self.scopes.has_late_parameters && variable.is_used_early,
            kind => kind.has_dead_zone() && variable.is_used_early,
        }
    }

    /// Where a variable goes, if that is not a slot. `room` counts the registers that are left for variables.
    fn location_outside_scope(&mut self, variable: &Variable, room: &mut usize) -> Option<Location> {
        let Variable { name, kind, is_used, is_captured, .. } = *variable;
        let home = self.scopes.homes.get(&name).filter(|_| !self.may_be_hole(variable) || name == Name::THIS);
        // A `var` may copy a parameter, and Annex B a function, without naming it.
        let is_needed = is_used
            || matches!(kind, VariableKind::Parameter | VariableKind::Hidden)
            || (matches!(kind, VariableKind::BlockFunction { .. }) && !self.is_strict());
        match home.copied() {
            _ if is_captured => None,
            Some(home) => {
                self.code.set_temporary(home, false);
                Some(Location::Register(home))
            }
            None if !is_needed => Some(Location::Unused),
            None => {
                *room = room.checked_sub(1)?;
                Some(Location::Register(self.code.variable()))
            }
        }
    }

    /// Finds each variable a place, with the slots at `level`.
    pub(super) fn lay_out(&mut self, variables: &[Variable], level: u32) -> (Layout, Vec<Member>) {
        let (mut room, mut imports) = (self.code.room_for_variables(), 0);
        let mut located: Vec<_> = variables
            .iter()
            .map(|variable| match variable.kind {
                VariableKind::Import => {
                    imports += 1;
                    (variable, Some(Location::Import(imports - 1)))
                }
                _ => (variable, self.location_outside_scope(variable, &mut room)),
            })
            .collect();
        // What `eval` declares hides a function's own name, and nothing else of the scope.
        located.sort_by_key(|(variable, _)| {
            (variable.kind != VariableKind::Callee, variable.name != Name::VARIABLES)
        });
        let holes = located
            .iter()
            .filter(|(variable, location)| location.is_none() && self.may_be_hole(variable))
            .count() as u32;
        let (mut layout, mut members, mut next_hole) = (Layout { len: holes, holes }, Vec::new(), 0);
        for (variable, location) in located {
            let Variable { name, kind, ready, is_used_early, .. } = *variable;
            let may_be_hole = self.may_be_hole(variable);
            let mut location = location.unwrap_or_else(|| {
                let next = if may_be_hole { &mut next_hole } else { &mut layout.len };
                let index = *next;
                *next += if matches!(kind, VariableKind::PrivateMethod { .. }) { 3 } else { 1 };
                Location::Slot { level: level as i32, index }
            });
            if let Location::Slot { index, .. } | Location::Import(index) = location {
                members.push(Member { name, kind, index, may_be_hole });
            }
            if name == Name::THIS && !may_be_hole {
                // It never changes, so only inner functions need the slot.
                location = Location::Register(Reg::THIS);
            }
            let binding = Binding {
                location,
                kind,
                may_be_hole,
                ready,
                declared_at: variable.span.start,
                is_used_early,
            };
            let shadowed = self.scopes.innermost.insert(name, self.scopes.locals.len());
            if name == Name::VARIABLES || name == Name::WITH {
                self.scopes.objects.push(self.scopes.locals.len());
                self.place.is_dynamic = true;
            }
            self.scopes.locals.push(Local { name, binding, shadowed });
        }
        (layout, members)
    }

    /// Makes the slots known to inner functions.
    pub(super) fn push_static_scope(&mut self, mut members: Vec<Member>, role: ScopeRole) {
        members.sort_unstable_by_key(|member| member.name);
        self.place.scope = Some(Rc::new(StaticScope {
            parent: self.place.scope.take(),
            source: self.source.clone(),
            members: members.into(),
            has_only_parameters: self.scopes.has_late_parameters,
            role,
            owner: self.function.name(),
        }));
    }

    /// Gives the variables from `first` on the values that they start with, where a use could tell.
    pub(super) fn start_variables(&mut self, first: usize) {
        let mut undefined = Run { first: Reg(0), len: 0 };
        for index in first..self.scopes.locals.len() {
            let Local { name, binding, .. } = self.scopes.locals[index];
            let is_var = matches!(binding.kind, VariableKind::Var | VariableKind::HoistedVar);
            match binding.location {
                _ if name == Name::VARIABLES => self.with_temporaries(|this| {
                    let dst = this.code.temporary();
                    emit!(this, NewVariables { dst });
                    this.store(binding, dst);
                }),
                Location::Register(dst) if binding.may_be_hole && dst != Reg::THIS => {
                    emit!(self, LoadHole { dst })
                }
                Location::Register(register) if is_var && binding.is_used_early => {
                    if { undefined.first }.0 + undefined.len != register.0 {
                        self.clear(undefined);
                        undefined = Run { first: register, len: 0 };
                    }
                    undefined.len += 1;
                }
                _ => {}
            }
        }
        self.clear(undefined);
    }

    fn clear(&mut self, registers: Run) {
        match registers.len {
            0 => {}
            1 => emit!(self, LoadUndefined { dst: registers.first }),
            _ => emit!(self, Clear { registers }),
        }
    }

    pub(super) fn enter_scope(&mut self, variables: &[Variable]) -> Entered {
        let role = match variables {
            [Variable { kind: VariableKind::Caught, .. }] => ScopeRole::Catch,
            _ if self.scopes.is_in_body => ScopeRole::Block,
            _ => ScopeRole::Function,
        };
        let mut entered = Entered {
            role,
            locals: self.scopes.locals.len(),
            height: self.code.height(),
            address: self.code.address(),
            was_dynamic: self.place.is_dynamic,
            has_slots: false,
        };
        if !variables.is_empty() {
            let (Layout { len, holes }, members) = self.lay_out(variables, self.scopes.level + 1);
            if len > 0 {
                entered.has_slots = true;
                self.scopes.level += 1;
                self.code.is_too_large |= self.scopes.level > u16::MAX.into();
                emit!(self, PushScope { len, holes });
                entered.address = self.code.address();
                for member in members.iter().filter(|member| !member.may_be_hole) {
                    if let Some(&src) = self.scopes.homes.get(&member.name) {
                        emit!(
                            self,
                            SetScoped { slot: self.slot(self.scopes.level as i32, member.index), src }
                        );
                    }
                }
                self.push_static_scope(members, role);
            }
            self.start_variables(entered.locals);
        }
        self.scopes.homes = HashMap::new();
        self.scopes.has_late_parameters = false;
        entered
    }

    /// Tells debuggers of the variables from `first` on, whose scope has run from `start` to here.
    pub(super) fn note_register_variables(&mut self, first: usize, start: u32, role: ScopeRole) {
        for &Local { name, binding, .. } in &self.scopes.locals[first..] {
            if let Location::Register(register) = binding.location
                && binding.kind.is_shown(name)
            {
                let starts_late = binding.kind.has_dead_zone()
                    || matches!(binding.kind, VariableKind::Var | VariableKind::HoistedVar);
                let is_stale_at_first = starts_late && !binding.is_used_early;
                self.code.register_variables.push(RegisterVariable {
                    name,
                    register,
                    addresses: start..self.code.address(),
                    ready: if is_stale_at_first { binding.ready } else { Span { start: 0, end: u32::MAX } },
                    role,
                    is_constant: binding.kind.is_constant(),
                });
            }
        }
    }

    pub(super) fn leave_scope(&mut self, entered: Entered) {
        self.note_register_variables(entered.locals, entered.address, entered.role);
        let addresses = entered.address..self.code.address();
        for Local { name, shadowed, .. } in self.scopes.locals.drain(entered.locals..).rev() {
            match shadowed {
                Some(index) => self.scopes.innermost.insert(name, index),
                None => self.scopes.innermost.remove(&name),
            };
        }
        while self.scopes.objects.pop_if(|index| *index >= entered.locals).is_some() {}
        self.place.is_dynamic = entered.was_dynamic;
        self.code.free_above(entered.height);
        if entered.has_slots
            && let Some(scope) = self.place.scope.take()
        {
            emit!(self, PopScope {});
            self.scopes.level -= 1;
            self.place.scope = scope.parent.clone();
            self.code.scopes.push((addresses, scope));
        }
    }

    /// Compiles `body` in a scope, and disposes of the scope's resources after it.
    pub(super) fn in_scope(&mut self, scope: Scope, body: impl FnOnce(&mut Self) -> Fallible) -> Fallible {
        let entered = self.enter_scope(self.tree.scope(scope));
        self.with_resources(scope, body)?;
        self.leave_scope(entered);
        Ok(())
    }

    /// The variables of the scope of a function or an initialiser. The home object is in a scope around it.
    pub(super) fn own_variables(&self, scope: Scope) -> Vec<Variable> {
        self.tree.scope(scope).iter().filter(|variable| variable.name != Name::HOME).copied().collect()
    }
}
