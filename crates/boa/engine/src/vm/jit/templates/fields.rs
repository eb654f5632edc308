//! Properties whose names are in the source.
//!
//! A read checks for the shape that its cache had when the function was compiled. The cache then serves a second shape,
//! and the thread's table the others. A place that has seen many goes straight to the table. A write reads its cache as it runs.

use coil_compiler::bytecode::{Cache, Name, Reg, op};
use dynasmrt::{DynasmApi, DynasmLabelApi, x64::Rq};

use crate::{
    JsObject,
    object::{Class, PropertyCache},
    vm::jit::{
        emitter::{Emitter, Label},
        layout::{SHAPE_ID, STRING_LEN, cache, object, value},
        leaves,
    },
};

impl<'a> Emitter<'a> {
    pub(super) fn cache(&self, cache: Cache) -> &'a PropertyCache {
        &self.body.caches[cache.0 as usize]
    }

    /// Puts the address of an object that the body keeps alive in `rax`.
    pub(super) fn point_at_object(&mut self, object: &JsObject) {
        self.point(
            Rq::RAX,
            std::ptr::from_ref(object.properties()).wrapping_byte_sub(object::PROPERTIES as usize),
        );
    }

    /// Checks that the object at `rax` has the cache's shape. That is left in `rdi`, and the cache in `rdx`.
    pub(super) fn check_cached_shape(&mut self, cache: Cache, miss: Label) {
        self.point(Rq::RDX, self.cache(cache));
        asm!(self.asm
            ; mov rdi, [BYTE rax + object::SHAPE]
            ; mov rcx, [BYTE rdi + SHAPE_ID]
            ; cmp rcx, [BYTE rdx + cache::SHAPE]
            ; jne =>miss
        );
    }

    /// Leaves the value in `rax`, or sets the zero flag.
    fn look_up(&mut self, base: Reg, name: Name, cache: Cache) {
        self.load(Rq::RDI, base);
        self.point(Rq::RSI, self.cache(cache));
        self.string(Rq::RDX, name);
        let leaf = if self.cache(cache).is_restless() { leaves::field_of_many_shapes } else { leaves::field };
        self.call_leaf(leaf as *const ());
        asm!(self.asm; test rax, rax);
    }

    fn get_named(&mut self, dst: Reg, base: Reg, name: Name, cache: Cache) {
        let Some((shape, place)) = self.cache(cache).last_read().filter(|_| !self.cache(cache).is_restless())
        else {
            let fallback = self.fallback();
            self.look_up(base, name, cache);
            asm!(self.asm; jz =>fallback);
            return self.set(dst);
        };
        let found = self.label();
        let miss = self.cold(move |this| {
            this.look_up(base, name, cache);
            asm!(this.asm; jnz =>found);
            this.step_and_rejoin();
        });
        let strings = self.body.realm.string_prototype();
        if strings.properties().shape.id() == shape as u64
            && self.body.bytecode.names[name.0 as usize] != "length"
        {
            self.load(Rq::RDI, base);
            self.test_string();
            asm!(self.asm; jne =>miss);
            self.point_at_object(strings);
        } else {
            self.object(base, miss);
        }
        asm!(self.asm; mov rcx, [BYTE rax + object::SHAPE]; cmp QWORD [BYTE rcx + SHAPE_ID], shape; jne =>miss);
        if let Some((holder, index)) = place {
            // The shape keeps the prototype alive for as long as it has that id.
            if !holder.is_null() {
                self.point(Rq::RAX, holder.wrapping_byte_sub(object::PROPERTIES as usize));
            }
            asm!(self.asm; mov rax, [BYTE rax + object::SLOTS]);
            self.read(Rq::RAX, Rq::RAX, index as i32 * 8);
            self.retain();
        } else {
            asm!(self.asm; mov eax, value::UNDEFINED);
        }
        asm!(self.asm; =>found);
        self.set(dst);
    }

    pub(super) fn get_field(&mut self, op: op::GetField) {
        self.get_named(op.dst, op.object, op.name, op.cache);
    }

    pub(super) fn get_method(&mut self, op: op::GetMethod) {
        let this = op.base.second();
        self.copy(op::Copy { dst: this, src: op.object });
        self.get_named(op.base.0, this, op.name, op.cache);
    }

    pub(super) fn get_length(&mut self, op: op::GetLength) {
        let (counted, found) = (self.label(), self.label());
        let other = self.cold(move |this| {
            let not_string = this.label();
            this.load(Rq::RDI, op.object);
            this.test_string();
            asm!(this.asm
                ; jne BYTE =>not_string
                ; shr rdi, 16
                ; mov eax, [BYTE rdi + STRING_LEN]
                ; jmp =>counted
                ; =>not_string
            );
            this.point(Rq::RSI, this.cache(op.cache));
            this.call_leaf(leaves::length as *const ());
            asm!(this.asm; test rax, rax; jnz =>found);
            this.step_and_rejoin();
        });
        self.object_of_class(op.object, Class::Array, other);
        asm!(self.asm; mov eax, [BYTE rax + object::LENGTH]; test eax, eax; js =>other; =>counted);
        self.tag_integer();
        asm!(self.asm; =>found);
        self.set(op.dst);
    }

    pub(super) fn get_prototype(&mut self, op: op::GetPrototype) {
        let fallback = self.fallback();
        self.load(Rq::RDI, op.object);
        self.call_leaf(leaves::prototype as *const ());
        asm!(self.asm; test rax, rax; jz =>fallback);
        self.set(op.dst);
    }

    pub(super) fn object_of_class(&mut self, register: Reg, class: Class, otherwise: Label) {
        self.object(register, otherwise);
        asm!(self.asm; cmp BYTE [BYTE rax + object::CLASS], class as i8; jne =>otherwise);
    }

    /// After `check_cached_shape`, points `rdx` at the cache's slot, which the object has.
    pub(super) fn cached_slot(&mut self, miss: Label) {
        asm!(self.asm
            ; cmp QWORD [BYTE rdx + cache::NEXT], 0
            ; jne =>miss
            ; mov edx, [BYTE rdx + cache::INDEX]
            ; shl rdx, 3
            ; add rdx, [BYTE rax + object::SLOTS]
        );
    }

    /// After `check_cached_shape`, moves the object to the cache's next shape, and fills the new slot.
    pub(super) fn push_cached_slot(&mut self, src: Reg, miss: Label) {
        asm!(self.asm
            ; mov rsi, [BYTE rdx + cache::NEXT]
            ; test rsi, rsi
            ; jz =>miss
            ; mov edx, [BYTE rdx + cache::INDEX]
            ; movzx ecx, WORD [BYTE rax + object::CAPACITY]
            ; cmp edx, ecx
            ; jae =>miss
            ; mov ecx, [rdi]
            ; dec ecx
            ; jz =>miss
            ; mov [rdi], ecx
            ; mov [BYTE rax + object::SHAPE], rsi
            ; mov rdi, [BYTE rax + object::SLOTS]
        );
        self.add_handle(Rq::RSI);
        self.clone_of(src);
        asm!(self.asm; mov [rdi + rdx * 8], rax);
    }

    fn set_named(&mut self, base: Reg, src: Reg, cache: Cache, is_adding: bool) {
        let miss = self.fallback();
        self.object(base, miss);
        self.check_cached_shape(cache, miss);
        if is_adding {
            self.push_cached_slot(src, miss);
        } else {
            self.cached_slot(miss);
            self.replace_with(src);
        }
    }

    pub(super) fn set_field(&mut self, op: op::SetField) {
        self.set_named(op.object, op.src, op.cache, self.cache(op.cache).has_added());
    }

    pub(super) fn define_field(&mut self, op: op::DefineField) {
        self.set_named(op.object, op.src, op.cache, true);
    }
}
