//! Thread-safe functions, by which an addon's threads have the loop call a script.

mod queue;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use coil_core::native::{Context, ContextExt, JsResult, JsString, JsValue, invoke, js_string};
use coil_core::resource::OpenResource;
use coil_core::simulation::note_outside;
use coil_core::{door, process};
use coil_loop::{Receiver, Sender};
use queue::{Queue, Step};

use super::async_context::announce;
use crate::abi::{Data, Id, Out, Value};
use crate::env::{Env, EnvPtr};
use crate::finalizers::{Finalize, Finalizer};
use crate::status::Status;

/// A thread that never stops calling must not hold up the rest of the loop.
const CALLS_PER_TURN: usize = 1000;

const SWALLOWED: &str = "Uncaught Node-API callback exception detected, please run node with option \
    --force-node-api-uncaught-exceptions-policy=true to handle those exceptions properly.";

/// `napi_threadsafe_function_call_js`.
type CallScript = extern "C" fn(EnvPtr, Value, Data, Data);

/// The half that stays on the runtime's thread.
struct Function {
    env: &'static Env,
    queue: Arc<Queue>,
    open: OpenResource,
    function: Option<JsValue>,
    call_script: Option<CallScript>,
    finalizer: RefCell<Option<Finalizer>>,
}

#[derive(Default)]
struct Functions {
    open: RefCell<BTreeMap<Id, Rc<Function>>>,
    channel: OnceCell<(Sender<Id>, Receiver<Context>)>,
}

fn find(id: Id, context: &mut Context) -> Option<Rc<Function>> {
    context.state::<Functions>().open.borrow().get(&id).cloned()
}

impl Function {
    /// An addon for a version before 10 gets only a warning for what its callback throws, as on Node.
    fn through_door(&self, context: &mut Context, body: impl FnOnce(&mut Context) -> JsResult<()>) {
        let raises = self.env.version >= 10 || context.options().errors.raises_addon_errors;
        door::enter(&self.open.resource(), context, |context| match body(context) {
            Err(_) if !raises && !context.is_terminating() => {
                let args =
                    [SWALLOWED, "DeprecationWarning", "DEP0168"].map(|text| JsString::from(text).into());
                invoke(&process::object(context), js_string!("emitWarning"), &args, context).map(drop)
            }
            result => result,
        });
    }

    fn call(&self, data: Data, context: &mut Context) -> JsResult<()> {
        let function = self.function.as_ref();
        match (self.call_script, function.and_then(JsValue::as_callable)) {
            (Some(call), _) => self.env.addons.run(context, || {
                call(self.env.pointer(), function.map_or(Value::NULL, Value::of), self.queue.context, data);
            }),
            (None, Some(function)) => function.call(&JsValue::undefined(), &[], context).map(drop),
            (None, None) => Ok(()),
        }
    }

    fn finalize(&self, context: &mut Context) -> JsResult<()> {
        self.queue.close();
        let result = self.env.addons.run(context, || {
            if let Some(call) = self.call_script {
                // With no environment, the addon only frees what it had queued.
                self.queue
                    .take_calls()
                    .into_iter()
                    .for_each(|data| call(EnvPtr(None), Value::NULL, self.queue.context, data));
            }
            if let Some(finalizer) = self.finalizer.take() {
                finalizer.call();
            }
        });
        self.queue.unregister();
        context.state::<Functions>().open.borrow_mut().remove(&self.queue.id);
        result
    }
}

fn dispatch(id: Id, context: &mut Context) {
    let Some(function) = find(id, context) else { return };
    for _ in 0..CALLS_PER_TURN {
        if context.event_loop().is_stopped() {
            break;
        }
        match function.queue.step() {
            Step::Call(data) => {
                note_outside("an addon's thread", context);
                function.through_door(context, |context| function.call(data, context));
            }
            Step::Wait => return,
            Step::Finalize => return function.through_door(context, |context| function.finalize(context)),
        }
    }
    function.queue.resume_later();
}

/// Makes every further call fail, and wakes the threads that wait for room.
pub fn refuse_all(context: &mut Context) {
    context.state::<Functions>().open.borrow().values().for_each(|function| function.queue.close());
}

/// For the end of the runtime.
pub fn finalize_all(context: &mut Context) {
    let functions = context.state::<Functions>();
    let newest = || functions.open.borrow().values().next_back().cloned();
    while let Some(function) = newest() {
        _ = function.finalize(context);
    }
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_threadsafe_function(
    env: EnvPtr,
    function: Value,
    object: Value,
    name: Value,
    capacity: usize,
    users: usize,
    finalize_data: Data,
    finalize: Option<Finalize>,
    own_context: Data,
    call_script: Option<CallScript>,
    result: Out<Id>,
) -> Status {
    env.call(|env, context| {
        let function = function.optional().cloned();
        let can_call = function.as_ref().map_or(call_script.is_some(), JsValue::is_callable);
        Status::InvalidArg.unless(can_call && users > 0 && result.is_given())?;
        let (resource, object) = announce(env, object, name, context)?;
        let functions = context.state::<Functions>();
        let (wake, _) = functions.channel.get_or_init(|| context.event_loop().channel(dispatch));
        let queue = Queue::new(capacity, users, own_context, wake.clone());
        let (id, open) = (queue.id, OpenResource::holding(resource.shown_as(object), context));
        let finalizer = Finalizer::new(env, finalize, finalize_data, own_context).into();
        functions
            .open
            .borrow_mut()
            .insert(id, Rc::new(Function { env, queue, open, function, call_script, finalizer }));
        result.set(id)
    })
}

fn set_ref(env: EnvPtr, id: Id, is_referenced: bool) -> Status {
    env.basic_in_context(|_, context| {
        find(id, context).inspect(|function| function.open.set_ref(is_referenced));
        Status::InvalidArg.unless(id != 0)
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_ref_threadsafe_function(env: EnvPtr, id: Id) -> Status {
    set_ref(env, id, true)
}

#[unsafe(no_mangle)]
extern "C" fn napi_unref_threadsafe_function(env: EnvPtr, id: Id) -> Status {
    set_ref(env, id, false)
}
