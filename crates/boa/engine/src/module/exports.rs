//! Following an exported name to the variable that it stands for.

use boa_gc::{Finalize, Trace};
use coil_compiler::{Export, Import};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::Module;
use crate::{JsString, host::with_room, vm::Binding};

/// What a name stands for.
#[derive(Debug, Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(super) enum Target {
    Variable(Binding),
    Namespace(Module),
}

impl Target {
    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Variable(left), Self::Variable(right)) => left.is(right),
            (Self::Namespace(left), Self::Namespace(right)) => left == right,
            _ => false,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Unresolved {
    Missing,
    /// Two `export *` give it different meanings.
    Ambiguous,
}

type Resolution = Result<Target, Unresolved>;
/// The questions that are being asked. Meeting one again means a cycle.
type Asked = FxHashSet<(Module, JsString)>;

impl Module {
    pub(super) fn indirect_exports(&self) -> impl Iterator<Item = &Import> {
        self.0.exports.values().filter_map(|export| match export {
            Export::Indirect(import) => Some(import),
            Export::Local(_) => None,
        })
    }

    fn star_exports(&self) -> impl Iterator<Item = Self> {
        self.outline()
            .into_iter()
            .flat_map(|outline| &outline.star_exports)
            .filter_map(|index| self.answer(*index))
    }

    pub(super) fn resolve_import(&self, import: &Import, asked: &mut Asked) -> Resolution {
        let source = self.answer(import.request).ok_or(Unresolved::Missing)?;
        match &import.name {
            Some(name) => with_room(|| source.resolve_export(name, asked)),
            None => Ok(Target::Namespace(source)),
        }
    }

    fn resolve_export(&self, name: &JsString, asked: &mut Asked) -> Resolution {
        match self.0.exports.get(name) {
            Some(&Export::Local(index)) => {
                return Ok(Target::Variable(Binding { scope: self.0.scope.clone(), index }));
            }
            _ if !asked.insert((self.clone(), name.clone())) => return Err(Unresolved::Missing),
            Some(Export::Indirect(import)) => return self.resolve_import(import, asked),
            None if *name == "default" => return Err(Unresolved::Missing),
            None => {}
        }
        let mut found: Option<Target> = None;
        for source in self.star_exports() {
            match with_room(|| source.resolve_export(name, asked)) {
                Ok(target) if found.as_ref().is_none_or(|earlier| earlier.is(&target)) => {
                    found = Some(target)
                }
                Ok(_) | Err(Unresolved::Ambiguous) => return Err(Unresolved::Ambiguous),
                Err(Unresolved::Missing) => {}
            }
        }
        found.ok_or(Unresolved::Missing)
    }

    /// Every name that resolves, in order.
    pub(super) fn resolved_exports(&self) -> IndexMap<JsString, Target> {
        // A name that only one module has is resolved there, or an index of many `export *` would take quadratic time.
        let mut starts: IndexMap<JsString, Self> = IndexMap::new();
        let (mut seen, mut waiting) = (FxHashSet::from_iter([self.clone()]), vec![self.clone()]);
        while let Some(module) = waiting.pop() {
            for name in module.0.exports.keys().filter(|name| module == *self || **name != "default") {
                starts
                    .entry(name.clone())
                    .and_modify(|start| *start = self.clone())
                    .or_insert_with(|| module.clone());
            }
            waiting.extend(module.star_exports().filter(|source| seen.insert(source.clone())));
        }
        starts.sort_unstable_keys();
        let resolve = |(name, start): (JsString, Self)| {
            let target = start.resolve_export(&name, &mut Asked::default()).ok()?;
            Some((name, target))
        };
        starts.into_iter().filter_map(resolve).collect()
    }
}
