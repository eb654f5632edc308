//! `import source`, `import.source(…)` and `import.defer(…)`.

use coil_compiler::bytecode::Instruction;
use coil_compiler::{Error, compile_module, compile_script};

fn instructions(source: &str) -> Result<Vec<Instruction>, Error> {
    let script = compile_script(source.into(), &mut || false)?;
    let mut code = &*script.body.bytecode(&mut || false)?.code;
    Ok(std::iter::from_fn(|| Instruction::read(&mut code)).collect())
}

#[test]
fn only_the_source_phase_has_its_own_instruction() {
    let is_source = |instruction: &Instruction| matches!(instruction, Instruction::ImportSource(_));
    assert!(instructions("import.source(a, b,)").unwrap().iter().any(is_source));
    assert!(!instructions("import(a)").unwrap().iter().any(is_source));
    assert_eq!(instructions("import.defer(a)"), instructions("import(a)"));
}

#[test]
fn refuses_all_but_a_call() {
    for (source, expected) in [
        ("import.source", "Unexpected end of input"),
        ("import.source.meta", "Unexpected token '.'"),
        ("import.source()", "import() requires a specifier"),
        ("new import.source(a)", "Cannot use new with import"),
    ] {
        let Err(Error::Syntax { message, .. }) = instructions(source) else { panic!("{source}") };
        assert_eq!(message, expected);
    }
    assert!(instructions(r"import.sourc\u0065(a)").is_err());
}

#[test]
fn source_is_a_phase_only_before_a_binding() {
    let phases = |source: &str| {
        let module = compile_module(source.into(), &mut || false).ok()?;
        Some(module.requests.iter().map(|request| request.is_source).collect::<Vec<_>>())
    };
    assert_eq!(phases("import source a from 'a'; import b from 'a'"), Some(vec![true, false]));
    assert_eq!(phases("import source from from 'a'"), Some(vec![true]));
    assert_eq!(phases("import source from 'a'"), Some(vec![false]));
    assert_eq!(phases("import source, { b } from 'a'"), Some(vec![false]));
    assert_eq!(phases("import source { b } from 'a'"), None);
}
