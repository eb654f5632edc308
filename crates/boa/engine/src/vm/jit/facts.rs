//! What is certain about the registers before an instruction.
//!
//! It follows from the bytecode alone, so it holds whichever tier has run the frame until then.

use coil_compiler::bytecode::{Arguments, Bytecode, Entry, Instruction, Reg, Run};

/// Sets of the first 64 registers. The default knows nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct Facts {
    /// They hold nothing that is counted, and so no big integer.
    plain: u64,
    integers: u64,
    /// The function has put nothing there, so it has nothing there to release.
    unwritten: u64,
}

fn bit(register: Reg) -> u64 {
    1_u64.unbounded_shl(register.0.into())
}

fn from(register: u32) -> u64 {
    u64::MAX.unbounded_shl(register)
}

fn bits(Run { first, len }: Run) -> u64 {
    from(first.0.into()) & !from(u32::from(first.0) + u32::from(len))
}

impl Facts {
    pub(super) fn at_entry(bytecode: &Bytecode) -> Self {
        let Entry { arguments, rest, new_target, .. } = bytecode.entry;
        let filled = [arguments, rest, new_target, bytecode.coroutine].into_iter().flatten();
        let unwritten = from(u32::from(Reg::FIRST_PARAMETER.0) + u32::from(bytecode.parameters));
        filled.fold(Self { unwritten, ..Self::default() }, Self::unknown)
    }

    /// What holds on both of two paths.
    pub(super) fn meet(self, other: Self) -> Self {
        Self {
            plain: self.plain & other.plain,
            integers: self.integers & other.integers,
            unwritten: self.unwritten & other.unwritten,
        }
    }

    pub(super) fn is_plain(self, register: Reg) -> bool {
        self.plain & bit(register) != 0
    }

    pub(super) fn is_integer(self, register: Reg) -> bool {
        self.integers & bit(register) != 0
    }

    pub(super) fn needs_release(self, register: Reg) -> bool {
        (self.plain | self.unwritten) & bit(register) == 0
    }

    fn unknown(self, register: Reg) -> Self {
        let others = !bit(register);
        self.meet(Self { plain: others, integers: others, unwritten: others })
    }

    /// The registers hold something plain, but no longer a known integer.
    fn emptied(self, registers: u64) -> Self {
        Self { plain: self.plain | registers, integers: self.integers & !registers, ..self }
    }

    pub(super) fn plain(self, register: Reg) -> Self {
        self.emptied(bit(register))
    }

    pub(super) fn integer(self, register: Reg) -> Self {
        Self { integers: self.integers | bit(register), ..self.plain(register) }
    }

    fn plain_if(self, holds: bool, register: Reg) -> Self {
        if holds { self.plain(register) } else { self.unknown(register) }
    }

    fn integer_if(self, holds: bool, register: Reg) -> Self {
        if holds { self.integer(register) } else { self.unknown(register) }
    }

    fn copied(self, dst: Reg, src: Reg) -> Self {
        if self.is_integer(src) { self.integer(dst) } else { self.plain_if(self.is_plain(src), dst) }
    }

    pub(super) fn taken(self, run: Run) -> Self {
        self.emptied(bits(run))
    }

    /// A callee empties its row. It leaves each register above that plain, or as it was.
    pub(super) fn called(self, Arguments { base, count }: Arguments) -> Self {
        let integers = self.integers & !from(base.0.into());
        Self { integers, ..self.emptied(bits(Run { first: base, len: count.saturating_add(2) })) }
    }

    /// What holds after `instruction`, whether or not it jumps.
    pub(super) fn after(self, instruction: Instruction) -> Self {
        use Instruction::*;
        macro_rules! rules {
            ($($($name:ident)|+ ($op:pat) => $facts:expr,)*) => {
                match instruction {
                    $($($name($op) => $facts,)+)*
                    _ => Self::default(),
                }
            };
        }
        // A big integer mixes with nothing else, so one plain operand makes the result a number.
        let is_numeric = |left, right| self.is_plain(left) || self.is_plain(right);
        rules! {
            LoadInt | BitAndInt | BitOrInt | ShlInt | ShrInt (op) => self.integer(op.dst),
            BitAnd | BitOr | BitXor | Shl | Shr (op) => self.integer_if(is_numeric(op.left, op.right), op.dst),
            BitNot (op) => self.integer_if(self.is_plain(op.src), op.dst),
            Sub | Mul | Div | Rem (op) => self.plain_if(is_numeric(op.left, op.right), op.dst),
            Add (op) => self.plain_if(self.is_integer(op.left) && self.is_integer(op.right), op.dst),
            AddInt (op) => self.plain_if(self.is_integer(op.left), op.dst),
            Increment | Decrement | Negate (op) => self.plain_if(self.is_plain(op.src), op.dst),
            PostIncrement | PostDecrement (op) => self.unknown(op.dst).unknown(op.variable),
            LoadUndefined | LoadNull | LoadHole | LoadBool | LoadNumber | LoadArgumentCount | SubInt | MulInt
            | DivInt | RemInt | Ushr | UshrInt | ToNumber | Not | Equal | StrictEqual | Less | LessEqual | Greater
            | GreaterEqual | InstanceOf | In (op) => self.plain(op.dst),
            LoadString | LoadLiteral | GetScoped | GetScopedChecked | GetImport | GetGlobal | GetField | GetLength
            | GetElement | GetIndex | GetPrivate | GetPrototype | GetSuperField | NewEmptyObject | NewFunction
            | TypeOf | ToString | ToKey | ToElementKey (op) => self.unknown(op.dst),
            Copy (op) => self.copied(op.dst, op.src),
            Move (op) => self.copied(op.dst, op.src).plain(op.src),
            Clear (op) => self.taken(op.registers),
            GetMethod (op) => self.unknown(op.base.0).unknown(op.base.second()),
            NewObject | NewArray (op) => self.taken(op.values).unknown(op.dst),
            Concat (op) => self.taken(op.parts).unknown(op.dst),
            Call | CallMethod | New | Construct (op) => self.called(op.arguments).unknown(op.dst),
            CoerceThis (_) => self.unknown(Reg::THIS),
            CheckInitialized | CheckDestructurable | CheckThisUnbound | CheckBrand | PushScope | PopScope
            | CopyScope | SetScoped | SetGlobal | SetField | DefineField | SetElement | SetPrivate | AddPrivate
            | Goto | JumpIfTrue | JumpIfFalse | JumpUndefined | JumpNull | JumpNullish | JumpBool | JumpTypeOf
            | JumpEqual | JumpStrictEqual | JumpStrictEqualInt | JumpStrictEqualString | JumpLess | JumpLessEqual
            | JumpGreater | JumpGreaterEqual | JumpLessInt | JumpLessEqualInt | JumpGreaterInt
            | JumpGreaterEqualInt | Switch | Count (_) => self,
        }
    }
}
