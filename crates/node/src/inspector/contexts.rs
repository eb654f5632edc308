//! The realms that a client sees as execution contexts: the main one, and those of `node:vm`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use boa_engine::host::WeakValue;
use boa_engine::realm::Realm;
use boa_engine::{Finalize, JsData, Trace};
use coil_core::library::main_realm;
use coil_core::native::{Context, ContextExt, Exports, FromArg, IntoJs, JsObject, JsResult, JsValue};

use super::{call_protocol, started};
use crate::vm::Sandbox;

const MAIN_ID: u32 = 1;

#[derive(Default)]
struct Contexts {
    made: Cell<u32>,
    unnamed: Cell<u32>,
    all: RefCell<Vec<Entry>>,
}

#[derive(Clone)]
struct Entry {
    id: u32,
    name: String,
    origin: String,
    /// The handle that `node:vm` has for the realm.
    handle: WeakValue,
}

/// Among a realm's data. Runtimes may share a thread's heap, so it also says whose the realm is.
#[derive(Finalize, JsData, Trace)]
struct ContextId(u32, #[unsafe_ignore_trace] std::rc::Weak<Contexts>);

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.function("vmContexts", [], |context: &mut Context| {
        let all = context.state::<Contexts>().all.borrow().clone();
        all.into_iter()
            .filter_map(|it| Some((it.id, it.name, it.origin, it.handle.get()?)))
            .collect::<Vec<_>>()
    });
    exports.function("globalOf", ["id"], |id: u32, context: &mut Context| {
        realm_of(id, context).map(|realm| realm.global_object().clone())
    });
}

pub(super) fn note(
    handle: JsObject,
    name: Option<String>,
    origin: Option<String>,
    context: &mut Context,
) -> JsResult<()> {
    let (contexts, handle) = (context.state::<Contexts>(), JsValue::from(handle));
    let Sandbox { realm, .. } = &Sandbox::from_arg(&handle, "realm", context)?;
    contexts.made.update(|made| made + 1);
    contexts.unnamed.update(|unnamed| unnamed + u32::from(name.is_none()));
    let (id, origin) = (MAIN_ID + contexts.made.get(), origin.unwrap_or_default());
    let name = name.unwrap_or_else(|| format!("VM Context {}", contexts.unnamed.get()));
    realm.host_defined_mut().insert(ContextId(id, Rc::downgrade(&contexts)));
    if let Some(weak) = WeakValue::new(&handle, context) {
        let mut all = contexts.all.borrow_mut();
        if all.len() == all.capacity() {
            all.retain(|entry| entry.handle.get().is_some());
        }
        all.push(Entry { id, name: name.clone(), origin: origin.clone(), handle: weak });
    }
    if started(context).is_some() {
        let args = vec![id.into(), name.into_js(context)?, origin.into_js(context)?, handle];
        call_protocol("contextCreated", args, context)?;
    }
    Ok(())
}

/// `None` for the protocol's own realm, and for those of other runtimes.
pub(super) fn id_of(realm: &Realm, context: &Context) -> Option<u32> {
    if main_realm(context).as_ref() == Some(realm) {
        return Some(MAIN_ID);
    }
    let (own, data) = (context.get_data::<Rc<Contexts>>()?, realm.host_defined());
    data.get::<ContextId>().filter(|id| id.1.as_ptr() == Rc::as_ptr(own)).map(|id| id.0)
}

pub(super) fn realm_of(id: u32, context: &mut Context) -> Option<Realm> {
    if id == MAIN_ID {
        return main_realm(context);
    }
    let handle =
        context.state::<Contexts>().all.borrow().iter().find(|entry| entry.id == id)?.handle.get()?;
    Some(Sandbox::from_arg(&handle, "realm", context).ok()?.realm.clone())
}
