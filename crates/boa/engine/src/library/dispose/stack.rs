//! `DisposableStack`, and with `ASYNC` `AsyncDisposableStack`.

use boa_gc::{Finalize, Trace};

use super::resources::{Resource, Resources, Wait};
use crate::builtins::promise::ResolvingFunctions;
use crate::library::{define, library};
use crate::object::PROTOTYPE;
use crate::object::builtins::JsPromise;
use crate::realm::Realm;
use crate::{
    Context, JsArgs, JsData, JsObject, JsResult, JsSymbol, JsValue, NativeFunction, js_error, js_string,
};

/// The resources, until the stack is disposed.
#[derive(Debug, Trace, Finalize)]
struct Stack<const ASYNC: bool>(Option<Vec<Resource>>);

impl<const ASYNC: bool> JsData for Stack<ASYNC> {}

const fn class_name(is_async: bool) -> &'static str {
    if is_async { "AsyncDisposableStack" } else { "DisposableStack" }
}

pub(super) fn install<const ASYNC: bool>(realm: &Realm) -> define::Class {
    let class = define::Class::new(realm, class_name(ASYNC).into(), 0, construct::<ASYNC>);
    let prototype = &class.prototype;
    let (name, symbol, body): (_, _, fn(&JsValue, &[JsValue], &mut Context) -> _) = if ASYNC {
        (js_string!("disposeAsync"), JsSymbol::async_dispose(), dispose_async)
    } else {
        (js_string!("dispose"), JsSymbol::dispose(), dispose)
    };
    let dispose = define::function(realm, name.clone(), 0, body);
    define::method(realm, prototype, js_string!("use"), 1, r#use::<ASYNC>);
    define::hidden(prototype, name, dispose.clone());
    define::method(realm, prototype, js_string!("adopt"), 2, adopt::<ASYNC>);
    define::method(realm, prototype, js_string!("defer"), 1, defer::<ASYNC>);
    define::method(realm, prototype, js_string!("move"), 0, r#move::<ASYNC>);
    let disposed = define::function(realm, js_string!("get disposed"), 0, |this, _, _| {
        Ok(receiver::<ASYNC>(this, "disposed")?.borrow().data().0.is_none().into())
    });
    define::accessor(prototype, js_string!("disposed"), disposed, None);
    define::hidden(prototype, symbol, dispose);
    define::tag(prototype, class.name.clone());
    class
}

fn create<const ASYNC: bool>(
    prototype: Option<JsObject>,
    resources: Option<Vec<Resource>>,
    context: &Context,
) -> JsValue {
    let disposal = &library(context).disposal;
    let class = if ASYNC { &disposal.async_stack } else { &disposal.stack };
    JsObject::new(
        context.root_shape(),
        prototype.unwrap_or_else(|| class.prototype.clone()),
        Stack::<ASYNC>(resources),
    )
    .upcast()
    .into()
}

fn construct<const ASYNC: bool>(
    new_target: &JsValue,
    _: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let new_target = new_target
        .as_object()
        .ok_or_else(|| js_error!(TypeError: "Constructor {} requires 'new'", class_name(ASYNC)))?;
    Ok(create::<ASYNC>(new_target.get(PROTOTYPE, context)?.as_object(), Some(Vec::new()), context))
}

fn receiver<const ASYNC: bool>(this: &JsValue, method: &str) -> JsResult<JsObject<Stack<ASYNC>>> {
    let stack = this.as_object().and_then(|object| object.downcast().ok());
    stack.ok_or_else(|| js_error!(TypeError: "Method {}.prototype.{} called on incompatible receiver", class_name(ASYNC), method))
}

fn open_receiver<const ASYNC: bool>(this: &JsValue, method: &str) -> JsResult<JsObject<Stack<ASYNC>>> {
    let stack = receiver::<ASYNC>(this, method)?;
    if stack.borrow().data().0.is_none() {
        return Err(
            js_error!(ReferenceError: "Cannot call {}.prototype.{} on an already-disposed DisposableStack", class_name(ASYNC), method),
        );
    }
    Ok(stack)
}

fn add<const ASYNC: bool>(stack: &JsObject<Stack<ASYNC>>, resource: Resource) {
    if let Some(resources) = &mut stack.borrow_mut().data_mut().0 {
        boa_gc::note_growth(size_of::<Resource>());
        resources.push(resource);
    }
}

fn add_callback<const ASYNC: bool>(
    stack: &JsObject<Stack<ASYNC>>,
    callback: &JsValue,
    argument: Option<JsValue>,
) -> JsResult<()> {
    let method = callback
        .as_callable()
        .ok_or_else(|| js_error!(TypeError: "{} is not a function", callback.display()))?;
    let wait = if ASYNC { Wait::ForResult } else { Wait::No };
    add(stack, Resource { receiver: JsValue::undefined(), method: Some(method), argument, wait });
    Ok(())
}

fn r#use<const ASYNC: bool>(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    add(&open_receiver::<ASYNC>(this, "use")?, Resource::of(args.get_or_undefined(0), ASYNC, context)?);
    Ok(args.get_or_undefined(0).clone())
}

fn adopt<const ASYNC: bool>(this: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    let value = args.get_or_undefined(0);
    add_callback(&open_receiver::<ASYNC>(this, "adopt")?, args.get_or_undefined(1), Some(value.clone()))?;
    Ok(value.clone())
}

fn defer<const ASYNC: bool>(this: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    add_callback(&open_receiver::<ASYNC>(this, "defer")?, args.get_or_undefined(0), None)?;
    Ok(JsValue::undefined())
}

fn r#move<const ASYNC: bool>(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let resources = open_receiver::<ASYNC>(this, "move")?.borrow_mut().data_mut().0.take();
    Ok(create::<ASYNC>(None, resources, context))
}

fn take_resources<const ASYNC: bool>(this: &JsValue, method: &str) -> JsResult<JsObject<Resources>> {
    let resources = receiver::<ASYNC>(this, method)?.borrow_mut().data_mut().0.take();
    Ok(Resources::holding(resources.unwrap_or_default()))
}

fn dispose(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    take_resources::<false>(this, "dispose")?.dispose_until_await(context).map(Option::unwrap_or_default)
}

fn dispose_async(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let resources = match take_resources::<true>(this, "disposeAsync") {
        Ok(resources) => resources,
        Err(error) => return Ok(JsPromise::reject(error, context)?.into()),
    };
    let (promise, settle) = JsPromise::new_pending(context);
    Disposing { resources, settle }.resume(context)?;
    Ok(promise.into())
}

/// A `disposeAsync` under way.
#[derive(Clone, Trace, Finalize)]
struct Disposing {
    resources: JsObject<Resources>,
    settle: ResolvingFunctions,
}

impl Disposing {
    fn resume(&self, context: &mut Context) -> JsResult<JsValue> {
        let undefined = JsValue::undefined();
        let awaited = match self.resources.dispose_until_await(context) {
            Ok(Some(awaited)) => awaited,
            Ok(None) => return self.settle.resolve.call(&undefined, &[], context),
            Err(error) => {
                return self.settle.reject.call(&undefined, &[error.into_opaque(context)?], context);
            }
        };
        let promise =
            JsPromise::resolve(awaited, context).or_else(|error| JsPromise::reject(error, context))?;
        let fulfilled = NativeFunction::from_copy_closure_with_captures(
            |_, _, this: &Self, context| this.resume(context),
            self.clone(),
        );
        let rejected = NativeFunction::from_copy_closure_with_captures(
            |_, args, this: &Self, context| {
                this.resources.record_error(args.get_or_undefined(0).clone(), context)?;
                this.resume(context)
            },
            self.clone(),
        );
        let [fulfilled, rejected] =
            [fulfilled, rejected].map(|reaction| Some(reaction.to_js_function(context.realm())));
        promise.then(fulfilled, rejected, context)?;
        Ok(undefined)
    }
}
