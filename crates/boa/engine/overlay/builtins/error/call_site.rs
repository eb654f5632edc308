//! The objects that `Error.prepareStackTrace` receives, and the text of each line of a stack.

use boa_gc::{Finalize, Trace};

use crate::{
    Context, JsData, JsObject, JsResult, JsString, JsValue, NativeFunction,
    host::{self, CallSite},
    js_error, js_string,
    object::FunctionObjectBuilder,
    property::{PropertyDescriptor, PropertyKey},
    vm::{SourcePath, TraceFrame, messages},
};

#[derive(Debug, Trace, Finalize, JsData)]
struct CallSiteData(TraceFrame);

type Method = fn(&TraceFrame, &Context) -> JsValue;

const METHODS: [(&str, Method); 22] = [
    ("getColumnNumber", |frame, _| position(frame, frame.site().column)),
    ("getEnclosingColumnNumber", |frame, _| position(frame, enclosing(frame).map_or(1, |site| site.column))),
    ("getEnclosingLineNumber", |frame, _| position(frame, enclosing(frame).map_or(1, |site| site.line))),
    ("getEvalOrigin", |_, _| JsValue::undefined()),
    ("getFileName", file_name),
    ("getFunction", |frame, _| {
        frame.function.clone().filter(|_| is_sloppy(frame)).map(Into::into).unwrap_or_default()
    }),
    ("getFunctionName", |frame, _| or_null(frame.function_name())),
    ("getLineNumber", |frame, _| position(frame, frame.site().line)),
    ("getMethodName", |frame, _| or_null(method_name(frame))),
    ("getPosition", |_, _| 0.into()),
    ("getPromiseIndex", |_, _| JsValue::null()),
    ("getScriptNameOrSourceURL", file_name),
    ("getScriptHash", |_, _| js_string!().into()),
    ("getThis", |frame, _| if is_sloppy(frame) { frame.this.clone() } else { JsValue::undefined() }),
    ("getTypeName", |frame, context| or_null(type_name(frame, context))),
    ("isAsync", |frame, _| frame.is_async.into()),
    ("isConstructor", |frame, _| frame.is_construct.into()),
    ("isEval", |frame, _| is_eval(frame).into()),
    ("isNative", |_, _| false.into()),
    ("isPromiseAll", |_, _| false.into()),
    ("isToplevel", |frame, context| is_top_level(frame, context).into()),
    ("toString", |frame, context| js_string!(describe(frame, context)).into()),
];

pub(super) fn create(frame: TraceFrame, context: &Context) -> JsObject {
    let intrinsics = context.realm().stack_intrinsics();
    let known = intrinsics.borrow().call_site_prototype.clone();
    let prototype = known.unwrap_or_else(|| create_prototype(context));
    intrinsics.borrow_mut().call_site_prototype = Some(prototype.clone());
    JsObject::from_proto_and_data(prototype, CallSiteData(frame))
}

fn create_prototype(context: &Context) -> JsObject {
    let prototype = JsObject::with_object_proto(context.intrinsics());
    let define = |key: &str, name: &str, body| {
        let function = FunctionObjectBuilder::new(context.realm(), body).name(name).build();
        let property = PropertyDescriptor::builder().value(function).writable(true).enumerable(false);
        prototype.insert(js_string!(key), property.configurable(true));
    };
    let refuse = |_: &JsValue, _: &[JsValue], _: &mut Context| Err(js_error!(Error: "Not supported"));
    define("constructor", "CallSite", NativeFunction::from_fn_ptr(refuse));
    for (name, method) in METHODS {
        define(
            name,
            name,
            NativeFunction::from_copy_closure(move |this, _, context| call(name, method, this, context)),
        );
    }
    prototype
}

fn call(name: &str, method: Method, this: &JsValue, context: &Context) -> JsResult<JsValue> {
    let frame = this.as_object().and_then(|this| Some(this.downcast_ref::<CallSiteData>()?.0.clone()));
    let frame =
        frame.ok_or_else(|| js_error!(TypeError: "CallSite method {} expects CallSite as receiver", name))?;
    Ok(method(&frame, context))
}

fn or_null(text: Option<JsString>) -> JsValue {
    text.map_or(JsValue::null(), Into::into)
}

fn position(frame: &TraceFrame, number: u32) -> JsValue {
    if frame.code.is_some() { number.into() } else { JsValue::null() }
}

fn enclosing(frame: &TraceFrame) -> Option<CallSite> {
    host::function_location(frame.function.as_ref()?)
}

fn file_name(frame: &TraceFrame, _: &Context) -> JsValue {
    let absent = if frame.code.is_some() { JsValue::undefined() } else { JsValue::null() };
    frame.site().path.map_or(absent, |path| js_string!(&*path.to_string_lossy()).into())
}

fn is_sloppy(frame: &TraceFrame) -> bool {
    frame.code.as_ref().is_some_and(|code| !code.strict())
}

fn is_eval(frame: &TraceFrame) -> bool {
    frame.code.as_ref().is_some_and(|code| *code.path() == SourcePath::Eval)
}

fn is_top_level(frame: &TraceFrame, context: &Context) -> bool {
    frame.this.is_null_or_undefined()
        || frame.this.as_object().as_ref() == Some(context.realm().global_object())
}

fn type_name(frame: &TraceFrame, context: &Context) -> Option<JsString> {
    if frame.is_construct || is_top_level(frame, context) {
        return None;
    }
    let Some(this) = frame.this.as_object() else {
        let (initial, rest) = frame.this.type_of().split_at(1);
        return Some(js_string!(initial.to_uppercase() + rest));
    };
    let tag = || this.data_property(&crate::JsSymbol::to_string_tag().into())?.as_string();
    let class = messages::class_name(&this);
    match this.is_callable().then(|| messages::function_name(&this)).flatten() {
        Some(name) => Some(name),
        None if class == "Object" => tag().or(Some(class)),
        None => Some(class),
    }
}

/// The key under which the receiver has the function.
fn method_name(frame: &TraceFrame) -> Option<JsString> {
    let (this, function) = (frame.this.as_object()?, JsValue::from(frame.function.clone()?));
    if let Some(name) = frame.function_name() {
        let key = PropertyKey::from(name.clone());
        if this.data_property(&key).is_some_and(|value| value.is_identical(&function)) {
            return Some(name);
        }
    }
    std::iter::successors(Some(this), JsObject::prototype).find_map(|holder| {
        let properties = holder.borrow().shape().properties();
        properties.into_iter().find_map(|(key, slot)| match &key {
            PropertyKey::String(name) if holder.stored(slot.index).is_identical(&function) => {
                Some(name.clone())
            }
            _ => None,
        })
    })
}

/// One line of a stack, after the word "at".
pub(super) fn describe(frame: &TraceFrame, context: &Context) -> String {
    let call = describe_call(frame, context);
    if frame.is_async { format!("async {call}") } else { call }
}

fn describe_call(frame: &TraceFrame, context: &Context) -> String {
    let site = frame.site();
    let location = match &site.path {
        _ if site.is_native => "<anonymous>".to_owned(),
        Some(path) => format!("{}:{}:{}", path.display(), site.line, site.column),
        None => format!("<anonymous>:{}:{}", site.line, site.column),
    };
    let name = frame.function_name().map(|name| name.to_std_string_lossy());
    let callee = match (type_name(frame, context), name) {
        (_, name) if frame.is_construct => format!("new {}", name.as_deref().unwrap_or("<anonymous>")),
        (None, Some(name)) => name,
        (None, None) if is_eval(frame) => "eval".to_owned(),
        (None, None) => return location,
        (Some(class), name) => method(&class.to_std_string_lossy(), name, method_name(frame)),
    };
    format!("{callee} ({location})")
}

fn method(class: &str, name: Option<String>, key: Option<JsString>) -> String {
    let key = key.map(|key| key.to_std_string_lossy());
    let Some(name) = name else { return format!("{class}.{}", key.as_deref().unwrap_or("<anonymous>")) };
    let alias = key.filter(|key| *key != name).map(|key| format!(" [as {key}]")).unwrap_or_default();
    if name.contains([' ', '.', '#']) { format!("{name}{alias}") } else { format!("{class}.{name}{alias}") }
}
