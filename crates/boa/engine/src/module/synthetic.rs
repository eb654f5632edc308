//! Modules whose exports the host sets.

use std::path::PathBuf;

use boa_gc::{Finalize, Trace};
use coil_compiler::Export;

use super::{Body, Module};
use crate::{
    Context, JsObject, JsResult, JsString, JsValue,
    host::Origin,
    js_error, js_string,
    realm::Realm,
    vm::{Binding, Scope},
};

trait Steps: Trace {
    fn run(&self, module: &Module, context: &mut Context) -> JsResult<()>;
}

#[derive(Trace, Finalize)]
struct Closure<F, T: Trace> {
    /// It is `Copy`, so it holds no handle.
    #[unsafe_ignore_trace]
    body: F,
    captures: T,
}

impl<F: Fn(&Module, &T, &mut Context) -> JsResult<()>, T: Trace> Steps for Closure<F, T> {
    fn run(&self, module: &Module, context: &mut Context) -> JsResult<()> {
        (self.body)(module, &self.captures, context)
    }
}

/// What evaluating a synthetic module does.
#[derive(Trace, Finalize)]
pub struct SyntheticModuleInitializer(Box<dyn Steps>);

impl SyntheticModuleInitializer {
    /// Steps that are given the module, and `captures`.
    pub fn new<T: Trace + 'static>(
        body: impl Fn(&Module, &T, &mut Context) -> JsResult<()> + Copy + 'static,
        captures: T,
    ) -> Self {
        Self(Box::new(Closure { body, captures }))
    }

    pub(super) fn run(&self, module: &Module, context: &mut Context) -> JsResult<()> {
        let outer = context.enter_realm(module.realm().clone());
        let result = self.0.run(module, context).map_err(|error| context.materialize(error));
        context.enter_realm(outer);
        result
    }
}

impl Module {
    /// A module that exports `names`, in `realm` or else in the current one. Each is `undefined` until it is set.
    #[must_use]
    pub fn synthetic(
        names: &[JsString],
        steps: SyntheticModuleInitializer,
        path: Option<PathBuf>,
        realm: Option<Realm>,
        context: &Context,
    ) -> Self {
        let exports = names.iter().cloned().zip((0..).map(Export::Local)).collect();
        let (realm, scope) =
            (realm.unwrap_or_else(|| context.realm().clone()), Scope::new(None, names.len() as u32, 0));
        Self::new(realm, &Origin { path, ..Origin::default() }, Body::Synthetic(steps), scope, exports)
    }

    /// A module whose one export is `default`.
    #[must_use]
    pub fn from_value_as_default(value: JsValue, context: &Context) -> Self {
        let steps = |module: &Self, value: &JsValue, _: &mut Context| {
            module.set_export(&js_string!("default"), value.clone())
        };
        Self::synthetic(
            &[js_string!("default")],
            SyntheticModuleInitializer::new(steps, value),
            None,
            None,
            context,
        )
    }

    /// The answer to an `import source`. It is apart from the module whose source it holds, which is not run.
    pub fn from_source_object(object: JsObject, context: &Context) -> JsResult<Self> {
        let module = Self::from_value_as_default(object.clone().into(), context);
        module.set_export(&js_string!("default"), object.clone().into())?;
        module.0.source_object.get_or_init(|| object);
        Ok(module)
    }

    /// Sets an export of a synthetic module.
    pub fn set_export(&self, name: &JsString, value: JsValue) -> JsResult<()> {
        let (Body::Synthetic(_), Some(&Export::Local(index))) = (&self.0.body, self.0.exports.get(name))
        else {
            return Err(
                js_error!(ReferenceError: "Export '{}' is not defined in module", name.display_lossy()),
            );
        };
        Binding { scope: self.0.scope.clone(), index }.set(value);
        Ok(())
    }
}
