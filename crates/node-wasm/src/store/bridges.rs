//! Functions of other stores, each called through a host function of this one.
//!
//! A program may put a new function in a table's slot any number of times, as Emscripten's `addFunction` does.
//! So a bridge that is provably in no slot lets go of its function, and is used again.

use std::cell::{Cell, RefCell};

use boa_gc::Gc;
use coil_core::native::JsObject;
use rustc_hash::FxHashMap;
use wasmtime::{Func, FuncType, Ref};

use super::functions::Export;
use super::{Access, Store};

struct Bridge {
    function: Func,
    ty: FuncType,
    /// Its place among the store's callees.
    callee: usize,
    /// How many slots of tables a script has set to it.
    slots: usize,
    /// How often it has entered the store in any other way, after which it may be anywhere.
    escapes: usize,
}

#[derive(Default)]
pub(super) struct Bridges {
    /// By the address of the object of the function that each calls.
    in_use: RefCell<FxHashMap<usize, Bridge>>,
    spare: RefCell<Vec<Bridge>>,
    /// Whether any of the store's code can copy a function out of a table.
    pub(super) are_copied: Cell<bool>,
}

impl Store {
    /// The function behind `object`, or one that calls it if it is another store's.
    pub(crate) fn function_to_wasm(
        &self,
        object: &JsObject,
        export: &Gc<Export>,
        access: &mut Access<'_>,
    ) -> Func {
        if export.store == *self {
            return export.function;
        }
        let mut in_use = self.bridges.in_use.borrow_mut();
        let bridge = in_use.entry(object.address()).or_insert_with(|| {
            let bridge = self.vacant_bridge(export.ty(), access);
            self.set_callee(bridge.callee, Some(Export::callee(export, object)));
            self.name_function(bridge.function, object, access);
            bridge
        });
        bridge.escapes += 1;
        bridge.function
    }

    fn vacant_bridge(&self, ty: &FuncType, access: &mut Access<'_>) -> Bridge {
        let mut spare = self.bridges.spare.borrow_mut();
        if let Some(place) = spare.iter().rposition(|bridge| FuncType::eq(&bridge.ty, ty)) {
            return spare.swap_remove(place);
        }
        let (function, callee) = self.host_function(ty.clone(), access);
        Bridge { function, ty: ty.clone(), callee, slots: 0, escapes: 0 }
    }

    /// Says that a script has put `new`, which it had just converted, in the place of `old` in a table.
    pub(crate) fn note_replacement(&self, old: Option<Ref>, new: Ref, access: &mut Access<'_>) {
        let mut key = |reference: Ref| Some(self.object_of(*reference.as_func()??, access)?.address());
        let (old, new) = (old.and_then(&mut key), key(new));
        let mut in_use = self.bridges.in_use.borrow_mut();
        if let Some(bridge) = new.and_then(|key| in_use.get_mut(&key)) {
            bridge.escapes -= 1;
            bridge.slots += 1;
        }
        let Some((key, bridge)) = old.and_then(|key| Some((key, in_use.get_mut(&key)?))) else { return };
        bridge.slots = bridge.slots.saturating_sub(1);
        if bridge.slots + bridge.escapes == 0 && !self.bridges.are_copied.get() {
            self.set_callee(bridge.callee, None);
            self.forget_function(bridge.function, access);
            self.bridges.spare.borrow_mut().extend(in_use.remove(&key));
        }
    }
}
