//! The format of `.env` files.

use std::collections::BTreeMap;

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// The variables that `content` sets, ordered by name. The last value of a name wins, and a line
/// that sets nothing is skipped.
pub fn parse(content: &str) -> Vec<(String, String)> {
    let content = content.trim_start_matches('\u{feff}').replace('\r', "");
    let mut variables = BTreeMap::new();
    let mut rest = content.as_str();
    while !rest.is_empty() {
        let (line, next) = split_line(rest);
        let Some((name, _)) = line.split_once('=').filter(|_| !line.trim_start().starts_with('#')) else {
            rest = next;
            continue;
        };
        let (value, next) = read_value(&rest[name.len() + 1..]);
        let name = name.trim();
        let name = name.strip_prefix("export ").unwrap_or(name).trim_start();
        if !name.is_empty() {
            variables.insert(name.to_owned(), value);
        }
        rest = next;
    }
    variables.into_iter().collect()
}

fn split_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

/// The value at the start of `text`, and the lines after it. A quoted value may span lines.
fn read_value(text: &str) -> (String, &str) {
    let text = text.trim_start_matches([' ', '\t']);
    let (line, next) = split_line(text);
    let Some(quote) = text.chars().next().filter(|first| QUOTES.contains(first)) else {
        return (line.split('#').next().unwrap_or_default().trim().to_owned(), next);
    };
    match text[1..].split_once(quote) {
        Some((value, after)) if quote == '"' => (value.replace("\\n", "\n"), split_line(after).1),
        Some((value, after)) => (value.to_owned(), split_line(after).1),
        None => (line.to_owned(), next),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::parse;

    #[test]
    fn a_byte_order_mark_and_crlf_change_nothing() {
        let expected = [("A".to_owned(), "1".to_owned()), ("B".to_owned(), "x\ny".to_owned())];
        assert_eq!(parse("\u{feff}A=1 # one\r\n# C=3\r\nexport B='x\r\ny'\r\n"), expected);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_quoted_value_comes_back_whatever_follows(value in "[a=#\"é \n]{0,12}", noise in "[a=#\"'`é \n]{0,30}") {
            let variables = parse(&format!("KEY = '{value}' # note\n{noise}"));
            prop_assert!(variables.contains(&("KEY".to_owned(), value)));
        }
    }
}
