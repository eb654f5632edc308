//! Ties the imports of a graph of modules to their variables. Either all of the graph is linked or none of it.

use boa_gc::GcSlice;
use coil_compiler::Import;
use rustc_hash::FxHashSet;

use super::{
    Body, Module, Status,
    exports::{Target, Unresolved},
};
use crate::{
    Context, JsError, JsNativeError, JsResult, builtins::function::OrdinaryFunction, js_error, js_string,
    vm::Binding,
};

impl Module {
    /// Links the module and all that it imports, which must be loaded.
    pub fn link(&self, context: &mut Context) -> JsResult<()> {
        let mut resolved = Vec::new();
        for module in self.unlinked_graph()? {
            let imports = module.resolve_imports(context)?;
            resolved.push((module, imports));
        }
        for (module, imports) in resolved {
            module.instantiate(imports, context)?;
        }
        Ok(())
    }

    /// The modules that are yet to be linked, each after those that it imports.
    fn unlinked_graph(&self) -> JsResult<Vec<Self>> {
        let (mut order, mut seen, mut waiting) =
            (Vec::new(), FxHashSet::default(), vec![(self.clone(), false)]);
        while let Some((module, is_expanded)) = waiting.pop() {
            if is_expanded {
                order.push(module);
            } else if matches!(module.status(), Status::Unlinked) && seen.insert(module.clone()) {
                if let Some(index) = module.0.answers.borrow().iter().position(Option::is_none) {
                    let specifier = module.0.requests[index].specifier().display_lossy();
                    return Err(js_error!(Error: "The module '{}' is not loaded", specifier));
                }
                let dependencies =
                    module.dependencies().into_iter().rev().map(|dependency| (dependency, false));
                waiting.push((module, true));
                waiting.extend(dependencies);
            }
        }
        Ok(order)
    }

    fn resolve_imports(&self, context: &mut Context) -> JsResult<Vec<Target>> {
        let Body::Source(code, outline) = &self.0.body else { return Ok(Vec::new()) };
        // Compiling can fail too, so it is done before anything changes.
        code.body(context)?;
        for (request, answer) in self.0.requests.iter().zip(self.dependencies()) {
            request.check_answer(&answer)?;
        }
        let mut resolve = |import| {
            let resolution = self.resolve_import(import, &mut FxHashSet::default());
            resolution.map_err(|problem| self.cannot_import(import, problem, context))
        };
        let targets = outline.imports.iter().map(&mut resolve).collect::<JsResult<_>>()?;
        self.indirect_exports().try_for_each(|import| resolve(import).map(drop))?;
        Ok(targets)
    }

    /// No script is running, so the error's stack is the place of the import.
    fn cannot_import(&self, import: &Import, problem: Unresolved, context: &mut Context) -> JsError {
        let problem = match problem {
            Unresolved::Missing => "does not provide an export named",
            Unresolved::Ambiguous => "contains conflicting star exports for name",
        };
        let specifier = self.0.requests[import.request as usize].specifier().display_lossy();
        let name = import.name.clone().unwrap_or_default();
        let message = format!("The requested module '{specifier}' {problem} '{}'", name.display_lossy());
        let error = JsNativeError::syntax().with_message(message.clone()).into_opaque(context);
        if let (Body::Source(code, _), Some(path)) = (&self.0.body, self.path()) {
            let (line, column) = code.unit.shifted(code.function.source().locate(import.range.start));
            let stack =
                js_string!(format!("SyntaxError: {message}\n    at {}:{line}:{column}", path.display()));
            if let Err(failure) = error.set(js_string!("stack"), stack, false, context) {
                return failure;
            }
        }
        JsError::from_opaque(error.into())
    }

    fn instantiate(&self, imports: Vec<Target>, context: &mut Context) -> JsResult<()> {
        self.set_status(Status::Linked);
        let Body::Source(code, outline) = &self.0.body else { return Ok(()) };
        let bind = |target| match target {
            Target::Variable(binding) => binding,
            Target::Namespace(module) => Binding::holding(module.namespace(context).into()),
        };
        let imports: Vec<_> = imports.into_iter().map(bind).collect();
        code.unit.imports.get_or_init(|| GcSlice::new((), imports.len(), |index| imports[index].clone()));

        let (body, scope) = (code.body(context)?, &self.0.scope);
        for &(index, child) in &outline.hoisted {
            let function = OrdinaryFunction::create(body.child(child).clone(), Some(scope.clone()));
            Binding { scope: scope.clone(), index }.set(function.into());
        }
        Ok(())
    }
}
