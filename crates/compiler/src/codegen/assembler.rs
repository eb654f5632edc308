//! Collects a function's instructions and tables, and hands out its registers. Unreachable code is left out.

use std::{cell::Cell, rc::Rc};

use hashbrown::HashMap;

use crate::Function;
use crate::bytecode::{
    self, Bytecode, Cache, Child, Entry, Handler, Instruction, Literal, LiteralId, Pair, Reg, Run,
    SwitchTable,
};
use crate::debug_info::{DebugInfo, RegisterVariable, SpanWriter, Tag};
use crate::function::Compiled;
use crate::limits::{Fallible, too_large};
use crate::names::{Name, Names};
use crate::static_scope::StaticScope;
use crate::tree::Span;

const MAX_REGISTERS: usize = 65_000;
/// Variables that would lie above this go in slots.
const MAX_VARIABLES: usize = 2_000;
/// A frame this large builds literals one item at a time.
const CROWDED: usize = 4_000;
/// Code grows faster than its source only with deeply nested `with` statements or scopes.
const MAX_BYTES: usize = 1 << 27;

/// A place in the code, which may be jumped to before it is bound.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Label(pub(super) u32);

#[derive(Clone, Copy, Default)]
struct LabelState {
    address: u32,
    is_used: bool,
}

#[derive(Default)]
pub(super) struct Assembler {
    bytes: Vec<u8>,
    is_unreachable: bool,
    labels: Vec<LabelState>,
    /// The address after each jump.
    jumps: Vec<(u32, Label)>,
    /// For each register in use, whether it is a temporary.
    registers: Vec<bool>,
    frame_size: usize,
    pub(super) is_too_large: bool,
    pub(super) parameters: u16,
    pub(super) entry: Entry,
    pub(super) coroutine: Option<Reg>,
    pub(super) counts: Option<Rc<[Cell<u64>]>>,
    caches: u32,
    names: Vec<Name>,
    name_indices: HashMap<Name, bytecode::Name>,
    literals: Vec<Literal>,
    functions: Vec<Rc<Function>>,
    /// Until the end, these two have the numbers of labels for targets.
    pub(super) switches: Vec<SwitchTable>,
    handlers: Vec<Handler>,
    spans: SpanWriter,
    position: Option<u32>,
    statement_address: Option<u32>,
    pub(super) register_variables: Vec<RegisterVariable>,
    pub(super) scopes: Vec<(std::ops::Range<u32>, Rc<StaticScope>)>,
    pub(super) catches: Vec<std::ops::Range<u32>>,
}

impl Assembler {
    pub(super) fn new() -> Self {
        let mut assembler = Self { bytes: Vec::with_capacity(256), ..Self::default() };
        for _ in [Reg::CALLEE, Reg::THIS] {
            assembler.variable();
        }
        assembler
    }

    pub(super) fn address(&self) -> u32 {
        self.bytes.len() as u32
    }

    pub(super) fn is_reachable(&self) -> bool {
        !self.is_unreachable
    }

    pub(super) fn emit(&mut self, instruction: Instruction) {
        if self.is_reachable() {
            instruction.write(&mut self.bytes);
            self.is_unreachable = !instruction.falls_through();
        }
    }

    pub(super) fn emit_jump(&mut self, instruction: Instruction, label: Label) {
        if self.is_reachable() {
            self.emit(instruction);
            self.jumps.push((self.address(), label));
            self.keep(label);
        }
    }

    pub(super) fn label(&mut self) -> Label {
        self.labels.push(LabelState::default());
        Label(self.labels.len() as u32 - 1)
    }

    /// Notes that control can get to `label`.
    pub(super) fn keep(&mut self, label: Label) {
        self.labels[label.0 as usize].is_used = true;
    }

    pub(super) fn bind(&mut self, label: Label) {
        let address = self.address();
        let state = &mut self.labels[label.0 as usize];
        state.address = address;
        self.is_unreachable &= !state.is_used;
    }

    /// A label that is bound here, for jumps backwards.
    pub(super) fn here(&mut self) -> Label {
        let label = self.label();
        self.bind(label);
        label
    }

    /// Catches what the code since `start` throws, and gives the label to bind for it.
    pub(super) fn handler(&mut self, start: u32, exception: Reg, scopes: u32) -> Label {
        let label = self.label();
        if start < self.address() {
            self.keep(label);
            self.handlers.push(Handler {
                start,
                end: self.address(),
                target: label.0,
                exception,
                scopes: scopes as u16,
            });
        }
        label
    }

    /// How many registers are in use.
    pub(super) fn height(&self) -> usize {
        self.registers.len()
    }

    pub(super) fn live(&self) -> u16 {
        self.height() as u16
    }

    pub(super) fn room_for_variables(&self) -> usize {
        MAX_VARIABLES.saturating_sub(self.height())
    }

    pub(super) fn check_size(&self) -> Fallible {
        if self.is_too_large || self.bytes.len() > MAX_BYTES { Err(too_large()) } else { Ok(()) }
    }

    pub(super) fn is_crowded(&self) -> bool {
        self.height() > CROWDED
    }

    pub(super) fn free_above(&mut self, height: usize) {
        self.registers.truncate(height);
    }

    pub(super) fn temporary(&mut self) -> Reg {
        if self.height() < MAX_REGISTERS {
            self.registers.push(true);
            self.frame_size = self.frame_size.max(self.height());
        } else {
            self.is_too_large = true;
        }
        Reg(self.live() - 1)
    }

    pub(super) fn variable(&mut self) -> Reg {
        let register = self.temporary();
        self.set_temporary(register, false);
        register
    }

    pub(super) fn pair(&mut self) -> Pair {
        let first = self.temporary();
        self.temporary();
        Pair(first)
    }

    /// The registers that were taken since `height`.
    pub(super) fn run_since(&self, height: usize) -> Run {
        Run { first: Reg(height as u16), len: (self.height() - height) as u16 }
    }

    /// Whether nothing but the expression that is being compiled into `register` can see it.
    pub(super) fn is_temporary(&self, register: Reg) -> bool {
        self.registers.get(usize::from(register.0)) == Some(&true)
    }

    pub(super) fn set_temporary(&mut self, register: Reg, is_temporary: bool) {
        if let Some(state) = self.registers.get_mut(usize::from(register.0)) {
            *state = is_temporary;
        }
    }

    /// `dst` if it may be written before the expression is done, and otherwise a new temporary.
    pub(super) fn scratch(&mut self, dst: Reg) -> Reg {
        if self.is_temporary(dst) { dst } else { self.temporary() }
    }

    /// As `scratch`, for a register that must be the highest in use.
    pub(super) fn top(&mut self, dst: Reg) -> Reg {
        if dst.0 + 1 == self.live() { self.scratch(dst) } else { self.temporary() }
    }

    pub(super) fn cache(&mut self) -> Cache {
        self.caches += 1;
        Cache(self.caches - 1)
    }

    pub(super) fn name(&mut self, name: Name) -> bytecode::Name {
        *self.name_indices.entry(name).or_insert_with(|| {
            self.names.push(name);
            bytecode::Name(self.names.len() as u32 - 1)
        })
    }

    pub(super) fn literal(&mut self, literal: Literal) -> LiteralId {
        self.literals.push(literal);
        LiteralId(self.literals.len() as u32 - 1)
    }

    pub(super) fn child(&mut self, function: Function) -> Child {
        self.functions.push(Rc::new(function));
        Child(self.functions.len() as u32 - 1)
    }

    /// Gives the instructions from here on a position.
    pub(super) fn at(&mut self, offset: u32) {
        if self.is_reachable() && self.position.replace(offset) != Some(offset) {
            self.spans.push(self.address(), Tag::Position, Span { start: offset, end: offset });
        }
    }

    /// As `at`, for reading a variable. V8 leaves the first instruction of a statement the statement's position.
    pub(super) fn at_variable(&mut self, offset: u32) {
        if self.statement_address != Some(self.address()) {
            self.at(offset);
        }
    }

    pub(super) fn start_statement(&mut self, offset: u32) {
        if self.is_reachable() {
            (self.position, self.statement_address) = (Some(offset), Some(self.address()));
            self.spans.push(self.address(), Tag::Statement, Span { start: offset, end: offset });
        }
    }

    /// Says what to blame if the next instruction fails.
    pub(super) fn blame(&mut self, tag: Tag, span: Span) {
        if self.is_reachable() {
            self.spans.push(self.address(), tag, span);
        }
    }

    pub(super) fn finish(mut self, names: &Names) -> Fallible<Compiled> {
        self.check_size()?;
        let resolve = |target: &mut u32| *target = self.labels[*target as usize].address;
        for &(end, label) in &self.jumps {
            let distance = self.labels[label.0 as usize].address.wrapping_sub(end);
            self.bytes[end as usize - 4..end as usize].copy_from_slice(&distance.to_ne_bytes());
        }
        self.handlers.iter_mut().for_each(|handler| resolve(&mut handler.target));
        for table in &mut self.switches {
            match table {
                SwitchTable::Dense { targets, .. } => targets.iter_mut().for_each(resolve),
                SwitchTable::Sparse(cases) => cases.iter_mut().for_each(|case| resolve(&mut case.1)),
                SwitchTable::Strings(cases) => cases.iter_mut().for_each(|case| resolve(&mut case.1)),
            }
        }
        let bytecode = Bytecode {
            code: self.bytes.into(),
            registers: self.frame_size as u16,
            parameters: self.parameters,
            entry: self.entry,
            coroutine: self.coroutine,
            caches: self.caches,
            names: self.names.iter().map(|&name| names.text(name).clone()).collect(),
            literals: self.literals.into(),
            functions: self.functions.into(),
            switches: self.switches.into(),
            handlers: self.handlers.into(),
            counts: self.counts,
        };
        debug_assert_eq!(bytecode.verify(), Ok(()));
        let (spans, registers) = (self.spans.bytes.into(), self.register_variables.into());
        let (scopes, catches) = (self.scopes.into(), self.catches.into());
        Ok(Compiled::new(bytecode, DebugInfo { spans, registers, scopes, catches }))
    }
}
