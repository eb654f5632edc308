//! The script's end of a stream.

use std::cell::RefCell;

use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::{JsSymbol, NativeFunction};
use coil_core::native::{Context, JsError, JsObject, JsResult, JsValue, js_string};

use crate::convert::{ConvertError, Converted};
use crate::promises::mark_handled;

/// An object and one of its methods.
#[derive(Clone)]
struct Method(JsValue, JsObject);

impl Method {
    fn of(value: &JsValue, key: impl Into<PropertyKey>, context: &mut Context) -> JsResult<Option<Self>> {
        let Some(object) = value.as_object() else { return Ok(None) };
        Ok(object.get(key, context)?.as_callable().map(|method| Self(value.clone(), method)))
    }

    fn call(&self, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        self.1.call(&self.0, args, context)
    }
}

/// Gives `{ value, done }`, or a promise of that, for each item.
#[derive(Clone)]
pub(super) struct Source {
    next: Method,
    close: Option<Method>,
    /// What a Node stream has emitted as `error`, until it is first asked for an item. Its iterator listens
    /// only from then on.
    early_errors: RefCell<Option<JsArray>>,
}

fn not_iterable() -> ConvertError {
    ConvertError::mismatch("invalid type: expected an iterable or a stream")
}

fn iterate_method(value: &JsValue, context: &mut Context) -> Converted<Method> {
    match Method::of(value, JsSymbol::async_iterator(), context)? {
        Some(method) => Ok(method),
        None => Method::of(value, JsSymbol::iterator(), context)?.ok_or_else(not_iterable),
    }
}

/// A list whose first element will be the first error that the stream emits.
/// It is `None` unless `value` is a Node stream.
fn listen_for_error(value: &JsValue, context: &mut Context) -> JsResult<Option<JsArray>> {
    let destroy = Method::of(value, js_string!("destroy"), context)?;
    let (Some(_), Some(on)) = (destroy, Method::of(value, js_string!("on"), context)?) else {
        return Ok(None);
    };
    let errors = JsArray::from_iter([], context);
    let keep = |_: &JsValue, args: &[JsValue], errors: &JsArray, context: &mut Context| {
        if errors.length(context)? == 0 {
            errors.create_data_property(0, args.first().cloned().unwrap_or_default(), context)?;
        }
        Ok(JsValue::undefined())
    };
    let listener = NativeFunction::from_copy_closure_with_captures(keep, errors.clone());
    on.call(&[js_string!("error").into(), listener.to_js_function(context.realm()).into()], context)?;
    Ok(Some(errors))
}

impl Source {
    fn new(next: Method, close: Option<Method>) -> Self {
        Self { next, close, early_errors: RefCell::default() }
    }

    /// Fails unless `value` can be opened. A Node stream may fail before it is, so this gives the list that
    /// collects its error, for [`open_watched`](Self::open_watched).
    pub(super) fn watch(value: &JsValue, context: &mut Context) -> Converted<Option<JsArray>> {
        iterate_method(value, context)?;
        Ok(listen_for_error(value, context)?)
    }

    pub(super) fn open(value: &JsValue, context: &mut Context) -> Converted<Self> {
        let early_errors = listen_for_error(value, context)?;
        Self::open_watched(value, early_errors, context)
    }

    /// An iterator's `return` waits for the item that is on its way, so a stream is closed by its own means.
    pub(super) fn open_watched(
        value: &JsValue,
        early_errors: Option<JsArray>,
        context: &mut Context,
    ) -> Converted<Self> {
        if let Some(get_reader) = Method::of(value, js_string!("getReader"), context)? {
            let reader = get_reader.call(&[], context)?;
            let next = Method::of(&reader, js_string!("read"), context)?.ok_or_else(not_iterable)?;
            return Ok(Self::new(next, Method::of(&reader, js_string!("cancel"), context)?));
        }
        let iterator = iterate_method(value, context)?.call(&[], context)?;
        let next = Method::of(&iterator, js_string!("next"), context)?.ok_or_else(not_iterable)?;
        if early_errors.is_some() {
            let close = Method::of(value, js_string!("destroy"), context)?;
            return Ok(Self { next, close, early_errors: early_errors.into() });
        }
        Ok(Self::new(next, Method::of(&iterator, js_string!("return"), context)?))
    }

    pub(super) fn next(&self, context: &mut Context) -> JsResult<JsValue> {
        if let Some(errors) = self.early_errors.take()
            && errors.length(context)? > 0
        {
            self.close(context);
            return Err(JsError::from_opaque(errors.get(0, context)?));
        }
        self.next.call(&[], context)
    }

    /// The item in what [`next`](Self::next) gave, or `None` at the end.
    pub(super) fn item(result: &JsValue, context: &mut Context) -> Converted<Option<JsValue>> {
        let result =
            result.as_object().ok_or_else(|| ConvertError::mismatch("an iterator gave no object"))?;
        let is_done = result.get(js_string!("done"), context)?.to_boolean();
        Ok(if is_done { None } else { Some(result.get(js_string!("value"), context)?) })
    }

    /// The host has gone, so there is nobody to tell of a failure.
    pub(super) fn close(&self, context: &mut Context) {
        if let Some(close) = &self.close {
            _ = close.call(&[], context).and_then(|result| mark_handled(&result, context));
        }
    }
}
