//! Runs the bytecode of `coil_compiler`. See `docs/engine/interpreter.md`.

pub(crate) mod call_reader;
pub(crate) mod calls;
mod code;
mod completion;
pub(crate) mod coroutine;
pub(crate) mod debug;
pub(crate) mod globals;
mod interpreter;
#[cfg_attr(not(all(feature = "jit", target_arch = "x86_64", target_os = "linux")), path = "jit/absent.rs")]
mod jit;
pub(crate) mod messages;
pub(crate) mod native_calls;
pub(crate) mod places;
mod scope;
mod stack;
mod trace;
mod unit;
mod unwind;

use std::mem;

pub(crate) use self::{
    code::Code,
    completion::CompletionRecord,
    scope::{Binding, Scope},
    trace::TraceFrame,
    unit::Unit,
};
use crate::{
    Context, JsError, JsObject, JsValue,
    host::{Interrupts, Observation, PromiseHooks, memory::Memory, random::Random},
    realm::Realm,
};

/// What a context needs to run scripts.
pub(crate) struct Vm {
    stack: stack::Stack,
    /// The realm of the running function.
    pub(crate) realm: Realm,
    pub(crate) first_realm: Realm,
    /// For each frame that changed the realm, the one to go back to.
    outer_realms: Vec<Realm>,
    /// What the frame that native code called has returned, until the interpreter hands it over.
    result: JsValue,
    /// What is being thrown, until a handler is found.
    exception: Option<JsError>,
    /// Why a generator's frame was left, if it has not ended.
    pause: Option<coroutine::Pause>,
    /// The empty buffer of the function that was resumed last, for the next one that is suspended.
    spare_registers: Vec<JsValue>,
    async_context: JsValue,
    /// The promise or the async generator whose result the running job works towards.
    task: Option<JsObject>,
    /// How deep the frame is of the async function that the running job has resumed, or zero.
    pub(crate) resumed_depth: usize,
    pub(crate) last_thrown: Option<unwind::Thrown>,
    pub(crate) is_preparing_stack: bool,
    /// See [`Context::queue_jobs_by_realm`].
    pub(crate) queues_jobs_by_realm: bool,
    /// See [`Context::make_scripts_strict`].
    pub(crate) has_strict_scripts: bool,
    /// See [`Context::set_library_prefix`].
    pub(crate) library_prefix: Option<&'static str>,
    pub(crate) promise_hooks: PromiseHooks,
    pub(crate) random: Random,
    pub(crate) interrupts: Interrupts,
    pub(crate) observation: Observation,
    pub(crate) memory: Memory,
    jit: jit::Jit,
    /// Whether a debugger is attached.
    pub(crate) is_debugging: bool,
    pub(crate) debug: Box<debug::Debugging>,
}

impl Vm {
    pub(crate) fn new(realm: Realm, owner: boa_gc::Owner) -> Self {
        Self {
            stack: stack::Stack::new(),
            first_realm: realm.clone(),
            realm,
            outer_realms: Vec::new(),
            result: JsValue::undefined(),
            exception: None,
            pause: None,
            spare_registers: Vec::new(),
            async_context: JsValue::undefined(),
            task: None,
            resumed_depth: 0,
            last_thrown: None,
            is_preparing_stack: false,
            queues_jobs_by_realm: false,
            has_strict_scripts: false,
            library_prefix: None,
            promise_hooks: PromiseHooks::default(),
            random: Random::default(),
            interrupts: Interrupts::default(),
            observation: Observation::default(),
            memory: Memory::new(owner),
            jit: jit::Jit::default(),
            is_debugging: false,
            debug: Box::default(),
        }
    }
}

impl Context {
    /// The host's value for the task that is running. Promise reactions and `await` carry it along.
    #[inline]
    #[must_use]
    pub fn async_context(&self) -> &JsValue {
        &self.vm.async_context
    }

    /// Replaces the [async context](Self::async_context), and returns the old one.
    #[inline]
    pub fn set_async_context(&mut self, value: JsValue) -> JsValue {
        mem::replace(&mut self.vm.async_context, value)
    }

    /// Frees all that is not reachable, with the values that the calls in progress have finished with.
    pub fn collect_garbage(&mut self) {
        self.release_temporaries();
        boa_gc::force_collect();
    }

    /// Lets go of the values that the calls in progress have finished with. An interrupt handler must not call
    /// this, since the arguments of a call that is about to start lie among them.
    pub fn release_temporaries(&mut self) {
        self.vm.stack.clear_unused();
    }
}
