//! The bytecode of common code, and what scripts and modules declare.

use boa_string::JsString;
use coil_compiler::bytecode::Literal;
use coil_compiler::{Error, Export, compile_dynamic_function, compile_eval, compile_module, compile_script};

use crate::{bytecode, first_function, instructions};

fn listing(parameters: &str, body: &str) -> String {
    let function = first_function(&format!("function f({parameters}) {{ {body} }}"));
    instructions(&function).into_iter().map(|instruction| instruction.1).collect::<Vec<_>>().join(" ")
}

#[test]
fn variables_are_operands_unless_assigned_later() {
    assert_eq!(listing("a, b", "return a + b"), "Add Return");
    assert_eq!(listing("a", "return a + (a = 1)"), "Copy LoadInt Add Return");
    assert_eq!(listing("a", "var b = a * (1 << 4); return b"), "MulInt Return");
}

#[test]
fn a_loop_takes_one_jump_a_turn() {
    let code = listing("n, s", "for (let i = 0; i < n; i++) s += i; return s");
    assert_eq!(code, "LoadInt Goto Add Increment JumpLess Return");
}

#[test]
fn variables_are_checked_or_cleared_only_if_a_use_can_come_first() {
    assert_eq!(listing("", "a; let a"), "LoadHole CheckInitialized Copy LoadUndefined ReturnUndefined");
    assert!(
        listing("k", "switch (k) { case 0: const a = 1; case 1: return a }").contains("CheckInitialized")
    );
    assert_eq!(listing("k", "if (k) var a = 1; return a"), "LoadUndefined JumpIfFalse LoadInt Return");
    assert_eq!(listing("k", "if (k) { var a = 1; return a }"), "JumpIfFalse LoadInt Return ReturnUndefined");
}

#[test]
fn scopes_exist_only_for_what_is_captured() {
    assert_eq!(listing("a", "return a => a"), "NewFunction Return");
    assert_eq!(listing("a", "return (b = () => () => a) => b"), "PushScope SetScoped NewFunction Return");
    assert!(listing("g", "for (let i = 0; ; ) g(() => i)").contains("CopyScope"));
    assert!(!listing("g", "for (let i = 0; ; ) g(() => g, i)").contains("CopyScope"));
}

#[test]
fn arguments_is_not_made_for_its_length_alone() {
    let makes_object =
        |body| bytecode(&first_function(&format!("function f() {{ {body} }}"))).entry.arguments.is_some();
    assert!(!makes_object("return arguments.length"));
    for body in [
        "arguments.length--",
        "[arguments.length] = []",
        "arguments[arguments.length]",
        "() => arguments.length",
    ] {
        assert!(makes_object(body), "{body}");
    }
}

#[test]
fn a_script_lists_its_globals() {
    let text = "var a; function b() {} { function c() {} function d() {} } let d; const e = 1";
    let globals = compile_script(text.into(), &mut || false).unwrap().globals;
    assert_eq!([globals.variables, globals.functions, globals.block_functions], [["a"], ["b"], ["c"]]);
    assert_eq!(globals.lexicals, [("d".into(), false), ("e".into(), true)]);
}

#[test]
fn a_module_lists_what_it_imports_and_exports() {
    let text =
        "import a, * as b from 'x'; export { a }; export * from 'x'; export let c; export function d() {}";
    let module = compile_module(text.into(), &mut || false).unwrap();
    assert_eq!((module.requests.len(), module.star_exports), (1, vec![0]));
    assert_eq!([&module.imports[0].name, &module.imports[1].name], [&Some("default".into()), &None]);
    assert!(matches!(
        module.exports[..],
        [(_, Export::Indirect(_)), (_, Export::Local(0)), (_, Export::Local(1))]
    ));
    assert_eq!((module.scope_len, module.scope_holes, module.hoisted[0].0), (2, 1, 1));
}

#[test]
fn a_direct_eval_is_checked_against_its_place() {
    let function = first_function("function f() { let a; eval('') }");
    let Literal::Eval(place) = &bytecode(&function).literals[0] else { panic!("no place") };
    let is_valid = |text: &str| compile_eval(text.into(), Some(place), &mut || false).is_ok();
    assert_eq!(["var b", "var a", "new.target", "super.x"].map(is_valid), [true, false, true, false]);
}

#[test]
fn the_parts_of_a_dynamic_function_cannot_end_each_other() {
    let compile = |parameters: &str, body: &str| {
        let head = format!("(function anonymous({parameters}\n");
        let text = JsString::from(format!("{head}) {{\n{body}\n}})"));
        compile_dynamic_function(text, head.len() as u32, &mut || false).map(|function| function.length())
    };
    assert_eq!(compile("a,b", "return a"), Ok(2));
    for (parameters, body) in [("/*", "*/) {"), ("a) { (b", "}"), ("", "}); (function () {")] {
        assert!(matches!(compile(parameters, body), Err(Error::Syntax { .. })), "{parameters} {body}");
    }
}

#[test]
fn strings_keep_lone_surrogates_and_lose_escapes() {
    let mut units: Vec<u16> = "'\\x41\\u{1F600}\\101\\\r\n".encode_utf16().collect();
    units.extend([0xD800, u16::from(b'\'')]);
    let script = compile_script(units[..].into(), &mut || false).unwrap();
    assert_eq!(bytecode(&script.body).names[0].to_vec(), [0x41, 0xD83D, 0xDE00, 0x41, 0xD800]);
}
