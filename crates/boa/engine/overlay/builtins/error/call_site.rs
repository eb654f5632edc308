//! The objects that `Error.prepareStackTrace` receives, and the text of each line of a stack.

use boa_gc::{Finalize, Trace};

use crate::{
    Context, JsData, JsObject, JsResult, JsString, JsValue, NativeFunction,
    builtins::Proxy,
    host::{self, CallSite},
    js_error, js_string,
    object::FunctionObjectBuilder,
    property::{PropertyDescriptor, PropertyKey},
    vm::{TraceFrame, messages},
};

#[derive(Debug, Trace, Finalize, JsData)]
struct CallSiteData(TraceFrame);

type Method = fn(&TraceFrame, &Context) -> JsValue;

const METHODS: [(&str, Method); 22] = [
    ("getColumnNumber", |frame, _| position(frame, frame.site().column)),
    ("getEnclosingColumnNumber", |frame, _| position(frame, enclosing(frame).map_or(1, |site| site.column))),
    ("getEnclosingLineNumber", |frame, _| position(frame, enclosing(frame).map_or(1, |site| site.line))),
    ("getEvalOrigin", |frame, _| {
        eval_origin(frame).map(|origin| js_string!(origin).into()).unwrap_or_default()
    }),
    ("getFileName", file_name),
    ("getFunction", |frame, _| {
        frame.function().cloned().filter(|_| is_sloppy(frame)).map(Into::into).unwrap_or_default()
    }),
    ("getFunctionName", |frame, _| or_null(stack_name(frame))),
    ("getLineNumber", |frame, _| position(frame, frame.site().line)),
    ("getMethodName", |frame, _| or_null(method_name(frame))),
    ("getPosition", |frame, _| frame.code().map_or(0, |code| code.function.offset_at(frame.address)).into()),
    ("getPromiseIndex", |frame, _| promise_index(frame).map_or(JsValue::null(), Into::into)),
    ("getScriptNameOrSourceURL", |frame, context| {
        source_url(frame).map_or_else(|| file_name(frame, context), Into::into)
    }),
    ("getScriptHash", |_, _| js_string!().into()),
    ("getThis", |frame, _| if is_sloppy(frame) { frame.this.clone() } else { JsValue::undefined() }),
    ("getTypeName", |frame, context| or_null(type_name(frame, context))),
    ("isAsync", |frame, _| frame.is_async.into()),
    ("isConstructor", |frame, _| frame.is_construct.into()),
    ("isEval", |frame, _| is_eval(frame).into()),
    ("isNative", |_, _| false.into()),
    ("isPromiseAll", |frame, _| {
        (promise_index(frame).is_some() && frame.function_name().is_some_and(|name| name == "all")).into()
    }),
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
    if frame.code().is_some() { number.into() } else { JsValue::null() }
}

fn enclosing(frame: &TraceFrame) -> Option<CallSite> {
    host::function_location(frame.function()?)
}

fn file_name(frame: &TraceFrame, _: &Context) -> JsValue {
    let absent = if frame.code().is_some() { JsValue::undefined() } else { JsValue::null() };
    frame.site().path.map_or(absent, |path| js_string!(&*path.to_string_lossy()).into())
}

fn is_sloppy(frame: &TraceFrame) -> bool {
    frame.code().is_some_and(|code| !code.function.is_strict())
}

fn is_eval(frame: &TraceFrame) -> bool {
    frame.code().is_some_and(|code| code.unit.is_eval)
}

fn stack_name(frame: &TraceFrame) -> Option<JsString> {
    // The function that `new Function` makes is `anonymous` only by its property.
    let is_dynamic = |code: &boa_gc::Gc<crate::vm::Code>| {
        code.function.range().start == 1 && code.function.name() == "anonymous"
    };
    let name = frame
        .function_name()
        .filter(|name| !(is_eval(frame) && *name == "anonymous" && frame.code().is_some_and(is_dynamic)));
    name.or_else(|| is_eval(frame).then_some(js_string!("eval")))
}

fn source_url(frame: &TraceFrame) -> Option<JsString> {
    frame.code()?.function.source().source_url().cloned()
}

/// Which of its promises a combinator such as `Promise.all` is waiting for.
fn promise_index(frame: &TraceFrame) -> Option<u32> {
    (frame.is_async && frame.code().is_none()).then_some(frame.address)
}

/// Where the source of the frame's function was evaluated: `eval at f (file.js:1:2)`.
fn eval_origin(frame: &TraceFrame) -> Option<String> {
    let evaluators = std::iter::successors(Some(frame), |frame| frame.code()?.unit.evaluator.as_ref());
    let (mut text, mut depth, mut inner) = (String::new(), 0, Some(frame).filter(|frame| is_eval(frame))?);
    for evaluator in evaluators.skip(1) {
        if source_url(inner).is_some() {
            break;
        }
        let name = evaluator.function_name().unwrap_or(js_string!("<anonymous>"));
        text += &format!("eval at {} (", name.display_lossy());
        (inner, depth) = (evaluator, depth + 1);
    }
    let site = inner.site();
    match (source_url(inner), &site.path) {
        (Some(url), _) if is_eval(inner) => text += &url.to_std_string_lossy(),
        (_, Some(path)) => text += &format!("{}:{}:{}", path.display(), site.line, site.column),
        _ if depth == 0 => text += "eval at <anonymous>",
        _ => text += "unknown source",
    }
    Some(text + &")".repeat(depth))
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
    if this.is::<Proxy>() {
        return Some(js_string!("Proxy"));
    }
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
    let (this, function) = (frame.this.as_object()?, JsValue::from(frame.function()?.clone()));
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
    if let Some(index) = promise_index(frame) {
        return format!(
            "async Promise.{} (index {index})",
            frame.function_name().unwrap_or_default().display_lossy()
        );
    }
    let call = describe_call(frame, context);
    if frame.is_async { format!("async {call}") } else { call }
}

fn describe_call(frame: &TraceFrame, context: &Context) -> String {
    let site = frame.site();
    let file = source_url(frame).map(|url| url.to_std_string_lossy());
    let file = file.or_else(|| site.path.as_ref().map(|path| path.display().to_string()));
    let location = match file.or_else(|| eval_origin(frame).map(|origin| format!("{origin}, <anonymous>"))) {
        _ if site.is_native => "<anonymous>".to_owned(),
        file => format!("{}:{}:{}", file.as_deref().unwrap_or("<anonymous>"), site.line, site.column),
    };
    let name = stack_name(frame).map(|name| name.to_std_string_lossy());
    let callee = match (type_name(frame, context), name) {
        (_, name) if frame.is_construct => format!("new {}", name.as_deref().unwrap_or("<anonymous>")),
        (None, Some(name)) => name,

        (None, None) => return location,
        (Some(class), name) => method(&class.to_std_string_lossy(), name, method_name(frame)),
    };
    format!("{callee} ({location})")
}

fn method(class: &str, name: Option<String>, key: Option<JsString>) -> String {
    let key = key.map(|key| key.to_std_string_lossy());
    let Some(name) = name else { return format!("{class}.{}", key.as_deref().unwrap_or("<anonymous>")) };
    let alias = key
        .filter(|key| {
            *key != name && !name.ends_with(&format!(".{key}")) && !name.ends_with(&format!(" {key}"))
        })
        .map(|key| format!(" [as {key}]"))
        .unwrap_or_default();
    let is_identifier = name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '$'));
    if is_identifier { format!("{class}.{name}{alias}") } else { format!("{name}{alias}") }
}
