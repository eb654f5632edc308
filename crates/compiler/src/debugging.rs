//! What a debugger asks of a function: where it can stop, and which variables it sees there.

use std::cell::Cell;
use std::rc::Rc;

use boa_string::JsString;

use crate::bytecode::{Instruction, Reg, Slot};
use crate::names::Name;
use crate::parser::Context;
use crate::static_scope::{Member, StaticScope, outwards};
use crate::tree::VariableKind;
use crate::{EvalPlace, Function, Kind};

thread_local! {
    static IS_DEBUGGABLE: Cell<bool> = const { Cell::new(false) };
}

/// From now on, this thread's code keeps its unused variables, and has an instruction for each `break` and `continue`.
pub fn compile_for_debugger() {
    IS_DEBUGGABLE.set(true);
}

pub(crate) fn is_debuggable() -> bool {
    IS_DEBUGGABLE.get()
}

/// What a scope belongs to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ScopeRole {
    /// The parameters or the body of a function, or the code of an `eval`.
    #[default]
    Function,
    /// A block, a loop or a class.
    Block,
    /// The parameter of a `catch`.
    Catch,
    /// The top level of a module.
    Module,
}

/// Where the value of a variable is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Home {
    /// In the frame.
    Register(Reg),
    /// In a scope.
    Slot(Slot),
    /// Among the module's imports.
    Import(u32),
    /// Nowhere yet. Its register may hold anything.
    Unset,
}

/// A variable as a debugger lists it. `this` is one too.
#[derive(Debug, Clone)]
pub struct VisibleVariable {
    /// As the source spells it.
    pub name: JsString,
    /// Where its value is.
    pub home: Home,
    /// Whether a script may not assign to it.
    pub is_constant: bool,
}

/// A scope as a debugger lists it.
#[derive(Debug, Clone)]
pub struct VisibleScope {
    /// What it belongs to.
    pub role: ScopeRole,
    /// Whether it is the running function's, and not around that.
    pub is_own: bool,
    /// The name of its function.
    pub owner: JsString,
    /// What it declares.
    pub variables: Vec<VisibleVariable>,
}

/// What the instruction of a [`Stop`] does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// It is a call or a `new`.
    Call,
    /// It returns this register, or `undefined`.
    Return(Option<Reg>),
    /// It is an `await`.
    Await,
    /// It is the `debugger` statement.
    Debugger,
    /// Anything else.
    Other,
}

/// An instruction that a debugger watches.
#[derive(Debug, Clone, Copy)]
pub struct Stop {
    /// Where the instruction starts.
    pub address: u32,
    /// Its place in the source.
    pub offset: u32,
    /// Whether a statement starts with it.
    pub starts_statement: bool,
    /// What it does.
    pub action: Action,
}

impl Stop {
    /// Whether a script can be paused there. An `await` is watched only so that a step can follow it.
    #[must_use]
    pub fn can_pause(&self) -> bool {
        self.starts_statement || self.action != Action::Await
    }
}

fn action_of(instruction: Instruction) -> Action {
    use Instruction as I;
    match instruction {
        I::Call(_) | I::CallMethod(_) | I::CallSpread(_) | I::CallEval(_) => Action::Call,
        I::New(_) | I::Construct(_) | I::ConstructSpread(_) => Action::Call,
        I::Return(op) => Action::Return(Some(op.src)),
        I::ReturnDerived(op) => Action::Return(Some(op.src)),
        I::AsyncReturn(op) => Action::Return(Some(op.src)),
        I::ReturnUndefined(_) => Action::Return(None),
        I::Await(_) => Action::Await,
        I::Debugger(_) => Action::Debugger,
        _ => Action::Other,
    }
}

impl VariableKind {
    pub(crate) fn is_constant(self) -> bool {
        matches!(self, Self::Const | Self::Using | Self::AwaitUsing | Self::Import | Self::Callee)
    }
}

fn slot_variables(scope: &StaticScope, depth: u16) -> Vec<VisibleVariable> {
    let Ok(names) = scope.source.names.try_borrow() else { return Vec::new() };
    let is_listed = |member: &&Member| {
        member.name != Name::DEFAULT_EXPORT
            && (member.kind == VariableKind::Import || member.kind.is_shown(member.name))
    };
    let describe = |member: &Member| VisibleVariable {
        name: names.text(member.name).clone(),
        home: match member.kind {
            VariableKind::Import => Home::Import(member.index),
            _ => Home::Slot(Slot { depth, index: member.index }),
        },
        is_constant: member.kind.is_constant(),
    };
    scope.members.iter().filter(is_listed).map(describe).collect()
}

impl Function {
    /// Whether it is all of its source: a script, a module, or the function around a CommonJS module.
    #[must_use]
    pub fn is_whole_source(&self) -> bool {
        self.kind() == Kind::TopLevel || (self.kind() == Kind::Ordinary && self.record.head == 0)
    }

    /// Its statements, calls, returns and `await`s, by address, once it is compiled.
    #[must_use]
    pub fn stops(&self) -> Vec<Stop> {
        let Some(compiled) = self.compiled.get() else { return Vec::new() };
        let code = &*compiled.bytecode.code;
        let mut taken: Vec<_> = self.statements().into_iter().map(|statement| statement.1).collect();
        taken.sort_unstable();
        let end = self.range.end - u32::from(!self.is_whole_source() && self.range.end > 0);
        let mut positions = compiled.debug_info.positions().peekable();
        let (mut stops, mut rest, mut current) = (Vec::new(), code, None);
        loop {
            let address = (code.len() - rest.len()) as u32;
            let Some(instruction) = Instruction::read(&mut rest) else { return stops };
            let mut statement = None;
            while let Some((_, offset, is_statement)) = positions.next_if(|position| position.0 <= address) {
                current = Some(offset);
                statement = if is_statement { current } else { statement };
            }
            let action = action_of(instruction);
            // No other stop may share the offset of a statement, or one breakpoint would be met twice.
            let own = current.filter(|offset| taken.binary_search(offset).is_err());
            let offset = match action {
                _ if statement.is_some() => statement,
                Action::Return(_) if self.kind() == Kind::TopLevel => Some(end),
                Action::Return(_) => own.or(Some(end)),
                Action::Call => own,
                Action::Await => current,
                Action::Debugger | Action::Other => None,
            };
            let starts_statement = statement.is_some();
            stops.extend(offset.map(|offset| Stop { address, offset, starts_statement, action }));
        }
    }

    /// Whether the instruction that has a byte at `address` is in the block of a `try` with a `catch`.
    #[must_use]
    pub fn catches_at(&self, address: u32) -> bool {
        let covers = |block: &std::ops::Range<u32>| block.contains(&address);
        self.compiled.get().is_some_and(|compiled| compiled.debug_info.catches.iter().any(covers))
    }

    /// The `pushed` scopes that a frame at `address` is in, outermost first, each with its first address.
    fn open_scopes(&self, address: u32, pushed: u32) -> Vec<(u32, &Rc<StaticScope>)> {
        let scopes = self.compiled.get().into_iter().flat_map(|it| it.debug_info.scopes.iter().rev());
        // The instruction that leaves a scope lies just past it.
        let open = scopes.filter(|(addresses, _)| (addresses.start..=addresses.end).contains(&address));
        open.take(pushed as usize).map(|(addresses, scope)| (addresses.start, scope)).collect()
    }

    /// The scopes of a frame that is at `address` and has pushed `pushed` scopes, innermost first.
    #[must_use]
    pub fn visible_scopes(&self, address: u32, pushed: u32) -> Vec<VisibleScope> {
        let mut own: Vec<(u32, VisibleScope)> = Vec::new();
        let mut add = |start: u32, role: ScopeRole, variable: VisibleVariable| {
            // The parameters and the body of a function are shown as one scope.
            let start = if matches!(role, ScopeRole::Function | ScopeRole::Module) { 0 } else { start + 1 };
            match own.iter_mut().find(|(known, scope)| *known == start && scope.role == role) {
                Some((_, scope)) if scope.variables.iter().any(|known| known.name == variable.name) => {}
                Some((_, scope)) => scope.variables.push(variable),
                None => {
                    let variables = vec![variable];
                    own.push((start, VisibleScope { role, is_own: true, owner: self.name(), variables }));
                }
            }
        };
        let open = self.open_scopes(address, pushed);
        let mut variables = Vec::new();
        for (&(start, scope), depth) in open.iter().rev().zip(0..=u16::MAX) {
            variables.extend(slot_variables(scope, depth).into_iter().map(|it| (start, scope.role, it)));
        }
        if let (Some(compiled), Ok(names)) = (self.compiled.get(), self.source.names.try_borrow()) {
            let offset = self.offset_at(address);
            for it in compiled.debug_info.registers.iter().filter(|it| it.addresses.contains(&address)) {
                let home = if it.ready.contains(offset) { Home::Register(it.register) } else { Home::Unset };
                let name = names.text(it.name).clone();
                let variable = VisibleVariable { name, home, is_constant: it.is_constant };
                variables.push((it.addresses.start, it.role, variable));
            }
        }
        variables.sort_by_key(|variable| std::cmp::Reverse(variable.0));
        for (start, role, variable) in variables {
            add(start, role, variable);
        }
        own.sort_by_key(|scope| std::cmp::Reverse(scope.0));
        let mut scopes: Vec<_> = own.into_iter().map(|scope| scope.1).collect();
        for outer in self.scopes_around(open.len() as u16) {
            match scopes.last_mut() {
                Some(last) if last.role == ScopeRole::Module => last.variables.extend(outer.variables),
                _ => scopes.push(outer),
            }
        }
        scopes
    }

    /// The scopes that its closures hold, innermost first. The first is at `depth`.
    #[must_use]
    pub fn scopes_around(&self, depth: u16) -> Vec<VisibleScope> {
        let describe = |(scope, depth): (&StaticScope, u16)| VisibleScope {
            role: scope.role,
            is_own: false,
            owner: scope.owner.clone(),
            variables: slot_variables(scope, depth),
        };
        outwards(&self.place.scope).zip(depth..=u16::MAX).map(describe).collect()
    }

    /// The place for an `eval` in a frame, inside one more scope, which has a slot for each of `copies`.
    #[must_use]
    pub fn eval_place(&self, address: u32, pushed: u32, copies: &[VisibleVariable]) -> Option<EvalPlace> {
        let names = self.source.names.try_borrow().ok()?;
        let member = |(variable, index): (&VisibleVariable, u32)| {
            let kind = if variable.is_constant { VariableKind::Const } else { VariableKind::Var };
            Some(Member { name: names.find(&variable.name)?, kind, index, may_be_hole: true })
        };
        let mut members = copies.iter().zip(0..).map(member).collect::<Option<Box<[_]>>>()?;
        members.sort_unstable_by_key(|member| member.name);
        let innermost = self.open_scopes(address, pushed).pop().map(|scope| scope.1.clone());
        let scope = Some(Rc::new(StaticScope {
            parent: innermost.or_else(|| self.place.scope.clone()),
            source: self.source.clone(),
            members,
            has_only_parameters: false,
            role: ScopeRole::Block,
            owner: JsString::default(),
        }));
        let is_dynamic = outwards(&scope).any(|it| it.get(Name::WITH).or(it.get(Name::VARIABLES)).is_some());
        // `super` works only if the function uses it, since it has no home object otherwise.
        let allows_super_property = outwards(&scope).any(|it| it.get(Name::HOME).is_some());
        let context = Context { is_strict: self.is_strict(), allows_super_property, ..Context::default() };
        Some(EvalPlace { scope, context, is_dynamic, ..self.place.clone() })
    }
}
