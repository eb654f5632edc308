//! Calls in both directions. One into an addon allocates nothing: its arguments stay in the caller's frame.

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::object::FunctionObjectBuilder;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{JsNativeError, NativeFunction};
use coil_core::native::{
    Context, JsObject, JsResult, JsString, JsValue, define_method, js_string, new_object,
};

use crate::abi::{Data, Id, List, Out, Text, Value};
use crate::env::{Env, EnvPtr};
use crate::finalizers::run_basic;
use crate::status::{Outcome, Status};

/// `napi_callback`.
pub(super) type Callback = extern "C" fn(EnvPtr, &Call<'_>) -> Value;

/// What a `napi_callback_info` points at.
pub(super) struct Call<'a> {
    this: &'a JsValue,
    new_target: Value,
    args: &'a [JsValue],
    data: Data,
}

/// A function of an addon's.
#[derive(Clone, Copy)]
pub(super) struct Native {
    pub(super) env: &'static Env,
    pub(super) callback: Callback,
    pub(super) data: Data,
}

impl Native {
    #[inline(always)]
    fn call(
        &self,
        this: &JsValue,
        new_target: Value,
        args: &[JsValue],
        context: &mut Context,
    ) -> JsResult<JsValue> {
        let addons = self.env.addons;
        if addons.finalizers.has_basic_due() {
            run_basic(addons, context)?;
        }
        self.env.clear_last_error();
        let call = Call { this, new_target, args, data: self.data };
        addons.enter(context, || (self.callback)(self.env.pointer(), &call))
    }

    fn construct(
        &self,
        class: Option<Id>,
        new_target: &JsValue,
        args: &[JsValue],
        context: &mut Context,
    ) -> JsResult<JsValue> {
        let prototype = new_target.to_object(context)?.get(js_string!("prototype"), context)?.as_object();
        let prototype = prototype.unwrap_or_else(|| context.intrinsics().constructors().object().prototype());
        let instance = new_object(Some(prototype), OrdinaryObject, context);
        if class.is_some() {
            self.env.addons.attachments.find_or_add(&instance).class.set(class);
        }
        let this = instance.into();
        let returned = self.call(&this, Value::of(new_target), args, context)?;
        Ok(if returned.is_object() { returned } else { this })
    }

    /// A function like one that a script declares, and its `prototype`. What it constructs belongs to `class`.
    pub(super) fn into_constructor(
        self,
        name: JsString,
        class: Option<Id>,
        context: &Context,
    ) -> (JsObject, JsObject) {
        let body = NativeFunction::from_copy_closure(move |new_target, args, context| {
            if new_target.is_undefined() {
                self.call(&context.native_this(), Value::NULL, args, context)
            } else {
                self.construct(class, new_target, args, context)
            }
        });
        let function = JsObject::from(
            FunctionObjectBuilder::new(context.realm(), body).name(name).constructor(true).build(),
        );
        let prototype = JsObject::with_object_proto(context.intrinsics());
        define_method(&prototype, js_string!("constructor"), function.clone());
        let property = PropertyDescriptor::builder().value(prototype.clone()).writable(true);
        function.insert_property(js_string!("prototype"), property.enumerable(false).configurable(false));
        (function, prototype)
    }

    /// A function that cannot construct. One of a `class` refuses other receivers, since the addon will
    /// take whatever they wrap for its own type.
    pub(super) fn into_method(self, name: JsString, class: Option<Id>, context: &Context) -> JsObject {
        let body = NativeFunction::from_copy_closure(move |this, args, context| {
            let class_of_this = || self.env.addons.attachments.find(&this.as_object()?)?.class.get();
            if class.is_some() && class_of_this() != class {
                return Err(JsNativeError::typ().with_message("Illegal invocation").into());
            }
            self.call(this, Value::NULL, args, context)
        });
        FunctionObjectBuilder::new(context.realm(), body).name(name).build().into()
    }
}

#[unsafe(no_mangle)]
extern "C" fn napi_create_function(
    env: EnvPtr,
    name: Text,
    length: usize,
    callback: Option<Callback>,
    data: Data,
    result: Out<Value>,
) -> Status {
    env.run(|env, context| {
        let native = Native { env, callback: callback.ok_or(Status::InvalidArg)?, data };
        let name = if name.is_given() { name.utf8(length)? } else { JsString::default() };
        result.set(env.keep(native.into_constructor(name, None, context).0))
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_cb_info(
    env: EnvPtr,
    call: Option<&Call<'_>>,
    count: Out<usize>,
    mut args: Out<Value>,
    this: Out<Value>,
    data: Out<Data>,
) -> Status {
    env.basic(|env| {
        let call = call.ok_or(Status::InvalidArg)?;
        if args.is_given() {
            let absent = Value::of(&JsValue::undefined());
            for (index, place) in args.array(count.read()?).iter_mut().enumerate() {
                *place = call.args.get(index).map_or(absent, Value::of);
            }
        }
        count.offer(call.args.len());
        data.offer(call.data);
        if this.is_given() {
            this.offer(if call.this.is_object() {
                Value::of(call.this)
            } else {
                sloppy_this(env, call.this)?
            });
        }
        Ok(())
    })
}

/// An addon's function sees a receiver that is no object as sloppy code does.
#[inline(never)]
fn sloppy_this(env: &Env, this: &JsValue) -> Outcome<Value> {
    env.addons.with_context(|context| {
        Ok(env.keep(if this.is_null_or_undefined() {
            context.global_object()
        } else {
            this.to_object(context)?
        }))
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_new_target(env: EnvPtr, call: Option<&Call<'_>>, result: Out<Value>) -> Status {
    env.call(|_, _| result.set(call.ok_or(Status::InvalidArg)?.new_target))
}

#[unsafe(no_mangle)]
extern "C" fn napi_call_function(
    env: EnvPtr,
    this: Value,
    function: Value,
    count: usize,
    args: List<Value>,
    result: Out<Value>,
) -> Status {
    env.run(|env, context| {
        let returned = function.function()?.call(this.get()?, args.values(count)?, context)?;
        if result.is_given() {
            result.offer(env.keep(returned));
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn napi_new_instance(
    env: EnvPtr,
    class: Value,
    count: usize,
    args: List<Value>,
    result: Out<Value>,
) -> Status {
    env.run(|env, context| {
        result.require()?;
        result.set(env.keep(class.function()?.construct(args.values(count)?, None, context)?))
    })
}
