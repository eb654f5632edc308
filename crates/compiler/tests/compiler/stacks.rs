//! Positions, names and culprits are those that Node 24 shows.

use coil_compiler::{Culprit, Place, bytecode::Reg};

use crate::{first_function, instructions, script};

/// The offset in `body`, and the culprit, of the last instruction of the given name.
fn last(name: &str, body: &str) -> (u32, Option<Culprit>) {
    let head = "function f(a) { ";
    let function = first_function(&format!("{head}{body} }}"));
    let address = instructions(&function).into_iter().rfind(|instruction| instruction.1 == name).unwrap().0;
    (function.offset_at(address + 1) - head.len() as u32, function.culprit_at(address + 1))
}

#[test]
fn calls() {
    let value = |text: &str| Some(Culprit::Value(text.to_owned()));
    assert_eq!(last("CallMethod", "a.b(() => 1).c()"), (13, value("a.b(...).c")));
    assert_eq!(last("CallMethod", "a?.[0]()"), (6, value("a?.[0]")));
    assert_eq!(last("Call", "(0, a.b)()"), (8, value("(0 , a.b)")));
    assert_eq!(last("New", "a = new a.b"), (4, value("a.b")));
    assert_eq!(last("GetField", "a.b(); a.c"), (9, None));
}

#[test]
fn patterns_and_loops() {
    assert_eq!(last("GetIterator", "for (a of a.b());"), (12, Some(Culprit::Result("a.b".to_owned()))));
    let destructured = Culprit::Destructured { text: "a.b".to_owned(), key: Some("c".to_owned()) };
    assert_eq!(last("CheckDestructurable", "let { c } = a.b"), (6, Some(destructured)));
}

#[test]
fn names() {
    for (text, name, inferred) in [
        ("A.prototype.b = function () {}", "", "A.b"),
        ("a[b] = () => {}", "", "a.<computed>"),
        ("a.b = c(() => {})", "", ""),
        ("const a = () => {}", "a", ""),
        ("({ get a() {} })", "get a", ""),
    ] {
        let function = first_function(text);
        assert_eq!([function.name(), function.inferred_name()], [name, inferred]);
    }
}

#[test]
fn lines_and_comments() {
    let top = script("a\r\nb\u{2028}c\n//# sourceURL=x.js\n//# sourceMappingURL=x.map ").unwrap();
    let source = top.source();
    let lines: Vec<_> = top.statements().iter().map(|statement| source.locate(statement.1)).collect();
    assert_eq!(lines, [(0, 0), (1, 0), (2, 0)]);
    assert_eq!(
        [source.source_url(), source.source_map_url()].map(|url| url.unwrap().clone()),
        ["x.js", "x.map"]
    );
}

#[test]
fn variables_for_a_debugger() {
    let function = first_function("function f(a) { { let b; debugger; return () => b } }");
    let address =
        instructions(&function).into_iter().find(|instruction| instruction.1 == "Debugger").unwrap().0;
    let variables = function.variables_at(address);
    assert_eq!([variables[0].0.clone(), variables[1].0.clone()], ["b", "a"]);
    assert!(matches!(variables[..], [(_, Place::Slot(_)), (_, Place::Register(Reg::FIRST_PARAMETER))]));
}
