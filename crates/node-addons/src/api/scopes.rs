//! Handle scopes. A scope is named by its depth, plus one so that it is not null.

use crate::abi::{Out, Value};
use crate::env::EnvPtr;
use crate::status::{Outcome, Status};

fn depth_of(scope: usize) -> Outcome<usize> {
    Ok(scope.checked_sub(1).ok_or(Status::InvalidArg)?)
}

#[unsafe(no_mangle)]
extern "C" fn napi_open_handle_scope(env: EnvPtr, result: Out<usize>) -> Status {
    env.call(|env, _| result.set(env.addons.handles.borrow().depth() + 1))
}

#[unsafe(no_mangle)]
extern "C" fn napi_close_handle_scope(env: EnvPtr, scope: usize) -> Status {
    env.call(|env, _| env.addons.handles.borrow_mut().close(depth_of(scope)?))
}

#[unsafe(no_mangle)]
extern "C" fn napi_open_escapable_handle_scope(env: EnvPtr, result: Out<usize>) -> Status {
    env.call(|env, _| {
        let mut handles = env.addons.handles.borrow_mut();
        handles.reserve();
        result.set(handles.depth() + 1)
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_close_escapable_handle_scope(env: EnvPtr, scope: usize) -> Status {
    napi_close_handle_scope(env, scope)
}

#[unsafe(no_mangle)]
extern "C" fn napi_escape_handle(env: EnvPtr, scope: usize, value: Value, result: Out<Value>) -> Status {
    env.call(|env, _| {
        result.require()?;
        env.addons.handles.borrow_mut().escape(depth_of(scope)?, value.get()?)?;
        result.set(value)
    })
}
