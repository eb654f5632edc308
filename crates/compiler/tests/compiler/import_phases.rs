//! `import.source(…)` and `import.defer(…)`.

use coil_compiler::bytecode::Instruction;
use coil_compiler::{Error, compile_script};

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
