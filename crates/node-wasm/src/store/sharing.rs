//! Memories, globals and tables that come from outside a store.
//!
//! A thread runs one store's code or one script at a time, so copies need only agree where control passes.

use std::cell::{Cell, RefCell};

use boa_engine::{Finalize, Trace, js_error};
use boa_gc::Gc;
use coil_core::native::{Context, JsResult};
use wasmtime::{Extern, Global, Memory, Ref, Table, TableType, Val};

use super::references::failure;
use super::usage::{BYTES_PER_STORE, growths};
use super::{Access, Store};
use crate::api::{GlobalState, MemoryState, TableState};
use crate::region::PAGE;

/// A global or a table, and the store that has it.
#[derive(Clone, Finalize, Trace)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct Placed<T: 'static> {
    pub(crate) store: Store,
    #[unsafe_ignore_trace]
    pub(crate) item: T,
}

/// A memory that scripts can see, and is not shared between threads.
#[derive(Finalize, Trace)]
struct SeenMemory {
    state: Gc<MemoryState>,
    #[unsafe_ignore_trace]
    own: Memory,
}

/// A copy of a mutable global that another store's code uses.
#[derive(Finalize, Trace)]
struct Mirror {
    original: Placed<Global>,
    #[unsafe_ignore_trace]
    own: Global,
    state: Gc<GlobalState>,
}

#[derive(Default, Finalize, Trace)]
pub(super) struct Sharing {
    memories: RefCell<Vec<SeenMemory>>,
    mirrors: RefCell<Vec<Mirror>>,
    has_mirrors: Cell<bool>,
    growths_seen: Cell<u64>,
}

impl Store {
    #[inline]
    pub(super) fn before_code(&self, access: &mut Access<'_>, context: &mut Context) -> JsResult<()> {
        self.notice_growth(access, context)?;
        if self.sharing.has_mirrors.get() { self.read_originals(access, context) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn before_script(&self, access: &mut Access<'_>, context: &mut Context) -> JsResult<()> {
        self.notice_growth(access, context)?;
        if self.sharing.has_mirrors.get() { self.write_originals(access, context) } else { Ok(()) }
    }

    #[inline]
    pub(crate) fn notice_growth(&self, access: &mut Access<'_>, context: &mut Context) -> JsResult<()> {
        if self.sharing.growths_seen.get() == growths() { Ok(()) } else { self.measure(access, context) }
    }

    /// Brings each memory's size here and its buffer up to date, and then the store's charge.
    #[cold]
    fn measure(&self, access: &mut Access<'_>, context: &mut Context) -> JsResult<()> {
        let mut in_buffers = 0;
        for SeenMemory { state, own } in &*self.sharing.memories.borrow() {
            let missing = state.region.len().saturating_sub(own.data_size(&*access));
            if missing > 0 {
                own.grow(&mut *access, (missing / PAGE) as u64).map_err(failure)?;
            }
            state.buffer(context)?;
            in_buffers += state.region.len();
        }
        self.charge.set(BYTES_PER_STORE + access.data().usage.bytes.saturating_sub(in_buffers));
        self.sharing.growths_seen.set(growths());
        Ok(())
    }

    #[cold]
    fn read_originals(&self, access: &mut Access<'_>, context: &mut Context) -> JsResult<()> {
        for Mirror { original, own, .. } in &*self.sharing.mirrors.borrow() {
            let value = self.value_from(original, access, context)?;
            own.set(&mut *access, value).map_err(failure)?;
        }
        Ok(())
    }

    #[cold]
    fn write_originals(&self, access: &mut Access<'_>, context: &mut Context) -> JsResult<()> {
        for Mirror { original, own, .. } in &*self.sharing.mirrors.borrow() {
            original.store.with(|home| {
                let value = original.store.carry(*own, self, access, home, context)?;
                original.item.set(home, value).map_err(failure)
            })?;
        }
        Ok(())
    }

    /// The value of another store's global, as this store can hold it.
    fn value_from(
        &self,
        global: &Placed<Global>,
        access: &mut Access<'_>,
        context: &mut Context,
    ) -> JsResult<Val> {
        global.store.with(|home| self.carry(global.item, &global.store, home, access, context))
    }

    fn carry(
        &self,
        global: Global,
        owner: &Self,
        from: &mut Access<'_>,
        to: &mut Access<'_>,
        context: &mut Context,
    ) -> JsResult<Val> {
        let value = global.get(&mut *from);
        if value.ref_().is_none_or(|reference| reference.is_null()) {
            return Ok(value);
        }
        self.to_wasm(&owner.to_js(value, from, context)?, global.ty(&*from).content(), to, context)
    }

    /// Says that scripts can see `own`, as `state`.
    pub(crate) fn share_memory(&self, state: Gc<MemoryState>, own: Memory) {
        self.sharing.memories.borrow_mut().push(SeenMemory { state, own });
        super::note_growth();
    }

    pub(crate) fn import_memory(&self, state: &Gc<MemoryState>, access: &mut Access<'_>) -> JsResult<Extern> {
        if let Some(shared) = &state.shared {
            return Ok(shared.clone().into());
        }
        if let Some(seen) = self.sharing.memories.borrow().iter().find(|it| Gc::ptr_eq(&it.state, state)) {
            return Ok(seen.own.into());
        }
        let own = MemoryState::view_in(&state.ty, &state.region, access)?;
        own.clone().into_memory().into_iter().for_each(|own| self.share_memory(state.clone(), own));
        Ok(own)
    }

    pub(crate) fn import_global(
        &self,
        state: &Gc<GlobalState>,
        access: &mut Access<'_>,
        context: &mut Context,
    ) -> JsResult<Global> {
        let original = state.placed.borrow().clone();
        if original.store == *self {
            return Ok(original.item);
        }
        if let Some(mirror) = self.sharing.mirrors.borrow().iter().find(|it| Gc::ptr_eq(&it.state, state)) {
            return Ok(mirror.own);
        }
        let value = self.value_from(&original, access, context)?;
        let own = Global::new(&mut *access, state.ty.clone(), value).map_err(failure)?;
        if state.ty.mutability().is_const() {
            return Ok(own);
        }
        if original.store.instance_count() == 0 {
            state.placed.replace(Placed { store: self.clone(), item: own });
        } else {
            self.sharing.mirrors.borrow_mut().push(Mirror { original, own, state: state.clone() });
            self.sharing.has_mirrors.set(true);
        }
        Ok(own)
    }

    /// Moves the table here, unless another store's code uses it.
    pub(crate) fn import_table(
        &self,
        state: &Gc<TableState>,
        access: &mut Access<'_>,
        context: &mut Context,
    ) -> JsResult<Option<Table>> {
        let Placed { store, item } = state.placed.borrow().clone();
        if store == *self {
            return Ok(Some(item));
        }
        if store.instance_count() > 0 {
            return Ok(None);
        }
        let (ty, element) = (&state.ty, state.ty.element());
        let len = store.with(|home| item.size(&*home));
        let ty = match u32::try_from(len) {
            Ok(len) if !ty.is_64() => {
                TableType::new(element.clone(), len, ty.maximum().map(|most| most as u32))
            }
            _ => TableType::new64(element.clone(), len, ty.maximum()),
        };
        let own = Table::new(&mut *access, ty, Ref::null(element.heap_type())).map_err(failure)?;
        for index in 0..len {
            let value = store.with(|home| match item.get(&mut *home, index) {
                Some(reference) => store.to_js(reference.into(), home, context),
                None => Err(js_error!(RangeError: "table index is out of bounds")),
            })?;
            if !value.is_null() {
                let reference = self.reference_to_wasm(&value, element, access, context)?;
                own.set(&mut *access, index, reference).map_err(failure)?;
            }
        }
        state.placed.replace(Placed { store: self.clone(), item: own });
        Ok(Some(own))
    }
}
