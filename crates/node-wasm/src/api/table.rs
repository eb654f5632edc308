//! `WebAssembly.Table`.

use std::cell::RefCell;

use boa_engine::{Finalize, JsNativeError, Trace, js_error};
use coil_core::native::{Context, JsArgs, JsError, JsResult, JsValue, RawFunction, js_string};
use wasmtime::{Ref, RefType, Table, TableType};

use super::arguments::{Address, default_reference, descriptor, value_type};
use super::{Interface, Method, receiver};
use crate::store::{Access, MOST_TABLE_ELEMENTS, Placed, Store};

#[derive(Finalize, Trace)]
pub(crate) struct TableState {
    #[unsafe_ignore_trace]
    pub(crate) ty: TableType,
    pub(crate) placed: RefCell<Placed<Table>>,
}

/// The element in the second argument.
fn element(
    api: &str,
    ty: &RefType,
    args: &[JsValue],
    store: &Store,
    access: &mut Access<'_>,
    context: &mut Context,
) -> JsResult<Ref> {
    let value = args.get(1).cloned().unwrap_or_else(|| default_reference(ty));
    store.reference_to_wasm(&value, ty, access, context).map_err(|error| match error.as_native() {
        Some(native) => native
            .clone()
            .with_message(format!("{api}: Argument 1 is invalid for table: {}", native.message()))
            .into(),
        None => error,
    })
}

impl TableState {
    fn address(&self) -> Address {
        Address { is_64: self.ty.is_64() }
    }

    fn with<T>(&self, work: impl FnOnce(Table, &Store, &mut Access<'_>) -> T) -> T {
        let Placed { store, item } = self.placed.borrow().clone();
        store.with(|access| work(item, &store, access))
    }

    fn out_of_bounds(&self, api: &str, index: u64, len: u64) -> JsError {
        let kind = if self.ty.element().heap_type().is_extern() { "externref" } else { "funcref" };
        JsNativeError::range()
            .with_message(format!("{api}: invalid address {index} in {kind} table of size {len}"))
            .into()
    }
}

impl Interface for TableState {
    const NAME: &'static str = "Table";
    const METHODS: &'static [Method] = &[("grow", 1, grow), ("set", 1, set), ("get", 1, get)];
    const ACCESSORS: &'static [(&'static str, RawFunction, Option<RawFunction>)] =
        &[("length", length, None)];

    fn construct(api: &str, args: &[JsValue], context: &mut Context) -> JsResult<Self> {
        let descriptor = descriptor(api, "table descriptor", args)?;
        let ty = value_type(&descriptor.get(js_string!("element"), context)?, context)?;
        let Some(ty) = ty.and_then(|ty| ty.as_ref().cloned()) else {
            return Err(
                js_error!(TypeError: "{}: Descriptor property 'element' must be a WebAssembly reference type", api),
            );
        };
        let address = Address::of(api, &descriptor, context)?;
        let (initial, maximum) =
            address.limits(api, &descriptor, [MOST_TABLE_ELEMENTS as u64, u64::MAX], context)?;
        let ty = if address.is_64 {
            TableType::new64(ty, initial, maximum)
        } else {
            TableType::new(ty, initial as u32, maximum.map(|maximum| maximum as u32))
        };
        let store = Store::new(context)?;
        let args = if args.get_or_undefined(1).is_undefined() { &[][..] } else { args };
        let item = store.with(|access| {
            let filler = element(api, ty.element(), args, &store, access, context)?;
            let table = Table::new(&mut *access, ty.clone(), filler);
            let table = table.map_err(|_| js_error!(RangeError: "{}: could not allocate the table", api))?;
            store.notice_growth(access, context).map(|()| table)
        })?;
        Ok(Self { ty, placed: Placed { store, item }.into() })
    }
}

fn length(this: &JsValue, _: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    let state = receiver::<TableState>(this, "WebAssembly.Table.length")?;
    Ok(state.address().to_js(state.with(|table, _, access| table.size(access))))
}

fn grow(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    const API: &str = "WebAssembly.Table.grow()";
    let state = receiver::<TableState>(this, API)?;
    let delta = state.address().read(API, "Argument 0", args.get_or_undefined(0), context)?;
    state.with(|table, store, access| {
        let filler = element(API, state.ty.element(), args, store, access, context)?;
        let old = table.grow(&mut *access, delta, filler);
        let old = old.map_err(|_| js_error!(RangeError: "{}: failed to grow table by {}", API, delta))?;
        store.notice_growth(access, context).map(|()| state.address().to_js(old))
    })
}

fn get(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    const API: &str = "WebAssembly.Table.get()";
    let state = receiver::<TableState>(this, API)?;
    let index = state.address().read(API, "Argument 0", args.get_or_undefined(0), context)?;
    state.with(|table, store, access| match table.get(&mut *access, index) {
        Some(reference) => store.to_js(reference.into(), access, context),
        None => Err(state.out_of_bounds(API, index, table.size(access))),
    })
}

fn set(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    const API: &str = "WebAssembly.Table.set()";
    let state = receiver::<TableState>(this, API)?;
    let index = state.address().read(API, "Argument 0", args.get_or_undefined(0), context)?;
    state.with(|table, store, access| {
        let len = table.size(&*access);
        if index >= len {
            return Err(state.out_of_bounds(API, index, len));
        }
        let reference = element(API, state.ty.element(), args, store, access, context)?;
        let old = table.get(&mut *access, index);
        table
            .set(&mut *access, index, reference.clone())
            .map_err(|_| state.out_of_bounds(API, index, len))?;
        store.note_replacement(old, reference, access);
        Ok(JsValue::undefined())
    })
}
