//! The modules that calls name. Loading one is an activity of its own, so that no one call's time limit
//! leaves it half run for the others.

use std::cell::RefCell;
use std::sync::Arc;

use coil_core::door;
use coil_core::halt::is_halted;
use coil_core::limits::{Activity, Alarm};
use coil_core::mutex::lock;
use coil_core::native::{Context, ContextExt, JsObject, JsResult, JsString, JsValue, js_string};
use coil_core::resource::Resource;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Flights;
use super::link::{CallId, Message};
use crate::Error;
use crate::convert::{ConvertError, Converted};
use crate::objects::callable;
use crate::promises::on_settled;

#[derive(Default)]
pub(super) struct Imports {
    namespaces: RefCell<FxHashMap<String, JsObject>>,
    /// Those of them that failed to reload, whose old version the loader no longer has.
    fallbacks: RefCell<FxHashSet<String>>,
    loads: RefCell<FxHashMap<String, Load>>,
}

struct Load {
    id: CallId,
    activity: Arc<Activity>,
    _alarm: Option<Alarm>,
    /// The call that asked for it to be loaded afresh.
    reloader: Option<CallId>,
    waiting: Vec<CallId>,
}

impl Imports {
    /// The module's namespace. If it is `None`, the call waits, and is resumed or failed later.
    pub(super) fn get(specifier: &str, call: CallId, context: &mut Context) -> Option<JsObject> {
        let imports = context.state::<Self>();
        if imports.joins_load(specifier, call) {
            return None;
        }
        let namespace = imports.namespaces.borrow().get(specifier).cloned();
        if namespace.is_none() {
            imports.load(specifier, None, vec![call], context);
        }
        namespace
    }

    /// The call ends when the module has been loaded afresh, or is resumed to ask again.
    pub(super) fn reload(specifier: &str, call: CallId, context: &mut Context) {
        let imports = context.state::<Self>();
        if !imports.joins_load(specifier, call) {
            imports.load(specifier, Some(call), Vec::new(), context);
        }
    }

    /// Other specifiers may stand for the same module, so all are looked up again that can be.
    fn forget(&self, specifier: &str) {
        let mut fallbacks = self.fallbacks.borrow_mut();
        fallbacks.remove(specifier);
        self.namespaces.borrow_mut().retain(|name, _| fallbacks.contains(name));
    }

    fn joins_load(&self, specifier: &str, call: CallId) -> bool {
        self.loads.borrow_mut().get_mut(specifier).map(|load| load.waiting.push(call)).is_some()
    }

    fn load(&self, specifier: &str, reloader: Option<CallId>, waiting: Vec<CallId>, context: &mut Context) {
        let link = Flights::link(context);
        let (id, activity) = (link.next_id(), Activity::new(*lock(&link.time_limit)));
        let late_link = Arc::downgrade(&link);
        activity.on_timeout(move || _ = late_link.upgrade().inspect(|link| link.send(Message::Cancel(id))));
        let (alarm, refusal) = match activity.alarm() {
            Ok(alarm) => (alarm, None),
            Err(error) => (None, Some(error)),
        };
        let load = Load { id, activity: activity.clone(), _alarm: alarm, reloader, waiting };
        self.loads.borrow_mut().insert(specifier.into(), load);
        if let Some(error) = refusal {
            return Self::end_load(id, Err(error.into()), context);
        }
        let settled = move |outcome: JsResult<JsValue>, context: &mut Context| {
            let namespace = outcome.and_then(|namespace| namespace.to_object(context));
            let namespace = namespace.map_err(|error| ConvertError::from(error).into_public(context));
            Self::end_load(id, namespace, context);
        };
        let import = |context: &mut Context| {
            if reloader.is_some() {
                coil_loader::unload(specifier, context)?;
            }
            on_settled(&coil_loader::import(specifier, context), context, settled)
        };
        door::enter(&Resource::root("host"), context, |context| {
            activity.enter(context);
            if let Err(error) = import(context) {
                settled(Err(error), context);
            }
            Ok(())
        });
    }

    /// Does nothing unless `id` is that of a load.
    pub(super) fn time_out(id: CallId, context: &mut Context) {
        let imports = context.state::<Self>();
        let specifier = imports.loads.borrow().iter().find(|(_, load)| load.id == id).map(|it| it.0.clone());
        if let Some(specifier) = specifier {
            // It may have been stopped half way, so the next call starts again.
            door::enter(&Resource::root("host"), context, |context| {
                Ok(coil_loader::unload(&specifier, context).ok())
            });
            Self::end_load(id, Err(Error::TimeLimit), context);
        }
    }

    fn end_load(id: CallId, outcome: Result<JsObject, Error>, context: &mut Context) {
        let imports = context.state::<Self>();
        if is_halted(context) {
            return;
        }
        let ended = imports.loads.borrow_mut().extract_if(|_, load| load.id == id).next();
        let Some((specifier, mut load)) = ended else { return };
        load.activity.finish();
        let failure = match outcome {
            Ok(namespace) => {
                if load.reloader.is_some() {
                    imports.forget(&specifier);
                }
                imports.namespaces.borrow_mut().insert(specifier, namespace);
                None
            }
            Err(error) => {
                if imports.namespaces.borrow().contains_key(&specifier) {
                    imports.fallbacks.borrow_mut().insert(specifier);
                }
                Some(error)
            }
        };
        let flights = context.state::<Flights>();
        match (load.reloader, failure) {
            // If that failed, other calls go on with the version that they had.
            (Some(reloader), failure) => flights.end_reload(reloader, failure, context),
            (None, Some(error)) => {
                let is_reload = |id: &mut CallId| flights.is_reload(*id);
                let reloads = load.waiting.extract_if(.., is_reload).collect();
                for call in std::mem::replace(&mut load.waiting, reloads) {
                    flights.end(call, Some(error.duplicate()));
                }
            }
            (None, None) => {}
        }
        Flights::link(context).resume(load.waiting);
    }
}

/// Forgets a module, so that both the host and its calls load it afresh.
pub(crate) fn unload(specifier: &str, context: &mut Context) -> JsResult<()> {
    context.state::<Imports>().forget(specifier);
    coil_loader::unload(specifier, context)
}

/// The function that a module exports as `name`, and its `this`.
pub(super) fn exported(
    namespace: JsObject,
    name: &str,
    context: &mut Context,
) -> Converted<(JsObject, JsValue)> {
    // A namespace has only those exports of a CommonJS module that can be told from its text.
    let exports = namespace.get(js_string!("module.exports"), context)?.as_object();
    let holder = match exports {
        Some(exports) if exports.has_property(JsString::from(name), context)? => exports,
        _ => namespace,
    };
    let function = callable(&holder.get(JsString::from(name), context)?, &format!("the export {name}"))?;
    Ok((function, holder.into()))
}
