//! What templates are written with.
//!
//! Between instructions, machine code keeps only the registers that `asm!` names, and the stack is aligned for a call.

use coil_compiler::bytecode::{Opcode, Reg};
use dynasmrt::{
    DynamicLabel, DynasmApi, DynasmLabelApi, VecAssembler,
    x64::{Rq, X64Relocation},
};
use rustc_hash::FxHashMap;

use super::{facts::Facts, layout::value, leaves::Word, steps, stubs::Stubs};
use crate::{JsValue, vm::code::Body};

pub(super) type Assembler = VecAssembler<X64Relocation>;
pub(super) type Label = DynamicLabel;

macro_rules! asm {
    ($asm:expr; $($code:tt)*) => {
        dynasmrt::dynasm!($asm
            ; .arch x64
            ; .alias REGISTERS, rbx
            ; .alias FRAME, r14
            ; .alias CONTEXT, r13
            // The address of the flag that is polled.
            ; .alias INTERRUPT, r12
            // The address of the deepest frame that may call, at the bottom of the native calls in progress.
            ; .alias DEEPEST, r15
            // `value::UNCOUNTED_BITS`, which makes the test for them two bytes long.
            ; .alias UNCOUNTED, ebp
            ; $($code)*
        )
    };
}

/// An operand: a register, or an integer in the instruction.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Register(Reg),
    Integer(i32),
}

impl From<Reg> for Source {
    fn from(register: Reg) -> Self {
        Self::Register(register)
    }
}

impl From<i32> for Source {
    fn from(integer: i32) -> Self {
        Self::Integer(integer)
    }
}

/// The instruction that is being compiled.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub(super) opcode: Opcode,
    pub(super) address: u32,
    pub(super) end: u32,
    pub(super) facts: Facts,
    pub(super) next: Label,
    /// Where it may jump, or else `next`.
    pub(super) target: Label,
}

type Cold<'a> = Box<dyn FnOnce(&mut Emitter<'a>) + 'a>;

pub(super) struct Emitter<'a> {
    pub(super) asm: Assembler,
    pub(super) body: &'a Body,
    pub(super) stubs: &'a Stubs,
    pub(super) site: Site,
    /// The label of each address that is jumped to.
    pub(super) targets: FxHashMap<u32, Label>,
    /// For each register that a return may have to release, where to do that and then those below it.
    pub(super) releases: Vec<Label>,
    /// The end of each call or jump to a stub, and that stub.
    pub(super) links: Vec<(usize, usize)>,
    cold: Vec<(Label, Site, Cold<'a>)>,
    overflow: Label,
}

pub(super) fn offset(register: Reg) -> i32 {
    i32::from(register.0) * size_of::<JsValue>() as i32
}

impl<'a> Emitter<'a> {
    pub(super) fn new(body: &'a Body, stubs: &'a Stubs) -> Self {
        let bytes = body.bytecode.code.len();
        let mut asm = Assembler::new_with_capacity(0, 16 * bytes, 0, 0, bytes, 0, bytes);
        let overflow = asm.new_dynamic_label();
        let (next, target, facts) = (overflow, overflow, Facts::default());
        let site = Site { opcode: Opcode::Goto, address: 0, end: 0, facts, next, target };
        let (targets, releases, links, cold) = Default::default();
        Self { asm, body, stubs, site, targets, releases, links, cold, overflow }
    }

    pub(super) fn label(&mut self) -> Label {
        self.asm.new_dynamic_label()
    }

    pub(super) fn label_of(&mut self, address: u32) -> Label {
        *self.targets.entry(address).or_insert_with(|| self.asm.new_dynamic_label())
    }

    /// Puts off code that seldom runs, so that it lies after the function's instructions.
    pub(super) fn cold(&mut self, write: impl FnOnce(&mut Self) + 'a) -> Label {
        let label = self.label();
        self.cold.push((label, self.site, Box::new(write)));
        label
    }

    pub(super) fn write_cold(&mut self) {
        while !self.cold.is_empty() {
            for (label, site, write) in std::mem::take(&mut self.cold) {
                self.site = site;
                asm!(self.asm; =>label);
                write(self);
            }
        }
        // As in `Rc`: a count that wraps takes 32 GiB of handles, and going on would free the value early.
        asm!(self.asm; =>self.overflow; ud2);
    }

    fn link(&mut self, opcode: u8, stub: usize) {
        self.asm.extend([opcode, 0, 0, 0, 0]);
        self.links.push((self.asm.offset().0, stub));
    }

    pub(super) fn call_stub(&mut self, stub: usize) {
        self.link(0xE8, stub);
    }

    pub(super) fn jump_to_stub(&mut self, stub: usize) {
        self.link(0xE9, stub);
    }

    pub(super) fn call_leaf(&mut self, leaf: *const ()) {
        self.point(Rq::RAX, leaf);
        asm!(self.asm; call rax);
    }

    /// Has the interpreter run the whole instruction.
    pub(super) fn step(&mut self) {
        let Site { opcode, address, next, target, .. } = self.site;
        asm!(self.asm; mov esi, address as i32);
        self.call_stub(self.stubs.steps[opcode as usize]);
        if opcode == Opcode::Await {
            asm!(self.asm; jz =>next; pop rcx; ret);
        } else if steps::leaves_frame(opcode) {
            asm!(self.asm; pop rcx; ret);
        } else if opcode == Opcode::Switch {
            asm!(self.asm; jz =>next; jmp rax);
        } else if target != next {
            asm!(self.asm; jnz =>target);
        }
    }

    /// Ends cold code with a [`step`](Self::step).
    pub(super) fn step_and_rejoin(&mut self) {
        self.step();
        asm!(self.asm; jmp =>self.site.next);
    }

    /// Where a template goes when it cannot do the instruction. It must have changed nothing that the step depends on.
    pub(super) fn fallback(&mut self) -> Label {
        self.cold(Self::step_and_rejoin)
    }

    pub(super) fn constant(&mut self, to: Rq, word: u64) {
        match u32::try_from(word) {
            Ok(word) => asm!(self.asm; mov Rd(to), word as i32),
            Err(_) => asm!(self.asm; mov Rq(to), QWORD word as i64),
        }
    }

    pub(super) fn point<T>(&mut self, to: Rq, pointer: *const T) {
        self.constant(to, pointer.expose_provenance() as u64);
    }

    /// `to = [base + offset]`.
    pub(super) fn read(&mut self, to: Rq, base: Rq, offset: i32) {
        match i8::try_from(offset) {
            Ok(offset) => asm!(self.asm; mov Rq(to), [BYTE Rq(base) + offset]),
            Err(_) => asm!(self.asm; mov Rq(to), [Rq(base) + offset]),
        }
    }

    /// The value's word, which is not counted again.
    pub(super) fn load(&mut self, to: Rq, source: impl Into<Source>) {
        match source.into() {
            Source::Integer(integer) => self.constant(to, Word::of(integer.into()).0),
            Source::Register(register) => match i8::try_from(offset(register)) {
                Ok(offset) => asm!(self.asm; mov Rq(to), [BYTE REGISTERS + offset]),
                Err(_) => asm!(self.asm; mov Rq(to), [REGISTERS + offset(register)]),
            },
        }
    }

    /// Overwrites the register with `rax`.
    pub(super) fn store(&mut self, register: Reg) {
        match i8::try_from(offset(register)) {
            Ok(offset) => asm!(self.asm; mov [BYTE REGISTERS + offset], rax),
            Err(_) => asm!(self.asm; mov [REGISTERS + offset(register)], rax),
        }
    }

    /// Overwrites the register with `undefined`.
    pub(super) fn forget(&mut self, register: Reg) {
        match i8::try_from(offset(register)) {
            Ok(offset) => asm!(self.asm; mov QWORD [BYTE REGISTERS + offset], value::UNDEFINED),
            Err(_) => asm!(self.asm; mov QWORD [REGISTERS + offset(register)], value::UNDEFINED),
        }
    }

    /// Adds one to the count that `pointer` points at.
    pub(super) fn add_handle(&mut self, pointer: Rq) {
        asm!(self.asm; inc DWORD [Rq(pointer)]; jz =>self.overflow);
    }

    /// Counts the value in `rax`. It spoils `rcx`.
    pub(super) fn retain(&mut self) {
        let done = self.label();
        asm!(self.asm
            ; test eax, UNCOUNTED
            ; jnz BYTE =>done
            ; mov rcx, rax
            ; shr rcx, 16
            ; inc DWORD [rcx]
            ; jz =>self.overflow
            ; =>done
        );
    }

    /// Lets go of the value in `rdi`. It spoils all that a call does.
    pub(super) fn release(&mut self) {
        let done = self.label();
        asm!(self.asm; test edi, UNCOUNTED; jnz BYTE =>done);
        self.release_counted(done);
    }

    /// The rest of [`release`](Self::release), up to `done`.
    pub(super) fn release_counted(&mut self, done: Label) {
        asm!(self.asm; mov rsi, rdi; shr rsi, 16; dec DWORD [rsi]; jnz BYTE =>done);
        self.call_stub(self.stubs.free);
        asm!(self.asm; =>done);
    }

    /// Puts a counted copy of the register in `rax`. It spoils `rcx`.
    pub(super) fn clone_of(&mut self, register: Reg) {
        self.load(Rq::RAX, register);
        if !self.site.facts.is_plain(register) {
            self.retain();
        }
    }

    /// Moves the value in `rax` to the register, and lets go of the old one.
    pub(super) fn set(&mut self, register: Reg) {
        if self.site.facts.is_plain(register) {
            return self.store(register);
        }
        self.load(Rq::RDI, register);
        self.store(register);
        self.release();
    }

    /// Puts a copy of `src` in the place that `rdx` points at, and lets go of the old value.
    pub(super) fn replace_with(&mut self, src: Reg) {
        self.clone_of(src);
        asm!(self.asm; mov rdi, [rdx]; mov [rdx], rax);
        self.release();
    }

    /// Puts the address of the object in the register in `rax`.
    pub(super) fn object(&mut self, register: Reg, otherwise: Label) {
        self.load(Rq::RAX, register);
        asm!(self.asm; test ax, ax; jnz =>otherwise; shr rax, 16);
    }

    /// Sets the zero flag if `rdi` is a string. It spoils `rax`.
    pub(super) fn test_string(&mut self) {
        asm!(self.asm; mov eax, edi; and eax, value::KIND_BITS; cmp eax, value::STRING);
    }

    /// Puts the word of an integer in `to`. The rest of the template may count on it being one.
    pub(super) fn integer(&mut self, to: Rq, source: impl Into<Source>, otherwise: Label) {
        let source = source.into();
        self.load(to, source);
        if let Source::Register(register) = source
            && !self.site.facts.is_integer(register)
        {
            asm!(self.asm; cmp Rd(to), value::INTEGER; jne =>otherwise);
            self.site.facts = self.site.facts.integer(register);
        }
    }

    /// Points `to` at the register.
    pub(super) fn address_of(&mut self, to: Rq, register: Reg) {
        asm!(self.asm; lea Rq(to), [REGISTERS + offset(register)]);
    }

    /// Turns the integer in `eax` into a value.
    pub(super) fn tag_integer(&mut self) {
        tag_integer(&mut self.asm);
    }
}

pub(super) fn tag_integer(asm: &mut Assembler) {
    asm!(asm; shl rax, 32; or rax, BYTE value::INTEGER as i8);
}
