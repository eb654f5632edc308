//! Scripts that the host has parsed.

use boa_gc::{Gc, GcRefCell};

use super::{Inner, Script, ScriptPhase};
use crate::{Context, SourceText, host::Origin};

impl Script {
    pub(crate) fn from_tree(
        tree: boa_ast::Script,
        text: SourceText,
        origin: &Origin,
        context: &Context,
    ) -> Self {
        let (realm, phase) = (context.realm().clone(), GcRefCell::new(ScriptPhase::Ast(tree)));
        let (loaded_modules, host_defined, path) =
            (GcRefCell::default(), origin.host_defined(), origin.path.clone());
        Self { inner: Gc::new(Inner { realm, phase, source_text: text, loaded_modules, host_defined, path }) }
    }
}
