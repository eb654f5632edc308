//! Checks, compiles or disassembles JavaScript files.
//!
//! Usage: `check [--eager] [--list] [--module | --commonjs] [--strict] FILES…`
//!
//! With no files, it reads their names from standard input. It prints a line for each that is refused.
//! `--eager` compiles and verifies every function, and `--list` also prints the bytecode.

use std::{error, fs, io, rc::Rc};

use boa_string::{JsStr, JsString};
use coil_compiler::bytecode::{Instruction, Use};
use coil_compiler::{Error, Function, compile_function, compile_module, compile_script};

fn main() -> Result<(), Box<dyn error::Error>> {
    let (options, mut paths): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|word| word.starts_with("--"));
    let known = ["--eager", "--list", "--module", "--commonjs", "--strict"];
    if let Some(option) = options.iter().find(|option| !known.contains(&option.as_str())) {
        return Err(format!("unknown option {option}").into());
    }
    let has = |option: &str| options.iter().any(|given| given == option);
    if paths.is_empty() {
        paths = io::stdin().lines().collect::<Result<_, _>>()?;
    }
    for path in paths {
        let mut text = String::from_utf8_lossy(&fs::read(&path)?).into_owned();
        if has("--strict") {
            text.insert_str(0, "'use strict';");
        }
        let text = if text.is_ascii() { JsStr::latin1(text.as_bytes()).into() } else { JsString::from(text) };
        let never = &mut || false;
        let top = if has("--module") {
            compile_module(text, never).map(|module| module.body)
        } else if has("--commonjs") {
            compile_function(text, &["exports", "require", "module"].map(JsString::from), never)
        } else {
            compile_script(text, never).map(|script| script.body)
        };
        let result = top.and_then(|top| {
            if has("--eager") || has("--list") { compile_all(&path, top, has("--list")) } else { Ok(()) }
        });
        match result {
            Ok(()) => {}
            Err(Error::Syntax { message, range }) => {
                println!("{path}\t{range:?}\t{}", message.replace('\n', "\\n"))
            }
            Err(error) => println!("{path}\t\t{error:?}"),
        }
    }
    Ok(())
}

fn compile_all(path: &str, top: Rc<Function>, lists: bool) -> Result<(), Error> {
    let mut pending = vec![top];
    while let Some(function) = pending.pop() {
        let bytecode = function.bytecode(&mut || false)?;
        if let Err(flaw) = bytecode.verify() {
            println!("{path}\t{:?}\t{flaw:?}", function.range());
        }
        if lists {
            list(&function)?;
        }
        pending.extend(bytecode.functions.iter().rev().cloned());
    }
    Ok(())
}

fn list(function: &Function) -> Result<(), Error> {
    let bytecode = function.bytecode(&mut || false)?;
    println!(
        "{function:?} {:?}, {} registers, {:?}",
        function.inferred_name(),
        bytecode.registers,
        bytecode.entry
    );
    let mut rest = &*bytecode.code;
    loop {
        let address = (bytecode.code.len() - rest.len()) as u32;
        let Some(instruction) = Instruction::read(&mut rest) else { break };
        let (line, column) = function.source().locate(function.offset_at(address));
        let text = format!("{instruction:?}");
        print!(
            "{address:5} {:>8} {}",
            format!("{}:{}", line + 1, column + 1),
            &text[text.find('(').unwrap_or(0) + 1..text.len() - 1]
        );
        instruction.each_use(|operand| match operand {
            Use::Name(name) => print!(" {:?}", bytecode.names[name.0 as usize].to_std_string_escaped()),
            Use::Jump(jump) => print!(" -> {}", (bytecode.code.len() - rest.len()) as i32 + jump.0),
            _ => {}
        });
        println!(
            "{}",
            function.culprit_at(address).map(|culprit| format!(" {culprit:?}")).unwrap_or_default()
        );
    }
    bytecode.handlers.iter().for_each(|handler| println!("      {handler:?}"));
    bytecode.switches.iter().for_each(|table| println!("      {table:?}"));
    Ok(())
}
