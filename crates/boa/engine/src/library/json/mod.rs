//! The `JSON` object.

mod objects;
mod parse;
mod revive;
mod scan;
mod stringify;
mod syntax_error;

use boa_gc::{Finalize, Trace};

use super::slots::put;
use crate::builtins::{BuiltInBuilder, BuiltInObject, IntrinsicObject};
use crate::context::intrinsics::Intrinsics;
use crate::object::IntegrityLevel;
use crate::property::Attribute;
use crate::realm::Realm;
use crate::string::StaticJsStrings;
use crate::{Context, JsArgs, JsData, JsObject, JsResult, JsString, JsSymbol, JsValue, js_error, js_string};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Json;

/// Marks the objects that `JSON.rawJSON` makes, and holds their text.
#[derive(Debug, Trace, Finalize, JsData)]
struct RawJson(JsString);

impl IntrinsicObject for Json {
    fn init(realm: &Realm) {
        let mut builder = BuiltInBuilder::with_intrinsic::<Self>(realm);
        builder = builder.static_method(Self::parse, js_string!("parse"), 2);
        builder = builder.static_method(Self::stringify, js_string!("stringify"), 3);
        builder = builder.static_method(raw_json, js_string!("rawJSON"), 1);
        builder = builder.static_method(is_raw_json, js_string!("isRawJSON"), 1);
        builder.static_property(JsSymbol::to_string_tag(), Self::NAME, Attribute::CONFIGURABLE).build();
    }

    fn get(intrinsics: &Intrinsics) -> JsObject {
        intrinsics.objects().json()
    }
}

impl BuiltInObject for Json {
    const NAME: JsString = StaticJsStrings::JSON;
}

impl Json {
    pub(crate) fn parse(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let text = args.get_or_undefined(0).to_string(context)?;
        let Some(reviver) = args.get_or_undefined(1).as_callable() else {
            return parse::parse(&text, None, context);
        };
        let mut records = Vec::new();
        let value = parse::parse(&text, Some(&mut records), context)?;
        revive::revive(value, &text, &records, &reviver, context)
    }

    pub(crate) fn stringify(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        stringify::stringify(
            args.get_or_undefined(0),
            args.get_or_undefined(1),
            args.get_or_undefined(2),
            context,
        )
    }
}

fn raw_json(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = args.get_or_undefined(0).to_string(context)?;
    let is_space = |unit: u16| parse::is_space(unit.into());
    if text.code_unit_at(0).is_some_and(|unit| is_space(unit) || matches!(unit, 0x5B | 0x7B)) {
        return Err(syntax_error::unexpected(&text, 0));
    }
    if text.code_unit_at(text.len().wrapping_sub(1)).is_none_or(is_space) {
        return Err(js_error!(SyntaxError: "Invalid value for JSON.rawJSON"));
    }
    parse::parse(&text, None, context)?;
    let object = JsObject::from_proto_and_data(None, RawJson(text.clone()));
    put(&object, &js_string!("rawJSON").into(), text.into());
    object.set_integrity_level(IntegrityLevel::Frozen, context)?;
    Ok(object.into())
}

fn is_raw_json(_: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    Ok(args.get_or_undefined(0).as_object().is_some_and(|object| object.is::<RawJson>()).into())
}
