//! Patterns of tokens, for [`super::export_names`].
//!
//! Each one passes the tokens that it matches. After `None` the place is of no use, unless [`attempt`] restores it.

use coil_compiler::{Token, TokenKind, Tokens};

/// Runs `pattern`, and stays in place if it does not match.
pub(super) fn attempt<'a, R>(
    tokens: &mut Tokens<'a>,
    pattern: impl FnOnce(&mut Tokens<'a>) -> Option<R>,
) -> Option<R> {
    let mut ahead = tokens.clone();
    pattern(&mut ahead).inspect(|_| *tokens = ahead)
}

/// The tokens that `texts` lists, with a space between each two.
pub(super) fn expect(tokens: &mut Tokens<'_>, texts: &str) -> Option<()> {
    texts.split(' ').all(|text| tokens.next().is_some_and(|token| token.is(text))).then_some(())
}

/// As [`expect`], for tokens that may be absent.
pub(super) fn eat(tokens: &mut Tokens<'_>, texts: &str) -> bool {
    attempt(tokens, |tokens| expect(tokens, texts)).is_some()
}

pub(super) fn word<'a>(tokens: &mut Tokens<'a>) -> Option<Token<'a>> {
    tokens.next().filter(|token| token.kind == TokenKind::Word)
}

pub(super) fn string<'a>(tokens: &mut Tokens<'a>) -> Option<Token<'a>> {
    tokens.next().filter(|token| token.kind == TokenKind::String)
}

/// `exports` or `module.exports`.
pub(super) fn exports(tokens: &mut Tokens<'_>) -> Option<()> {
    eat(tokens, "module .");
    expect(tokens, "exports")
}

/// The key of `.key` or `["key"]`.
pub(super) fn member<'a>(tokens: &mut Tokens<'a>) -> Option<Token<'a>> {
    if eat(tokens, ".") {
        return word(tokens);
    }
    expect(tokens, "[")?;
    let key = string(tokens)?;
    expect(tokens, "]").map(|()| key)
}

/// Node looks no further than the first `=`, so a comparison counts too.
pub(super) fn equals_sign(tokens: &mut Tokens<'_>) -> Option<()> {
    tokens.next().filter(|token| token.is("=") || token.is("==") || token.is("===")).map(drop)
}

/// The specifier of `require("specifier")`.
pub(super) fn require(tokens: &mut Tokens<'_>) -> Option<String> {
    expect(tokens, "require (")?;
    let specifier = string(tokens)?;
    expect(tokens, ")")?;
    specifier.value()
}

/// The name and the specifier of `name = require("specifier")`, perhaps with Babel's wrapper.
pub(super) fn required_variable(tokens: &mut Tokens<'_>) -> Option<(String, String)> {
    let name = word(tokens)?;
    expect(tokens, "=")?;
    eat(tokens, "_interopRequireWildcard (");
    let specifier = require(tokens)?;
    Some((name.value()?, specifier))
}

/// The name in `.defineProperty(exports, "name", {`, if it has a value, or a getter too simple to have effects.
pub(super) fn defined_name<'a>(tokens: &mut Tokens<'a>) -> Option<Token<'a>> {
    expect(tokens, ". defineProperty (")?;
    exports(tokens)?;
    expect(tokens, ",")?;
    let name = string(tokens)?;
    expect(tokens, ", {")?;
    eat(tokens, "enumerable : true ,");
    if !eat(tokens, "value :") {
        simple_getter(tokens)?;
        eat(tokens, ",");
        expect(tokens, "} )")?;
    }
    Some(name)
}

/// A property `get` whose function is just `return a`, `return a.b` or `return a["b"]`.
fn simple_getter(tokens: &mut Tokens<'_>) -> Option<()> {
    expect(tokens, "get")?;
    if eat(tokens, ": function") {
        attempt(tokens, word);
    }
    expect(tokens, "( ) { return")?;
    word(tokens)?;
    attempt(tokens, member);
    eat(tokens, ";");
    expect(tokens, "}")
}

/// The variable in `.keys(variable).forEach(function (key) {`, if that is what Babel and Rollup write for
/// `export *`: it skips `default`, and copies the rest.
pub(super) fn copied_variable(tokens: &mut Tokens<'_>) -> Option<String> {
    expect(tokens, ". keys (")?;
    let variable = word(tokens)?;
    expect(tokens, ") . forEach ( function (")?;
    word(tokens)?;
    expect(tokens, ") { if (")?;
    if attempt(tokens, |tokens| comparison(tokens, "!==", "default")).is_none() {
        comparison(tokens, "===", "default")?;
        expect(tokens, "||")?;
        comparison(tokens, "===", "__esModule")?;
    }
    // The brackets of `forEach`, of the function and of its `if` are open.
    let mut depth = 3;
    while depth > 1 {
        let token = tokens.next()?;
        if token.is("exports") {
            return variable.value();
        }
        depth += depth_change(token);
    }
    None
}

fn comparison(tokens: &mut Tokens<'_>, operator: &str, text: &str) -> Option<()> {
    word(tokens)?;
    expect(tokens, operator)?;
    (string(tokens)?.value()? == text).then_some(())
}

/// How many brackets `token` opens, less those that it closes. Node does not count square ones.
pub(super) fn depth_change(token: Token<'_>) -> i32 {
    let opens = token.is("(") || token.is("{") || token.starts_substitution();
    let closes = token.is(")") || token.is("}") || token.ends_substitution();
    i32::from(opens) - i32::from(closes)
}
