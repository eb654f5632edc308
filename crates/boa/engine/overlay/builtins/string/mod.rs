//! `String`. Its methods work on the Latin-1 or UTF-16 units as they lie.

mod convert;
mod parts;
mod patterns;
mod string_iterator;

pub(crate) use string_iterator::StringIterator;

use crate::context::intrinsics::StandardConstructors;
use crate::library::define;
use crate::library::standard::{
    Intrinsic, Method, Standard, alias, constant, instance, methods, prototype_for,
};
use crate::library::string::{finish, too_long};
use crate::realm::Realm;
use crate::string::TextBuffer;
use crate::vm::messages::describe;
use crate::{Context, JsArgs, JsError, JsObject, JsResult, JsString, JsSymbol, JsValue, js_error, js_string};

pub(crate) struct String;

impl Standard for String {
    const CLASS: JsString = js_string!("String");
    const INTRINSIC: Intrinsic = StandardConstructors::string;
    const LENGTH: usize = 1;
    const STATICS: &[Method] =
        methods!["fromCharCode" 1 from_char_code, "fromCodePoint" 1 from_code_point, "raw" 1 raw];
    const METHODS: &[Method] = methods![
        "anchor" 1 |this, args, context| convert::html(["anchor", "a", "name"], this, args, context),
        "at" 1 parts::at,
        "big" 0 |this, args, context| convert::html(["big", "big", ""], this, args, context),
        "blink" 0 |this, args, context| convert::html(["blink", "blink", ""], this, args, context),
        "bold" 0 |this, args, context| convert::html(["bold", "b", ""], this, args, context),
        "charAt" 1 parts::char_at,
        "charCodeAt" 1 Self::char_code_at,
        "codePointAt" 1 parts::code_point_at,
        "concat" 1 parts::concat,
        "endsWith" 1 parts::ends_with,
        "fontcolor" 1 |this, args, context| convert::html(["fontcolor", "font", "color"], this, args, context),
        "fontsize" 1 |this, args, context| convert::html(["fontsize", "font", "size"], this, args, context),
        "fixed" 0 |this, args, context| convert::html(["fixed", "tt", ""], this, args, context),
        "includes" 1 parts::includes,
        "indexOf" 1 parts::index_of,
        "isWellFormed" 0 convert::is_well_formed,
        "italics" 0 |this, args, context| convert::html(["italics", "i", ""], this, args, context),
        "lastIndexOf" 1 parts::last_index_of,
        "link" 1 |this, args, context| convert::html(["link", "a", "href"], this, args, context),
        "localeCompare" 1 convert::locale_compare,
        "match" 1 patterns::r#match,
        "matchAll" 1 patterns::match_all,
        "normalize" 0 convert::normalize,
        "padEnd" 1 convert::pad::<false>,
        "padStart" 1 convert::pad::<true>,
        "repeat" 1 convert::repeat,
        "replace" 2 patterns::replace::<false>,
        "replaceAll" 2 patterns::replace::<true>,
        "search" 1 patterns::search,
        "slice" 2 parts::slice,
        "small" 0 |this, args, context| convert::html(["small", "small", ""], this, args, context),
        "split" 2 patterns::split,
        "strike" 0 |this, args, context| convert::html(["strike", "strike", ""], this, args, context),
        "sub" 0 |this, args, context| convert::html(["sub", "sub", ""], this, args, context),
        "substr" 2 parts::substr,
        "substring" 2 parts::substring,
        "sup" 0 |this, args, context| convert::html(["sup", "sup", ""], this, args, context),
        "startsWith" 1 parts::starts_with,
        "toString" 0 |this, _, _| primitive(this, "toString"),
        "toWellFormed" 0 convert::to_well_formed,
        "trim" 0 |this, _, context| Ok(text_of(this, "trim", context)?.trim().into()),
        "trimStart" 0 |this, _, context| Ok(text_of(this, "trimStart", context)?.trim_start().into()),
        "trimEnd" 0 |this, _, context| Ok(text_of(this, "trimEnd", context)?.trim_end().into()),
        "toLocaleLowerCase" 0 |this, _, context| convert::to_case::<false>(text_of(this, "toLocaleLowerCase", context)?),
        "toLocaleUpperCase" 0 |this, _, context| convert::to_case::<true>(text_of(this, "toLocaleUpperCase", context)?),
        "toLowerCase" 0 |this, _, context| convert::to_case::<false>(text_of(this, "toLowerCase", context)?),
        "toUpperCase" 0 |this, _, context| convert::to_case::<true>(text_of(this, "toUpperCase", context)?),
        "valueOf" 0 |this, _, _| primitive(this, "valueOf"),
    ];

    fn construct(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let text = match args.first().map(|value| (value, value.as_symbol())) {
            None => js_string!(),
            Some((_, Some(symbol))) if new_target.is_undefined() => symbol.descriptive_string(),
            Some((value, _)) => value.to_string(context)?,
        };
        if new_target.is_undefined() {
            return Ok(text.into());
        }
        let (len, prototype) = (text.len(), prototype_for(new_target, Self::INTRINSIC, context)?);
        let object = instance(prototype, text, context);
        constant(&object, js_string!("length"), len);
        Ok(object.into())
    }

    fn complete(realm: &Realm, _: &JsObject, prototype: &JsObject) {
        constant(prototype, js_string!("length"), 0);
        alias(prototype, js_string!("trimLeft"), js_string!("trimStart"));
        alias(prototype, js_string!("trimRight"), js_string!("trimEnd"));
        let iterate = define::function(realm, js_string!("[Symbol.iterator]"), 0, |this, _, context| {
            Ok(StringIterator::create_string_iterator(text_of(this, "[Symbol.iterator]", context)?, context))
        });
        define::hidden(prototype, JsSymbol::iterator(), iterate);
    }
}

impl String {
    /// The hottest native in real programs, so its usual case needs no stack frame.
    pub(crate) fn char_code_at(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        if let (Some(text), Some(index)) = (this.string_ref(), args.first().and_then(JsValue::small_integer))
            && let Some(unit) = text.code_unit_at(index as usize)
        {
            return Ok(i32::from(unit).into());
        }
        parts::char_code_at(this, args, context)
    }
}

#[cold]
fn called_on_nothing(method: &str) -> JsError {
    js_error!(TypeError: "String.prototype.{} called on null or undefined", method)
}

/// The string that a method works on.
#[inline]
fn text_of(this: &JsValue, method: &str, context: &mut Context) -> JsResult<JsString> {
    match this.string_ref() {
        Some(text) => Ok(text.clone()),
        None if this.is_null_or_undefined() => Err(called_on_nothing(method)),
        None => this.to_string(context),
    }
}

fn primitive(this: &JsValue, method: &str) -> JsResult<JsValue> {
    let boxed = || this.as_object()?.downcast_ref::<JsString>().map(|text| text.clone());
    let text = this.as_string().or_else(boxed).map(JsValue::from);
    text.ok_or_else(|| js_error!(TypeError: "String.prototype.{} requires that 'this' be a String", method))
}

fn from_char_code(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if let [code] = args {
        return Ok(JsString::from_unit(code.to_i32(context)? as u16).into());
    }
    let mut units = Vec::with_capacity(args.len());
    for code in args {
        units.push(code.to_i32(context)? as u16);
    }
    Ok(JsString::from(&units[..]).into())
}

fn from_code_point(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut units = Vec::new();
    for value in args {
        let number = value.to_number(context)?;
        let code = number as u32;
        if f64::from(code) != number || code > u32::from(char::MAX) {
            return Err(js_error!(RangeError: "Invalid code point {}", describe(value)));
        }
        match char::from_u32(code) {
            _ if args.len() == 1 && code <= 0xFFFF => return Ok(JsString::from_unit(code as u16).into()),
            Some(character) => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
            None => units.push(code as u16),
        }
    }
    Ok(JsString::from(&units[..]).into())
}

fn raw(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let literals =
        args.get_or_undefined(0).to_object(context)?.get(js_string!("raw"), context)?.to_object(context)?;
    let mut out = TextBuffer::default();
    for index in 0..literals.length_of_array_like(context)? {
        context.poll_interrupt()?;
        if let Some(value) = args.get(index as usize).filter(|_| index > 0) {
            out.push(value.to_string(context)?.as_str());
        }
        out.push(literals.get(index, context)?.to_string(context)?.as_str());
        if out.is_too_long() {
            return Err(too_long());
        }
    }
    finish(out)
}
