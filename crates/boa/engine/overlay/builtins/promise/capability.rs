//! A promise of any class, with the functions that settle it.

use boa_gc::{Finalize, Gc, GcRefCell, Trace};

use super::{Promise, reactions::is_intrinsic};
use crate::{
    Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction, js_error,
    object::{FunctionObjectBuilder, JsFunction},
    vm::messages,
};

/// What an executor is given.
#[derive(Debug, Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub struct ResolvingFunctions {
    /// Its first argument.
    pub resolve: JsFunction,
    /// Its second.
    pub reject: JsFunction,
}

#[derive(Debug, Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct PromiseCapability {
    pub(crate) promise: JsObject,
    pub(crate) functions: ResolvingFunctions,
}

/// The value of a result. An error rejects the capability, whose promise the function then returns.
macro_rules! if_abrupt_reject_promise {
    ($result:expr, $capability:expr, $context:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return $capability.fail(error, $context),
        }
    };
}

pub(crate) use if_abrupt_reject_promise;

/// What the two resolving functions of one promise share. Whichever is called first takes the promise.
#[derive(Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Unresolved(pub(super) Gc<GcRefCell<Option<JsObject<Promise>>>>);

impl Promise {
    pub(crate) fn create_resolving_functions(
        promise: &JsObject<Self>,
        context: &mut Context,
    ) -> ResolvingFunctions {
        let unresolved = Unresolved(Gc::new(GcRefCell::new(Some(promise.clone()))));
        let function = |outcome: fn(JsValue) -> Result<JsValue, JsValue>| {
            let body =
                move |_: &JsValue, args: &[JsValue], unresolved: &Unresolved, context: &mut Context| {
                    let promise = unresolved.0.borrow_mut().take();
                    if let Some(promise) = promise {
                        Self::complete(&promise, outcome(args.get_or_undefined(0).clone()), context)?;
                    }
                    Ok(JsValue::undefined())
                };
            let body = NativeFunction::from_copy_closure_with_captures(body, unresolved.clone());
            FunctionObjectBuilder::new(context.realm(), body).length(1).build()
        };
        ResolvingFunctions { resolve: function(Ok), reject: function(Err) }
    }
}

type Given = Gc<GcRefCell<[JsValue; 2]>>;

fn keep_arguments(_: &JsValue, args: &[JsValue], given: &Given, _: &mut Context) -> JsResult<JsValue> {
    if !given.borrow().iter().all(JsValue::is_undefined) {
        return Err(
            js_error!(TypeError: "Promise executor has already been invoked with non-undefined arguments"),
        );
    }
    *given.borrow_mut() = [0, 1].map(|index| args.get_or_undefined(index).clone());
    Ok(JsValue::undefined())
}

impl PromiseCapability {
    pub(crate) fn new(constructor: &JsObject, context: &mut Context) -> JsResult<Self> {
        if is_intrinsic(constructor, context) {
            let promise = Promise::create(None, context);
            return Ok(Self {
                functions: Promise::create_resolving_functions(&promise, context),
                promise: promise.upcast(),
            });
        }
        if !constructor.is_constructor() {
            return Err(
                js_error!(TypeError: "{} is not a constructor", messages::describe(&constructor.clone().into())),
            );
        }
        let given = Given::new(GcRefCell::default());
        let executor = NativeFunction::from_copy_closure_with_captures(keep_arguments, given.clone());
        let executor = FunctionObjectBuilder::new(context.realm(), executor).length(2).build();
        let promise = constructor.construct(&[executor.into()], None, context)?;
        let [Some(resolve), Some(reject)] = given.borrow().each_ref().map(JsValue::as_function) else {
            return Err(js_error!(TypeError: "Promise resolve or reject function is not callable"));
        };
        Ok(Self { promise, functions: ResolvingFunctions { resolve, reject } })
    }

    pub(crate) const fn promise(&self) -> &JsObject {
        &self.promise
    }

    pub(crate) const fn resolve(&self) -> &JsFunction {
        &self.functions.resolve
    }

    pub(crate) const fn reject(&self) -> &JsFunction {
        &self.functions.reject
    }

    /// Rejects the promise, and gives it.
    pub(crate) fn fail(&self, error: crate::JsError, context: &mut Context) -> JsResult<JsValue> {
        self.reject().call(&JsValue::undefined(), &[error.into_opaque(context)?], context)?;
        Ok(self.promise.clone().into())
    }
}
