//! The Rust behind a function that a script calls.

use std::any::TypeId;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::{Finalize, NativeFunction, Trace};
use coil_core::native::{Context, JsObject, JsResult, JsValue};
use coil_core::panics;
use serde::Serialize;

use super::HostError;
use super::errors::throw;
use crate::convert::to_js;

type BodyFn = dyn Fn(&JsValue, &[JsValue], &mut Context) -> JsResult<JsValue> + Send + Sync;

/// Takes `this` and the arguments. It is `Send`, so it can hold no JavaScript value for the collector to trace.
#[derive(Clone, Finalize, Trace)]
pub(super) struct Body(#[unsafe_ignore_trace] Arc<BodyFn>);

impl Body {
    pub(super) fn new(
        body: impl Fn(&JsValue, &[JsValue], &mut Context) -> JsResult<JsValue> + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(body))
    }

    pub(super) fn native(&self) -> NativeFunction {
        NativeFunction::from_copy_closure_with_captures(
            |this, args, body, context| body.0(this, args, context),
            self.clone(),
        )
    }

    pub(super) fn function(&self, name: &str, context: &Context) -> JsObject {
        FunctionObjectBuilder::new(context.realm(), self.native()).name(name).build().into()
    }
}

/// Makes an error of a panic.
pub(super) fn guarded<T>(body: impl FnOnce() -> Result<T, HostError>) -> Result<T, HostError> {
    catch_unwind(AssertUnwindSafe(body))
        .unwrap_or_else(|panic| Err(format!("a host function panicked: {}", panics::message(&*panic)).into()))
}

pub(super) fn result_to_js<R: Serialize + 'static>(
    result: Result<R, HostError>,
    context: &mut Context,
) -> JsResult<JsValue> {
    let value = result.map_err(|error| throw(&error, context))?;
    Ok(if TypeId::of::<R>() == TypeId::of::<()>() { JsValue::undefined() } else { to_js(&value, context)? })
}
