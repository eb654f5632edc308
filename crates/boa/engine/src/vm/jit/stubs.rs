//! The machine code that all of a thread's functions share.

use std::{mem, ptr::NonNull, sync::atomic::AtomicU8};

use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi};

use super::{
    emitter::Assembler,
    layout::{context, frame, value},
    leaves::{self, Word},
    steps::{self, Kind},
};
use crate::{
    Context,
    vm::stack::{Flags, Frame},
};

/// Runs the top frame from an entry. Gives the frame's result, or none if the interpreter must take over.
type Enter =
    unsafe extern "sysv64-unwind" fn(&mut Context, NonNull<u8>, *const AtomicU8, *const Frame) -> Word;

/// Their addresses.
pub(super) struct Stubs {
    pub(super) enter: Enter,
    /// Frees the value in `rdi`.
    pub(super) free: usize,
    /// Pops the frame and returns the value at `[rsp]`. Only the callee and `this` are left to release.
    pub(super) leave: usize,
    /// The same for any frame.
    pub(super) leave_slowly: usize,
    /// For each opcode: runs the instruction at the address in `esi`. The zero flag is set unless that jumps.
    pub(super) steps: [usize; 256],
    /// The same for `Call`, `New` and `Construct`, with the row in `rsi`, its count in `edx` and the link in `ecx`.
    pub(super) call: usize,
    pub(super) new: usize,
    pub(super) construct: usize,
}

/// Lets go of the value in `rdi`.
fn release(asm: &mut Assembler) {
    asm!(asm
        ; test edi, UNCOUNTED
        ; jnz BYTE >kept
        ; mov rsi, rdi
        ; shr rsi, 16
        ; dec DWORD [rsi]
        ; jnz BYTE >kept
        ; call ->free
        ; kept:
    );
}

fn call(asm: &mut Assembler, function: usize) {
    asm!(asm; mov rax, QWORD function as i64; call rax);
}

fn load_frame(asm: &mut Assembler) {
    asm!(asm; mov FRAME, [CONTEXT + context::TOP]; mov REGISTERS, [BYTE FRAME + frame::START]);
}

/// `unwinding.rs` describes what this pushes.
fn enter(asm: &mut Assembler) {
    asm!(asm
        ; push rbp; push rbx; push r12; push r13; push r14; push r15
        ; push rcx
        ; mov DEEPEST, rsp
        ; mov CONTEXT, rdi
        ; mov INTERRUPT, rdx
        ; mov UNCOUNTED, value::UNCOUNTED_BITS
        ; mov rdx, rsi
        ;; load_frame(asm)
        ; call ->start_at_rdx
        ; done:
        ; pop rcx
        ; pop r15; pop r14; pop r13; pop r12; pop rbx; pop rbp
        ; ret

        // The frames have all that matters, so the native calls in progress are just dropped.
        ; ->exit:
        ; mov rsp, DEEPEST
        ; xor eax, eax
        ; jmp BYTE <done

        ; ->start_at_rdx:
        ; push rax
        ; jmp rdx
    );
}

fn leave(asm: &mut Assembler) {
    asm!(asm
        ; test BYTE [BYTE FRAME + frame::FLAGS], (Flags::CONSTRUCT | Flags::OWN_REALM | Flags::OWN_CHUNK).bits() as i8
        ; jnz >unusual
        ; usual:
        ; mov rdi, [BYTE FRAME + frame::SCOPE]
        ; sub FRAME, BYTE frame::SIZE
        ; mov [CONTEXT + context::TOP], FRAME
        ; test rdi, rdi
        ; jz BYTE >kept
        ; dec DWORD [rdi]
        ; jnz BYTE >kept
        ;; call(asm, leaves::free_scope as *const () as usize)
        ; kept:
    );
    // The callee goes last, since it keeps the code alive.
    for offset in [8, 0] {
        asm!(asm
            ; mov rdi, [BYTE REGISTERS + offset]
            ; mov QWORD [BYTE REGISTERS + offset], value::UNDEFINED
            ;; release(asm)
        );
    }
    asm!(asm
        ; mov REGISTERS, [BYTE FRAME + frame::START]
        ; pop rax
        ; ret

        ; unusual:
        ; test BYTE [BYTE FRAME + frame::FLAGS], (Flags::OWN_REALM | Flags::OWN_CHUNK).bits() as i8
        ; jnz ->leave_slowly
        ; mov rax, [rsp]
        ; test ax, ax
        ; jz <usual
        ; mov rcx, [REGISTERS + 8]
        ; mov [REGISTERS + 8], rax
        ; mov [rsp], rcx
        ; jmp <usual
    );
}

fn leave_slowly(asm: &mut Assembler) {
    asm!(asm
        ; ->leave_slowly:
        ; mov rdi, CONTEXT
        ; mov rsi, [rsp]
        ;; call(asm, steps::leave as *const () as usize)
        ;; load_frame(asm)
        ; pop rcx
        ; ret
    );
}

fn step(asm: &mut Assembler, function: usize, follow: DynamicLabel) {
    asm!(asm
        ; push rax
        ; mov rdi, CONTEXT
        ;; call(asm, function)
        ; test eax, eax
        ; jnz =>follow
        ; pop rcx
        ; ret
    );
}

/// Acts on a step's sequel, and returns from its stub.
fn follow(asm: &mut Assembler) {
    asm!(asm
        ;; load_frame(asm)
        ; cmp eax, Kind::Called as i32
        ; je BYTE >called
        ; cmp eax, Kind::Exit as i32
        ; je ->exit
        ; mov rax, rdx
        ; pop rcx
        ; ret

        ; called:
        ; cmp FRAME, [DEEPEST]
        ; ja ->exit
        ; call ->start_at_rdx
        ; mov rdi, rax
        ; test BYTE [BYTE FRAME + frame::LAST_FLAGS], Flags::DISCARD.bits() as i8
        ; jnz BYTE >stored
        ; movzx ecx, WORD [BYTE FRAME + frame::LAST_RESULT]
        ; mov rdi, [REGISTERS + rcx * 8]
        ; mov [REGISTERS + rcx * 8], rax
        ; stored:
        ;; release(asm)
        ; xor eax, eax
        ; pop rcx
        ; ret
    );
}

impl Stubs {
    /// The stubs and their code, which is to lie at `start`.
    pub(super) fn assemble(start: usize) -> Option<(Self, Vec<u8>)> {
        let mut asm = Assembler::new(start);
        let following = asm.new_dynamic_label();
        let mut add = |write: &dyn Fn(&mut Assembler)| {
            asm.align(16, 0xCC);
            let address = start + asm.offset().0;
            write(&mut asm);
            address
        };
        let row_step =
            |function: steps::RowStep| move |asm: &mut Assembler| step(asm, function as usize, following);
        let mut stubs = Self {
            // SAFETY: that code keeps to the signature, and is not called before it is in place.
            enter: unsafe { mem::transmute::<usize, Enter>(add(&enter)) },
            free: add(&|asm| asm!(asm; ->free:; mov rax, QWORD leaves::free as *const () as i64; jmp rax)),
            leave: add(&leave),
            leave_slowly: add(&leave_slowly),
            steps: [0; 256],
            call: add(&row_step(steps::call)),
            new: add(&row_step(steps::construct::<false>)),
            construct: add(&row_step(steps::construct::<true>)),
        };
        add(&|asm| asm!(asm; =>following;; follow(asm)));
        for (opcode, function) in steps::all() {
            stubs.steps[opcode as usize] = add(&|asm| step(asm, function, following));
        }
        Some((stubs, asm.finalize().ok()?))
    }
}
