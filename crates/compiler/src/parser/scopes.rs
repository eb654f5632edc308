//! Matches uses of names with their declarations, in time linear in their number.
//!
//! Each name has a chain of its uses that are not yet matched, latest first. A scope that closes takes from the
//! chain of each of its variables the uses since its start. Going by offsets means that the parameters of an
//! arrow function need no second look when the `=>` comes.

use super::Parser;
use crate::names::Name;
use crate::tree::{Id, Scope, Span, Variable, VariableKind};

const NONE: u32 = u32::MAX;

/// A variable of an open scope.
#[derive(Debug, Clone, Copy)]
pub(super) struct Declared {
    pub(super) scope: u32,
    pub(super) index: u32,
}

/// What a parse knows of one name.
#[derive(Debug, Clone)]
pub(crate) struct Chains {
    pub(crate) epoch: u32,
    last_use: u32,
    pub(super) innermost: Option<Declared>,
}

impl Chains {
    pub(crate) fn empty(epoch: u32) -> Self {
        Self { epoch, last_use: NONE, innermost: None }
    }
}

#[derive(Clone, Copy)]
struct Use {
    offset: u32,
    earlier: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ScopeKind {
    /// A function, a script or the code of an `eval`.
    Function,
    /// The statements of a function whose parameters are not simple.
    Body,
    Module,
    Block,
    /// The parameter of a `catch`.
    Catch,
    /// The block of a `catch`.
    CatchBody,
    Switch,
}

pub(super) struct OpenVariable {
    pub(super) variable: Variable,
    pub(super) shadowed: Option<Declared>,
    /// Where a `var` last declared it.
    pub(super) last_var: Span,
}

pub(super) struct OpenScope {
    pub(super) kind: ScopeKind,
    pub(super) start: u32,
    /// The scope that takes a `var` declared here.
    pub(super) var_scope: u32,
    pub(super) variables: Vec<OpenVariable>,
    /// Functions in blocks within it that Annex B may yet hoist.
    pub(super) hoistable: Vec<(Name, Id)>,
}

pub(super) struct Scopes {
    pub(super) open: Vec<OpenScope>,
    uses: Vec<Use>,
    /// A chain of the entries of `uses` that can be used again.
    free: u32,
    /// The functions that have ended and are not within another that has, in order.
    functions: Vec<Span>,
    last_eval: Option<u32>,
    /// Variables that are ready until the statement or list that holds their declaration ends.
    pub(super) ready_in_region: Vec<Declared>,
    pub(super) private_names: Vec<Name>,
}

impl Default for Scopes {
    fn default() -> Self {
        Self {
            open: Vec::new(),
            uses: Vec::new(),
            free: NONE,
            functions: Vec::new(),
            last_eval: None,
            ready_in_region: Vec::new(),
            private_names: Vec::new(),
        }
    }
}

impl Scopes {
    pub(super) fn get(&mut self, declared: Declared) -> &mut OpenVariable {
        &mut self.open[declared.scope as usize].variables[declared.index as usize]
    }

    pub(super) fn depth(&self) -> u32 {
        self.open.len() as u32 - 1
    }

    pub(super) fn current(&mut self) -> &mut OpenScope {
        let depth = self.depth();
        &mut self.open[depth as usize]
    }

    /// Notes that uses in `span` capture what is declared outside it.
    pub(super) fn end_function(&mut self, span: Span) {
        while self.functions.pop_if(|inner| inner.start >= span.start).is_some() {}
        self.functions.push(span);
    }

    /// Whether `offset` is in a function that started after `start`.
    fn is_in_function(&self, offset: u32, start: u32) -> bool {
        self.has_function_since(start) && {
            let next = self.functions.partition_point(|function| function.end <= offset);
            self.functions.get(next).is_some_and(|function| function.start <= offset)
        }
    }

    pub(super) fn has_function_since(&self, start: u32) -> bool {
        self.functions.last().is_some_and(|function| function.start >= start)
    }

    pub(super) fn has_eval_since(&self, start: u32) -> bool {
        self.last_eval.is_some_and(|offset| offset >= start)
    }
}

impl Parser<'_, '_> {
    pub(super) fn open_scope(&mut self, kind: ScopeKind, start: u32) {
        let var_scope = match (kind, self.scopes.open.last()) {
            (ScopeKind::Block | ScopeKind::Catch | ScopeKind::CatchBody | ScopeKind::Switch, Some(outer)) => {
                outer.var_scope
            }
            _ => self.scopes.open.len() as u32,
        };
        self.scopes.open.push(OpenScope {
            kind,
            start,
            var_scope,
            variables: Vec::new(),
            hoistable: Vec::new(),
        });
    }

    #[inline]
    pub(super) fn use_name(&mut self, name: Name, offset: u32) {
        let (chains, scopes) = (self.names.chains(name), &mut self.scopes);
        let entry = Use { offset, earlier: chains.last_use };
        if let Some(free) = scopes.uses.get_mut(scopes.free as usize) {
            chains.last_use = scopes.free;
            scopes.free = std::mem::replace(free, entry).earlier;
        } else {
            chains.last_use = scopes.uses.len() as u32;
            scopes.uses.push(entry);
        }
    }

    pub(super) fn use_private_name(&mut self, name: Name, offset: u32) {
        if self.last_use(name).is_none() {
            self.scopes.private_names.push(name);
        }
        self.use_name(name, offset);
    }

    /// Where `name` was last used without being matched.
    pub(super) fn last_use(&mut self, name: Name) -> Option<u32> {
        self.scopes.uses.get(self.names.chains(name).last_use as usize).map(|last| last.offset)
    }

    pub(super) fn use_direct_eval(&mut self, offset: u32) {
        self.scopes.last_eval = Some(offset);
        if !self.is_strict() {
            self.use_name(Name::VARIABLES, offset);
        }
    }

    /// Whether the first pass found `name` captured in the scope at `start`.
    fn was_captured(&self, start: u32, name: Name) -> bool {
        self.known.is_some_and(|known| known.captured.binary_search(&(start, name)).is_ok())
    }

    /// Whether the current scope would have a use for a variable called `name`.
    pub(super) fn is_wanted(&mut self, name: Name) -> bool {
        let start = self.scopes.current().start;
        self.last_use(name).is_some_and(|offset| offset >= start)
            || (name != Name::VARIABLES && self.scopes.has_eval_since(start))
            || self.was_captured(start, name)
    }

    /// How often the current scope's own code uses `name`, unless an inner function or an `eval` may too.
    pub(super) fn own_uses(&mut self, name: Name) -> Option<u32> {
        let (start, last) = (self.scopes.current().start, self.names.chains(name).last_use);
        if self.scopes.has_eval_since(start) || self.was_captured(start, name) {
            return None;
        }
        let at = |index: u32| self.scopes.uses.get(index as usize);
        std::iter::successors(at(last), |entry| at(entry.earlier))
            .take_while(|entry| entry.offset >= start)
            .try_fold(0, |count, entry| {
                (!self.scopes.is_in_function(entry.offset, start)).then_some(count + 1)
            })
    }

    pub(super) fn close_scope(&mut self) -> Scope {
        self.hoist_block_functions();
        let first = self.tree.variables.len() as u32;
        let Some(scope) = self.scopes.open.pop() else { return Scope::default() };
        let has_eval = self.scopes.has_eval_since(scope.start);
        for OpenVariable { mut variable, shadowed, .. } in scope.variables {
            variable.is_captured |= has_eval || self.was_captured(scope.start, variable.name);
            self.match_uses(&mut variable, scope.start);
            self.names.chains(variable.name).innermost = shadowed;
            // A debugger shows every variable, so each needs a register, and a value from the start.
            if crate::debugging::is_debuggable() && (variable.kind.is_lexical() || variable.kind.is_var()) {
                (variable.is_used, variable.is_used_early) = (true, true);
            }
            if variable.is_captured {
                (variable.is_used, variable.is_used_early) = (true, true);
                if self.known.is_none() && !self.scopes.open.is_empty() {
                    self.outline.captured.push((scope.start, variable.name));
                }
            }
            self.tree.variables.push(variable);
        }
        Scope { start: first, len: self.tree.variables.len() as u32 - first }
    }

    fn match_uses(&mut self, variable: &mut Variable, start: u32) {
        let (chains, scopes) = (self.names.chains(variable.name), &mut self.scopes);
        while let Some(&Use { offset, earlier }) = scopes.uses.get(chains.last_use as usize)
            && offset >= start
        {
            // The parameters of an arrow function were first read as uses.
            if variable.kind != VariableKind::Parameter || !variable.span.contains(offset) {
                variable.is_used = true;
                variable.is_used_early |= !variable.ready.contains(offset);
                variable.is_captured = variable.is_captured || scopes.is_in_function(offset, start);
            }
            scopes.uses[chains.last_use as usize].earlier = scopes.free;
            scopes.free = chains.last_use;
            chains.last_use = earlier;
        }
    }
}
