//! The loader's side of `module.registerHooks` and `module.register`. `module/hooks.js` chains the hooks.

mod import;
mod require;

use std::cell::{Cell, RefCell};

use boa_engine::{Context, JsObject, JsResult, JsValue};
use coil_core::native::{View, invalid_arg_value};
use url::Url;

use super::failure::Failure;
use super::format::Format;
use super::resolve::file_path;
use super::values::{array, call_method, define, get, get_text, text, texts};
use super::{source, state};
pub use import::{load_by_default, resolve_by_default};
pub(super) use import::{load_import, resolve_import, resolved};
pub(super) use require::{filename_of_url, load_require, resolve_require};

/// Where a module's source is from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Provider {
    /// Its URL, with no hook in between.
    Default,
    /// A hook of `registerHooks`, or the host.
    Hook,
    /// A hook of `register`. Those hooks also serve the `require` of such a CommonJS module.
    AsyncHook,
}

/// A module's source, and what to make of it.
pub(super) struct Loaded {
    pub format: Format,
    pub source: String,
    /// In place of `source`, for WebAssembly.
    pub binary: Vec<u8>,
    pub provider: Provider,
}

impl Loaded {
    pub(super) fn text(format: Format, source: String) -> Self {
        Self { format, source, binary: Vec::new(), provider: Provider::Default }
    }

    pub(super) fn of_bytes(format: Format, bytes: Vec<u8>) -> Self {
        match format {
            Format::Wasm => Self { binary: bytes, ..Self::text(format, String::new()) },
            _ => Self::text(format, source::decode(&bytes).into_owned()),
        }
    }
}

#[derive(Default)]
pub struct Hooks {
    dispatcher: RefCell<JsValue>,
    has_sync: Cell<bool>,
    has_async: Cell<bool>,
    /// Whether this runtime is the one in which another's asynchronous hooks run.
    pub(super) is_hooks_thread: Cell<bool>,
}

impl Hooks {
    pub fn install(&self, dispatcher: JsValue, has_sync: bool, has_async: bool) {
        self.dispatcher.replace(dispatcher);
        self.has_sync.set(has_sync);
        self.has_async.set(has_async);
    }

    pub(super) fn apply_to_require(&self) -> bool {
        self.has_sync.get()
    }

    pub(super) fn apply_to_import(&self) -> bool {
        self.has_sync.get() || self.has_async.get()
    }

    /// Whether an import may have to wait for a hook.
    pub(super) fn may_defer(&self) -> bool {
        self.has_async.get()
    }
}

fn dispatch(method: &str, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let dispatcher = state(context).hooks.dispatcher.borrow().clone();
    call_method(&dispatcher, method, arguments, context)
}

fn object(entries: impl IntoIterator<Item = (&'static str, JsValue)>, context: &mut Context) -> JsValue {
    let object = JsObject::with_object_proto(context.intrinsics());
    for (name, value) in entries {
        define(&object, name, value);
    }
    object.into()
}

fn format_value(format: Option<Format>) -> JsValue {
    format.and_then(Format::name).map_or(JsValue::undefined(), text)
}

fn conditions_for(kind: &str, context: &mut Context) -> JsValue {
    array(state(context).resolver.conditions(kind).iter().map(|name| text(name)), context)
}

/// The conditions that the last hook has passed on in `details`, if it has.
fn conditions_in(details: &JsValue, context: &mut Context) -> JsResult<Option<Vec<String>>> {
    let given = get(details, "conditions", context)?;
    if given.is_undefined() {
        return Ok(None);
    }
    if !given.as_object().is_some_and(|list| list.is_array()) {
        return Err(invalid_arg_value("context.conditions", &given, "expected an array", context));
    }
    texts(&given, context).map(Some)
}

fn parse_url(url: &str, context: &mut Context) -> JsResult<Url> {
    Url::parse(url).map_err(|_| Failure::invalid_url(url).throw(context))
}

/// Reads what the load hooks gave for `url`. Where they give no source, the file has it.
pub(super) fn loaded(result: &JsValue, url: &Url, context: &mut Context) -> JsResult<Loaded> {
    let format = match get_text(result, "format", context)? {
        None => Format::JavaScript,
        Some(name) => {
            Format::from_name(&name).ok_or_else(|| Failure::unknown_format(&name, url).throw(context))?
        }
    };
    let source = get(result, "source", context)?;
    let given = match (source.as_string(), View::of(&source)) {
        _ if matches!(format, Format::Builtin | Format::Addon) => {
            return Ok(Loaded::text(format, String::new()));
        }
        (Some(source), _) => Loaded::text(format, source.to_std_string_lossy()),
        (_, Some(view)) => Loaded::of_bytes(format, view.read(<[u8]>::to_vec)),
        _ => {
            let path = file_path(url).map_err(|failure| failure.throw(context))?;
            let bytes = match format.without_types() {
                Format::CommonJs => source::read_required(&path, context)?.into_bytes(),
                _ => source::read_bytes(&path, context)?,
            };
            return Ok(Loaded::of_bytes(format, bytes));
        }
    };
    let is_async = get(result, "isFromAsyncHook", context)?.to_boolean();
    Ok(Loaded { provider: if is_async { Provider::AsyncHook } else { Provider::Hook }, ..given })
}
