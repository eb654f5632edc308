//! How instructions lie in memory: one byte of opcode, and then the operands with no padding.

use super::operands::Use;

/// The operands of one kind of instruction, laid out as they are in bytecode.
pub trait Operands: Copy {
    /// The byte that comes before them.
    const OPCODE: super::Opcode;
    /// The bytes of the whole instruction.
    const LEN: usize = 1 + size_of::<Self>();
}

/// A type whose encoding is its own bytes.
pub(super) trait Operand: Copy {
    fn write(self, code: &mut Vec<u8>);

    /// Takes one from the start of `code`, if its bytes are there and valid.
    fn read(code: &mut &[u8]) -> Option<Self>;

    /// What the operand refers to.
    fn refers_to(self) -> Use {
        Use::Nothing
    }
}

macro_rules! instructions {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $operand:ty),* })*) => {
        /// The first byte of an instruction.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        #[repr(u8)]
        pub enum Opcode {
            $($(#[$doc])* $name,)*
        }

        /// The operands of each instruction.
        #[allow(missing_docs, reason = "an instruction's description names its operands")]
        pub mod op {
            use super::*;

            $(
                $(#[$doc])*
                #[derive(Debug, Clone, core::marker::Copy, PartialEq)]
                #[repr(C, packed)]
                pub struct $name { $(pub $field: $operand),* }

                impl crate::bytecode::Operands for $name {
                    const OPCODE: Opcode = Opcode::$name;
                }

                impl From<$name> for Instruction {
                    #[inline]
                    fn from(operands: $name) -> Self {
                        Self::$name(operands)
                    }
                }
            )*
        }

        /// An instruction of any kind.
        #[derive(Debug, Clone, Copy, PartialEq)]
        pub enum Instruction {
            $($(#[$doc])* $name(op::$name),)*
        }

        impl Instruction {
            /// Its first byte.
            #[must_use]
            pub fn opcode(self) -> Opcode {
                match self {
                    $(Self::$name(_) => Opcode::$name,)*
                }
            }

            /// Appends the instruction to `code`.
            pub fn write(self, code: &mut Vec<u8>) {
                match self {
                    $(Self::$name(op::$name { $($field),* }) => {
                        code.push(Opcode::$name as u8);
                        $(super::encoding::Operand::write($field, code);)*
                    })*
                }
            }

            /// Takes the instruction at the start of `code`, if it is whole and valid.
            pub fn read(code: &mut &[u8]) -> Option<Self> {
                let opcode = [$(Opcode::$name),*].get(usize::from(*code.split_off_first()?))?;
                Some(match opcode {
                    $(Opcode::$name => Self::$name(op::$name { $($field: super::encoding::Operand::read(code)?),* }),)*
                })
            }

            /// Tells `visit` what each operand refers to.
            pub fn each_use(self, mut visit: impl FnMut(super::operands::Use)) {
                match self {
                    $(Self::$name(op::$name { $($field),* }) => {
                        $(visit(super::encoding::Operand::refers_to($field));)*
                    })*
                }
            }
        }
    };
}

pub(super) use instructions;
