//! Register bytecode, which holds nothing of any realm, so that realms can share it.
//!
//! A frame's registers are the callee, `this`, the parameters, and then variables and temporaries. On entry a
//! parameter that got no argument is `undefined`, and every register after the parameters holds a stale value.

mod encoding;
mod instructions;
mod operands;
mod patching;
mod verify;

use std::{cell::Cell, rc::Rc};

use boa_string::JsString;

pub use self::{
    encoding::Operands,
    instructions::{Instruction, Opcode, op},
    operands::{
        Arguments, Cache, Child, Definition, ErrorKind, Jump, LiteralId, Name, NamePrefix, Pair, Reg, Run,
        Slot, TypeName, Use,
    },
    patching::Instructions,
    verify::Flaw,
};
use crate::{EvalPlace, Function};

/// The compiled body of a function, script or module. An *address* is an offset in `code`.
#[derive(Debug, Default)]
pub struct Bytecode {
    /// The instructions. The last one does not fall through.
    pub code: Instructions,
    /// The size of a frame, with the callee, `this` and the parameters.
    pub registers: u16,
    /// The number of parameters, without a rest parameter.
    pub parameters: u16,
    /// What is put in registers on entry, before any instruction can overwrite the arguments after the parameters.
    pub entry: Entry,
    /// In an async function, generator or module, a register that is the interpreter's own. It is always live.
    pub coroutine: Option<Reg>,
    /// The number of inline caches.
    pub caches: u32,
    /// Property names and string constants.
    pub names: Box<[JsString]>,
    /// The other constants.
    pub literals: Box<[Literal]>,
    /// The functions directly inside this one.
    pub functions: Box<[Rc<Function>]>,
    /// The tables of `switch` statements.
    pub switches: Box<[SwitchTable]>,
    /// Where exceptions go. The first one that covers an instruction is its handler.
    pub handlers: Box<[Handler]>,
    /// The counters, if it was compiled for [coverage](crate::coverage). They never move.
    pub counts: Option<Rc<[Cell<u64>]>>,
}

/// The registers that a call fills besides the parameters.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Entry {
    /// For `arguments`.
    pub arguments: Option<Reg>,
    /// Whether that is of the kind that a sloppy function with simple parameters has, with a `callee`.
    pub has_sloppy_arguments: bool,
    /// For an array of the arguments after the parameters.
    pub rest: Option<Reg>,
    /// For `new.target`.
    pub new_target: Option<Reg>,
}

/// A constant that is not a string or a number.
#[derive(Debug)]
pub enum Literal {
    /// A big integer.
    BigInt {
        /// Its digits, with no prefix or separator.
        digits: Box<str>,
        /// Their base.
        radix: u32,
    },
    /// A regular expression.
    RegExp {
        /// What is between the slashes.
        pattern: JsString,
        /// What follows them.
        flags: JsString,
    },
    /// The strings of a tagged template: for each, the cooked one if it is valid, and the raw one.
    Template(Box<[(Option<JsString>, JsString)]>),
    /// The keys of an object literal, at most 64. They all differ, and none is an array index.
    Keys(Box<[Name]>),
    /// The slot of each parameter, or `None` for one that a later parameter of the same name hides.
    ParameterSlots(Box<[Option<u32>]>),
    /// The place of a direct `eval`.
    Eval(EvalPlace),
}

/// The addresses that a `switch` goes to. All of them come after it.
#[derive(Debug)]
pub enum SwitchTable {
    /// For consecutive integers. A gap has the address of the instruction after the `Switch`.
    Dense {
        /// The integer that goes to the first address.
        lowest: i32,
        /// The addresses.
        targets: Box<[u32]>,
    },
    /// For scattered integers, in ascending order.
    Sparse(Box<[(i32, u32)]>),
    /// For strings, which all differ.
    Strings(Box<[(Name, u32)]>),
}

/// Catches what the instructions from `start` up to `end` throw.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Handler {
    /// The address of the first instruction that is covered.
    pub start: u32,
    /// The address after the last one.
    pub end: u32,
    /// Where to go on.
    pub target: u32,
    /// The register that gets the exception.
    pub exception: Reg,
    /// How many of the scopes that the frame has pushed are open at `target`.
    pub scopes: u16,
}
