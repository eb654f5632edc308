//! Compiles one function, in one pass over its instructions.

use std::ptr::NonNull;

use coil_compiler::bytecode::{Bytecode, Instruction, Opcode, SwitchTable, Use};
use dynasmrt::{DynasmApi, DynasmLabelApi};
use rustc_hash::FxHashMap;

use super::{
    Jit,
    arena::Piece,
    emitter::{Emitter, Site},
    facts::Facts,
    steps,
};
use crate::vm::code::Body;

/// Compiling is not interrupted, so a function with more bytecode than this stays in the interpreter.
const LARGEST: usize = 256 << 10;

/// A function's machine code.
pub(super) struct MachineCode {
    piece: Piece,
    has_prologue: bool,
    /// The addresses at which a frame can go on here, in order from zero, and the offsets of their code.
    entries: Box<[(u32, u32)]>,
}

impl MachineCode {
    pub(super) fn new(body: &Body, jit: &Jit) -> Option<Self> {
        if body.bytecode.code.len() > LARGEST {
            return None;
        }
        let arena = jit.arena.as_ref()?;
        let at_entry = if jit.frees_exactly { Facts::default() } else { Facts::at_entry(&body.bytecode) };
        let mut emitter = Emitter::new(body, &arena.stubs);
        let has_prologue = emitter.prologue();
        let entries = emitter.instructions(at_entry).into();
        emitter.epilogue();
        emitter.write_cold();
        let piece = arena.place(&mut emitter.asm.finalize().ok()?, &jit.bytes, |code, start| {
            for (end, stub) in emitter.links {
                code[end - 4..end].copy_from_slice(&(stub.wrapping_sub(start + end) as u32).to_le_bytes());
            }
        })?;
        Some(Self { piece, has_prologue, entries })
    }

    /// What other machine code calls, unless the interpreter must push the function's frames.
    pub(super) fn prologue(&self) -> Option<NonNull<u8>> {
        self.piece.at(0).filter(|_| self.has_prologue)
    }

    pub(super) fn entry(&self, address: u32) -> Option<NonNull<u8>> {
        self.piece.at(self.entries[self.entries.binary_search_by_key(&address, |entry| entry.0).ok()?].1)
    }
}

struct Decoded {
    instruction: Instruction,
    address: u32,
    end: u32,
    target: Option<u32>,
}

fn decode(code: &[u8]) -> Vec<Decoded> {
    let mut rest = code;
    let next = || {
        let address = (code.len() - rest.len()) as u32;
        let instruction = Instruction::read(&mut rest)?;
        let (end, mut target) = ((code.len() - rest.len()) as u32, None);
        instruction.each_use(|operand| {
            if let Use::Jump(jump) = operand {
                target = Some(end.wrapping_add_signed(jump.0));
            }
        });
        Some(Decoded { instruction, address, end, target })
    };
    std::iter::from_fn(next).collect()
}

fn cases(instruction: Instruction, bytecode: &Bytecode) -> Vec<u32> {
    let Instruction::Switch(op) = instruction else { return Vec::new() };
    match bytecode.switches.get(op.table as usize) {
        Some(SwitchTable::Dense { targets, .. }) => targets.to_vec(),
        Some(SwitchTable::Sparse(cases)) => cases.iter().map(|case| case.1).collect(),
        Some(SwitchTable::Strings(cases)) => cases.iter().map(|case| case.1).collect(),
        None => Vec::new(),
    }
}

/// Whether the frame often waits just after the instruction, for a callee or to be resumed.
fn waits(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, Call | CallMethod | CallSpread | New | Construct | ConstructSpread)
        || steps::suspends(opcode)
}

impl Emitter<'_> {
    /// Gives the entries.
    fn instructions(&mut self, at_entry: Facts) -> Vec<(u32, u32)> {
        let bytecode = &*self.body.bytecode;
        let instructions = decode(&bytecode.code);
        // What holds on the jumps so far to each address. One pass can know nothing at a loop's head or a handler.
        let loops =
            instructions.iter().filter_map(|each| each.target.filter(|&target| target <= each.address));
        let handlers = bytecode.handlers.iter().map(|handler| handler.target);
        let mut joins: FxHashMap<u32, Facts> =
            loops.chain(handlers).map(|address| (address, Facts::default())).collect();

        let (mut entries, mut is_entry) = (Vec::new(), true);
        let mut before = Some(at_entry);
        for Decoded { instruction, address, end, target } in instructions {
            let joined = joins.get(&address).copied();
            if joined.is_some() {
                let label = self.label_of(address);
                asm!(self.asm; =>label);
            }
            if is_entry || joined.is_some() {
                entries.push((address, self.asm.offset().0 as u32));
            }
            let facts = before.into_iter().chain(joined).reduce(Facts::meet).unwrap_or_default();
            let after = facts.after(instruction);
            for target in target.into_iter().chain(cases(instruction, bytecode)) {
                joins.entry(target).and_modify(|known| *known = known.meet(after)).or_insert(after);
            }

            let (opcode, next) = (instruction.opcode(), self.label());
            let label = target.map_or(next, |target| self.label_of(target));
            self.site = Site { opcode, address, end, facts, next, target: label };
            if target.is_some_and(|target| target <= address) {
                let polling = self.fallback();
                asm!(self.asm; cmp BYTE [INTERRUPT], 0; jne =>polling);
            }
            self.template(instruction);
            asm!(self.asm; =>next);
            (before, is_entry) = (instruction.falls_through().then_some(after), waits(opcode));
        }
        entries
    }
}
