//! How the parts of one function differ from what its flags say.

use std::ops::Range;

use super::CallFrame;

#[derive(Debug, Clone, Default)]
pub(crate) struct Modes {
    /// It calls `eval` in a way that can declare variables in it.
    pub(crate) has_sloppy_eval: bool,
    /// The addresses of the classes in a sloppy function. A class's parent and keys are strict code.
    pub(crate) classes: thin_vec::ThinVec<Range<u32>>,
}

impl CallFrame {
    /// Whether the running instruction is strict code.
    pub(crate) fn is_strict(&self) -> bool {
        self.code_block.strict() || self.code_block.modes.classes.iter().any(|class| class.contains(&self.pc))
    }
}
