//! Shows the top-level `await`s at which modules are stopped.

use boa_engine::Context;
use boa_engine::host::ModuleStatus;
use coil_compiler::bytecode::Instruction;
use url::Url;

use super::super::source::without_hashbang;
use super::super::state;
use super::super::syntax_error::{Place, excerpt, line_of};

/// The place of each module that waits at its own `await`, and not for another module.
pub(crate) fn describe_stalled(context: &mut Context) -> Vec<String> {
    let modules = state(context);
    let (registry, imports) = (modules.esm.registry.borrow(), modules.esm.imports.borrow());
    let is_waiting = |module: &boa_engine::Module| matches!(module.status(), ModuleStatus::EvaluatingAsync);
    let awaiting = registry.iter().filter(|(_, module)| module.has_top_level_await() && is_waiting(module));
    let (mut innermost, outer): (Vec<&Url>, Vec<&Url>) = awaiting
        .map(|((url, _), _)| url)
        .partition(|url| !imports.get(url).into_iter().flatten().any(is_waiting));
    // In a cycle each imports one that waits.
    if innermost.is_empty() {
        innermost = outer;
    }
    innermost.sort();
    let sources = modules.esm.awaiting_sources.borrow();
    let describe = |url: &Url| {
        let place = sources.get(url).and_then(|source| point_at_await(&without_hashbang(source)));
        format!("{url}{}", place.unwrap_or_default())
    };
    innermost.into_iter().map(describe).collect()
}

/// The line of the top-level `await`, if there is just one. The engine does not keep which of several was reached.
fn point_at_await(source: &str) -> Option<String> {
    let body = coil_compiler::compile_module(source.into(), &mut || false).ok()?.body;
    let bytecode = body.bytecode(&mut || false).ok()?;
    let mut rest = &bytecode.code[..];
    let mut addresses = Vec::new();
    while let (address, Some(instruction)) = (bytecode.code.len() - rest.len(), Instruction::read(&mut rest))
    {
        if matches!(instruction, Instruction::Await { .. }) {
            addresses.push(address as u32);
        }
    }
    let [address] = addresses[..] else { return None };
    // The nearest recorded position is in the operand, so the keyword is the last one up to its line.
    let near = body.source().locate(body.offset_at(address)).0 + 1;
    let lines: Vec<&str> = source.lines().take(near as usize).collect();
    let index = lines.iter().rposition(|line| line.contains("await"))?;
    let (line, text) = (index + 1, line_of(source, index as u32 + 1));
    let column = text[..text.find("await")?].chars().count() as u32 + 1;
    Some(format!(":{line}\n{}", excerpt(text, &Place { name: "", line: line as i64, column, width: 1 })))
}
