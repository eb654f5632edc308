//! `native:repl`: the outline of an input that uses `await`, and the terminal's line editor.

#[cfg(feature = "line-editor")]
mod line_editor;

use coil_core::native::{Exports, JsResult};

pub(crate) fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    exports.function("outline", ["code"], outline);
    #[cfg(feature = "line-editor")]
    line_editor::define(exports);
    Ok(())
}

/// The names that `code` declares, how many statements it has, and whether the last is an
/// expression. It is parsed as a module, where `await` is allowed. `None` if that fails.
fn outline(code: String) -> Option<(Vec<String>, usize, bool)> {
    let summary = coil_compiler::summarize_module(&code, &mut || false).ok()?;
    Some((summary.names, summary.statement_count, summary.ends_in_expression))
}
