//! Asynchronous work.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use coil_core::native::{Context, ContextExt};
use coil_core::resource::OpenResource;
use rustc_hash::FxHashMap;

use super::async_context::announce;
use crate::abi::{Data, Id, Out, Value};
use crate::env::EnvPtr;
use crate::jobs;
use crate::status::{Outcome, Status};

type Execute = extern "C" fn(EnvPtr, Data);
type Complete = extern "C" fn(EnvPtr, Status, Data);

/// It can be queued again once it has completed.
struct Work {
    open: OpenResource,
    execute: Execute,
    complete: Option<Complete>,
    data: Data,
    /// The job that it was last queued as.
    job: Cell<Id>,
}

#[derive(Default)]
struct Works(RefCell<FxHashMap<Id, Rc<Work>>>);

fn find(id: Id, context: &mut Context) -> Outcome<Rc<Work>> {
    Ok(context.state::<Works>().0.borrow().get(&id).cloned().ok_or(Status::InvalidArg)?)
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_async_work(
    env: EnvPtr,
    object: Value,
    name: Value,
    execute: Option<Execute>,
    complete: Option<Complete>,
    data: Data,
    result: Out<Id>,
) -> Status {
    env.call(|env, context| {
        result.require()?;
        let (execute, id) = (execute.ok_or(Status::InvalidArg)?, env.addons.next_id());
        let (resource, object) = announce(env, object, name, context)?;
        let open = OpenResource::new(resource.shown_as(object), context);
        let work = Work { open, execute, complete, data, job: Cell::default() };
        context.state::<Works>().0.borrow_mut().insert(id, work.into());
        result.set(id)
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_delete_async_work(env: EnvPtr, id: Id) -> Status {
    env.call(|_, context| {
        let work = context.state::<Works>().0.borrow_mut().remove(&id);
        Status::InvalidArg.unless(work.is_some())
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_queue_async_work(pointer: EnvPtr, id: Id) -> Status {
    pointer.basic_in_context(|env, context| {
        let work = find(id, context)?;
        let Work { execute, complete, data, .. } = *work;
        let complete = move |is_cancelled| {
            if let Some(complete) = complete {
                complete(pointer, if is_cancelled { Status::Cancelled } else { Status::Ok }, data);
            }
        };
        work.job.set(jobs::submit(
            env.name,
            work.open.resource(),
            move || execute(pointer, data),
            complete,
            context,
        ));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_cancel_async_work(env: EnvPtr, id: Id) -> Status {
    env.basic_in_context(|_, context| {
        Status::GenericFailure.unless(jobs::cancel(find(id, context)?.job.get(), context))
    })
}
