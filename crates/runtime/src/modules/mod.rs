//! Loading a program's own modules.

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::module::{ModuleLoader, ModuleRequest, Referrer};
use boa_engine::{Module, Source};

use crate::binding::{Context, ContextExt, JsResult, function, js_string, not_implemented};
use crate::builtins;

/// What a program starts from.
pub(crate) enum Entry {
    /// An absolute path, as `process.argv[1]` has it.
    File(std::path::PathBuf),
    Eval {
        source: String,
        print: bool,
    },
    Stdin,
    Repl,
}

pub(crate) struct Loader;

impl ModuleLoader for Loader {
    async fn load_imported_module(
        self: Rc<Self>,
        referrer: Referrer,
        request: ModuleRequest,
        context: &RefCell<&mut Context>,
    ) -> JsResult<Module> {
        let context = &mut context.borrow_mut();
        builtins::import_internal(&referrer, &request.specifier().to_std_string_lossy(), context)
            .unwrap_or_else(|| Err(not_implemented("import", context)))
    }
}

pub(crate) fn run_main(entry: &Entry, context: &mut Context) -> JsResult<()> {
    let source = match entry {
        Entry::File(path) => std::fs::read(path).map_err(boa_engine::JsError::from_rust)?,
        Entry::Eval { source, .. } => source.clone().into_bytes(),
        Entry::Stdin | Entry::Repl => {
            context.settings().stdio.read_all().map_err(boa_engine::JsError::from_rust)?
        }
    };
    let require =
        |name: String, context: &mut Context| builtins::require(name.trim_start_matches("node:"), context);
    let require = function("require", ["id"], require, context);
    context.global_object().set(js_string!("require"), require, false, context)?;
    context.eval(Source::from_bytes(&source)).map(drop)
}

/// Asked once the loop has ended: whether the entry's top-level `await` never settled.
pub(crate) fn is_entry_unsettled(_: &mut Context) -> bool {
    false
}
