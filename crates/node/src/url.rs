//! WHATWG URLs, form encoding and internationalised domain names.

use std::borrow::Cow;

use boa_engine::host::may_allocate;
use boa_engine::object::builtins::JsArray;
use coil_core::native::{Context, Exports, JsObject, JsResult, JsString};
use coil_loader::ESCAPED_IN_FILE_PATH;
use percent_encoding::{percent_decode_str, utf8_percent_encode};
use url::{Position, Url, form_urlencoded, quirks};

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("parse", ["input", "base"], parse);
    exports.function("update", ["href", "name", "value"], update);
    exports.function("origin", ["href"], |href: String| Url::parse(&href).ok().as_ref().map(quirks::origin));
    exports.function("parseForm", ["query"], parse_form);
    exports.function("serializeForm", ["pairs"], serialize_form);
    exports.function("percentDecode", ["text"], percent_decode);
    exports.function("encodeFilePath", ["path"], |path: String| {
        utf8_percent_encode(&path, ESCAPED_IN_FILE_PATH).to_string()
    });
    exports.function("domainToASCII", ["domain"], |domain: String| quirks::domain_to_ascii(&domain));
    exports.function("domainToUnicode", ["domain"], |domain: String| quirks::domain_to_unicode(&domain));
    exports
        .function("hostToASCII", ["host"], |host: String| idna::domain_to_ascii(&host).unwrap_or_default());
    exports.function("encodePunycode", ["text"], |text: String| idna::punycode::encode_str(&text));
    exports.function("decodePunycode", ["text"], |text: String| idna::punycode::decode_to_string(&text));
    Ok(())
}

/// In the order that `url/url.js` reads them.
fn parts(url: &Url) -> Vec<JsString> {
    use quirks::{hash, host, hostname, href, password, pathname, port, protocol, search, username};
    let getters: [fn(&Url) -> &str; 10] =
        [href, protocol, username, password, host, hostname, port, pathname, search, hash];
    getters.iter().map(|get| get(url).into()).collect()
}

fn parse(input: String, base: Option<String>) -> Option<Vec<JsString>> {
    // A byte may take three when escaped, and the result has the text twice.
    may_allocate(6 * input.len()).then_some(())?;
    let base = base.as_deref().map(Url::parse).transpose().ok()?;
    // Before the host of a web URL the standard skips any number of slashes, and the crate only two.
    let has_web_base = base.as_ref().is_some_and(|base| base.is_special() && base.scheme() != "file");
    let after_slashes = input.trim_start_matches(['/', '\\']);
    let start = if has_web_base { (input.len() - after_slashes.len()).saturating_sub(2) } else { 0 };
    Url::options()
        .base_url(base.as_ref())
        .parse(&input[start..])
        .ok()
        .map(keep_last_space)
        .as_ref()
        .map(parts)
}

/// The standard escapes a space at the end of an opaque path, which would be lost with the query or fragment.
fn keep_last_space(url: Url) -> Url {
    let before = url[..Position::AfterPath].strip_suffix(' ');
    let escaped = before.and_then(|it| Url::parse(&format!("{it}%20{}", &url[Position::AfterPath..])).ok());
    escaped.unwrap_or(url)
}

/// The standard has a setter ignore a value that it cannot use.
fn update(href: String, name: String, value: String) -> Option<Vec<JsString>> {
    let url = &mut Url::parse(&href).ok()?;
    match name.as_str() {
        "protocol" => _ = quirks::set_protocol(url, &value),
        "username" => _ = quirks::set_username(url, &value),
        "password" => _ = quirks::set_password(url, &value),
        "host" => _ = quirks::set_host(url, &value),
        "hostname" => _ = quirks::set_hostname(url, &value),
        "port" => _ = quirks::set_port(url, &value),
        "pathname" => set_pathname(url, &value),
        "search" => quirks::set_search(url, &value),
        "hash" => quirks::set_hash(url, &value),
        _ => return None,
    }
    Some(parts(url))
}

/// In a URL without a host, a path that starts with two slashes must not read back as one.
fn set_pathname(url: &mut Url, path: &str) {
    quirks::set_pathname(url, path);
    if !url.is_special()
        && !url.has_host()
        && url.path().starts_with("//")
        && let Ok(guarded) = Url::parse(&format!("{}:/.{}", url.scheme(), &url[Position::BeforePath..]))
    {
        *url = guarded;
    }
}

/// The pairs go straight to the heap, where the memory limit sees them.
fn parse_form(query: String, context: &mut Context) -> JsResult<JsObject> {
    let pairs = JsArray::from_iter([], context);
    for (name, value) in form_urlencoded::parse(query.as_bytes()) {
        context.poll_interrupt()?;
        let pair = JsArray::from_iter([name, value].map(|text| JsString::from(&*text).into()), context);
        pairs.push(pair, context)?;
    }
    Ok(pairs.into())
}

fn serialize_form(pairs: Vec<Vec<String>>) -> String {
    let pairs = pairs.iter().filter_map(|pair| pair.first().zip(pair.get(1)));
    form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
}

/// A malformed escape stays as it is, and bytes that are not UTF-8 become U+FFFD.
fn percent_decode(text: JsString) -> JsString {
    match percent_decode_str(&text.to_std_string_lossy()).decode_utf8_lossy() {
        Cow::Borrowed(_) => text,
        Cow::Owned(decoded) => decoded.into(),
    }
}
