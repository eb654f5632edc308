//! `WebAssembly.Global`.

use std::cell::RefCell;

use boa_engine::{Finalize, Trace, js_error};
use coil_core::native::{Context, JsResult, JsValue, RawFunction, js_string};
use wasmtime::{Global, GlobalType, Mutability, ValType};

use super::arguments::{default_reference, descriptor, value_type};
use super::{Interface, Method, receiver};
use crate::store::{Placed, Store, coerce};

#[derive(Finalize, Trace)]
pub(crate) struct GlobalState {
    #[unsafe_ignore_trace]
    pub(crate) ty: GlobalType,
    pub(crate) placed: RefCell<Placed<Global>>,
}

impl Interface for GlobalState {
    const NAME: &'static str = "Global";
    const METHODS: &'static [Method] = &[("valueOf", 0, get)];
    const ACCESSORS: &'static [(&'static str, RawFunction, Option<RawFunction>)] =
        &[("value", get, Some(set))];

    fn construct(api: &str, args: &[JsValue], context: &mut Context) -> JsResult<Self> {
        let descriptor = descriptor(api, "global descriptor", args)?;
        let is_mutable = descriptor.get(js_string!("mutable"), context)?.to_boolean();
        let Some(content) = value_type(&descriptor.get(js_string!("value"), context)?, context)? else {
            return Err(
                js_error!(TypeError: "{}: Descriptor property 'value' must be a WebAssembly type", api),
            );
        };
        let value = match (args.get(1), &content) {
            (None, ValType::Ref(ty)) => default_reference(ty),
            (Some(value), _) if content.is_ref() || !value.is_undefined() => {
                coerce(value, &content, context)?
            }
            // It converts to the zero of every type.
            _ => false.into(),
        };
        let ty = GlobalType::new(content, if is_mutable { Mutability::Var } else { Mutability::Const });
        let store = Store::new(context)?;
        let item = store.with(|access| {
            let value = store.to_wasm(&value, ty.content(), access, context)?;
            Global::new(access, ty.clone(), value).map_err(|error| js_error!(TypeError: "{}: {}", api, error))
        })?;
        Ok(Self { ty, placed: Placed { store, item }.into() })
    }
}

fn get(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Placed { store, item } =
        receiver::<GlobalState>(this, "get WebAssembly.Global.value")?.placed.borrow().clone();
    store.with(|access| store.to_js(item.get(&mut *access), access, context))
}

fn set(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    const API: &str = "set WebAssembly.Global.value";
    let state = receiver::<GlobalState>(this, API)?;
    if state.ty.mutability().is_const() {
        return Err(js_error!(TypeError: "{}: Can't set the value of an immutable global.", API));
    }
    let value = args.first().ok_or_else(|| js_error!(TypeError: "{}: Argument 0 is required", API))?;
    let value = coerce(value, state.ty.content(), context)?;
    let Placed { store, item } = state.placed.borrow().clone();
    store.with(|access| {
        let value = store.to_wasm(&value, state.ty.content(), access, context)?;
        item.set(access, value).map_err(|error| js_error!(TypeError: "{}: {}", API, error))?;
        Ok(JsValue::undefined())
    })
}
