//! Source that passes the first pass has functions that all compile and verify.
#![no_main]

use coil_compiler::bytecode::Instruction;
use coil_compiler::{Error, compile_module, compile_script};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (text, never) = (coil_fuzz::text(bytes), &mut || false);
    let top = match compile_script(text.clone(), never) {
        Ok(script) => Ok(script.body),
        Err(_) => compile_module(text, never).map(|module| module.body),
    };
    let mut pending = Vec::from_iter(top.ok());
    while let Some(function) = pending.pop() {
        let bytecode = match function.bytecode(never) {
            Err(Error::TooLarge { .. }) => continue,
            compiled => compiled.expect("the first pass reports every syntax error"),
        };
        assert_eq!(bytecode.verify(), Ok(()));
        let mut rest = &*bytecode.code;
        while !rest.is_empty() {
            let address = (bytecode.code.len() - rest.len()) as u32;
            _ = function.source().locate(function.offset_at(address));
            _ = function.culprit_at(address);
            Instruction::read(&mut rest).expect("verified code can be read");
        }
        pending.extend(bytecode.functions.iter().cloned());
    }
});
