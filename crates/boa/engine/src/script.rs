//! Scripts, which can run in any realm.

use std::rc::Rc;

use boa_gc::{Finalize, Gc, GcRefCell, Trace};

use crate::{
    Context, JsResult, JsValue,
    builtins::function::OrdinaryFunction,
    host::Origin,
    vm::{Code, Unit},
};

/// A script that has been checked.
#[derive(Debug, Clone, Trace, Finalize)]
pub struct Script(Gc<Parts>);

#[derive(Debug, Trace, Finalize)]
struct Parts {
    #[unsafe_ignore_trace]
    outline: Rc<coil_compiler::Script>,
    origin: Origin,
    /// Its code in the realm where it last ran, whose caches are warm.
    last: GcRefCell<Option<Gc<Code>>>,
}

impl Script {
    pub(crate) fn new(outline: Rc<coil_compiler::Script>, origin: &Origin) -> Self {
        Self(Gc::new(Parts { outline, origin: origin.clone(), last: GcRefCell::default() }))
    }

    /// Runs it in the current realm, and gives its completion value.
    pub fn evaluate(&self, context: &mut Context) -> JsResult<JsValue> {
        let Parts { outline, origin, last } = &*self.0;
        let known = last.borrow().clone().filter(|code| code.unit.realm == *context.realm());
        let code = known.unwrap_or_else(|| Code::new(outline.body.clone(), Unit::of_script(origin, context)));
        *last.borrow_mut() = Some(code.clone());
        context.report_script(&code);
        context.declare_globals(&outline.globals, false)?;
        OrdinaryFunction::create(code, None).call(
            &context.realm().global_object().clone().into(),
            &[],
            context,
        )
    }
}
