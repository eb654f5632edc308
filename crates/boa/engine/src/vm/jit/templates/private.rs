//! Private fields and brands.

use coil_compiler::bytecode::{Cache, Reg, op};
use dynasmrt::{DynasmApi, DynasmLabelApi, x64::Rq};

use crate::vm::jit::{
    emitter::{Emitter, Label},
    layout::cache,
};

impl Emitter<'_> {
    /// As `check_cached_shape`, for the cache's name too. Gives the fallback.
    fn check_private(&mut self, object: Reg, name: Reg, cache: Cache) -> Label {
        let miss = self.fallback();
        self.object(object, miss);
        self.check_cached_shape(cache, miss);
        self.load(Rq::RCX, name);
        asm!(self.asm; cmp rcx, [BYTE rdx + cache::HOLDER]; jne =>miss);
        miss
    }

    pub(super) fn get_private(&mut self, op: op::GetPrivate) {
        let miss = self.check_private(op.object, op.name, op.cache);
        self.cached_slot(miss);
        asm!(self.asm; mov rax, [rdx]);
        self.retain();
        self.set(op.dst);
    }

    pub(super) fn set_private(&mut self, op: op::SetPrivate) {
        let miss = self.check_private(op.object, op.name, op.cache);
        self.cached_slot(miss);
        self.replace_with(op.src);
    }

    pub(super) fn add_private(&mut self, op: op::AddPrivate) {
        let miss = self.check_private(op.object, op.name, op.cache);
        self.push_cached_slot(op.src, miss);
    }

    pub(super) fn check_brand(&mut self, op: op::CheckBrand) {
        let miss = self.check_private(op.object, op.brand, op.cache);
        self.cached_slot(miss);
    }
}
