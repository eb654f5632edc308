//! Syntax errors have the message and the range that Node 24 gives.

use coil_compiler::Error;

use crate::script;

#[test]
fn messages_and_ranges() {
    // The range is what lies between the guillemets.
    for (marked, expected) in [
        ("a «b»", "Unexpected identifier 'b'"),
        ("a «'x'»", "Unexpected string"),
        ("{«»", "Unexpected end of input"),
        ("f(«a» b)", "missing ) after argument list"),
        ("«'abc»", "Invalid or unexpected token"),
        ("«/»abc", "Invalid regular expression: missing /"),
        ("let a; let «a»", "Identifier 'a' has already been declared"),
        ("{ var «a»; let a }", "Identifier 'a' has already been declared"),
        ("const «a»", "Missing initializer in const declaration"),
        ("x = {«a=1»}", "Invalid shorthand property initializer"),
        ("«1» = 2", "Invalid left-hand side in assignment"),
        ("a«.»#b", "Private field '#b' must be declared in an enclosing class"),
        ("a: { continue «a» }", "Illegal continue statement: 'a' does not denote an iteration statement"),
        ("«await» x", "await is only valid in async functions and the top level bodies of modules"),
        ("«import» x from 'y'", "Cannot use import statement outside a module"),
        ("«export» default 1", "Unexpected token 'export'"),
        ("a ?? b «||» c", "Unexpected token '||'"),
        ("function f(a, «a») { 'use strict' }", "Duplicate parameter name not allowed in this context"),
        ("function f() { return () => { «break» } }", "Illegal break statement"),
    ] {
        let (start, end) = (marked.find('«').unwrap(), marked.find('»').unwrap() - '«'.len_utf8());
        let error = Error::Syntax { message: expected.to_owned(), range: start as u32..end as u32 };
        assert_eq!(script(&marked.replace(['«', '»'], "")).unwrap_err(), error, "{marked}");
    }
}

#[test]
fn an_unfinished_template_may_have_any_escape() {
    assert!(matches!(script(r"f(`\u{fffffffffffffffff}"), Err(Error::Syntax { .. })));
}

#[test]
fn files_as_people_save_them_are_accepted() {
    for text in ["\u{FEFF}a", "#!/usr/bin/env node\r\na\r\n++b", "a\u{2028}b", "<!-- a b\n--> c d"] {
        assert!(script(text).is_ok(), "{text}");
    }
}
