//! The kinds of operand.

use super::encoding::Operand;

/// A register of the running frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Reg(pub u16);

impl Reg {
    /// The running function, or `undefined` at the top level. Stack traces read it, so it is never written.
    pub const CALLEE: Self = Self(0);
    /// The receiver. It is the hole in a derived constructor, and only ever holds `this`.
    pub const THIS: Self = Self(1);
    /// The first parameter. The others follow it.
    pub const FIRST_PARAMETER: Self = Self(2);
}

/// A register and the one after it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Pair(pub Reg);

impl Pair {
    /// The register after the first.
    #[inline]
    #[must_use]
    pub const fn second(self) -> Reg {
        Reg(self.0.0 + 1)
    }
}

/// Registers in a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(C, packed)]
pub struct Run {
    /// The lowest.
    pub first: Reg,
    /// How many there are.
    pub len: u16,
}

/// The registers of a call: the callee, `this`, and then the arguments.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(C, packed)]
pub struct Arguments {
    /// The callee's register.
    pub base: Reg,
    /// The number of arguments.
    pub count: u16,
}

/// A captured variable.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(C, packed)]
pub struct Slot {
    /// How many scopes out from the current one it is.
    pub depth: u16,
    /// Its place in that scope.
    pub index: u32,
}

/// An index into [`Bytecode::names`](super::Bytecode::names).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Name(pub u32);

/// One of a function's inline caches. Instructions may share one if they do the same thing with the same name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Cache(pub u32);

/// An index into [`Bytecode::literals`](super::Bytecode::literals).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct LiteralId(pub u32);

/// An index into [`Bytecode::functions`](super::Bytecode::functions).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Child(pub u32);

/// The distance in bytes from the end of the jumping instruction. It is always the last operand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Jump(pub i32);

/// What an operand refers to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// It is a constant, or is checked when it is used.
    Nothing,
    /// Registers, of which the last is just below this index.
    RegistersBelow(u32),
    /// A name.
    Name(Name),
    /// A cache.
    Cache(Cache),
    /// A literal.
    Literal(LiteralId),
    /// An inner function.
    Child(Child),
    /// Another instruction.
    Jump(Jump),
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Operand for $number {
            fn write(self, code: &mut Vec<u8>) {
                code.extend(self.to_ne_bytes());
            }

            fn read(code: &mut &[u8]) -> Option<Self> {
                Some(Self::from_ne_bytes(code.split_off(..size_of::<Self>())?.try_into().ok()?))
            }
        }
    )*};
}

numbers!(u8, u16, u32, i32, f64);

impl Operand for bool {
    fn write(self, code: &mut Vec<u8>) {
        code.push(self.into());
    }

    fn read(code: &mut &[u8]) -> Option<Self> {
        u8::read(code)?.try_into().ok()
    }
}

macro_rules! structs {
    ($($name:ident { $($field:tt),* } => $refers_to:expr;)*) => {$(
        impl Operand for $name {
            fn write(self, code: &mut Vec<u8>) {
                $({ self.$field }.write(code);)*
            }

            fn read(code: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: Operand::read(code)?),* })
            }

            fn refers_to(self) -> Use {
                $refers_to(self)
            }
        }
    )*};
}

fn registers(first: Reg, len: impl Into<u32>) -> Use {
    Use::RegistersBelow(u32::from(first.0) + len.into())
}

structs! {
    Reg { 0 } => |register| registers(register, 1_u32);
    Pair { 0 } => |pair: Pair| registers(pair.0, 2_u32);
    Run { first, len } => |run: Run| registers(run.first, run.len);
    Arguments { base, count } => |call: Arguments| registers(call.base, 2 + u32::from(call.count));
    Slot { depth, index } => |_| Use::Nothing;
    Name { 0 } => Use::Name;
    Cache { 0 } => Use::Cache;
    LiteralId { 0 } => Use::Literal;
    Child { 0 } => Use::Child;
    Jump { 0 } => Use::Jump;
}

macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident { $($choice:ident),* })*) => {$(
        $(#[$doc])*
        #[allow(missing_docs, reason = "the choices are the language's own words")]
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        #[repr(u8)]
        pub enum $name { $($choice),* }

        impl Operand for $name {
            fn write(self, code: &mut Vec<u8>) {
                code.push(self as u8);
            }

            fn read(code: &mut &[u8]) -> Option<Self> {
                [$(Self::$choice),*].get(usize::from(u8::read(code)?)).copied()
            }
        }
    )*};
}

choices! {
    /// A result of `typeof`.
    TypeName { Undefined, Object, Boolean, Number, BigInt, String, Symbol, Function }
    /// The part of a property that is defined.
    Definition { Value, Getter, Setter }
    /// The word that comes before a function's name.
    NamePrefix { None, Get, Set }
    /// A class of error that the compiler can foresee.
    ErrorKind { Type, Reference, Syntax }
}
