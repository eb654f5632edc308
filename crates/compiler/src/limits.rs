//! Keeps recursion off the end of the native stack, and long work open to interrupts.

use crate::{Error, Interrupt};

/// A result whose error is one word, since nearly every function of the parser returns one.
pub(crate) type Fallible<T = ()> = Result<T, Box<Error>>;

/// How deeply expressions and statements may lie within each other.
pub(crate) const MAX_NESTING: u32 = 20_000;
/// How deep a tree may be. A chain such as `a + b + c` is parsed by a loop, but is as deep as it is long.
pub(crate) const MAX_TREE_DEPTH: u32 = 120_000;

const LEVELS_PER_CHECK: u32 = 8;
/// More than that many levels take in a build with no optimisation.
const RED_ZONE: usize = 256 * 1024;
const STACK_SEGMENT: usize = 2 * 1024 * 1024;
const STEPS_PER_POLL: u32 = 4096;

pub(crate) fn too_large() -> Box<Error> {
    Box::new(Error::TooLarge { message: "Maximum call stack size exceeded" })
}

/// Runs `work` with enough stack for the levels up to the next check.
pub(crate) fn with_stack<R>(work: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(RED_ZONE, STACK_SEGMENT, work)
}

pub(crate) struct Guard<'a> {
    interrupt: Interrupt<'a>,
    depth: u32,
    steps: u32,
}

impl<'a> Guard<'a> {
    pub(crate) fn new(interrupt: Interrupt<'a>) -> Self {
        Self { interrupt, depth: 0, steps: 0 }
    }

    /// Counts a small piece of work.
    #[inline]
    pub(crate) fn step(&mut self) -> Fallible {
        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_multiple_of(STEPS_PER_POLL) && (self.interrupt)() {
            return Err(Box::new(Error::Interrupted));
        }
        Ok(())
    }
}

/// Something that recurses over a program.
pub(crate) trait Recursive<'a>: Sized {
    const MAX_DEPTH: u32;

    fn guard(&mut self) -> &mut Guard<'a>;

    /// Runs `work` one level deeper. Every cycle of calls goes through this.
    #[inline]
    fn nested<R>(&mut self, work: impl FnOnce(&mut Self) -> Fallible<R>) -> Fallible<R> {
        let guard = self.guard();
        guard.step()?;
        guard.depth += 1;
        let result = if !guard.depth.is_multiple_of(LEVELS_PER_CHECK) {
            work(self)
        } else if guard.depth > Self::MAX_DEPTH {
            Err(too_large())
        } else {
            with_stack(|| work(self))
        };
        self.guard().depth -= 1;
        result
    }
}
