//! A wasmtime store, with the JavaScript values that its code can reach.
//!
//! A store frees nothing until it is dropped, and nothing of one store can be used in another. So each
//! instance gets a store of its own where it can, and that store is a value on the engine's heap.

mod bridges;
mod crossing;
mod exceptions;
mod functions;
mod references;
mod sharing;
mod usage;
mod values;
mod waits;

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::ptr::NonNull;

use boa_engine::{Finalize, Trace, js_error};
use boa_gc::{ExternalBytes, Gc};
use coil_core::native::{Context, JsResult};
use rustc_hash::FxHashMap;
use wasmtime::{AsContextMut, RootScope, StoreContextMut};

use crate::api::ModuleState;
use crate::engine;
pub(crate) use functions::Export;
pub(crate) use references::{read_char_codes, write_char_codes};
pub(crate) use sharing::Placed;
pub(crate) use usage::{MOST_TABLE_ELEMENTS, note_growth};
pub(crate) use values::{coerce, has_js_form, is_tied_to_store};

/// The right to use a store.
pub(crate) type Access<'a> = StoreContextMut<'a, Host>;

/// What wasmtime keeps for us in a store.
#[derive(Default)]
pub(crate) struct Host {
    /// The innermost call from JavaScript.
    activation: Option<NonNull<crossing::Activation<'static>>>,
    usage: usage::Usage,
}

#[derive(Clone, Finalize, Trace)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct Store(Gc<Contents>);

#[derive(Finalize, Trace)]
pub(crate) struct Contents {
    /// It holds no handle of the engine's, only numbers that stand for those in the fields below.
    #[unsafe_ignore_trace]
    inner: RefCell<wasmtime::Store<Host>>,
    /// While a call from the store is in JavaScript, `inner` is borrowed, and this is the way in.
    #[unsafe_ignore_trace]
    lent: Cell<Option<NonNull<Access<'static>>>>,
    /// Where the call that wasmtime measures the stack from began, or 0.
    #[unsafe_ignore_trace]
    stack_base: Cell<usize>,
    instance_count: Cell<usize>,
    /// By the address of their machine code.
    modules: RefCell<FxHashMap<usize, Gc<ModuleState>>>,
    functions: functions::Functions,
    #[unsafe_ignore_trace]
    bridges: bridges::Bridges,
    references: references::References,
    exceptions: exceptions::Exceptions,
    sharing: sharing::Sharing,
    charge: ExternalBytes,
}

impl Deref for Store {
    type Target = Contents;

    fn deref(&self) -> &Contents {
        &self.0
    }
}

impl PartialEq for Store {
    fn eq(&self, other: &Self) -> bool {
        Gc::ptr_eq(&self.0, &other.0)
    }
}

/// Puts a value back in its cell, even in a panic.
struct Restore<'a, T: Copy>(&'a Cell<T>, T);

impl<'a, T: Copy> Restore<'a, T> {
    fn after_setting(cell: &'a Cell<T>, value: T) -> Self {
        Self(cell, cell.replace(value))
    }
}

impl<T: Copy> Drop for Restore<'_, T> {
    fn drop(&mut self) {
        self.0.set(self.1);
    }
}

impl Store {
    pub(crate) fn new(context: &Context) -> JsResult<Self> {
        let engine =
            engine::engine().map_err(|reason| js_error!(Error: "WebAssembly cannot run: {}", reason))?;
        engine::forward_interrupts(context);
        let mut inner = wasmtime::Store::new(engine, Host::default());
        inner.limiter(|host| &mut host.usage);
        inner.epoch_deadline_callback(crossing::on_interrupt);
        inner.set_epoch_deadline(1);
        if context.interrupt_handle().is_requested() {
            inner.set_epoch_deadline(0);
        }
        Ok(Self(Gc::new(Contents {
            inner: RefCell::new(inner),
            lent: Cell::default(),
            stack_base: Cell::default(),
            instance_count: Cell::default(),
            modules: RefCell::default(),
            functions: Default::default(),
            bridges: Default::default(),
            references: Default::default(),
            exceptions: Default::default(),
            sharing: Default::default(),
            charge: ExternalBytes::new(usage::BYTES_PER_STORE),
        })))
    }

    /// Lends the store to `work`, which runs no script except from [`Self::outside`].
    #[inline]
    pub(crate) fn with<T>(&self, work: impl FnOnce(&mut Access<'_>) -> T) -> T {
        let lent = Restore::after_setting(&self.lent, None);
        let mut own;
        let access = match lent.1 {
            // SAFETY: `outside` keeps it valid and leaves it unused, and it is out of the cell meanwhile.
            Some(mut access) => unsafe { access.as_mut() }.as_context_mut(),
            None => {
                own = self.inner.borrow_mut();
                own.as_context_mut()
            }
        };
        let mut scope = RootScope::new(access);
        work(&mut scope.as_context_mut())
    }

    pub(crate) fn instance_count(&self) -> usize {
        self.instance_count.get()
    }

    /// Call it before making an instance of `module`.
    pub(crate) fn admit(&self, module: &Gc<ModuleState>, access: &mut Access<'_>) {
        self.instance_count.update(|count| count + 1);
        self.bridges.are_copied.update(|it| it || module.compiled.outline.copies_elements);
        self.modules.borrow_mut().insert(module.compiled.module.image_range().start.addr(), module.clone());
        access.data_mut().usage.add(usage::BYTES_PER_STORE);
    }
}
