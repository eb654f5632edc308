//! The script's end of a stream.

use boa_engine::JsSymbol;
use boa_engine::property::PropertyKey;
use coil_core::native::{Context, JsObject, JsResult, JsValue, function, js_string};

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

impl Source {
    /// Fails unless `value` can be opened.
    pub(super) fn check(value: &JsValue, context: &mut Context) -> Converted<()> {
        iterate_method(value, context).map(drop)
    }

    /// An iterator's `return` waits for the item that is on its way, so a stream is closed by its own means.
    pub(super) fn open(value: &JsValue, context: &mut Context) -> Converted<Self> {
        if let Some(get_reader) = Method::of(value, js_string!("getReader"), context)? {
            let reader = get_reader.call(&[], context)?;
            let next = Method::of(&reader, js_string!("read"), context)?.ok_or_else(not_iterable)?;
            return Ok(Self { next, close: Method::of(&reader, js_string!("cancel"), context)? });
        }
        let iterator = iterate_method(value, context)?.call(&[], context)?;
        let next = Method::of(&iterator, js_string!("next"), context)?.ok_or_else(not_iterable)?;
        if let Some(destroy) = Method::of(value, js_string!("destroy"), context)?
            && let Some(on) = Method::of(value, js_string!("on"), context)?
        {
            // The iterator reports an error, but listens for none until it is first asked for an item.
            on.call(&[js_string!("error").into(), function("", [], || (), context).into()], context)?;
            return Ok(Self { next, close: Some(destroy) });
        }
        Ok(Self { next, close: Method::of(&iterator, js_string!("return"), context)? })
    }

    pub(super) fn next(&self, context: &mut Context) -> JsResult<JsValue> {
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
