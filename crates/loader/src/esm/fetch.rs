//! What `import` does when no hook intervenes: resolve a specifier to a URL, and read what is there.

use boa_engine::{Context, JsResult};
use coil_core::native::ContextExt;
use percent_encoding::percent_decode_str;
use url::Url;

use super::super::failure::Failure;
use super::super::format::Format;
use super::super::hooks::Loaded;
use super::super::host::{self, HostModule};
use super::super::resolve::{file_path, file_url};
use super::super::{builtin_name, source, state};
use super::Resolved;

/// The URL of `specifier` in `parent`, or in the working directory. With `must_exist`, a missing file is an error.
pub(crate) fn resolve(
    specifier: &str,
    parent: Option<&Url>,
    conditions: &[String],
    must_exist: bool,
    context: &mut Context,
) -> JsResult<Url> {
    let modules = state(context);
    if let Some(url) = modules.host.url_of(specifier) {
        return Ok(url);
    }
    let prefixed = builtin_name(specifier).map(|name| format!("node:{name}"));
    let cwd = context.process().cwd().join("");
    let lookup = || {
        let parent =
            parent.filter(|url| host::name_of(url).is_none()).cloned().map_or_else(|| file_url(&cwd), Ok)?;
        let with_hint = |failure| modules.resolver.with_hint(failure, specifier, &parent);
        let located = modules.resolver.locate(prefixed.as_deref().unwrap_or(specifier), &parent, conditions);
        let url = located.map_err(with_hint)?;
        modules.resolver.confirm(url.clone(), &parent).or_else(|failure| {
            // A module that has loaded outlives its file.
            let is_excused = failure.is_absence() && (!must_exist || modules.esm.has(&url));
            if is_excused { Ok(url) } else { Err(with_hint(failure)) }
        })
    };
    let outcome: Result<Url, Failure> = lookup();
    modules.resolver.warnings.emit(context)?;
    outcome.map_err(|failure| failure.throw(context))
}

/// The format that a URL implies.
pub(crate) fn format_of(url: &Url, context: &mut Context) -> Result<Format, Failure> {
    match url.scheme() {
        "node" => builtin_name(url.as_str())
            .map(|_| Format::Builtin)
            .ok_or_else(|| Failure::unknown_builtin(url.as_str())),
        "file" => {
            let path = file_path(url)?;
            Format::of_file(&path, &state(context).resolver)?.ok_or_else(|| {
                let extension = path.extension().unwrap_or_default().display();
                let message = format!("Unknown file extension \".{extension}\" for {}", path.display());
                Failure::type_error("ERR_UNKNOWN_FILE_EXTENSION", message)
            })
        }
        "data" => {
            match url.path().split([';', ',']).next().unwrap_or_default().trim().to_ascii_lowercase().as_str()
            {
                "text/javascript" | "application/javascript" => Ok(Format::Module),
                "application/json" => Ok(Format::Json),
                "application/wasm" => Ok(Format::Wasm),
                other => Err(Failure::unknown_format(other, url)),
            }
        }
        _ => Err(unsupported_scheme(url)),
    }
}

fn unsupported_scheme(url: &Url) -> Failure {
    let schemes =
        if matches!(url.scheme(), "http" | "https") { "file and data" } else { "file, data, and node" };
    let message = format!(
        "Only URLs with a scheme in: {schemes} are supported by the default ESM loader. \
         Received protocol '{}:'",
        url.scheme()
    );
    Failure::error("ERR_UNSUPPORTED_ESM_URL_SCHEME", message)
}

pub(crate) fn fetch(resolved: &Resolved, context: &mut Context) -> JsResult<Loaded> {
    let url = &resolved.url;
    match host::name_of(url).and_then(|name| state(context).host.get(&name)) {
        Some(HostModule::Source(source)) => {
            return Ok(Loaded::text(Format::JavaScript, source.to_string()));
        }
        Some(HostModule::Exports(_) | HostModule::Builtin(_)) => {
            return Ok(Loaded::text(Format::Builtin, String::new()));
        }
        None => {}
    }
    let (format, bytes) = fetch_bytes(resolved, context)?;
    Ok(Loaded::of_bytes(format, bytes))
}

/// As [`fetch`], for a module that is not the host's, and without decoding it.
pub(crate) fn fetch_bytes(resolved: &Resolved, context: &mut Context) -> JsResult<(Format, Vec<u8>)> {
    let url = &resolved.url;
    if let Some((name, value)) = resolved.attributes.iter().find(|(name, _)| name != "type") {
        return Err(unsupported_attribute(name, value, url).throw(context));
    }
    let suggested = resolved.format.as_deref().and_then(Format::from_name);
    let format =
        suggested.map_or_else(|| format_of(url, context), Ok).map_err(|failure| failure.throw(context))?;
    check_type(resolved, format).map_err(|failure| failure.throw(context))?;
    let bytes = match (format, url.scheme()) {
        (Format::Builtin | Format::Addon, _) => Vec::new(),
        (_, "data") => data_of(url).ok_or_else(|| Failure::invalid_url(url).throw(context))?,
        (_, "file") => {
            source::read_bytes(&file_path(url).map_err(|failure| failure.throw(context))?, context)?
        }
        _ => return Err(unsupported_scheme(url).throw(context)),
    };
    Ok((format, bytes))
}

fn data_of(url: &Url) -> Option<Vec<u8>> {
    let (media_type, body) = url[url::Position::BeforePath..url::Position::AfterQuery].split_once(',')?;
    let mut bytes: Vec<u8> = percent_decode_str(body).collect();
    if media_type.ends_with(";base64") {
        bytes = base64_simd::forgiving_decode_to_vec(&bytes).ok()?;
    }
    Some(bytes)
}

fn unsupported_attribute(name: &str, value: &str, url: &Url) -> Failure {
    let message = format!("Import attribute \"{name}\" with value \"{value}\" is not supported in {url}");
    Failure::type_error("ERR_IMPORT_ATTRIBUTE_UNSUPPORTED", message)
}

fn check_type(Resolved { url, attributes, .. }: &Resolved, format: Format) -> Result<(), Failure> {
    if let Some((name, value)) = attributes.iter().find(|(_, value)| value != "json") {
        return Err(unsupported_attribute(name, value, url));
    }
    match (format == Format::Json, attributes.is_empty()) {
        (true, true) => Err(Failure::type_error(
            "ERR_IMPORT_ATTRIBUTE_MISSING",
            format!("Module \"{url}\" needs an import attribute of \"type: json\""),
        )),
        (false, false) => Err(Failure::type_error(
            "ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE",
            format!("Module \"{url}\" is not of type \"json\""),
        )),
        _ => Ok(()),
    }
}
