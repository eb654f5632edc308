//! Stands for the JIT in a build without one.

use crate::{Context, JsValue};

#[derive(Default)]
pub(crate) struct Jit {}

impl Context {
    /// Interprets everything from now on, as this build always does.
    pub fn turn_jit_off(&mut self) {}

    /// Does nothing, since this build only interprets.
    pub fn free_as_interpreted(&mut self) {}

    /// The size of its functions' machine code, of which this build has none.
    #[must_use]
    pub fn machine_code_bytes(&self) -> usize {
        0
    }

    /// Does nothing, since this build compiles nothing.
    pub fn compile_after(&mut self, _count: u32) {}
}

pub(super) struct Tier;

impl Tier {
    pub(super) fn new(_bytes: usize, _: &Jit) -> Self {
        Self
    }

    #[inline(always)]
    pub(super) fn arrive(&self) -> bool {
        false
    }
}

#[inline(always)]
pub(super) fn run(_: &mut Context) -> Option<JsValue> {
    None
}
