//! Comparisons, and jumps.

use coil_compiler::bytecode::{Reg, SwitchTable, TypeName, op};
use dynasmrt::{DynasmApi, DynasmLabelApi, x64::Rq};

use crate::{
    object::PropertyMap,
    vm::jit::{
        emitter::{Emitter, Label, Source},
        layout::{STRING_LEN, object, value},
        leaves::{self, Comparison, Verdict},
    },
};

/// What the processor's flags say if a test holds.
#[derive(Clone, Copy)]
enum Flag {
    Equal,
    Unequal,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

/// Where a test leads. Its code runs on into the way that is not `when`.
#[derive(Clone, Copy)]
struct Fork {
    holds: Label,
    fails: Label,
    when: bool,
}

impl Fork {
    fn new(when: bool, taken: Label, not_taken: Label) -> Self {
        let (holds, fails) = if when { (taken, not_taken) } else { (not_taken, taken) };
        Self { holds, fails, when }
    }
}

macro_rules! comparisons {
    ($($value:ident($value_op:ident), $($jump:ident($jump_op:ident)),+: $flag:ident, $leaf:ident;)*) => {$(
        pub(super) fn $value(&mut self, op: op::$value_op) {
            self.set_to(op.dst, true, |this, fork| this.compare(op.left, op.right.into(), Flag::$flag, leaves::$leaf, fork));
        }

        $(pub(super) fn $jump(&mut self, op: op::$jump_op) {
            self.compare(op.left, { op.right }.into(), Flag::$flag, leaves::$leaf, self.fork(op.when));
        })+
    )*};
}

impl Emitter<'_> {
    fn fork(&self, when: bool) -> Fork {
        Fork::new(when, self.site.target, self.site.next)
    }

    /// Ends a test.
    fn decide(&mut self, flag: Flag, Fork { holds, fails, when }: Fork) {
        let taken = if when { holds } else { fails };
        match (flag, when) {
            (Flag::Equal, true) | (Flag::Unequal, false) => asm!(self.asm; je =>taken),
            (Flag::Unequal, true) | (Flag::Equal, false) => asm!(self.asm; jne =>taken),
            (Flag::Less, true) | (Flag::GreaterEqual, false) => asm!(self.asm; jl =>taken),
            (Flag::LessEqual, true) | (Flag::Greater, false) => asm!(self.asm; jle =>taken),
            (Flag::Greater, true) | (Flag::LessEqual, false) => asm!(self.asm; jg =>taken),
            (Flag::GreaterEqual, true) | (Flag::Less, false) => asm!(self.asm; jge =>taken),
        }
    }

    /// `dst = (test === when)`.
    fn set_to(&mut self, dst: Reg, when: bool, test: impl FnOnce(&mut Self, Fork)) {
        let (yes, no, done, facts) = (self.label(), self.label(), self.label(), self.site.facts);
        test(self, Fork::new(when, yes, no));
        self.site.facts = facts;
        asm!(self.asm; =>no; mov eax, value::FALSE; jmp BYTE =>done; =>yes; mov eax, value::TRUE; =>done);
        self.set(dst);
    }

    fn ask(&mut self, left: Reg, right: Source, leaf: Comparison, fork: Fork) -> Label {
        self.cold(move |this| {
            this.call_on(left, right, leaf as *const ());
            asm!(this.asm; cmp eax, Verdict::Holds as i32; je =>fork.holds; jb =>fork.fails);
            this.step_and_rejoin();
        })
    }

    fn compare(&mut self, left: Reg, right: Source, flag: Flag, leaf: Comparison, fork: Fork) {
        let other = self.ask(left, right, leaf, fork);
        self.integer(Rq::RAX, left, other);
        self.integer(Rq::RCX, right, other);
        asm!(self.asm; cmp rax, rcx);
        self.decide(flag, fork);
    }

    comparisons! {
        less(Less), jump_less(JumpLess), jump_less_int(JumpLessInt): Less, less;
        less_equal(LessEqual), jump_less_equal(JumpLessEqual), jump_less_equal_int(JumpLessEqualInt): LessEqual, less_equal;
        greater(Greater), jump_greater(JumpGreater), jump_greater_int(JumpGreaterInt): Greater, greater;
        greater_equal(GreaterEqual), jump_greater_equal(JumpGreaterEqual), jump_greater_equal_int(JumpGreaterEqualInt): GreaterEqual, greater_equal;
    }

    pub(super) fn equal(&mut self, op: op::Equal) {
        self.set_to(op.dst, op.when, |this, fork| {
            this.compare(op.left, op.right.into(), Flag::Equal, leaves::equal, fork);
        });
    }

    pub(super) fn jump_equal(&mut self, op: op::JumpEqual) {
        self.compare(op.left, op.right.into(), Flag::Equal, leaves::equal, self.fork(op.when));
    }

    /// An object, or one of two integers, is only ever identical to the same word.
    fn test_identical(&mut self, left: Reg, right: Reg, fork: Fork) {
        let (other, by_word) = (self.ask(left, right.into(), leaves::identical, fork), self.label());
        self.load(Rq::RAX, left);
        self.load(Rq::RCX, right);
        asm!(self.asm
            ; test ax, ax
            ; jz BYTE =>by_word
            ; cmp eax, value::INTEGER
            ; jne =>other
            ; cmp ecx, eax
            ; jne =>other
            ; =>by_word
            ; cmp rax, rcx
        );
        self.decide(Flag::Equal, fork);
    }

    pub(super) fn strict_equal(&mut self, op: op::StrictEqual) {
        self.set_to(op.dst, op.when, |this, fork| this.test_identical(op.left, op.right, fork));
    }

    pub(super) fn jump_strict_equal(&mut self, op: op::JumpStrictEqual) {
        self.test_identical(op.left, op.right, self.fork(op.when));
    }

    pub(super) fn jump_strict_equal_int(&mut self, op: op::JumpStrictEqualInt) {
        self.compare(op.left, { op.right }.into(), Flag::Equal, leaves::identical, self.fork(op.when));
    }

    pub(super) fn jump_strict_equal_string(&mut self, op: op::JumpStrictEqualString) {
        let fork = self.fork(op.when);
        let by_content = self.cold(move |this| {
            this.call_leaf(leaves::identical as *const ());
            asm!(this.asm; test eax, eax; jnz =>fork.holds; jmp =>fork.fails);
        });
        self.load(Rq::RDI, op.left);
        self.string(Rq::RSI, op.right);
        asm!(self.asm; cmp rdi, rsi; je =>fork.holds);
        self.test_string();
        let len = self.body.bytecode.names[op.right.0 as usize].len() as i32;
        asm!(self.asm
            ; jne =>fork.fails
            ; mov rax, rdi
            ; shr rax, 16
            ; cmp DWORD [BYTE rax + STRING_LEN], len
            ; je =>by_content
        );
        self.decide(Flag::Equal, fork);
    }

    /// The words below `true` are zero, `undefined`, `null` and `false`. Any other integer or object is truthy.
    fn test_truthy(&mut self, src: Reg, fork: Fork) {
        let other = self.cold(move |this| {
            this.call_leaf(leaves::is_truthy as *const ());
            asm!(this.asm; test al, al; jnz =>fork.holds; jmp =>fork.fails);
        });
        self.load(Rq::RDI, src);
        asm!(self.asm
            ; cmp rdi, value::TRUE
            ; jb =>fork.fails
            ; je =>fork.holds
            ; test edi, 0xFFFF ^ value::INTEGER
            ; jnz =>other
        );
        if fork.when {
            asm!(self.asm; jmp =>fork.holds);
        }
    }

    pub(super) fn not(&mut self, op: op::Not) {
        self.set_to(op.dst, false, |this, fork| this.test_truthy(op.src, fork));
    }

    pub(super) fn goto(&mut self, _: op::Goto) {
        asm!(self.asm; jmp =>self.site.target);
    }

    pub(super) fn jump_if_true(&mut self, op: op::JumpIfTrue) {
        self.test_truthy(op.src, self.fork(true));
    }

    pub(super) fn jump_if_false(&mut self, op: op::JumpIfFalse) {
        self.test_truthy(op.src, self.fork(false));
    }

    fn jump_on_word(&mut self, src: Reg, word: i32, when: bool) {
        self.load(Rq::RAX, src);
        asm!(self.asm; cmp rax, word);
        self.decide(Flag::Equal, self.fork(when));
    }

    pub(super) fn jump_undefined(&mut self, op: op::JumpUndefined) {
        self.jump_on_word(op.src, value::UNDEFINED, op.when);
    }

    pub(super) fn jump_null(&mut self, op: op::JumpNull) {
        self.jump_on_word(op.src, value::NULL, op.when);
    }

    pub(super) fn jump_bool(&mut self, op: op::JumpBool) {
        self.jump_on_word(op.src, if op.value { value::TRUE } else { value::FALSE }, op.when);
    }

    pub(super) fn jump_nullish(&mut self, op: op::JumpNullish) {
        self.load(Rq::RAX, op.src);
        asm!(self.asm; or rax, 1; cmp rax, value::NULL);
        self.decide(Flag::Equal, self.fork(op.when));
    }

    pub(super) fn jump_type_of(&mut self, op: op::JumpTypeOf) {
        let fork = self.fork(op.when);
        self.load(Rq::RAX, op.src);
        match op.name {
            TypeName::Undefined => asm!(self.asm; cmp rax, value::UNDEFINED),
            TypeName::Boolean => asm!(self.asm; or rax, 1; cmp rax, value::TRUE),
            TypeName::String => asm!(self.asm; and eax, value::KIND_BITS; cmp eax, value::STRING),
            TypeName::Symbol => asm!(self.asm; and eax, value::KIND_BITS; cmp eax, value::SYMBOL),
            TypeName::BigInt => asm!(self.asm; movzx eax, ax; cmp eax, value::BIG_INT),
            TypeName::Number => {
                asm!(self.asm; movzx eax, ax; cmp eax, value::FIRST_FLOAT; jae =>fork.holds; cmp eax, value::INTEGER);
            }
            TypeName::Object | TypeName::Function => {
                if op.name == TypeName::Object {
                    asm!(self.asm; cmp rax, value::NULL; je =>fork.holds);
                }
                asm!(self.asm; test ax, ax; jnz =>fork.fails; shr rax, 16);
                asm!(self.asm; test BYTE [BYTE rax + object::FLAGS], PropertyMap::CALLABLE as i8);
            }
        }
        self.decide(if op.name == TypeName::Function { Flag::Unequal } else { Flag::Equal }, fork);
    }

    pub(super) fn switch(&mut self, op: op::Switch) {
        match self.body.bytecode.switches.get(op.table as usize) {
            Some(SwitchTable::Dense { lowest, targets }) => {
                let (fallback, table) = (self.fallback(), self.label());
                self.integer(Rq::RAX, op.src, fallback);
                // The table is of jumps, of five bytes each.
                asm!(self.asm
                    ; shr rax, 32
                    ; sub eax, DWORD *lowest
                    ; cmp eax, targets.len() as i32
                    ; jae =>self.site.next
                    ; lea rax, [rax + rax * 4]
                    ; lea rcx, [=>table]
                    ; add rax, rcx
                    ; jmp rax
                    ; =>table
                );
                for &address in targets {
                    let case = self.label_of(address);
                    asm!(self.asm; jmp =>case);
                }
            }
            Some(SwitchTable::Sparse(cases)) => {
                let fallback = self.fallback();
                self.integer(Rq::RAX, op.src, fallback);
                asm!(self.asm; shr rax, 32);
                self.search(cases);
            }
            _ => self.step(),
        }
    }

    /// A binary search for `eax`.
    fn search(&mut self, cases: &[(i32, u32)]) {
        let (below, rest) = cases.split_at(cases.len() / 2);
        let Some((&(integer, address), above)) = rest.split_first() else {
            return asm!(self.asm; jmp =>self.site.next);
        };
        let (case, greater) = (self.label_of(address), self.label());
        asm!(self.asm; cmp eax, integer; je =>case; jg =>greater);
        self.search(below);
        asm!(self.asm; =>greater);
        self.search(above);
    }
}
