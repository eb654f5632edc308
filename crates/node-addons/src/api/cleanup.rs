//! Hooks that run when the runtime ends, newest first.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use coil_core::native::Context;
use rustc_hash::FxHashMap;

use crate::abi::{Data, Id, Out};
use crate::addons::Addons;
use crate::env::EnvPtr;
use crate::status::Status;

type PlainHook = extern "C" fn(Data);
type AsyncHook = extern "C" fn(*mut AsyncHandle, Data);

/// What a `napi_async_cleanup_hook_handle` points at. The addon owns it until it removes the hook.
struct AsyncHandle {
    addons: &'static Addons,
    id: Id,
}

enum Hook {
    Plain(PlainHook, Data),
    Async(AsyncHook, *mut AsyncHandle, Data),
}

/// The hooks of one runtime's addons.
#[derive(Default)]
pub struct CleanupHooks {
    hooks: RefCell<BTreeMap<Id, Hook>>,
    /// A plain hook is named by its function's address and its argument.
    plain_ids: RefCell<FxHashMap<(usize, Data), Id>>,
    /// The asynchronous hooks that have been called, and have not finished.
    started: RefCell<BTreeSet<Id>>,
}

impl CleanupHooks {
    pub fn run_all(&self, addons: &Addons, context: &mut Context) {
        let next = || self.hooks.borrow_mut().pop_last();
        while let Some((id, hook)) = next() {
            _ = addons.run(context, || match hook {
                Hook::Plain(hook, data) => hook(data),
                Hook::Async(hook, handle, data) => {
                    self.started.borrow_mut().insert(id);
                    hook(handle, data);
                }
            });
        }
    }

    pub fn is_awaited(&self) -> bool {
        !self.started.borrow().is_empty()
    }

    pub fn clear(&self) {
        drop((self.hooks.take(), self.plain_ids.take(), self.started.take()));
    }
}

#[unsafe(no_mangle)]
extern "C" fn napi_add_env_cleanup_hook(env: EnvPtr, hook: Option<PlainHook>, data: Data) -> Status {
    env.basic(|env| {
        let (hook, cleanup, id) =
            (hook.ok_or(Status::InvalidArg)?, &env.addons.cleanup_hooks, env.addons.next_id());
        let is_new = *cleanup.plain_ids.borrow_mut().entry((hook as usize, data)).or_insert(id) == id;
        Status::InvalidArg.unless(is_new)?;
        cleanup.hooks.borrow_mut().insert(id, Hook::Plain(hook, data));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_remove_env_cleanup_hook(env: EnvPtr, hook: Option<PlainHook>, data: Data) -> Status {
    env.basic(|env| {
        let (hook, cleanup) = (hook.ok_or(Status::InvalidArg)?, &env.addons.cleanup_hooks);
        if let Some(id) = cleanup.plain_ids.borrow_mut().remove(&(hook as usize, data)) {
            cleanup.hooks.borrow_mut().remove(&id);
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_add_async_cleanup_hook(
    env: EnvPtr,
    hook: Option<AsyncHook>,
    data: Data,
    result: Out<*mut AsyncHandle>,
) -> Status {
    env.basic(|env| {
        let (hook, id) = (hook.ok_or(Status::InvalidArg)?, env.addons.next_id());
        let handle = Box::into_raw(Box::new(AsyncHandle { addons: env.addons, id }));
        env.addons.cleanup_hooks.hooks.borrow_mut().insert(id, Hook::Async(hook, handle, data));
        result.offer(handle);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_remove_async_cleanup_hook(handle: Option<Box<AsyncHandle>>) -> Status {
    let Some(AsyncHandle { addons, id }) = handle.map(|handle| *handle) else { return Status::InvalidArg };
    let removed = addons.guard(|| {
        addons.cleanup_hooks.hooks.borrow_mut().remove(&id);
        Ok(addons.cleanup_hooks.started.borrow_mut().remove(&id))
    });
    removed.err().unwrap_or(Status::Ok)
}
