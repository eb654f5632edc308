//! Generator objects.

use boa_gc::{Finalize, Trace};

use super::{BuiltInBuilder, IntrinsicObject, iterable::create_iter_result_object};
use crate::{
    Context, JsArgs, JsData, JsError, JsObject, JsResult, JsSymbol, JsValue,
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

/// The data of a generator object.
#[derive(Debug, Trace, Finalize, JsData)]
#[boa_gc(unsafe_no_drop)]
pub struct Generator {
    /// `None` while it runs, and once it has ended.
    frame: Option<Suspended>,
    is_running: bool,
}

impl IntrinsicObject for Generator {
    fn init(realm: &Realm) {
        let constructors = realm.intrinsics().constructors();
        BuiltInBuilder::with_intrinsic::<Self>(realm)
            .prototype(constructors.iterator().prototype())
            .static_property(
                CONSTRUCTOR,
                constructors.generator_function().prototype(),
                Attribute::CONFIGURABLE,
            )
            .static_method(Self::next, js_string!("next"), 1)
            .static_method(Self::finish, js_string!("return"), 1)
            .static_method(Self::throw, js_string!("throw"), 1)
            .static_property(JsSymbol::to_string_tag(), StaticJsStrings::GENERATOR, Attribute::CONFIGURABLE)
            .build();
    }

    fn get(intrinsics: &Intrinsics) -> JsObject {
        intrinsics.objects().generator()
    }
}

impl Generator {
    pub(crate) fn create(frame: Suspended, prototype: Option<JsObject>, context: &Context) -> JsObject {
        let prototype = prototype.unwrap_or_else(|| Self::get(context.intrinsics()));
        JsObject::from_proto_and_data(prototype, Self { frame: Some(frame), is_running: false })
    }

    fn next(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        Self::resume(this, "next", CompletionRecord::Normal(args.get_or_undefined(0).clone()), context)
    }

    fn finish(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        Self::resume(this, "return", CompletionRecord::Return(args.get_or_undefined(0).clone()), context)
    }

    fn throw(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let error = JsError::from_opaque(args.get_or_undefined(0).clone());
        Self::resume(this, "throw", CompletionRecord::Throw(error), context)
    }

    fn resume(
        this: &JsValue,
        method: &str,
        completion: CompletionRecord,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        let Some(generator) = this.as_object().and_then(|object| object.downcast::<Self>().ok()) else {
            let receiver = messages::describe(this);
            return Err(
                js_error!(TypeError: "{} method called on incompatible receiver {}", method, receiver),
            );
        };
        let is_next = matches!(completion, CompletionRecord::Normal(_));
        let mut object = generator.borrow_mut();
        if object.data().is_running {
            return Err(js_error!(TypeError: "Generator is already running"));
        }
        let frame = object.data_mut().frame.take().filter(|frame| is_next || frame.has_started());
        object.data_mut().is_running = frame.is_some();
        drop(object);
        let Some(frame) = frame else {
            let value = if is_next { JsValue::undefined() } else { completion.consume()? };
            return Ok(create_iter_result_object(value, true, context));
        };

        let outcome = context.resume(frame, completion);
        generator.borrow_mut().data_mut().is_running = false;
        let (value, pause) = outcome?;
        let Some(Pause::Yield(frame)) = pause else {
            return Ok(create_iter_result_object(value, true, context));
        };
        let is_result_already = frame.is_delegating();
        generator.borrow_mut().data_mut().frame = Some(frame);
        Ok(if is_result_already { value } else { create_iter_result_object(value, false, context) })
    }
}
