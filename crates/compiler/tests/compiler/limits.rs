//! Large and deep programs compile, or are refused, on a small stack.

use coil_compiler::{Error, compile_script};

use crate::{script, verify_all};

fn compile(text: String) -> Result<(), Error> {
    let thread = std::thread::Builder::new().stack_size(128 * 1024);
    thread.spawn(move || verify_all(script(&text)?)).unwrap().join().unwrap()
}

const NESTS: [(&str, &str); 15] = [
    ("(", ")"),
    ("[1,2,", "]"),
    ("({a:1,b:", "})"),
    ("{let a;()=>a;", "}"),
    ("f(1,", ")"),
    ("`a${", "}`"),
    ("a=>", ""),
    ("(a=", ")=>1"),
    ("(function(){", "})()"),
    ("function f(){", "}"),
    ("(class{a=", "})"),
    ("try{", "}finally{}"),
    ("for(a of b)", ""),
    ("new ", ""),
    ("[", "]=b"),
];

fn nest((open, close): (&str, &str), depth: usize) -> String {
    format!("{}a{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn deep_nesting_compiles() {
    for pair in NESTS {
        assert_eq!(compile(nest(pair, 5_000)), Ok(()), "{pair:?}");
    }
}

#[test]
fn deeper_nesting_is_refused() {
    let too_large = Err(Error::TooLarge { message: "Maximum call stack size exceeded" });
    for pair in NESTS.into_iter().chain([("!", ""), ("a**", ""), ("", ".a"), ("", "+a"), ("", "()")]) {
        assert_eq!(compile(nest(pair, 200_000)), too_large, "{pair:?}");
    }
}

#[test]
fn long_chains_compile() {
    for link in ["+a", ".b", ".b()", "?.b", "[0]", "&&a", ",a"] {
        assert_eq!(compile(nest(("", link), 50_000)), Ok(()), "{link}");
    }
    assert_eq!(compile(nest(("if(a)b;else ", ""), 50_000)), Ok(()));
}

#[test]
fn long_lists_compile() {
    let each = |item: fn(u32) -> String| (0..100_000).map(item).collect::<String>();
    for text in [
        format!("function f(){{{}}}", each(|n| format!("var a{n}=1;a{n}++;"))),
        format!("function f(){{{}}}", each(|n| format!("if(b)a{n};let a{n};"))),
        format!("f({})", each(|n| format!("{n},"))),
        format!("({{{}}})", each(|n| format!("a{n}:1,"))),
        format!("`{}`", each(|n| format!("${{{n}}}"))),
        format!("switch(a){{{}}}", each(|n| format!("case {n}:break;"))),
    ] {
        assert_eq!(compile(text), Ok(()));
    }
}

#[test]
fn an_interrupt_stops_the_work_and_it_can_be_done_again() {
    let text = format!("function f(){{{}}}", "a();".repeat(10_000));
    assert_eq!(compile_script(text.as_str().into(), &mut || true).unwrap_err(), Error::Interrupted);
    let function = crate::first_function(&text);
    assert_eq!(function.bytecode(&mut || true).unwrap_err(), Error::Interrupted);
    assert_eq!(verify_all(function), Ok(()));
}
