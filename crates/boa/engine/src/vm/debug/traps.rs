//! Breakpoints, and the traps that they and steps put in bytecode.

use std::{cmp::Reverse, rc::Rc};

use coil_compiler::{
    Action, Function, Stop,
    bytecode::{Bytecode, Opcode},
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Event, Position};
use crate::{Context, JsResult};

/// A function that has had traps.
struct Watched {
    function: Rc<Function>,
    bytecode: Rc<Bytecode>,
    stops: Vec<Stop>,
}

#[derive(Default)]
pub(super) struct Traps {
    watched: FxHashMap<*const Function, Watched>,
    /// Each is the number of a source and an offset.
    breakpoints: FxHashSet<(u32, u32)>,
    /// The functions that have a trap at every stop, for a step.
    flooded: FxHashSet<*const Function>,
}

fn bytecode_of(function: &Function) -> Option<&Rc<Bytecode>> {
    function.bytecode(&mut || false).ok()
}

impl Traps {
    fn watch(&mut self, function: &Rc<Function>) {
        let key = Rc::as_ptr(function);
        if !self.watched.contains_key(&key)
            && let Some(bytecode) = bytecode_of(function).cloned()
        {
            self.watched
                .insert(key, Watched { function: function.clone(), bytecode, stops: function.stops() });
        }
        self.refresh(key);
    }

    fn refresh(&self, key: *const Function) {
        let Some(Watched { function, bytecode, stops }) = self.watched.get(&key) else { return };
        let (is_flooded, script) = (self.flooded.contains(&key), function.source().id());
        for stop in stops {
            let is_set =
                is_flooded || (stop.can_pause() && self.breakpoints.contains(&(script, stop.offset)));
            // SAFETY: a stop is the start of an instruction, and nothing that reads bytecode calls the debugger.
            unsafe { bytecode.code.set_trap(stop.address, is_set) };
        }
    }

    pub(super) fn flood(&mut self, function: &Rc<Function>) {
        if self.flooded.insert(Rc::as_ptr(function)) {
            self.watch(function);
        }
    }

    pub(super) fn drain(&mut self) {
        std::mem::take(&mut self.flooded).into_iter().for_each(|key| self.refresh(key));
    }

    pub(super) fn clear(&mut self) {
        self.breakpoints.clear();
        self.flooded.clear();
        self.watched.keys().for_each(|&key| self.refresh(key));
        self.watched.clear();
    }

    /// The stop that starts at `address`, if the function is watched.
    pub(super) fn stop_at(&self, function: &Rc<Function>, address: u32) -> Option<Stop> {
        let stops = &self.watched.get(&Rc::as_ptr(function))?.stops;
        stops.binary_search_by_key(&address, |stop| stop.address).ok().map(|index| stops[index])
    }
}

/// Compiles and visits the functions that have text from `start` on, up to the offset that `visit` last returned.
fn search(roots: &[Rc<Function>], start: u32, mut end: u32, mut visit: impl FnMut(&Rc<Function>) -> u32) {
    let (mut waiting, mut seen) = (Vec::new(), FxHashSet::default());
    let add = |waiting: &mut Vec<Rc<Function>>, functions: &[Rc<Function>]| {
        let first = waiting.len();
        waiting.extend(functions.iter().filter(|function| function.range().end >= start).cloned());
        waiting[first..].sort_by_key(|function| Reverse(function.range().start));
    };
    add(&mut waiting, roots);
    while let Some(function) = waiting.pop() {
        if function.range().start <= end
            && seen.insert(Rc::as_ptr(&function))
            && let Some(bytecode) = bytecode_of(&function)
        {
            end = visit(&function);
            add(&mut waiting, &bytecode.functions);
        }
    }
}

impl Context {
    /// The places where a script can be paused, in order, from `start` up to `end`.
    #[must_use]
    pub fn possible_breakpoints(&self, id: u32, start: Position, end: Position) -> Vec<(Position, Action)> {
        let Some(known) = self.vm.debug.scripts.known.get(&id) else { return Vec::new() };
        let (first, last) = (known.script.offset(start), known.script.offset(end));
        let mut stops = Vec::new();
        search(&known.roots, first, last, |function| {
            let is_wanted = |stop: &Stop| stop.can_pause() && (first..=last).contains(&stop.offset);
            stops.extend(function.stops().into_iter().filter(is_wanted));
            last
        });
        stops.sort_by_key(|stop| stop.offset);
        stops.dedup_by_key(|stop| stop.offset);
        let describe = |stop: Stop| {
            let is_plain = stop.starts_statement && stop.action != Action::Debugger;
            (known.script.position(stop.offset), if is_plain { Action::Other } else { stop.action })
        };
        stops.into_iter().map(describe).filter(|found| found.0 < end).collect()
    }

    /// The first place from `position` on where a script can be paused, within the function that `position` is in.
    #[must_use]
    pub fn next_breakpoint(&self, id: u32, position: Position) -> Option<Position> {
        let known = self.vm.debug.scripts.known.get(&id)?;
        let (start, mut nearest) = (known.script.offset(position), u32::MAX);
        let mut innermost: Option<Rc<Function>> = None;
        search(&known.roots, start, nearest, |function| {
            let range = function.range();
            if (range.contains(&start) || function.is_whole_source())
                && innermost.as_ref().is_none_or(|outer| range.len() < outer.range().len())
            {
                innermost = Some(function.clone());
            }
            let stops = function.stops().into_iter().filter(|stop| stop.can_pause() && stop.offset >= start);
            nearest = stops.map(|stop| stop.offset).fold(nearest, u32::min);
            nearest
        });
        // The brace that follows a function's last `return` stands for that return.
        if let Some(function) =
            innermost.as_ref().filter(|it| !it.is_whole_source() && nearest >= it.range().end)
        {
            let offsets = function.stops().into_iter().filter(Stop::can_pause).map(|stop| stop.offset);
            nearest = offsets.max().unwrap_or(nearest);
        }
        let is_in_script = position.0 <= known.script.position(known.script.source.text().len() as u32).0;
        let found = (nearest != u32::MAX && is_in_script).then(|| known.script.position(nearest))?;
        // A line that has run for the last time must not pass its breakpoint on to an unrelated function.
        let line_end = known.script.offset((position.0, u32::MAX));
        let starts_on_line = |root: &Rc<Function>| (start..=line_end).contains(&root.range().start);
        (innermost.is_some() || known.roots.iter().any(starts_on_line)).then_some(found)
    }

    /// Sets or clears the breakpoint at a place that [`next_breakpoint`](Self::next_breakpoint) gave.
    pub fn set_breakpoint(&mut self, id: u32, position: Position, is_set: bool) {
        self.turn_jit_off();
        let debug = &mut *self.vm.debug;
        let Some(known) = debug.scripts.known.get(&id) else { return };
        let offset = known.script.offset(position);
        if is_set {
            debug.traps.breakpoints.insert((id, offset));
        } else {
            debug.traps.breakpoints.remove(&(id, offset));
        }
        search(&known.roots, offset, offset, |function| {
            debug.traps.watch(function);
            offset
        });
    }

    /// The running frame has fetched a `Debugger` instruction. If that is a trap, this gives the opcode under it.
    pub(in crate::vm) fn meet_trap(&mut self) -> JsResult<Option<Opcode>> {
        let frame = self.vm.stack.top();
        let Some(body) = frame.body() else { return Ok(None) };
        let (function, address) = (body.function.clone(), frame.address());
        // SAFETY: the bytecode is verified, and the frame is one byte into an instruction.
        let opcode = unsafe { std::mem::transmute::<u8, Opcode>(body.bytecode.code[address as usize]) };
        let (is_statement, script) = (opcode == Opcode::Debugger, function.source().id());
        if !self.vm.debug.is_muted && self.vm.debug.scripts.known.contains_key(&script) {
            let stop = self.vm.debug.traps.stop_at(&function, address);
            let ends_step = stop.is_some_and(|stop| self.ends_step(&function, stop));
            let is_breakpoint = |stop: Stop| {
                stop.can_pause() && self.vm.debug.traps.breakpoints.contains(&(script, stop.offset))
            };
            if ends_step || is_statement || stop.is_some_and(is_breakpoint) {
                self.report_to_debugger(Event::Trap { ends_step, is_statement })?;
            }
            if let Some(stop) = stop {
                self.step_past(stop);
            }
        }
        Ok((!is_statement).then_some(opcode))
    }
}
