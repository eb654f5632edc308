//! `WebAssembly.Memory`.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use boa_engine::builtins::array_buffer::SharedArrayBuffer;
use boa_engine::object::IntegrityLevel;
use boa_engine::object::builtins::{JsArrayBuffer, JsSharedArrayBuffer};
use boa_engine::{Finalize, Trace, js_error};
use boa_gc::ExternalBytes;
use coil_core::clone::{Marks, Portable};
use coil_core::native::{
    Context, ContextExt, JsArgs, JsError, JsObject, JsResult, JsValue, RawFunction, js_string,
};
use wasmtime::{Extern, Instance, MemoryType, SharedMemory};

use super::arguments::{Address, descriptor};
use super::{Interface, Method, new_object, receiver};
use crate::compile::memory_module;
use crate::region::{MOST_BYTES_64, PAGE, RESERVATION, Region};
use crate::store::{Access, Store, note_growth};

#[derive(Finalize, Trace)]
pub(crate) struct MemoryState {
    #[unsafe_ignore_trace]
    pub(crate) ty: MemoryType,
    #[unsafe_ignore_trace]
    pub(crate) region: Arc<Region>,
    /// What every store uses, if threads can share the memory.
    #[unsafe_ignore_trace]
    pub(crate) shared: Option<SharedMemory>,
    buffer: RefCell<Option<JsObject>>,
    buffer_len: Cell<usize>,
    /// An `ArrayBuffer` counts its own bytes. Shared ones count here, for the thread that made the memory.
    charge: Option<ExternalBytes>,
}

fn out_of_memory() -> JsError {
    js_error!(RangeError: "WebAssembly.Memory(): could not allocate memory")
}

fn most_pages(address: Address) -> u64 {
    ((if address.is_64 { MOST_BYTES_64 } else { RESERVATION }) / PAGE) as u64
}

/// Scripts detach with `undefined`, so any other key keeps them from it.
fn detach_key() -> JsValue {
    js_string!("WebAssembly.Memory").into()
}

impl MemoryState {
    fn new(ty: MemoryType, region: Arc<Region>, shared: Option<SharedMemory>) -> Self {
        Self { ty, region, shared, buffer: RefCell::default(), buffer_len: Cell::default(), charge: None }
    }

    /// For the memory of wasmtime's that has its bytes at `start`.
    pub(crate) fn at(start: *const u8, ty: MemoryType, shared: Option<SharedMemory>) -> JsResult<Self> {
        Ok(Self::new(ty, Region::at(start).ok_or_else(out_of_memory)?, shared))
    }

    pub(crate) fn charged(mut self) -> Self {
        self.charge = Some(ExternalBytes::new(self.region.len()));
        self
    }

    /// A memory of a store's that uses the pages of `region`.
    pub(crate) fn view_in(
        ty: &MemoryType,
        region: &Arc<Region>,
        access: &mut Access<'_>,
    ) -> JsResult<Extern> {
        let module =
            memory_module(ty).map_err(|reason| js_error!(Error: "WebAssembly cannot run: {}", reason))?;
        let instance = region.lend(|| Instance::new(&mut *access, &module, &[])).ok();
        let memory =
            instance.and_then(|it| it.get_export(&mut *access, "memory")).ok_or_else(out_of_memory)?;
        let pages = (region.len() / PAGE) as u64;
        let grown = match &memory {
            Extern::Memory(memory) => memory.grow(access, pages).ok(),
            other => other.clone().into_shared_memory().and_then(|memory| memory.grow(pages).ok()),
        };
        grown.map(|_| memory).ok_or_else(out_of_memory)
    }

    /// The buffer for the present size.
    pub(crate) fn buffer(&self, context: &mut Context) -> JsResult<JsObject> {
        let current = self.buffer.borrow().clone().filter(|_| self.buffer_len.get() == self.region.len());
        current.map_or_else(|| self.renew_buffer(context), Ok)
    }

    fn renew_buffer(&self, context: &mut Context) -> JsResult<JsObject> {
        // Another thread may grow the memory at any time, and then the next look finds the buffer short.
        self.buffer_len.set(self.region.len());
        let buffer: JsObject = if self.shared.is_some() {
            self.charge.iter().for_each(|charge| charge.set(self.region.len()));
            let memory = SharedArrayBuffer::from_bytes(self.region.bytes());
            let buffer = JsObject::from(JsSharedArrayBuffer::from_buffer(memory, context));
            buffer.set_integrity_level(IntegrityLevel::Frozen, context)?;
            buffer
        } else {
            if let Some(old) = self.buffer.take() {
                JsArrayBuffer::from_object(old)?.detach(&detach_key())?;
            }
            let buffer =
                JsArrayBuffer::from_bytes(self.region.bytes(), context).with_detach_key(detach_key());
            Marks::add(&context.state::<Marks>().untransferable, &buffer.clone().into(), context)?;
            buffer.into()
        };
        self.buffer.replace(Some(buffer.clone()));
        Ok(buffer)
    }

    pub(super) fn portable(&self) -> Option<Portable> {
        let (shared, region) = (self.shared.clone()?, self.region.clone());
        Some(Arc::new(move |context| {
            Ok(new_object(Self::new(shared.ty(), region.clone(), Some(shared.clone())), context))
        }))
    }
}

impl Interface for MemoryState {
    const NAME: &'static str = "Memory";
    const METHODS: &'static [Method] = &[("grow", 1, grow)];
    const ACCESSORS: &'static [(&'static str, RawFunction, Option<RawFunction>)] = &[(
        "buffer",
        |this, _, context| {
            receiver::<Self>(this, "WebAssembly.Memory.buffer")?.buffer(context).map(Into::into)
        },
        None,
    )];

    fn construct(api: &str, args: &[JsValue], context: &mut Context) -> JsResult<Self> {
        let descriptor = descriptor(api, "memory descriptor", args)?;
        let address = Address::of(api, &descriptor, context)?;
        let (initial, maximum) = address.limits(api, &descriptor, [most_pages(address); 2], context)?;
        let is_shared = descriptor.get(js_string!("shared"), context)?.to_boolean();
        if is_shared && maximum.is_none() {
            return Err(
                js_error!(TypeError: "{}: If shared is true, maximum property should be defined.", api),
            );
        }
        let ty =
            MemoryType::builder().min(initial).max(maximum).memory64(address.is_64).shared(is_shared).build();
        let ty = ty.map_err(|_| out_of_memory())?;
        let region = Region::reserve(&ty)
            .filter(|it| it.grow_to(initial as usize * PAGE))
            .ok_or_else(out_of_memory)?;
        if is_shared {
            let shared = Store::new(context)?.with(|access| Self::view_in(&ty, &region, access))?;
            return Ok(Self::new(ty, region, shared.into_shared_memory()).charged());
        }
        let memory = Self::new(ty, region, None);
        memory.buffer(context).map(|_| memory)
    }
}

fn grow(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    const API: &str = "WebAssembly.Memory.grow()";
    let memory = receiver::<MemoryState>(this, API)?;
    let address = Address { is_64: memory.ty.is_64() };
    let delta = address.read(API, "Argument 0", args.get_or_undefined(0), context)?;
    let old = (memory.region.len() / PAGE) as u64;
    let new = old.saturating_add(delta);
    if memory.ty.maximum().is_some_and(|maximum| new > maximum) {
        return Err(js_error!(RangeError: "{}: Maximum memory size exceeded", API));
    }
    let old = match &memory.shared {
        Some(shared) => shared.grow(delta).ok(),
        None => (new <= most_pages(address) && memory.region.grow_to(new as usize * PAGE)).then_some(old),
    };
    let old = old.ok_or_else(|| js_error!(RangeError: "{}: Unable to grow instance memory", API))?;
    note_growth();
    memory.renew_buffer(context).map(|_| address.to_js(old))
}
