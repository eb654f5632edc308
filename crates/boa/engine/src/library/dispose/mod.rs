//! Explicit resource management: what `using` needs at run time, and its three classes.

pub(crate) mod resources;
mod stack;
mod suppressed_error;

use boa_gc::{Finalize, Trace};

use super::define;
use crate::object::builtins::JsPromise;
use crate::realm::Realm;
use crate::{Context, JsObject, JsResult, JsSymbol, JsValue, NativeFunction, js_string};

#[derive(Trace, Finalize)]
pub(super) struct Disposal {
    stack: define::Class,
    async_stack: define::Class,
    suppressed_error: define::Class,
}

pub(super) fn install(realm: &Realm) -> Disposal {
    let iterator = realm.intrinsics().constructors().iterator().prototype();
    let async_iterator = realm.intrinsics().objects().iterator_prototypes().async_iterator();
    define::hidden(
        &iterator,
        JsSymbol::dispose(),
        define::function(realm, JsSymbol::dispose().fn_name(), 0, close_iterator),
    );
    let symbol = JsSymbol::async_dispose();
    define::hidden(
        &async_iterator,
        symbol.clone(),
        define::function(realm, symbol.fn_name(), 0, close_async_iterator),
    );
    Disposal {
        stack: stack::install::<false>(realm),
        async_stack: stack::install::<true>(realm),
        suppressed_error: suppressed_error::install(realm),
    }
}

/// Makes the three classes properties of the global object.
pub(crate) fn bind_globals(context: &Context) {
    let Disposal { stack, async_stack, suppressed_error } = &super::library(context).disposal;
    for class in [suppressed_error, stack, async_stack] {
        define::hidden(&context.global_object(), class.name.clone(), class.constructor.clone());
    }
}

fn call_return(iterator: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    let method = iterator.get_method(js_string!("return"), context)?;
    method.map_or(Ok(JsValue::undefined()), |method| method.call(iterator, &[], context))
}

fn close_iterator(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    call_return(this, context).map(|_| JsValue::undefined())
}

fn close_async_iterator(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let closed = match call_return(this, context).and_then(|result| JsPromise::resolve(result, context)) {
        Ok(closed) => closed,
        Err(error) => return Ok(JsPromise::reject(error, context)?.into()),
    };
    let forget_result =
        NativeFunction::from_fn_ptr(|_, _, _| Ok(JsValue::undefined())).to_js_function(context.realm());
    Ok(JsObject::from(closed.then(Some(forget_result), None, context)?).into())
}
