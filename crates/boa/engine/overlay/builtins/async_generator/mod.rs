//! Async generator objects, which serve a queue of requests one at a time.

use std::collections::VecDeque;

use boa_gc::{Finalize, Trace};

use super::{BuiltInBuilder, IntrinsicObject, Promise, iterable::create_iter_result_object};
use crate::{
    Context, JsArgs, JsData, JsError, JsObject, JsResult, JsSymbol, JsValue, NativeFunction,
    context::intrinsics::Intrinsics,
    js_error, js_string,
    object::CONSTRUCTOR,
    property::Attribute,
    realm::Realm,
    string::StaticJsStrings,
    vm::{
        CompletionRecord,
        coroutine::{Pause, Suspended},
        messages,
    },
};

#[derive(Debug, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
struct Request {
    completion: CompletionRecord,
    promise: JsObject<Promise>,
}

/// The data of an async generator object.
#[derive(Debug, Trace, Finalize, JsData)]
#[boa_gc(unsafe_no_drop)]
pub struct AsyncGenerator {
    /// `None` while it serves a request, and once it has ended.
    frame: Option<Suspended>,
    /// The first is being served.
    requests: VecDeque<Request>,
    is_serving: bool,
}

impl IntrinsicObject for AsyncGenerator {
    fn init(realm: &Realm) {
        let intrinsics = realm.intrinsics();
        let constructor = intrinsics.constructors().async_generator_function().prototype();
        BuiltInBuilder::with_intrinsic::<Self>(realm)
            .prototype(intrinsics.objects().iterator_prototypes().async_iterator())
            .static_property(CONSTRUCTOR, constructor, Attribute::CONFIGURABLE)
            .static_method(
                |this, args, context| ask(this, "next", CompletionRecord::Normal, args, context),
                js_string!("next"),
                1,
            )
            .static_method(
                |this, args, context| ask(this, "return", CompletionRecord::Return, args, context),
                js_string!("return"),
                1,
            )
            .static_method(
                |this, args, context| ask(this, "throw", thrown, args, context),
                js_string!("throw"),
                1,
            )
            .static_property(
                JsSymbol::to_string_tag(),
                StaticJsStrings::ASYNC_GENERATOR,
                Attribute::CONFIGURABLE,
            )
            .build();
    }

    fn get(intrinsics: &Intrinsics) -> JsObject {
        intrinsics.objects().async_generator()
    }
}

impl AsyncGenerator {
    pub(crate) fn create(frame: Suspended, prototype: Option<JsObject>, context: &Context) -> JsObject {
        let prototype = prototype.unwrap_or_else(|| Self::get(context.intrinsics()));
        JsObject::from_proto_and_data(
            prototype,
            Self { frame: Some(frame), requests: VecDeque::new(), is_serving: false },
        )
    }

    /// The promise that the generator settles next.
    pub(crate) fn current_promise(&self) -> Option<JsObject<Promise>> {
        Some(self.requests.front()?.promise.clone())
    }
}

fn thrown(reason: JsValue) -> CompletionRecord {
    CompletionRecord::Throw(JsError::from_opaque(reason))
}

fn ask(
    this: &JsValue,
    method: &str,
    completion: fn(JsValue) -> CompletionRecord,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let promise = Promise::create(None, context);
    let Some(generator) = this.as_object().and_then(|object| object.downcast::<AsyncGenerator>().ok()) else {
        let receiver = messages::describe(this);
        let error = js_error!(TypeError: "Method [AsyncGenerator].prototype.{} called on incompatible receiver {}", method, receiver);
        Promise::complete(&promise, Err(error.into_opaque(context)?), context)?;
        return Ok(promise.upcast().into());
    };
    let request =
        Request { completion: completion(args.get_or_undefined(0).clone()), promise: promise.clone() };
    generator.borrow_mut().data_mut().requests.push_back(request);
    if !generator.borrow().data().is_serving {
        generator.serve(context)?;
    }
    Ok(promise.upcast().into())
}

impl JsObject<AsyncGenerator> {
    /// Serves requests until there are none, or one has to wait.
    fn serve(&self, context: &mut Context) -> JsResult<()> {
        loop {
            let mut object = self.borrow_mut();
            let state = object.data_mut();
            state.is_serving = !state.requests.is_empty();
            let Some(completion) = state.requests.front().map(|request| request.completion.clone()) else {
                return Ok(());
            };
            let is_next = matches!(completion, CompletionRecord::Normal(_));
            let frame = state.frame.take().filter(|frame| is_next || frame.has_started());
            drop(object);
            let is_answered = match (frame, completion) {
                (Some(mut frame), completion) => {
                    frame.set_coroutine(self.clone().upcast().into());
                    self.run(frame, completion, context)?
                }
                (None, CompletionRecord::Return(value)) => self.await_return(value, context)?,
                (None, other) => self.answer(other.consume().map(|_| JsValue::undefined()), true, context)?,
            };
            if !is_answered {
                return Ok(());
            }
        }
    }

    /// Tells whether the request was answered, which it is not if the function awaits.
    fn run(&self, frame: Suspended, completion: CompletionRecord, context: &mut Context) -> JsResult<bool> {
        match context.resume(frame, completion) {
            Ok((_, Some(Pause::Await))) => Ok(false),
            Ok((value, Some(Pause::Yield(mut frame)))) => {
                // Or the generator would be a cycle.
                frame.set_coroutine(JsValue::undefined());
                self.borrow_mut().data_mut().frame = Some(frame);
                self.answer(Ok(value), false, context)
            }
            ended => self.answer(ended.map(|(value, _)| value), true, context),
        }
    }

    /// Goes on after an `await`.
    pub(crate) fn resume(
        &self,
        frame: Suspended,
        completion: CompletionRecord,
        context: &mut Context,
    ) -> JsResult<()> {
        if self.run(frame, completion, context)? { self.serve(context) } else { Ok(()) }
    }

    fn answer(&self, result: JsResult<JsValue>, is_done: bool, context: &mut Context) -> JsResult<bool> {
        let outcome = match result {
            Ok(value) => Ok(create_iter_result_object(value, is_done, context)),
            Err(error) => Err(error.into_opaque(context)?),
        };
        let request = self.borrow_mut().data_mut().requests.pop_front();
        request.map_or(Ok(()), |request| Promise::complete(&request.promise, outcome, context)).map(|()| true)
    }

    /// `return` on a generator that has ended still awaits its argument.
    fn await_return(&self, value: JsValue, context: &mut Context) -> JsResult<bool> {
        let parent = self.borrow().data().current_promise();
        let promise = match Promise::awaitable(value, parent.as_ref(), context) {
            Ok(promise) => promise,
            Err(error) => return self.answer(Err(error), true, context),
        };
        let reaction = |completion: fn(JsValue) -> CompletionRecord| {
            let body = move |_: &JsValue, args: &[JsValue], generator: &Self, context: &mut Context| {
                generator.answer(completion(args.get_or_undefined(0).clone()).consume(), true, context)?;
                generator.serve(context).map(|()| JsValue::undefined())
            };
            NativeFunction::from_copy_closure_with_captures(body, self.clone())
                .to_js_function(context.realm())
        };
        Promise::await_with(&promise, reaction(CompletionRecord::Normal), reaction(thrown), context);
        Ok(false)
    }
}
