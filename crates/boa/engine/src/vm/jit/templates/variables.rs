//! Captured, imported and global variables.

use coil_compiler::bytecode::{Reg, Slot, op};
use dynasmrt::{DynasmApi, DynasmLabelApi, x64::Rq};

use crate::vm::jit::{
    emitter::Emitter,
    layout::{SCOPE_PARENT, SCOPE_VARIABLES, cache, frame, object},
};

/// A scope further out is found by the interpreter's loop.
const DEEPEST_SCOPE: u16 = 12;

impl Emitter<'_> {
    /// Puts the slot's scope in `rdx`, and gives the slot's offset. Unlike the interpreter, this trusts the compiler.
    fn scope(&mut self, slot: Slot) -> Option<i32> {
        let offset = i32::try_from(slot.index).ok()?.checked_mul(8)?.checked_add(SCOPE_VARIABLES)?;
        (slot.depth <= DEEPEST_SCOPE).then(|| {
            asm!(self.asm; mov rdx, [BYTE FRAME + frame::SCOPE]);
            for _ in 0..slot.depth {
                asm!(self.asm; mov rdx, [BYTE rdx + SCOPE_PARENT]);
            }
            offset
        })
    }

    /// Copies the variable at `offset` from `rdx`.
    fn read_variable(&mut self, dst: Reg, offset: Option<i32>, is_checked: bool) {
        let Some(offset) = offset else { return self.step() };
        self.read(Rq::RAX, Rq::RDX, offset);
        if is_checked {
            self.refuse_hole();
        }
        self.retain();
        self.set(dst);
    }

    pub(super) fn get_scoped(&mut self, op: op::GetScoped) {
        let offset = self.scope(op.slot);
        self.read_variable(op.dst, offset, false);
    }

    pub(super) fn get_scoped_checked(&mut self, op: op::GetScopedChecked) {
        let offset = self.scope(op.slot);
        self.read_variable(op.dst, offset, true);
    }

    pub(super) fn set_scoped(&mut self, op: op::SetScoped) {
        let Some(offset) = self.scope(op.slot) else { return self.step() };
        asm!(self.asm; add rdx, DWORD offset);
        self.replace_with(op.src);
    }

    /// A module is linked once, before it runs, so the variable's address is a constant.
    pub(super) fn get_import(&mut self, op: op::GetImport) {
        let binding =
            self.body.unit.imports.get().and_then(|imports| imports.items().get(op.import as usize));
        let variable = binding.and_then(|binding| binding.scope.variables().get(binding.index as usize));
        let offset = variable.map(|variable| self.point(Rq::RDX, variable)).map(|()| 0);
        self.read_variable(op.dst, offset, true);
    }

    /// The global object's shape changes too often to be a constant, so this reads the cache as it runs.
    pub(super) fn get_global(&mut self, op: op::GetGlobal) {
        let (realm, miss) = (&self.body.realm, self.fallback());
        let is_lexical = self.cache(op.cache).try_get(realm.lexicals()).is_some();
        self.point_at_object(if is_lexical { realm.lexicals() } else { realm.global_object() });
        self.check_cached_shape(op.cache, miss);
        asm!(self.asm; cmp QWORD [BYTE rdx + cache::HOLDER], 0; jne =>miss);
        asm!(self.asm; mov ecx, [BYTE rdx + cache::INDEX]; mov rax, [BYTE rax + object::SLOTS]; mov rax, [rax + rcx * 8]);
        self.retain();
        self.set(op.dst);
    }
}
