//! Finds the binding of a name that `with`, `eval` or a later script may have moved since it was compiled.

use boa_ast::scope::{BindingLocator, BindingLocatorScope};

use super::Environment;
use crate::{Context, JsObject, JsResult, JsSymbol};

impl Context {
    /// Makes `locator` point to where its name is bound now.
    pub(crate) fn find_runtime_binding(&mut self, locator: &mut BindingLocator) -> JsResult<()> {
        while let Some(outer) = self.vm.frame().environments.behind_missing(locator) {
            *locator = outer;
        }
        self.find_nearer_binding(locator)?;
        // A script that is compiled but has not run hides nothing.
        if locator.is_global()
            && let Some(declared) = self.realm().scope().get_binding(locator.name())
            && self.is_initialized_binding(&declared)?
        {
            *locator = declared;
        }
        Ok(())
    }

    /// The object of the `with` statement that binds this name, if one does.
    pub(crate) fn this_from_object_environment_binding(
        &mut self,
        locator: &BindingLocator,
    ) -> JsResult<Option<JsObject>> {
        let mut found = locator.clone();
        self.find_runtime_binding(&mut found)?;
        let BindingLocatorScope::Stack(index) = found.scope() else { return Ok(None) };
        let Environment::Object(object) = self.environment_expect(index) else { return Ok(None) };
        Ok(Some(object.clone()))
    }

    fn find_nearer_binding(&mut self, locator: &mut BindingLocator) -> JsResult<()> {
        let outermost = if let BindingLocatorScope::Stack(index) = locator.scope() { index + 1 } else { 0 };
        for index in (outermost..self.vm.frame().environments.len() as u32).rev() {
            match self.environment_expect(index) {
                Environment::Declarative(scope) if scope.is_static() => break,
                Environment::Declarative(scope) => {
                    let function = scope.kind().as_function();
                    if let Some(variable) =
                        function.and_then(|function| function.eval_variable(locator.name()))
                    {
                        *locator = variable;
                        break;
                    }
                }
                Environment::Object(object) => {
                    let object = object.clone();
                    if self.is_in_scope(&object, locator)? {
                        locator.set_scope(BindingLocatorScope::Stack(index));
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    fn is_in_scope(&mut self, object: &JsObject, locator: &BindingLocator) -> JsResult<bool> {
        if !object.has_property(locator.name().clone(), self)? {
            return Ok(false);
        }
        let Some(hidden) = object.get(JsSymbol::unscopables(), self)?.as_object() else { return Ok(true) };
        Ok(!hidden.get(locator.name().clone(), self)?.to_boolean())
    }
}
