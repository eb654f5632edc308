//! Parses a pattern with the `urlpattern` crate, and corrects it where it departs from Node.

use url::Url;
use urlpattern::component::Component;
use urlpattern::quirks::{self, StringOrInit};
use urlpattern::{RegexSyntax, UrlPattern, UrlPatternInit, UrlPatternOptions};

use super::Expression;

const SPECIAL_SCHEMES: [&str; 6] = ["http", "https", "ws", "wss", "ftp", "file"];
/// The crate takes this group for a wildcard, so it is given one that means the same.
const LAZY_GROUP: &str = "(.+?)";
const LAZY_GROUP_STAND_IN: &str = "(.+?(?:))";

/// `None` if the pattern is malformed.
pub(super) fn parse(
    input: StringOrInit<'_>,
    base: Option<&str>,
    ignore_case: bool,
) -> Option<UrlPattern<Expression>> {
    let mut init = match input {
        // `quirks` would match the protocol of a string with the `regex` crate.
        StringOrInit::String(text) => {
            let base = base.map(Url::parse).transpose().ok()?;
            UrlPatternInit::parse_constructor_string::<Expression>(&text, base).ok()?
        }
        fields => quirks::process_construct_pattern_input(fields, base).ok()?,
    };
    if let (Some(path), Some(base)) = (&mut init.pathname, &init.base_url) {
        resolve(path, base);
    }
    let UrlPatternInit { protocol, username, password, port, pathname, search, hash, .. } = &mut init;
    for text in [protocol, username, password, port, pathname, search, hash].into_iter().flatten() {
        *text = text.replace(LAZY_GROUP, LAZY_GROUP_STAND_IN);
    }
    let path = init.pathname.clone();
    let options = UrlPatternOptions { regex_syntax: RegexSyntax::EcmaScript, ignore_case };
    let mut pattern = UrlPattern::parse(init, options.clone()).ok()?;
    if let Some(path) = path
        && !SPECIAL_SCHEMES.iter().any(|scheme| pattern.protocol.matcher.matches(scheme).is_some())
    {
        pattern.pathname = opaque_path(&path, options)?;
    }
    let UrlPattern { protocol, username, password, port, pathname, search, hash, .. } = &mut pattern;
    for component in [protocol, username, password, port, pathname, search, hash] {
        component.pattern_string = component.pattern_string.replace(LAZY_GROUP_STAND_IN, LAZY_GROUP);
    }
    Some(pattern)
}

/// Puts the base's folder before a relative path. The crate would read a `+` or `(` in the folder as syntax.
fn resolve(path: &mut String, base: &Url) {
    if !base.cannot_be_a_base() && !["/", "\\/", "{/"].iter().any(|root| path.starts_with(root)) {
        let folder = base.path().trim_end_matches(|character| character != '/');
        let escaped = folder
            .chars()
            .flat_map(|character| ["+*?:{}()\\".contains(character).then_some('\\'), Some(character)]);
        path.insert_str(0, &escaped.flatten().collect::<String>());
    }
}

/// The path under a scheme such as `data` or `app`, where a slash is plain text. The crate would turn the
/// one in `*/png` into `%2F`, and split `/:name` into segments, so it is shown control characters in their place.
fn opaque_path(path: &str, options: UrlPatternOptions) -> Option<Component<Expression>> {
    const SLASH: &str = "\x01\x1f\x02";
    const ENCODED_SLASH: &str = "%01%1F%02";
    let (protocol, pathname) = (Some("data".into()), Some(path.replace('/', SLASH)));
    let init = UrlPatternInit { protocol, pathname, ..Default::default() };
    let mut component = UrlPattern::<Expression>::parse(init, options).ok()?.pathname;
    for text in [&mut component.pattern_string, &mut component.regexp.as_mut().ok()?.source] {
        *text = text.replace(ENCODED_SLASH, "/").replace(SLASH, "/");
    }
    Some(component)
}
