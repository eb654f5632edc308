//! The top level of scripts, modules and the code of `eval`, whose variables may belong to something else.

use std::rc::Rc;

use hashbrown::HashSet;

use super::scopes::{Binding, Location};
use super::{Compiler, Unit, Work};
use crate::bytecode::{Child, Reg};
use crate::limits::Fallible;
use crate::names::Name;
use crate::parser::{Exported, Linkage, redeclared};
use crate::static_scope::outwards;
use crate::tree::{Body, Id, Variable, VariableKind};
use crate::{EvalPlace, Export, Function, Globals, Module, ScopeRole, Script};

#[derive(Default)]
pub(super) struct TopLevel {
    is_eval: bool,
    /// How far out the function whose variables a sloppy `eval` adds to is.
    var_depth: Option<usize>,
    /// The functions in blocks that a variable outside the `eval` keeps from being hoisted.
    not_hoisted: HashSet<Name>,
    /// The functions that linking a module makes.
    pub(super) hoisted: Vec<(u32, Child)>,
}

impl Unit<'_, '_> {
    /// A script, or the code of an `eval` at `place`.
    pub(crate) fn script(mut self, root: Id, place: Option<&EvalPlace>) -> Fallible<Script> {
        let node = self.tree.function(root);
        let mut function = Function::new(self.source, node.record, place.cloned().unwrap_or_default());
        let mut compiler = self.compiler(&function);
        compiler.top_level.is_eval = place.is_some();
        compiler.start_counting(Work::Function(root))?;
        let globals = compiler.script(node.body.unwrap_or_default())?;
        compiler.finish_counting();
        let compiled = compiler.code.finish(compiler.names)?;
        function.compiled = compiled.into();
        Ok(Script { body: Rc::new(function), globals })
    }

    pub(crate) fn module(mut self, root: Id, linkage: Linkage) -> Fallible<Module> {
        let (node, tree) = (self.tree.function(root), self.tree);
        let body = node.body.unwrap_or_default();
        let mut function =
            Function::new(self.source, node.record, EvalPlace { in_module: true, ..EvalPlace::default() });
        let mut compiler = self.compiler(&function);
        compiler.set_context();
        compiler.start_counting(Work::Function(root))?;
        let (layout, members) = compiler.lay_out(tree.scope(body.scope), 0);
        compiler.push_static_scope(members, ScopeRole::Module);
        compiler.coroutine(|this| {
            this.start_variables(0);
            this.with_resources(body.scope, |this| this.block_body(body.statements))?;
            this.return_value(None);
            Ok(())
        })?;
        compiler.finish_counting();
        let Linkage { requests, imports, exports, star_exports, .. } = linkage;
        let exports = (exports.into_iter())
            .filter_map(|(name, exported)| match exported {
                Exported::Indirect(import) => Some((name, Export::Indirect(import))),
                Exported::Variable(variable, _) => match compiler.lookup(variable)?.location {
                    Location::Slot { index, .. } => Some((name, Export::Local(index))),
                    Location::Import(index) => {
                        Some((name, Export::Indirect(imports[index as usize].clone())))
                    }
                    Location::Register(_) | Location::Unused => None,
                },
            })
            .collect();
        compiler.note_register_variables(0, 0, ScopeRole::Module);
        let Compiler { code, names, place, top_level, .. } = *compiler;
        let compiled = code.finish(names)?;
        (function.compiled, function.place) = (compiled.into(), place);
        let (scope_len, scope_holes, hoisted) = (layout.len, layout.holes, top_level.hoisted);
        Ok(Module {
            body: Rc::new(function),
            scope_len,
            scope_holes,
            hoisted,
            requests,
            imports,
            exports,
            star_exports,
        })
    }
}

impl Compiler<'_, '_> {
    fn script(&mut self, body: Body) -> Fallible<Globals> {
        self.set_context();
        let is_eval = self.top_level.is_eval;
        let is_own = |variable: &Variable| is_eval && (self.is_strict() || !variable.kind.is_var());
        let (own, others): (Vec<Variable>, Vec<Variable>) =
            self.tree.scope(body.scope).iter().copied().partition(is_own);
        self.top_level.var_depth =
            outwards(&self.place.scope).position(|scope| scope.get(Name::VARIABLES).is_some());
        let mut globals = Globals::default();
        for variable in others {
            self.guard.step()?;
            self.declare_outside(variable, &mut globals)?;
        }
        self.completion = Some(self.code.variable());
        self.reset_completion();
        let entered = self.enter_scope(&own);
        self.block_body(body.statements)?;
        self.return_value(self.completion);
        self.leave_scope(entered);
        Ok(globals)
    }

    /// Whether a `var` of an `eval` would be hoisted past a declaration that forbids it.
    fn is_blocked(&self, name: Name) -> bool {
        let count = self.top_level.var_depth.map_or(usize::MAX, |depth| depth + 1);
        outwards(&self.function.place.scope).take(count).any(|scope| {
            scope.find(name, self.source, self.names).is_some_and(|member| {
                member.kind.is_lexical() || (scope.has_only_parameters && member.kind != VariableKind::Callee)
            })
        })
    }

    /// For an `eval` in a function: that function's own variable, and the one with the object for any others.
    fn function_variable(&self, name: Name) -> Option<(Option<Binding>, Binding)> {
        let depth = self.top_level.var_depth?;
        let scope = outwards(&self.function.place.scope).nth(depth)?;
        let own =
            scope.find(name, self.source, self.names).filter(|member| member.kind != VariableKind::Callee);
        Some((
            own.map(|member| Binding::outer(member, depth)),
            Binding::outer(scope.get(Name::VARIABLES)?, depth),
        ))
    }

    fn declare_outside(&mut self, variable: Variable, globals: &mut Globals) -> Fallible {
        let Variable { name, kind, span, .. } = variable;
        if self.is_blocked(name) {
            if kind != VariableKind::HoistedVar {
                return Err(redeclared(self.names, name, span));
            }
            self.top_level.not_hoisted.insert(name);
            return Ok(());
        }
        let text = self.names.text(name).clone();
        match (self.function_variable(name), kind) {
            (Some((Some(_), _)), _) => {}
            (Some((None, variables)), _) => self.with_temporaries(|this| {
                let (object, src, end) = (this.loaded(variables), this.code.temporary(), this.code.label());
                let name = this.code.name(name);
                jump!(this, JumpIfBinding { object, name, is_with: false } => end);
                emit!(this, LoadUndefined { dst: src });
                emit!(this, SetBinding { object, name, src, strict: false });
                this.code.bind(end);
            }),
            (None, VariableKind::Var) => globals.variables.push(text),
            (None, VariableKind::Function) => globals.functions.push(text),
            (None, VariableKind::HoistedVar) => globals.block_functions.push(text),
            (None, _) => globals.lexicals.push((text, kind == VariableKind::Const)),
        }
        Ok(())
    }

    /// Assigns a declared function to its `var`, which is global or belongs to the function around an `eval`.
    pub(super) fn set_outer_function(&mut self, name: Name, src: Reg, is_in_block: bool) {
        match self.function_variable(name) {
            _ if self.top_level.not_hoisted.contains(&name) => {}
            Some((Some(own), _)) => self.store(own, src),
            Some((None, variables)) => {
                emit!(
                    self,
                    SetBinding {
                        object: self.loaded(variables),
                        name: self.code.name(name),
                        src,
                        strict: false
                    }
                );
            }
            None if is_in_block => emit!(self, SetGlobalBlockFunction { name: self.code.name(name), src }),
            None => emit!(
                self,
                InitGlobalFunction { name: self.code.name(name), src, deletable: self.top_level.is_eval }
            ),
        }
    }
}
