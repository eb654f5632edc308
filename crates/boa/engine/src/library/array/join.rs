//! `join` and `toLocaleString`. As in V8, an array that contains itself joins to nothing there.

use crate::library::slots::bits;
use crate::library::string::{finish, too_long};
use crate::string::TextBuffer;
use crate::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};

pub(crate) fn join(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let array = this.to_object(context)?;
    let len = array.length_of_array_like(context)?;
    let separator = args.get_or_undefined(0);
    let separator = if separator.is_undefined() { js_string!(",") } else { separator.to_string(context)? };
    join_with(&array, len, &separator, context, JsValue::to_string)
}

pub(crate) fn to_locale_string(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let array = this.to_object(context)?;
    let len = array.length_of_array_like(context)?;
    let args = [args.get_or_undefined(0).clone(), args.get_or_undefined(1).clone()];
    join_with(&array, len, &js_string!(","), context, |element, context| {
        element.invoke(js_string!("toLocaleString"), &args, context)?.to_string(context)
    })
}

pub(crate) fn join_with(
    array: &JsObject,
    len: u64,
    separator: &JsString,
    context: &mut Context,
    convert: impl Fn(&JsValue, &mut Context) -> JsResult<JsString>,
) -> JsResult<JsValue> {
    context.check_native_stack()?;
    if !JsString::may_have_length((len as usize).saturating_sub(1).saturating_mul(separator.len())) {
        return Err(too_long());
    }
    let (realm, address) = (context.realm().clone(), bits(&array.clone().into()));
    let joining = &realm.library().arrays.joining;
    if joining.borrow().contains(&address) {
        return Ok(js_string!().into());
    }

    joining.borrow_mut().push(address);
    let mut out = TextBuffer::default();
    let written = (0..len).try_for_each(|index| {
        if index > 0 {
            out.push(separator.as_str());
        }
        context.poll_interrupt()?;
        let stored = u32::try_from(index).ok().and_then(|index| array.try_element(index));
        let element = stored.map_or_else(|| array.get(index, context), Ok)?;
        if !element.is_null_or_undefined() {
            out.push(convert(&element, context)?.as_str());
        }
        if out.is_too_long() { Err(too_long()) } else { Ok(()) }
    });
    joining.borrow_mut().pop();
    written.and_then(|()| finish(out))
}
