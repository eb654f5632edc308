//! `WebAssembly.Tag` and `WebAssembly.Exception`.

use boa_engine::{Finalize, Trace, js_error};
use boa_gc::Gc;
use coil_core::native::{Context, ContextExt, JsArgs, JsObject, JsResult, JsValue, invoke, js_string};
use wasmtime::{Engine, FuncType, TagType, ValType};

use super::arguments::{Address, descriptor, elements, value_type};
use super::{Interface, Method, Registry, receiver, state_of};
use crate::store::{coerce, has_js_form};

/// The JavaScript API's limit.
const MOST_PARAMETERS: u32 = 1000;

/// A tag is known by the address of this.
#[derive(Finalize, Trace)]
pub(crate) struct TagState {
    #[unsafe_ignore_trace]
    pub(crate) parameters: Vec<ValType>,
    /// The type that a module gave it, which may differ from another with the same parameters.
    #[unsafe_ignore_trace]
    declared: Option<TagType>,
}

#[derive(Finalize, Trace)]
pub(crate) struct ExceptionState {
    pub(crate) tag: Gc<TagState>,
    pub(crate) payload: Vec<JsValue>,
}

impl TagState {
    fn new(parameters: Vec<ValType>) -> Self {
        Self { parameters, declared: None }
    }

    pub(crate) fn declared_as(ty: TagType) -> Self {
        Self { parameters: ty.ty().params().collect(), declared: Some(ty) }
    }

    pub(crate) fn ty(&self, engine: &Engine) -> TagType {
        self.declared
            .clone()
            .unwrap_or_else(|| TagType::new(FuncType::new(engine, self.parameters.clone(), [])))
    }

    fn of_argument(api: &str, args: &[JsValue]) -> JsResult<Gc<Self>> {
        let tag = state_of(args.get_or_undefined(0));
        tag.ok_or_else(|| js_error!(TypeError: "{}: Argument 0 must be a WebAssembly tag", api))
    }
}

/// The tag that a script's own exceptions have in a module.
pub(crate) fn js_tag(context: &mut Context) -> Gc<TagState> {
    context
        .state::<Registry>()
        .js_tag
        .get_or_init(|| Gc::new(TagState::new(vec![ValType::EXTERNREF])))
        .clone()
}

impl Interface for TagState {
    const NAME: &'static str = "Tag";

    fn construct(api: &str, args: &[JsValue], context: &mut Context) -> JsResult<Self> {
        let list = descriptor(api, "tag type", args)?.get(js_string!("parameters"), context)?.as_object();
        let Some(names) = list.map(|list| elements(&list, MOST_PARAMETERS, context)).transpose()?.flatten()
        else {
            return Err(js_error!(TypeError: "{}: Argument 0 must be a tag type with 'parameters'", api));
        };
        let mut parameters = Vec::new();
        for (index, name) in names.iter().enumerate() {
            parameters.push(value_type(name, context)?.ok_or_else(
                || js_error!(TypeError: "{}: Argument 0 parameter type at index #{} must be a value type", api, index),
            )?);
        }
        Ok(Self::new(parameters))
    }
}

impl Interface for ExceptionState {
    const NAME: &'static str = "Exception";
    const METHODS: &'static [Method] = &[("getArg", 2, get_arg), ("is", 1, is)];

    fn construct(api: &str, args: &[JsValue], context: &mut Context) -> JsResult<Self> {
        let tag = TagState::of_argument(api, args)?;
        if Gc::ptr_eq(&tag, &js_tag(context)) {
            return Err(js_error!(TypeError: "{}: Argument 0 cannot be WebAssembly.JSTag", api));
        }
        let Some(list) = args.get_or_undefined(1).as_object() else {
            return Err(js_error!(TypeError: "{}: Exception values argument must be an object", api));
        };
        let types = &tag.parameters;
        let Some(values) = elements(&list, MOST_PARAMETERS, context)?.filter(|it| it.len() == types.len())
        else {
            return Err(
                js_error!(TypeError: "{}: Number of exception values does not match signature length", api),
            );
        };
        let payload = values
            .iter()
            .zip(types)
            .map(|(value, ty)| coerce(value, ty, context))
            .collect::<JsResult<_>>()?;
        Ok(Self { tag, payload })
    }

    fn finish(object: &JsObject, args: &[JsValue], context: &mut Context) -> JsResult<()> {
        let options = args.get_or_undefined(2);
        if options.is_null_or_undefined() {
            return Ok(());
        }
        let Some(options) = options.as_object() else {
            return Err(js_error!(
                TypeError: "WebAssembly.Exception(): Third argument is not a WebAssembly ExceptionOptions"
            ));
        };
        if options.get(js_string!("traceStack"), context)?.to_boolean() {
            let error = context.intrinsics().constructors().error().constructor();
            invoke(&error, js_string!("captureStackTrace"), &[object.clone().into()], context)?;
        }
        Ok(())
    }
}

fn get_arg(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    const API: &str = "WebAssembly.Exception.getArg()";
    let (exception, tag) = (receiver::<ExceptionState>(this, API)?, TagState::of_argument(API, args)?);
    let index = Address { is_64: false }.read(API, "Index", args.get_or_undefined(1), context)? as usize;
    if !Gc::ptr_eq(&exception.tag, &tag) {
        return Err(js_error!(TypeError: "{}: First argument does not match exception tag", API));
    }
    match exception.payload.get(index).zip(tag.parameters.get(index)) {
        Some((value, ty)) if has_js_form(ty) => Ok(value.clone()),
        Some((_, ty)) => Err(js_error!(TypeError: "{}: Invalid type {}", API, ty)),
        None => Err(js_error!(RangeError: "{}: Index out of range", API)),
    }
}

fn is(this: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    const API: &str = "WebAssembly.Exception.is()";
    Ok(Gc::ptr_eq(&receiver::<ExceptionState>(this, API)?.tag, &TagState::of_argument(API, args)?).into())
}
