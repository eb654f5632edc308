//! Promises that an addon settles.

use std::cell::RefCell;
use std::slice;

use boa_engine::builtins::promise::{Promise, ResolvingFunctions};
use boa_engine::object::builtins::{JsFunction, JsPromise};
use coil_core::native::{ContextExt, JsObject, JsValue};
use rustc_hash::FxHashMap;

use super::is_object_that;
use crate::abi::{Id, Out, Value};
use crate::env::EnvPtr;
use crate::status::Status;

#[derive(Default)]
struct Deferreds(RefCell<FxHashMap<Id, ResolvingFunctions>>);

fn settle(env: EnvPtr, deferred: Id, value: Value, choose: fn(&ResolvingFunctions) -> &JsFunction) -> Status {
    env.run(|_, context| {
        let value = value.get()?;
        let functions = context.state::<Deferreds>().0.borrow_mut().remove(&deferred);
        choose(&functions.ok_or(Status::InvalidArg)?).call(
            &JsValue::undefined(),
            slice::from_ref(value),
            context,
        )?;
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_promise(env: EnvPtr, deferred: Out<Id>, result: Out<Value>) -> Status {
    env.run(|env, context| {
        let id = env.addons.next_id();
        result.require().and(deferred.set(id))?;
        let (promise, functions) = JsPromise::new_pending(context);
        context.state::<Deferreds>().0.borrow_mut().insert(id, functions);
        result.set(env.keep(promise))
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_resolve_deferred(env: EnvPtr, deferred: Id, value: Value) -> Status {
    settle(env, deferred, value, |functions| &functions.resolve)
}

#[unsafe(no_mangle)]
extern "C" fn napi_reject_deferred(env: EnvPtr, deferred: Id, reason: Value) -> Status {
    settle(env, deferred, reason, |functions| &functions.reject)
}

#[unsafe(no_mangle)]
extern "C" fn napi_is_promise(env: EnvPtr, value: Value, result: Out<bool>) -> Status {
    is_object_that(env, value, &result, JsObject::is::<Promise>)
}
