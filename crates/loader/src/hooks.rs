//! The loader's side of `module.registerHooks` and `module.register`. `module/hooks.js` chains the hooks.

use std::cell::{Cell, RefCell};
use std::path::Path;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction};
use coil_core::native::{ContextExt, View, buffer_of};
use url::Url;

use super::esm::{self, Request, Resolved};
use super::failure::Failure;
use super::format::Format;
use super::resolve::{file_path, file_url};
use super::values::{
    array, call_method, define, function, get, get_text, keys, string_argument, text, texts,
};
use super::{builtin_name, commonjs, source, state};

/// A module's source, and what to make of it.
pub(super) struct Loaded {
    pub format: Format,
    pub source: String,
    /// In place of `source`, for WebAssembly.
    pub binary: Vec<u8>,
}

impl Loaded {
    pub(super) fn text(format: Format, source: String) -> Self {
        Self { format, source, binary: Vec::new() }
    }

    pub(super) fn wasm(binary: Vec<u8>) -> Self {
        Self { format: Format::Wasm, source: String::new(), binary }
    }
}

#[derive(Default)]
pub struct Hooks {
    dispatcher: RefCell<JsValue>,
    has_sync: Cell<bool>,
    has_async: Cell<bool>,
}

impl Hooks {
    pub fn install(&self, dispatcher: JsValue, has_sync: bool, has_async: bool) {
        self.dispatcher.replace(dispatcher);
        self.has_sync.set(has_sync);
        self.has_async.set(has_async);
    }

    pub(super) fn has_dispatcher(&self) -> bool {
        self.dispatcher.borrow().is_object()
    }

    pub(super) fn apply_to_require(&self) -> bool {
        self.has_sync.get()
    }

    pub(super) fn apply_to_import(&self, may_wait: bool) -> bool {
        self.has_sync.get() || (may_wait && self.has_async.get())
    }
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

/// Runs one step's chain. The result is a promise only if `may_wait`.
fn run(
    step: &str,
    subject: &str,
    details: JsValue,
    by_default: NativeFunction,
    may_wait: bool,
    context: &mut Context,
) -> JsResult<JsValue> {
    let dispatcher = state(context).hooks.dispatcher.borrow().clone();
    let arguments = [text(step), text(subject), details, function(step, 2, by_default, context).into()];
    call_method(&dispatcher, if may_wait { "runForImport" } else { "run" }, &arguments, context)
}

fn details_for(
    kind: &str,
    attributes: &[(String, String)],
    extra: (&'static str, JsValue),
    context: &mut Context,
) -> JsValue {
    let conditions = array(state(context).resolver.conditions(kind).iter().map(|name| text(name)), context);
    let import_attributes = JsObject::with_null_proto();
    for (name, value) in attributes {
        define(&import_attributes, name, text(value));
    }
    object([extra, ("conditions", conditions), ("importAttributes", import_attributes.into())], context)
}

fn attributes_in(holder: &JsValue, context: &mut Context) -> JsResult<Option<Vec<(String, String)>>> {
    let given = get(holder, "importAttributes", context)?;
    let mut attributes = Vec::new();
    for name in keys(&given, context)?.iter().map(JsString::to_std_string_lossy) {
        attributes.extend(get_text(&given, &name, context)?.map(|value| (name, value)));
    }
    Ok(given.is_object().then_some(attributes))
}

fn parse_url(url: &str, context: &mut Context) -> JsResult<Url> {
    Url::parse(url)
        .map_err(|_| Failure::type_error("ERR_INVALID_URL", "Invalid URL").with("input", url).throw(context))
}

/// Starts the resolve hooks for an `import`. [`resolved`] reads their result.
pub(super) fn resolve_import(request: &Request, may_wait: bool, context: &mut Context) -> JsResult<JsValue> {
    let parent = request.parent.as_ref().map_or(JsValue::undefined(), |url| text(url.as_str()));
    let details = details_for("import", &request.attributes, ("parentURL", parent), context);
    let by_default = NativeFunction::from_fn_ptr(|_, arguments, context| {
        let specifier = arguments.get_or_undefined(0).to_string(context)?.to_std_string_lossy();
        let details = arguments.get_or_undefined(1);
        let parent =
            get_text(details, "parentURL", context)?.map(|url| parse_url(&url, context)).transpose()?;
        let conditions = texts(&get(details, "conditions", context)?, context)?;
        let url = esm::resolve(&specifier, parent.as_ref(), &conditions, true, context)?;
        let format = esm::format_of(&url, context).ok();
        Ok(object([("url", text(url.as_str())), ("format", format_value(format))], context))
    });
    run("resolve", &request.specifier, details, by_default, may_wait, context)
}

pub(super) fn resolved(result: &JsValue, request: &Request, context: &mut Context) -> JsResult<Resolved> {
    Ok(Resolved {
        url: parse_url(&get_text(result, "url", context)?.unwrap_or_default(), context)?,
        format: get_text(result, "format", context)?,
        attributes: attributes_in(result, context)?.unwrap_or_else(|| request.attributes.clone()),
    })
}

/// Starts the load hooks for an `import`. [`loaded`] reads their result.
pub(super) fn load_import(resolved: &Resolved, may_wait: bool, context: &mut Context) -> JsResult<JsValue> {
    let format = resolved.format.as_deref().map_or(JsValue::undefined(), text);
    let details = details_for("import", &resolved.attributes, ("format", format), context);
    let by_default = NativeFunction::from_fn_ptr(|_, arguments, context| {
        let url = parse_url(&string_argument(arguments, 0, "url", context)?.to_std_string_lossy(), context)?;
        let details = arguments.get_or_undefined(1);
        let attributes = attributes_in(details, context)?.unwrap_or_default();
        let resolved = Resolved { url, format: get_text(details, "format", context)?, attributes };
        let Loaded { format, source, binary } = esm::fetch(&resolved, context)?;
        let format = if format == Format::JavaScript { esm::detect_format(&source) } else { format };
        let source = match format {
            Format::Builtin => JsValue::null(),
            Format::Wasm => buffer_of(binary, context)?.into(),
            _ => text(&source),
        };
        Ok(object(
            [
                ("format", format_value(Some(format))),
                ("responseURL", text(resolved.url.as_str())),
                ("source", source),
            ],
            context,
        ))
    });
    run("load", resolved.url.as_str(), details, by_default, may_wait, context)
}

pub(super) fn loaded(result: &JsValue, url: &Url, context: &mut Context) -> JsResult<Loaded> {
    let format = match get_text(result, "format", context)? {
        None => Format::JavaScript,
        Some(name) => {
            Format::from_name(&name).ok_or_else(|| Failure::unknown_format(&name, url).throw(context))?
        }
    };
    if format == Format::Wasm {
        return Ok(Loaded::wasm(match View::of(&get(result, "source", context)?) {
            Some(view) => view.read(<[u8]>::to_vec),
            None => source::read_bytes(&file_path(url).map_err(|failure| failure.throw(context))?, context)?,
        }));
    }
    let source = match get_text(result, "source", context)? {
        Some(source) => source,
        None if matches!(format, Format::Builtin | Format::Addon) => String::new(),
        None => source::read(&file_path(url).map_err(|failure| failure.throw(context))?, context)?,
    };
    Ok(Loaded::text(format, source))
}

/// Hooks speak in URLs, and `require` in file names.
fn url_of_filename(filename: &str) -> String {
    match (builtin_name(filename), file_url(Path::new(filename))) {
        (Some(name), _) => format!("node:{name}"),
        (None, Ok(url)) => url.into(),
        (None, Err(_)) => filename.to_owned(),
    }
}

fn filename_of_url(url: &str) -> String {
    let path =
        Url::parse(url).ok().filter(|url| url.scheme() == "file").and_then(|url| url.to_file_path().ok());
    path.map_or_else(|| url.to_owned(), |path| path.to_string_lossy().into_owned())
}

pub(super) fn resolve_require(
    request: &JsString,
    parent: &JsValue,
    is_main: bool,
    options: &JsValue,
    context: &mut Context,
) -> JsResult<(JsString, Option<Format>)> {
    let parent_url = get_text(parent, "filename", context)?
        .map_or(JsValue::undefined(), |name| text(&url_of_filename(&name)));
    let details = details_for("require", &[], ("parentURL", parent_url), context);
    let by_default = NativeFunction::from_copy_closure_with_captures(
        move |_, arguments, (parent, options), context| {
            let request =
                filename_of_url(&arguments.get_or_undefined(0).to_string(context)?.to_std_string_lossy());
            let arguments = [text(&request), parent.clone(), is_main.into(), options.clone()];
            let filename = call_method(&commonjs::class(context)?, "_resolveFilename", &arguments, context)?;
            let url = url_of_filename(&filename.to_string(context)?.to_std_string_lossy());
            Ok(object([("url", text(&url))], context))
        },
        (parent.clone(), options.clone()),
    );
    let result = run("resolve", &request.to_std_string_lossy(), details, by_default, false, context)?;
    let filename = filename_of_url(&get_text(&result, "url", context)?.unwrap_or_default());
    Ok((
        filename.as_str().into(),
        get_text(&result, "format", context)?.and_then(|name| Format::from_name(&name)),
    ))
}

/// What the load hooks make of `filename`, or `None` if they leave it to the usual loader.
pub(super) fn load_require(
    filename: &str,
    format: Option<Format>,
    context: &mut Context,
) -> JsResult<Option<Loaded>> {
    let details = details_for("require", &[], ("format", format_value(format)), context);
    let by_default = NativeFunction::from_fn_ptr(|_, arguments, context| {
        let filename = filename_of_url(&string_argument(arguments, 0, "url", context)?.to_std_string_lossy());
        if builtin_name(&filename).is_some() {
            return Ok(object(
                [("format", format_value(Some(Format::Builtin))), ("source", JsValue::null())],
                context,
            ));
        }
        let path = context.process().cwd().join(filename);
        let format = match get(arguments.get_or_undefined(1), "format", context)? {
            given if given.is_string() => given,
            _ => format_value(
                Format::of_file(&path, &state(context).resolver).map_err(|failure| failure.throw(context))?,
            ),
        };
        let source = text(&source::read(&path, context)?);
        Ok(object([("format", format), ("source", source)], context))
    });
    let url = url_of_filename(filename);
    let result = run("load", &url, details, by_default, false, context)?;
    let loaded = loaded(&result, &parse_url(&url, context)?, context)?;
    Ok(Some(loaded).filter(|loaded| !matches!(loaded.format, Format::Builtin | Format::Addon | Format::Wasm)))
}
