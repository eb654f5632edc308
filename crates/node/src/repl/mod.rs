//! `native:repl`: the outline of an input that uses `await`, and the terminal's line editor.

#[cfg(feature = "line-editor")]
mod line_editor;

use boa_engine::Source;
use boa_engine::ast::operations::{lexically_declared_names, var_declared_names};
use boa_engine::ast::scope::Scope;
use boa_engine::ast::{ModuleItem, Statement, StatementListItem};
use boa_engine::interner::Interner;
use boa_engine::parser::Parser;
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
    let mut interner = Interner::new();
    let module =
        Parser::new(Source::from_bytes(&code)).parse_module(&Scope::new_global(), &mut interner).ok()?;
    let declared = lexically_declared_names(&module).into_iter().chain(var_declared_names(&module));
    let names = declared.filter_map(|name| Some(interner.resolve(name)?.to_string())).collect();
    let is_statement = |item: &ModuleItem, test: fn(&Statement) -> bool| matches!(item, ModuleItem::StatementListItem(StatementListItem::Statement(statement)) if test(statement));
    let items = module.items().items().iter();
    let items: Vec<_> =
        items.filter(|item| !is_statement(item, |it| matches!(it, Statement::Empty))).collect();
    let ends_in_expression =
        items.last().is_some_and(|item| is_statement(item, |it| matches!(it, Statement::Expression(_))));
    Some((names, items.len(), ends_in_expression))
}
