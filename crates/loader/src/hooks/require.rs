//! The hooks of a `require`, and the steps at the end of their chains.

use std::path::Path;

use boa_engine::{Context, JsArgs, JsResult, JsString, JsValue, NativeFunction};
use coil_core::native::ContextExt;
use url::Url;

use super::super::commonjs::{self, Resolution};
use super::super::format::Format;
use super::super::resolve::file_url;
use super::super::values::{function, get, get_text, string_argument, text};
use super::super::{builtin_name, source, state};
use super::{Loaded, conditions_for, conditions_in, dispatch, format_value, loaded, object, parse_url};

/// Hooks speak in URLs, and `require` in file names.
fn url_of_filename(filename: &str) -> String {
    match (builtin_name(filename), file_url(Path::new(filename))) {
        (Some(name), _) => format!("node:{name}"),
        (None, Ok(url)) => url.into(),
        (None, Err(_)) => filename.to_owned(),
    }
}

pub(crate) fn filename_of_url(url: &str) -> String {
    let path =
        Url::parse(url).ok().filter(|url| url.scheme() == "file").and_then(|url| url.to_file_path().ok());
    path.map_or_else(|| url.to_owned(), |path| path.to_string_lossy().into_owned())
}

fn run(
    step: &str,
    subject: &str,
    first_detail: (&'static str, JsValue),
    by_default: NativeFunction,
    context: &mut Context,
) -> JsResult<JsValue> {
    let conditions = conditions_for("require", context);
    let details = object(
        [first_detail, ("importAttributes", JsValue::undefined()), ("conditions", conditions)],
        context,
    );
    let arguments = [text(step), text(subject), details, function(step, 2, by_default, context).into()];
    dispatch("forRequire", &arguments, context)
}

pub(crate) fn resolve_require(
    request: &JsString,
    parent: &JsValue,
    is_main: bool,
    options: &JsValue,
    context: &mut Context,
) -> JsResult<Resolution> {
    let parent_url = get_text(parent, "filename", context)?
        .map_or(JsValue::undefined(), |name| text(&url_of_filename(&name)));
    let by_default = NativeFunction::from_copy_closure_with_captures(
        move |_, arguments, (parent, options), context| {
            let request =
                filename_of_url(&arguments.get_or_undefined(0).to_string(context)?.to_std_string_lossy());
            let modules = state(context);
            let conditions = conditions_in(arguments.get_or_undefined(1), context)?;
            let outer = modules.resolver.hook_conditions.replace(conditions);
            let filename =
                commonjs::ask_filename(&JsString::from(&*request), parent, is_main, options, context);
            modules.resolver.hook_conditions.replace(outer);
            let url = url_of_filename(&filename?.to_std_string_lossy());
            Ok(object([("url", text(&url))], context))
        },
        (parent.clone(), options.clone()),
    );
    let result =
        run("resolve", &request.to_std_string_lossy(), ("parentURL", parent_url), by_default, context)?;
    let url = get_text(&result, "url", context)?.unwrap_or_default();
    Ok(Resolution {
        filename: filename_of_url(&url).as_str().into(),
        format: get_text(&result, "format", context)?,
        url: Some(url),
    })
}

/// What the load hooks make of a module. `known` is its format, unless a resolve hook has suggested another.
pub(crate) fn load_require(
    resolution: &Resolution,
    known: Option<Format>,
    context: &mut Context,
) -> JsResult<Loaded> {
    let by_default = NativeFunction::from_fn_ptr(|_, arguments, context| {
        let filename = filename_of_url(&string_argument(arguments, 0, "url", context)?.to_std_string_lossy());
        if builtin_name(&filename).is_some() {
            return Ok(object([("source", JsValue::null()), ("format", text("builtin"))], context));
        }
        let source = text(&source::read_required(&context.process().cwd().join(filename), context)?);
        Ok(object(
            [("source", source), ("format", get(arguments.get_or_undefined(1), "format", context)?)],
            context,
        ))
    });
    let url =
        resolution.url.clone().unwrap_or_else(|| url_of_filename(&resolution.filename.to_std_string_lossy()));
    let format = resolution.format.as_deref().map_or_else(|| format_value(known), text);
    let result = run("load", &url, ("format", format), by_default, context)?;
    // A resolve hook's hint may be any word, and one that no load hook has replaced means nothing.
    if let Some(hint) = get_text(&result, "format", context)?.filter(|name| Format::from_name(name).is_none())
        && resolution.format.as_ref() == Some(&hint)
    {
        let plain = [("source", get(&result, "source", context)?), ("format", format_value(known))];
        return loaded(&object(plain, context), &parse_url(&url, context)?, context);
    }
    loaded(&result, &parse_url(&url, context)?, context)
}
