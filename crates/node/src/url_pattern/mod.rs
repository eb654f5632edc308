//! `native:url_pattern`: the `urlpattern` crate turns patterns into regular expressions, which the engine then runs.

mod expression;
mod parse;

use std::panic::catch_unwind;

use coil_core::native::{Context, Exports, FromArg, JsObject, JsResult, JsValue, property};
use url::{ParseError, Url};
use urlpattern::UrlPattern;
use urlpattern::component::Component;
use urlpattern::quirks::{self, MatchInput, StringOrInit};

use expression::Expression;

pub(super) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("compile", ["input", "baseURL", "ignoreCase"], compile);
    exports.function("componentsOf", ["input", "baseURL"], components_of);
    Ok(())
}

/// A string, or an object with a string for some of the components.
struct Input(StringOrInit<'static>);

impl FromArg for Input {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        if let Some(text) = value.as_string() {
            return Ok(Self(StringOrInit::String(text.to_std_string_lossy().into())));
        }
        let fields = JsObject::from_arg(value, name, context)?;
        let mut field = |name| property(&fields, name, context);
        Ok(Self(StringOrInit::Init(quirks::UrlPatternInit {
            protocol: field("protocol")?,
            username: field("username")?,
            password: field("password")?,
            hostname: field("hostname")?,
            port: field("port")?,
            pathname: field("pathname")?,
            search: field("search")?,
            hash: field("hash")?,
            base_url: field("baseURL")?,
        })))
    }
}

/// The normal text of a component's pattern, its expression and flags, and the names of its groups.
type Compiled = (String, (String, String), Vec<String>);

/// Whether the pattern has a regular expression of its own, and its components. `None` if it is malformed.
fn compile(Input(input): Input, base: Option<String>, ignore_case: bool) -> Option<(bool, Vec<Compiled>)> {
    // A `]` with no `[` in a host name takes a counter of the crate's below zero. That is harmless,
    // except in a host's build that checks for overflow.
    let pattern = catch_unwind(|| parse::parse(input, base.as_deref(), ignore_case)).ok()??;
    let has_regexp_groups = pattern.has_regexp_groups();
    let UrlPattern { protocol, username, password, hostname, port, pathname, search, hash } = pattern;
    let compiled = [protocol, username, password, hostname, port, pathname, search, hash].into_iter().map(
        |Component { pattern_string, regexp, group_name_list, .. }| {
            regexp.ok().map(|Expression { source, flags }| (pattern_string, (source, flags), group_name_list))
        },
    );
    Some((has_regexp_groups, compiled.collect::<Option<_>>()?))
}

/// What a pattern's components are matched against. `None` if the input is no URL.
fn components_of(Input(input): Input, base: Option<String>) -> Option<Vec<String>> {
    // The standard refuses a relative URL without a base, such as a request's. Node matches it, with no protocol.
    let lacks_base = base.is_none()
        && matches!(&input, StringOrInit::String(text) if Url::parse(text) == Err(ParseError::RelativeUrlWithoutBase));
    let base = if lacks_base { Some("none://") } else { base.as_deref() };
    let (input, _) = quirks::process_match_input(input, base).ok()??;
    let MatchInput { protocol, username, password, hostname, port, pathname, search, hash } =
        quirks::parse_match_input(input)?;
    let protocol = if lacks_base { String::new() } else { protocol };
    Some(vec![protocol, username, password, hostname, port, pathname, search, hash])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const TEXT: &str = r"(http://|a:|a://)?([\[\]{}()*?+:/.\\#@%é \ta0]|:x|\.\.){0,10}";

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn expressions_are_ascii(text in TEXT, base in prop::option::of("(http|a)://h/[a+(/]{0,4}")) {
            if let Some(pattern) = parse::parse(StringOrInit::String(text.into()), base.as_deref(), false) {
                prop_assert!(pattern.pathname.regexp.is_ok_and(|expression| expression.source.is_ascii()));
            }
        }

        #[test]
        fn components_are_ascii(protocol in "(http|a|)", text in TEXT) {
            let (protocol, text) = (Some(protocol), Some(text));
            let fields = quirks::UrlPatternInit { protocol, pathname: text.clone(), hash: text, ..Default::default() };
            let components = components_of(Input(StringOrInit::Init(fields)), None);
            prop_assert!(components.is_some_and(|components| components.concat().is_ascii()));
        }
    }
}
