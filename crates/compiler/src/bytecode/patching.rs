//! Instructions that a debugger can put traps in.

use std::cell::{Cell, OnceCell};
use std::ops::Deref;

use super::Opcode;

/// The bytes of a function's instructions. As a slice, they are always what the compiler wrote.
#[derive(Debug, Default)]
pub struct Instructions {
    running: Box<[Cell<u8>]>,
    /// A copy from before the first trap.
    original: OnceCell<Box<[u8]>>,
}

impl Instructions {
    /// What the interpreter runs, with the traps. It never moves.
    #[must_use]
    pub fn as_ptr(&self) -> *const u8 {
        self.running.as_ptr().cast()
    }

    /// Makes the instruction at `address` run as [`Opcode::Debugger`], or as itself again.
    ///
    /// # Safety
    ///
    /// An instruction starts at `address`, and no slice of the instructions is in use.
    pub unsafe fn set_trap(&self, address: u32, is_set: bool) {
        let original = self.original.get_or_init(|| self.running.iter().map(Cell::get).collect());
        let address = address as usize;
        self.running[address].set(if is_set { Opcode::Debugger as u8 } else { original[address] });
    }
}

impl From<Vec<u8>> for Instructions {
    fn from(bytes: Vec<u8>) -> Self {
        Self { running: bytes.into_iter().map(Cell::new).collect(), original: OnceCell::new() }
    }
}

impl Deref for Instructions {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self.original.get() {
            Some(original) => original,
            // SAFETY: a cell is laid out as its value, and `set_trap` is not called while the slice is in use.
            None => unsafe { std::slice::from_raw_parts(self.as_ptr(), self.running.len()) },
        }
    }
}
