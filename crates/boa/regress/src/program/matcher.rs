//! Runs a [`Program`] by backtracking, on a stack of its own.

use std::ops::Range;

use super::class::Class;
use super::input::{Input, Unit, is_line_terminator, is_word};
use super::{Opening, Program, Step};
use crate::unicode::fold_code_point;

const UNSET: u32 = u32::MAX;
/// About a tenth of a millisecond of work.
const STEPS_BETWEEN_POLLS: isize = 1 << 14;
/// In less text than this, a search for a whole prefix does not repay its start.
const SHORTEST_SCANNED: usize = 64;
/// 128 MiB of frames.
const MOST_FRAMES: usize = 1 << 23;
/// A larger stack is given back after the match.
const MOST_KEPT_FRAMES: usize = 1 << 12;

/// Why a search ended without an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stopped {
    /// The caller's poll asked for it.
    Interrupted,
    /// There were too many choices to remember.
    TooDeep,
}

/// The groups of the latest match, and the matcher's working memory, which the next search reuses.
#[derive(Debug, Default)]
pub struct Captures {
    registers: Vec<u32>,
    frames: Vec<Frame>,
}

impl Captures {
    /// The code units that a group matched, if it took part.
    #[inline]
    #[must_use]
    pub fn group(&self, group: usize) -> Option<Range<usize>> {
        let (start, end) = (*self.registers.get(group * 2)?, *self.registers.get(group * 2 + 1)?);
        (start <= end && end != UNSET).then_some(start as usize..end as usize)
    }
}

/// What to do on failure.
#[derive(Debug, Clone, Copy)]
enum Frame {
    Resume {
        step: u32,
        at: u32,
    },
    Restore {
        register: u32,
        value: u32,
    },
    /// The greedy `Run` at `step` reached `at`, and can give characters back as far as `least`.
    Shorten {
        step: u32,
        at: u32,
        least: u32,
    },
    /// The lazy `Run` at `step` reached `at`, and can take `left` more.
    Lengthen {
        step: u32,
        at: u32,
        left: u32,
    },
}

impl Program {
    /// Looks for a match at `from`, and unless `sticky` at each later position. `poll` is called
    /// now and then, and ends the search by returning false.
    ///
    /// # Errors
    ///
    /// The search was [`Stopped`].
    pub fn search<U: Unit>(
        &self,
        units: &[U],
        from: usize,
        sticky: bool,
        captures: &mut Captures,
        poll: &mut dyn FnMut() -> bool,
    ) -> Result<bool, Stopped> {
        captures.registers.clear();
        captures.registers.resize(self.register_count, UNSET);
        let Captures { registers, frames } = captures;
        let input = Input::new(units, self.unicode);
        let result = Matcher { program: self, input, registers, frames, fuel: STEPS_BETWEEN_POLLS, poll }
            .search(from, sticky);
        captures.frames.clear();
        captures.frames.shrink_to(MOST_KEPT_FRAMES);
        result
    }
}

struct Matcher<'a, U> {
    program: &'a Program,
    input: Input<'a, U>,
    registers: &'a mut [u32],
    frames: &'a mut Vec<Frame>,
    fuel: isize,
    poll: &'a mut dyn FnMut() -> bool,
}

impl<U: Unit> Matcher<'_, U> {
    fn search(&mut self, mut start: usize, sticky: bool) -> Result<bool, Stopped> {
        let only_here = sticky || self.program.anchored;
        while start <= self.input.len() {
            if !only_here {
                start = match (&self.program.opening, self.input.bytes_from(start)) {
                    (Opening::Text(text), Some(rest)) if rest.len() >= SHORTEST_SCANNED => {
                        let Some(skipped) = text.find(rest) else { break };
                        start + skipped
                    }
                    _ => self.input.skip_to(&self.program.start, start),
                };
            }
            if self.program.start.allows(self.input.unit(start))
                && let Some(end) = self.run(0, start)?
            {
                self.registers[..2].copy_from_slice(&[start as u32, end as u32]);
                return Ok(true);
            }
            if let (Opening::Run(class), false) = (&self.program.opening, only_here) {
                start =
                    self.input.take_many(&self.program.classes[*class as usize], start, u32::MAX, false).0;
            }
            match self.input.read(start, false) {
                Some((_, next)) if !only_here => start = next,
                _ => break,
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn spend(&mut self, steps: usize) -> Result<(), Stopped> {
        self.fuel -= steps as isize;
        if self.fuel < 0 { self.refuel() } else { Ok(()) }
    }

    #[cold]
    fn refuel(&mut self) -> Result<(), Stopped> {
        self.fuel = STEPS_BETWEEN_POLLS;
        if self.frames.len() > MOST_FRAMES || !boa_string::may_allocate(size_of_val(&self.frames[..])) {
            return Err(Stopped::TooDeep);
        }
        if (self.poll)() { Ok(()) } else { Err(Stopped::Interrupted) }
    }

    #[inline(always)]
    fn store(&mut self, register: u32, value: u32) {
        let value = std::mem::replace(&mut self.registers[register as usize], value);
        self.frames.push(Frame::Restore { register, value });
    }

    #[inline(always)]
    fn allows(&self, guard: u32, at: usize) -> bool {
        self.program.guards[guard as usize].allows(self.input.unit(at))
    }

    /// Matches from `step` to an `Accept`, and gives the position there. Failure leaves the frames
    /// and registers as they were. Only a lookaround recurses, and the parser limits their nesting.
    fn run(&mut self, mut step: u32, mut at: usize) -> Result<Option<usize>, Stopped> {
        let (program, input, base) = (self.program, self.input, self.frames.len());
        loop {
            let current = step;
            step += 1;
            let matched = match program.steps[current as usize] {
                Step::Unit(unit) => {
                    at += 1;
                    input.unit(at - 1) == Some(unit.into())
                }
                Step::One { class, back } => {
                    input.take(&program.classes[class as usize], at, back).map(|next| at = next).is_some()
                }
                Step::Run { class, min, max, greedy, keep, back, .. } => {
                    let class = &program.classes[class as usize];
                    self.repeat(current, class, at, (min, max), (greedy, keep, back))?
                        .map(|next| at = next)
                        .is_some()
                }
                Step::Fork { other, guard, other_guard } => {
                    if !self.allows(guard, at) {
                        step = other;
                    } else if self.allows(other_guard, at) {
                        self.frames.push(Frame::Resume { step: other, at: at as u32 });
                    }
                    true
                }
                Step::Jump(target) => {
                    self.spend(1)?;
                    step = target;
                    true
                }
                Step::Save(register) => {
                    self.store(register, at as u32);
                    true
                }
                Step::Clear { from, to } => {
                    for register in from..to {
                        if self.registers[register as usize] != UNSET {
                            self.store(register, UNSET);
                        }
                    }
                    true
                }
                Step::Count { counter, min, max, body, exit } => {
                    match self.registers[counter as usize] {
                        count if count < min => step = body,
                        count if count >= max => step = exit,
                        _ => {}
                    }
                    true
                }
                Step::ResetCounter(counter) => {
                    self.store(counter, 0);
                    true
                }
                Step::Increment(counter) => {
                    self.store(counter, self.registers[counter as usize].saturating_add(1));
                    true
                }
                Step::RejectEmpty { start, counter, min } => {
                    self.registers[start as usize] != at as u32 || self.registers[counter as usize] < min
                }
                Step::LineStart { multiline } => {
                    input.unit_before(at).is_none_or(|unit| multiline && is_line_terminator(unit))
                }
                Step::LineEnd { multiline } => {
                    input.unit(at).is_none_or(|unit| multiline && is_line_terminator(unit))
                }
                Step::WordBoundary { invert, unicode_icase } => {
                    (is_word(input.unit_before(at), unicode_icase) != is_word(input.unit(at), unicode_icase))
                        != invert
                }
                Step::BackReference { group, icase, back } => {
                    self.back_reference(group as usize, at, icase, back)?.map(|next| at = next).is_some()
                }
                Step::Look { negate, after } => {
                    step = after;
                    self.look(current + 1, at, negate)?
                }
                Step::Accept => return Ok(Some(at)),
            };
            if !matched {
                let Some(resumed) = self.backtrack(base)? else { return Ok(None) };
                (step, at) = resumed;
            }
        }
    }

    #[inline(always)]
    fn repeat(
        &mut self,
        step: u32,
        class: &Class,
        at: usize,
        (min, max): (u32, u32),
        (greedy, keep, back): (bool, bool, bool),
    ) -> Result<Option<usize>, Stopped> {
        if keep {
            let (end, taken) = self.input.take_many(class, at, max, back);
            return self.spend(taken as usize).map(|()| (taken >= min).then_some(end));
        }
        let (least, taken) = self.input.take_many(class, at, min, back);
        self.spend(taken as usize)?;
        if taken < min {
            return Ok(None);
        }
        if !greedy {
            self.frames.push(Frame::Lengthen { step, at: least as u32, left: max - min });
            return Ok(Some(least));
        }
        let (most, taken) = self.input.take_many(class, least, max - min, back);
        self.spend(taken as usize)?;
        if most != least {
            self.frames.push(Frame::Shorten { step, at: most as u32, least: least as u32 });
        }
        Ok(Some(most))
    }

    /// Undoes frames above `base` until one offers another way, and gives its step and position.
    #[inline(always)]
    fn backtrack(&mut self, base: usize) -> Result<Option<(u32, usize)>, Stopped> {
        self.spend(1)?;
        while self.frames.len() > base {
            let resumed = match self.frames.pop() {
                Some(Frame::Resume { step, at }) => Some((step, at as usize)),
                Some(Frame::Shorten { step, at, least }) => {
                    self.shorten(step, at as usize, least as usize)?
                }
                Some(Frame::Lengthen { step, at, left }) => self.lengthen(step, at as usize, left)?,
                Some(Frame::Restore { register, value }) => {
                    self.registers[register as usize] = value;
                    None
                }
                None => None,
            };
            if resumed.is_some() {
                return Ok(resumed);
            }
        }
        Ok(None)
    }

    fn shorten(&mut self, step: u32, mut at: usize, least: usize) -> Result<Option<(u32, usize)>, Stopped> {
        let Step::Run { follow, back, .. } = self.program.steps[step as usize] else { return Ok(None) };
        while if back { at < least } else { at > least } {
            let Some((_, shorter)) = self.input.read(at, !back) else { break };
            at = shorter;
            if self.allows(follow, at) {
                self.frames.push(Frame::Shorten { step, at: at as u32, least: least as u32 });
                return Ok(Some((step + 1, at)));
            }
            self.spend(1)?;
        }
        Ok(None)
    }

    fn lengthen(&mut self, step: u32, mut at: usize, left: u32) -> Result<Option<(u32, usize)>, Stopped> {
        let Step::Run { class, follow, back, .. } = self.program.steps[step as usize] else {
            return Ok(None);
        };
        for left in (0..left).rev() {
            let Some(longer) = self.input.take(&self.program.classes[class as usize], at, back) else {
                break;
            };
            at = longer;
            if self.allows(follow, at) {
                self.frames.push(Frame::Lengthen { step, at: at as u32, left });
                return Ok(Some((step + 1, at)));
            }
            self.spend(1)?;
        }
        Ok(None)
    }

    /// A lookaround is never re-entered, so its choices are dropped. A positive one keeps its captures.
    #[inline(never)]
    fn look(&mut self, step: u32, at: usize, negate: bool) -> Result<bool, Stopped> {
        let base = self.frames.len();
        if self.run(step, at)?.is_none() {
            return Ok(negate);
        }
        let mut kept = base;
        for index in base..self.frames.len() {
            if let frame @ Frame::Restore { .. } = self.frames[index] {
                self.frames[kept] = frame;
                kept += 1;
            }
        }
        self.frames.truncate(kept);
        Ok(!negate)
    }

    #[inline(never)]
    fn back_reference(
        &mut self,
        group: usize,
        mut at: usize,
        icase: bool,
        back: bool,
    ) -> Result<Option<usize>, Stopped> {
        let Some(&[start, end]) = self.registers.get(group * 2..group * 2 + 2) else { return Ok(Some(at)) };
        if start > end || end == UNSET {
            return Ok(Some(at));
        }
        let captured = self.input.part(start as usize, end as usize);
        let unicode = self.program.unicode;
        let mut cursor = if back { captured.len() } else { 0 };
        while let Some((expected, next)) = captured.read(cursor, back) {
            let Some((found, after)) = self.input.read(at, back) else { return Ok(None) };
            if found != expected
                && !(icase && fold_code_point(found, unicode) == fold_code_point(expected, unicode))
            {
                return Ok(None);
            }
            (cursor, at) = (next, after);
            self.spend(1)?;
        }
        Ok(Some(at))
    }
}
