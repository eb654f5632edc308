//! The scripts that a debugger knows, and places in them.

use std::{path::Path, rc::Rc};

use coil_compiler::{Function, Source};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Event;
use crate::{
    Context, JsObject, JsString,
    builtins::function::OrdinaryFunction,
    object::ErasedVTableObject,
    vm::{Code, TraceFrame},
};

/// A line and a column of a file, each counted from zero.
pub type Position = (u32, u32);

/// A script, a module or the code of an `eval`.
#[derive(Debug, Clone)]
pub struct DebugScript {
    /// Its text, its number, and the comments that name it and its source map.
    pub source: Rc<Source>,
    /// Its file's name or URL.
    pub path: Option<Rc<Path>>,
    /// The host's number for its realm.
    pub realm_id: u32,
    /// Where it starts in its file.
    pub start: Position,
}

impl DebugScript {
    /// Where `offset` is in the file.
    #[must_use]
    pub fn position(&self, offset: u32) -> Position {
        let (line, column) = self.source.locate(offset);
        (line.saturating_add(self.start.0), column.saturating_add(if line == 0 { self.start.1 } else { 0 }))
    }

    pub(super) fn offset(&self, (line, column): Position) -> u32 {
        let Some(line) = line.checked_sub(self.start.0) else { return 0 };
        self.source.offset_of(line, column.saturating_sub(if line == 0 { self.start.1 } else { 0 }))
    }
}

/// A place in a function.
#[derive(Debug, Clone)]
pub struct Site {
    /// Empty if it has none.
    pub function_name: JsString,
    /// The number of its source.
    pub script_id: u32,
    /// Its file's name or URL.
    pub path: Option<Rc<Path>>,
    /// Where it is in that.
    pub position: Position,
}

impl Site {
    pub(super) fn new(code: &Code, offset: u32) -> Self {
        let (function, source) = (&code.function, code.function.source());
        let (line, column) = code.unit.shifted(source.locate(offset));
        let name = Some(function.name()).filter(|name| !name.is_empty());
        Self {
            function_name: name.unwrap_or_else(|| function.inferred_name()),
            script_id: source.id(),
            path: code.unit.path.clone(),
            position: (line.saturating_sub(1), column.saturating_sub(1)),
        }
    }
}

pub(super) struct Known {
    pub(super) script: DebugScript,
    /// Every function of it that can still run is one of these, or inside one.
    pub(super) roots: Vec<Rc<Function>>,
    /// Whether steps pass through it.
    pub(super) is_ignored: bool,
}

#[derive(Default)]
pub(super) struct Scripts {
    pub(super) known: FxHashMap<u32, Known>,
    unreported: Vec<DebugScript>,
}

impl Scripts {
    /// Whether a step can end in `function`.
    pub(super) fn is_followed(&self, function: &Function) -> bool {
        self.known.get(&function.source().id()).is_some_and(|known| !known.is_ignored)
    }
}

impl Context {
    /// Gives the script, if it is new.
    fn add_root(&mut self, code: &Code) -> Option<DebugScript> {
        let realm_id = (self.vm.debug.debugger?.realm_id)(&code.unit.realm, self)?;
        let (scripts, source) = (&mut self.vm.debug.scripts, code.function.source());
        if let Some(known) = scripts.known.get_mut(&source.id()) {
            if known.roots.last().is_none_or(|last| !Rc::ptr_eq(last, &code.function)) {
                known.roots.push(code.function.clone());
            }
            return None;
        }
        let Site { path, position: start, .. } = Site::new(code, 0);
        let script = DebugScript { source: source.clone(), path, realm_id, start };
        let known = Known { script: script.clone(), roots: vec![code.function.clone()], is_ignored: false };
        scripts.known.insert(source.id(), known);
        scripts.unreported.push(script.clone());
        Some(script)
    }

    /// Tells the debugger, if there is one, of the top level of a source.
    #[inline]
    pub(crate) fn report_script(&mut self, code: &Code) {
        if self.vm.is_debugging
            && let Some(script) = self.add_root(code)
        {
            // A termination stays in force, and nothing else is the script's business.
            _ = self.report_to_debugger(Event::Script(script));
        }
    }

    /// Searches the heap, so that no list of scripts need be kept while nobody debugs.
    pub(super) fn find_living_scripts(&mut self) {
        let mut seen = FxHashSet::default();
        for value in boa_gc::listed_values() {
            // SAFETY: only objects are listed, and the erased form of an object is valid for any of them.
            let object = JsObject::from(unsafe { value.downcast_unchecked::<ErasedVTableObject>() });
            if let Some(function) = object.immutable_data::<OrdinaryFunction>()
                && seen.insert(Rc::as_ptr(&function.code.function))
            {
                self.add_root(&function.code);
            }
        }
        self.vm.debug.scripts.unreported.sort_by_key(|script| script.source.id());
    }

    /// The scripts that the debugger has not been given yet, oldest first.
    pub fn take_new_scripts(&mut self) -> Vec<DebugScript> {
        std::mem::take(&mut self.vm.debug.scripts.unreported)
    }

    /// The script with that number.
    #[must_use]
    pub fn debug_script(&self, id: u32) -> Option<&DebugScript> {
        self.vm.debug.scripts.known.get(&id).map(|known| &known.script)
    }

    /// Says whether steps pass through a script without stopping.
    pub fn ignore_script(&mut self, id: u32, is_ignored: bool) {
        if let Some(known) = self.vm.debug.scripts.known.get_mut(&id) {
            known.is_ignored = is_ignored;
        }
    }

    /// The innermost `limit` calls of scripts, innermost first. It needs no debugger.
    #[must_use]
    pub fn script_sites(&self, limit: usize) -> Vec<Site> {
        let site = |call: TraceFrame| {
            let code = call.code()?;
            Some(Site::new(code, code.function.offset_at(call.address)))
        };
        self.vm.trace().filter_map(site).take(limit).collect()
    }

    /// Where the most recent exception was thrown.
    #[must_use]
    pub fn thrown_site(&self) -> Option<Site> {
        let thrown = self.vm.last_thrown.as_ref()?;
        Some(Site::new(&thrown.code, thrown.code.function.offset_at(thrown.address)))
    }
}
