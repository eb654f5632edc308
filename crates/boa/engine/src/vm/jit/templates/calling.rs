//! Calls and returns. Machine code pushes and pops the interpreter's own frames, and calls natively beside that,
//! so that the processor predicts each return.

use coil_compiler::bytecode::{Arguments, Reg, op};
use dynasmrt::{DynasmApi, DynasmLabelApi, x64::Rq};

use crate::{
    JsValue,
    object::Class,
    vm::{
        jit::{
            emitter::{Emitter, offset},
            layout::{PROLOGUE, context, frame, object, value},
        },
        stack::HEADER,
    },
};

/// A larger frame is pushed or popped by a loop.
const MOST_UNROLLED: u16 = 48;

fn parameter(index: u16) -> Reg {
    Reg(Reg::FIRST_PARAMETER.0 + index)
}

impl Emitter<'_> {
    /// As `can_push` and `push_script`, if the function is plain. It takes the callee in `rax`, its row in `rdi`, the
    /// count of arguments in `esi` and the link in `edx`. If it cannot push the frame, it returns zero.
    pub(in crate::vm::jit) fn prologue(&mut self) -> bool {
        let body = self.body;
        if !body.is_plain || body.parameters > MOST_UNROLLED {
            return false;
        }
        let refuse = self.cold(|this| asm!(this.asm; xor eax, eax; ret));
        let (has_scope, ready) = (self.label(), self.label());
        let adapt = self.cold(move |this| {
            this.adapt_arguments();
            asm!(this.asm; jmp =>ready);
        });
        self.point(Rq::R8, body.realm.address());
        asm!(self.asm
            ; lea rcx, [rdi + offset(Reg(body.registers))]
            ; cmp rcx, [CONTEXT + context::LIMIT]
            ; ja =>refuse
            ; cmp FRAME, [DEEPEST]
            ; jae =>refuse
            ; cmp r8, [CONTEXT + context::REALM]
            ; jne =>refuse
            ; cmp BYTE [INTERRUPT], 0
            ; jne =>refuse

            ; push rax
            ; add FRAME, BYTE frame::SIZE
            ; mov REGISTERS, rdi
            ; mov [CONTEXT + context::TOP], FRAME
            ; mov [BYTE FRAME + frame::START], rdi
            ; mov [BYTE FRAME + frame::END], rcx
            ; mov [BYTE FRAME + frame::LINK], edx
            ; mov [BYTE FRAME + frame::ARGUMENT_COUNT], esi
            ; mov DWORD [BYTE FRAME + frame::SCOPES], 0
            ;; self.point(Rq::RDX, body)
            ; mov [BYTE FRAME + frame::BODY], rdx
            ;; self.point(Rq::RDX, body.start)
            ; mov [BYTE FRAME + frame::PC], rdx
            ; mov rax, [BYTE rax + object::SCOPE]
            ; mov [BYTE FRAME + frame::SCOPE], rax
            ; test rax, rax
            ; jz BYTE =>has_scope
            ;; self.add_handle(Rq::RAX)
            ; =>has_scope
            ; cmp esi, body.parameters as i32
            ; jne =>adapt
            ; =>ready
        );
        true
    }

    /// Makes the frame cover its extra arguments, and its missing ones `undefined`.
    fn adapt_arguments(&mut self) {
        asm!(self.asm
            ; lea rax, [REGISTERS + rsi * 8 + 16]
            ; cmp rax, rcx
            ; cmovb rax, rcx
            ; mov [BYTE FRAME + frame::END], rax
        );
        let done = self.label();
        for index in (0..self.body.parameters).rev() {
            asm!(self.asm; cmp DWORD [BYTE FRAME + frame::ARGUMENT_COUNT], index as i32; ja =>done);
            self.set_constant(parameter(index), JsValue::undefined());
        }
        asm!(self.asm; =>done);
    }

    fn save(&mut self) {
        self.point(Rq::RDX, self.body.pc_at(self.site.end));
        asm!(self.asm; mov [BYTE FRAME + frame::PC], rdx);
    }

    fn step_row(&mut self, dst: Reg, arguments: Arguments, stub: usize) {
        self.address_of(Rq::RSI, arguments.base);
        asm!(self.asm; mov edx, { arguments.count }.into(); mov ecx, dst.0.into());
        self.call_stub(stub);
    }

    pub(super) fn new_instance(&mut self, op: op::New) {
        self.save();
        self.step_row(op.dst, op.arguments, self.stubs.new);
    }

    pub(super) fn construct(&mut self, op: op::Construct) {
        self.save();
        self.step_row(op.dst, op.arguments, self.stubs.construct);
    }

    fn call_row(&mut self, dst: Reg, arguments: Arguments) {
        let fallback = self.cold(move |this| {
            this.step_row(dst, arguments, this.stubs.call);
            asm!(this.asm; jmp =>this.site.next);
        });
        self.save();
        self.object_of_class(arguments.base, Class::Function, fallback);
        asm!(self.asm
            ; mov rcx, [BYTE rax + object::CODE]
            ; mov rcx, [BYTE rcx + PROLOGUE]
            ; test rcx, rcx
            ; jz =>fallback
            ;; self.address_of(Rq::RDI, arguments.base)
            ; mov esi, { arguments.count }.into()
            ; mov edx, dst.0.into()
            ; call rcx
            ; test rax, rax
            ; jz =>fallback
        );
        self.site.facts = self.site.facts.called(arguments);
        self.set(dst);
    }

    pub(super) fn call(&mut self, op: op::Call) {
        self.set_constant(Reg(op.arguments.base.0 + 1), JsValue::undefined());
        self.call_row(op.dst, op.arguments);
    }

    pub(super) fn call_method(&mut self, op: op::CallMethod) {
        self.call_row(op.dst, op.arguments);
    }

    pub(super) fn coerce_this(&mut self, _: op::CoerceThis) {
        let fallback = self.fallback();
        self.load(Rq::RAX, Reg::THIS);
        asm!(self.asm; test ax, ax; jnz =>fallback);
    }

    pub(super) fn check_this_unbound(&mut self, op: op::CheckThisUnbound) {
        let fallback = self.fallback();
        self.load(Rq::RAX, op.src);
        asm!(self.asm; cmp rax, value::HOLE; jne =>fallback);
    }

    /// Returns `rax`, by way of the highest register that may hold a count.
    fn finish(&mut self) {
        asm!(self.asm; mov [rsp], rax);
        let Some(registers) = Some(self.body.registers).filter(|&len| len <= MOST_UNROLLED) else {
            return self.jump_to_stub(self.stubs.leave_slowly);
        };
        let highest = (HEADER as u16..registers).rfind(|&index| self.site.facts.needs_release(Reg(index)));
        let highest = highest.map_or(0, usize::from);
        while self.releases.len() <= highest {
            let label = self.label();
            self.releases.push(label);
        }
        asm!(self.asm; jmp =>self.releases[highest]);
    }

    /// The code that returns share.
    pub(in crate::vm::jit) fn epilogue(&mut self) {
        let releases = std::mem::take(&mut self.releases);
        for (index, &label) in releases.iter().enumerate().rev() {
            asm!(self.asm; =>label);
            if index >= HEADER {
                let (register, done) = (Reg(index as u16), self.label());
                self.load(Rq::RDI, register);
                asm!(self.asm; test edi, UNCOUNTED; jnz BYTE =>done);
                self.forget(register);
                self.release_counted(done);
            }
        }
        if !releases.is_empty() {
            let has_extra = self.cold(|this| this.jump_to_stub(this.stubs.leave_slowly));
            asm!(self.asm; cmp DWORD [BYTE FRAME + frame::ARGUMENT_COUNT], self.body.parameters as i32; ja =>has_extra);
            self.jump_to_stub(self.stubs.leave);
        }
    }

    pub(super) fn return_value(&mut self, op: op::Return) {
        if op.src.0 < Reg::FIRST_PARAMETER.0 {
            self.clone_of(op.src);
        } else {
            self.load(Rq::RAX, op.src);
            self.forget(op.src);
            self.site.facts = self.site.facts.plain(op.src);
        }
        self.finish();
    }

    pub(super) fn return_undefined(&mut self, _: op::ReturnUndefined) {
        asm!(self.asm; mov eax, value::UNDEFINED);
        self.finish();
    }

    pub(super) fn return_derived(&mut self, op: op::ReturnDerived) {
        let fallback = self.fallback();
        self.load(Rq::RCX, op.src);
        self.load(Rq::RAX, op.this);
        asm!(self.asm; cmp rcx, value::UNDEFINED; jne =>fallback; test ax, ax; jnz =>fallback);
        self.retain();
        self.finish();
    }
}
