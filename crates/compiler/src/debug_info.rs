//! What stack traces, messages and debuggers need to know of compiled code.

use std::{ops::Range, rc::Rc};

use boa_string::JsString;

use crate::bytecode::{Instruction, Reg, Slot};
use crate::names::Name;
use crate::static_scope::{StaticScope, outwards};
use crate::tree::{Span, VariableKind};
use crate::{Function, ScopeRole};

/// Where a variable is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// In the frame.
    Register(Reg),
    /// In a scope.
    Slot(Slot),
}

/// What a span of the source is to an instruction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tag {
    Position,
    Statement,
    /// The rest are to blame if it fails.
    Value,
    Iterated,
    /// The last argument of a call.
    Spread,
    Destructured,
    /// A pattern inside another.
    Nested,
    /// The first key of the pattern.
    Key,
}

const TAGS: [Tag; 8] = [
    Tag::Position,
    Tag::Statement,
    Tag::Value,
    Tag::Iterated,
    Tag::Spread,
    Tag::Destructured,
    Tag::Nested,
    Tag::Key,
];

/// Writes the table of spans. An entry is the differences from the one before, in seven bits to a byte.
#[derive(Default)]
pub(crate) struct SpanWriter {
    pub(crate) bytes: Vec<u8>,
    address: u32,
    offset: u32,
}

impl SpanWriter {
    fn number(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.bytes.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.bytes.push(value as u8);
    }

    /// Addresses never go down. A position or a statement has no length.
    pub(crate) fn push(&mut self, address: u32, tag: Tag, span: Span) {
        self.number(u64::from(address - self.address) << 3 | tag as u64);
        self.number(u64::from(span.start.abs_diff(self.offset)) << 1 | u64::from(span.start < self.offset));
        if !matches!(tag, Tag::Position | Tag::Statement) {
            self.number((span.end - span.start).into());
        }
        (self.address, self.offset) = (address, span.start);
    }
}

/// The expression to blame for an instruction's failure.
pub(crate) struct Blame {
    pub(crate) tag: Tag,
    pub(crate) span: Span,
    pub(crate) key: Option<Span>,
}

pub(crate) struct RegisterVariable {
    pub(crate) name: Name,
    pub(crate) register: Reg,
    pub(crate) addresses: Range<u32>,
    /// The offsets at which the register is known to be the variable's.
    pub(crate) ready: Span,
    pub(crate) role: ScopeRole,
    pub(crate) is_constant: bool,
}

pub(crate) struct DebugInfo {
    pub(crate) spans: Box<[u8]>,
    /// Inner scopes' come first.
    pub(crate) registers: Box<[RegisterVariable]>,
    /// The scopes that the code enters, inner ones first.
    pub(crate) scopes: Box<[(Range<u32>, Rc<StaticScope>)]>,
    /// The addresses of each block that has a `catch`.
    pub(crate) catches: Box<[Range<u32>]>,
}

impl DebugInfo {
    fn entries(&self) -> impl Iterator<Item = (u32, Tag, Span)> {
        let mut bytes = self.spans.iter();
        let mut number = move || {
            let (mut value, mut shift) = (0, 0);
            loop {
                let byte = *bytes.next()?;
                value |= u64::from(byte & 0x7F) << shift;
                shift += 7;
                if byte < 0x80 {
                    return Some(value);
                }
            }
        };
        let (mut address, mut start) = (0, 0);
        std::iter::from_fn(move || {
            let (head, step) = (number()?, number()?);
            let tag = TAGS[head as usize & 7];
            address += (head >> 3) as u32;
            start = if step & 1 == 0 { start + (step >> 1) as u32 } else { start - (step >> 1) as u32 };
            let length = if matches!(tag, Tag::Position | Tag::Statement) { 0 } else { number()? as u32 };
            Some((address, tag, Span { start, end: start + length }))
        })
    }

    pub(crate) fn offset_at(&self, address: u32) -> Option<u32> {
        let before = self.entries().take_while(|entry| entry.0 <= address);
        before
            .filter(|entry| matches!(entry.1, Tag::Position | Tag::Statement))
            .last()
            .map(|entry| entry.2.start)
    }

    /// Each address that has a position, with its offset, and whether a statement starts there.
    pub(crate) fn positions(&self) -> impl Iterator<Item = (u32, u32, bool)> {
        let positions = self.entries().filter(|entry| matches!(entry.1, Tag::Position | Tag::Statement));
        positions.map(|(address, tag, span)| (address, span.start, tag == Tag::Statement))
    }

    pub(crate) fn statements(&self) -> Vec<(u32, u32)> {
        self.entries()
            .filter(|entry| entry.1 == Tag::Statement)
            .map(|entry| (entry.0, entry.2.start))
            .collect()
    }

    pub(crate) fn blame_at(&self, code: &[u8], address: u32) -> Option<Blame> {
        let mut last: Option<(u32, Blame)> = None;
        for (start, tag, span) in self.entries().take_while(|entry| entry.0 <= address) {
            match (tag, &mut last) {
                (Tag::Position | Tag::Statement, _) => {}
                (Tag::Key, Some((_, blame))) => blame.key = Some(span),
                _ => last = Some((start, Blame { tag, span, key: None })),
            }
        }
        let (start, blame) = last?;
        let mut rest = code.get(start as usize..)?;
        Instruction::read(&mut rest)?;
        ((address as usize) < code.len() - rest.len()).then_some(blame)
    }

    pub(crate) fn variables_at(&self, function: &Function, address: u32) -> Vec<(JsString, Place)> {
        // Each with the address at which its scope starts, by which the two kinds are merged.
        let mut found = Vec::new();
        if let Ok(names) = function.source.names.try_borrow() {
            for variable in self.registers.iter().filter(|variable| variable.addresses.contains(&address)) {
                let place = Place::Register(variable.register);
                found.push((Some(variable.addresses.start), names.text(variable.name).clone(), place));
            }
        }
        let own = self.scopes.iter().filter(|scope| scope.0.contains(&address));
        let own = own.map(|(addresses, scope)| (Some(addresses.start), &**scope));
        for ((start, scope), depth) in
            own.chain(outwards(&function.place.scope).map(|scope| (None, scope))).zip(0..=u16::MAX)
        {
            let Ok(names) = scope.source.names.try_borrow() else { continue };
            for member in scope.members.iter().filter(|member| member.kind.is_shown(member.name)) {
                found.push((
                    start,
                    names.text(member.name).clone(),
                    Place::Slot(Slot { depth, index: member.index }),
                ));
            }
        }
        found.sort_by_key(|variable| std::cmp::Reverse(variable.0));
        found.into_iter().map(|(_, name, place)| (name, place)).collect()
    }
}

impl VariableKind {
    /// Whether a debugger lists a variable of this kind.
    pub(crate) fn is_shown(self, name: Name) -> bool {
        name == Name::THIS
            || !matches!(
                self,
                Self::Hidden
                    | Self::ArgumentCount
                    | Self::Import
                    | Self::PrivateField
                    | Self::PrivateMethod { .. }
            )
    }
}
