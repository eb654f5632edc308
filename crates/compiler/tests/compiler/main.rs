//! The compiler, through its public interface. What the bytecode does is tested with the engine.

mod code;
mod errors;
mod import_phases;
mod limits;
mod mutations;
mod stacks;

use std::rc::Rc;

use boa_string::JsString;
use coil_compiler::bytecode::{Bytecode, Instruction};
use coil_compiler::{Error, Function, compile_script};

fn script(text: &str) -> Result<Rc<Function>, Error> {
    compile_script(JsString::from(text), &mut || false).map(|script| script.body)
}

fn bytecode(function: &Function) -> &Bytecode {
    function.bytecode(&mut || false).unwrap()
}

/// The first function in `text`.
fn first_function(text: &str) -> Rc<Function> {
    bytecode(&script(text).unwrap()).functions[0].clone()
}

/// Compiles and verifies `top` and every function in it.
fn verify_all(top: Rc<Function>) -> Result<(), Error> {
    let mut pending = vec![top];
    while let Some(function) = pending.pop() {
        let bytecode = function.bytecode(&mut || false)?;
        assert_eq!(bytecode.verify(), Ok(()));
        pending.extend(bytecode.functions.iter().cloned());
    }
    Ok(())
}

/// The address and the name of each instruction.
fn instructions(function: &Function) -> Vec<(u32, String)> {
    let code = &*bytecode(function).code;
    let mut rest = code;
    std::iter::from_fn(|| {
        let address = (code.len() - rest.len()) as u32;
        Some((address, format!("{:?}", Instruction::read(&mut rest)?).split('(').next()?.to_owned()))
    })
    .collect()
}
