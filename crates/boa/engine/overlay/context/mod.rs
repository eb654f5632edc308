//! One engine, with its stack, its realms and the host's services.

mod builder;
mod data;
mod hooks;
pub mod intrinsics;
pub mod time;

use std::{any::Any, fmt, mem, rc::Rc};

use self::intrinsics::Intrinsics;
pub use self::{
    builder::ContextBuilder,
    hooks::{DefaultHooks, HostHooks},
    time::Clock,
};
use crate::{
    JsObject, JsResult, JsString, JsValue, NativeFunction, builtins,
    host::{self, Origin, memory::CollectOnDrop},
    job::{Job, JobExecutor, PromiseJob},
    module::ModuleLoader,
    object::{FunctionObjectBuilder, shape::RootShape},
    property::{Attribute, PropertyDescriptor, PropertyKey},
    realm::Realm,
    vm::{Vm, coroutine::Suspended},
};

/// What every operation on values is given.
pub struct Context {
    pub(crate) vm: Vm,
    /// The targets of the weak references that the running job has used.
    pub(crate) kept_alive: Vec<JsObject>,
    can_block: bool,
    host_hooks: Rc<dyn HostHooks>,
    clock: Rc<dyn Clock>,
    job_executor: Rc<dyn JobExecutor>,
    module_loader: Rc<dyn ModuleLoader>,
    root_shape: RootShape,
    data: data::HostData,
    /// What held the function that was resumed last, for the next one that is suspended.
    pub(crate) spare_frame: Option<Suspended>,
    _collect: CollectOnDrop,
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").finish_non_exhaustive()
    }
}

impl Default for Context {
    fn default() -> Self {
        Self::builder().build().expect("no hook or limit can make the defaults fail")
    }
}

impl Context {
    /// Starts to set one up.
    pub fn builder() -> ContextBuilder {
        ContextBuilder::default()
    }

    /// Runs a script that has no file, and gives its completion value.
    pub fn eval(&mut self, source: &str) -> JsResult<JsValue> {
        host::compile_script(source, &Origin::default(), self)?.evaluate(self)
    }

    /// The realm of the running function.
    #[inline]
    #[must_use]
    pub fn realm(&self) -> &Realm {
        &self.vm.realm
    }

    /// Makes `realm` the current one, and returns the one that was.
    #[inline]
    pub fn enter_realm(&mut self, realm: Realm) -> Realm {
        mem::replace(&mut self.vm.realm, realm)
    }

    /// Makes a realm with the standard globals.
    pub fn create_realm(&mut self) -> JsResult<Realm> {
        let outer = self.enter_realm(Realm::create(&*self.host_hooks, &self.root_shape)?);
        let defined = builtins::set_default_global_bindings(self);
        let realm = self.enter_realm(outer);
        defined.map(|()| realm)
    }

    /// The current realm's builtins.
    #[inline]
    #[must_use]
    pub fn intrinsics(&self) -> &Intrinsics {
        self.realm().intrinsics()
    }

    /// The current realm's global object.
    #[inline]
    #[must_use]
    pub fn global_object(&self) -> JsObject {
        self.realm().global_object().clone()
    }

    /// Defines a property of the global object.
    pub fn register_global_property(
        &mut self,
        key: impl Into<PropertyKey>,
        value: impl Into<JsValue>,
        attribute: Attribute,
    ) -> JsResult<()> {
        let property = PropertyDescriptor::builder()
            .value(value)
            .writable(attribute.writable())
            .enumerable(attribute.enumerable())
            .configurable(attribute.configurable());
        self.global_object().define_property_or_throw(key, property, self).map(drop)
    }

    /// Defines a global function, as the builtin ones are.
    pub fn register_global_callable(
        &mut self,
        name: JsString,
        length: usize,
        body: NativeFunction,
    ) -> JsResult<()> {
        let function =
            FunctionObjectBuilder::new(self.realm(), body).name(name.clone()).length(length).build();
        self.register_global_property(name, function, Attribute::WRITABLE | Attribute::CONFIGURABLE)
    }

    pub(crate) fn active_function_object(&self) -> Option<JsObject> {
        self.vm.running_function()
    }

    /// Hands `job` to the host's executor.
    #[inline]
    pub fn enqueue_job(&mut self, job: Job) {
        self.job_executor().enqueue_job(job, self);
    }

    #[inline(always)]
    pub(crate) fn enqueue_promise_job(&mut self, job: PromiseJob) {
        self.job_executor().enqueue_promise_job(job, self);
    }

    /// Has the host's executor run the jobs that are waiting.
    pub fn run_jobs(&mut self) -> JsResult<()> {
        self.job_executor().run_jobs(self)
    }

    /// Ends a job, as far as weak references can tell.
    #[inline]
    pub fn clear_kept_objects(&mut self) {
        self.kept_alive.clear();
    }

    /// The shape of an empty object with no prototype.
    #[inline]
    #[must_use]
    pub const fn root_shape(&self) -> &RootShape {
        &self.root_shape
    }

    /// The host's hooks.
    #[inline]
    #[must_use]
    pub fn host_hooks(&self) -> Rc<dyn HostHooks> {
        self.host_hooks.clone()
    }

    /// The host's clock.
    #[inline]
    #[must_use]
    pub fn clock(&self) -> &dyn Clock {
        &*self.clock
    }

    /// Whether `Atomics.wait` may block the thread.
    #[must_use]
    pub fn can_block(&self) -> bool {
        self.can_block
    }

    /// The host's executor, if it is a `T`.
    #[must_use]
    pub fn downcast_job_executor<T: 'static>(&self) -> Option<Rc<T>> {
        Rc::downcast(self.job_executor.clone()).ok()
    }

    pub(crate) fn job_executor(&self) -> Rc<dyn JobExecutor> {
        self.job_executor.clone()
    }

    pub(crate) fn module_loader(&self) -> Rc<dyn ModuleLoader> {
        self.module_loader.clone()
    }

    /// Keeps the host's one value of type `T`, and returns the one before.
    pub fn insert_data<T: Any>(&mut self, value: T) -> Option<Box<T>> {
        self.data.insert(value)
    }

    /// The host's value of type `T`.
    #[inline]
    #[must_use]
    pub fn get_data<T: Any>(&self) -> Option<&T> {
        self.data.get()
    }

    /// Whether the host has a value of type `T`.
    #[must_use]
    pub fn has_data<T: Any>(&self) -> bool {
        self.data.get::<T>().is_some()
    }

    /// Takes the host's value of type `T`.
    pub fn remove_data<T: Any>(&mut self) -> Option<Box<T>> {
        self.data.remove()
    }
}
