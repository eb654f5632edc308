//! The records behind `vm.SourceTextModule` and `vm.SyntheticModule`.

use boa_engine::Module;
use boa_engine::host::{self, ModuleStatus};
use boa_engine::module::SyntheticModuleInitializer;
use boa_engine::object::builtins::JsPromise;
use coil_core::door::rejections::take_outcome;
use coil_core::native::{Context, Exports, Function, JsObject, JsResult, JsString, JsValue, new_object};
use coil_core::realm::in_realm;
use coil_loader::vm_modules::{Record, describe};

use super::{Origin, Sandbox};

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.function("compileModule", ["code", "origin", "realm"], compile);
    exports.function("createSyntheticModule", ["names", "evaluate", "realm"], create_synthetic);
    exports.function("moduleRequests", ["module"], |record: Record, context: &mut Context| {
        let requests = record.0.requests().into_iter().map(|request| {
            let (specifier, attributes) = describe(&request, context)?;
            Ok((specifier, attributes, if request.is_source() { "source" } else { "evaluation" }))
        });
        requests.collect::<JsResult<Vec<_>>>()
    });
    exports.function(
        "setDependencies",
        ["module", "modules"],
        |record: Record, dependencies: Vec<Record>| {
            let requests = record.0.requests().into_iter();
            requests
                .zip(dependencies)
                .for_each(|(request, dependency)| record.0.set_loaded(&request, &dependency.0));
        },
    );
    exports.function("instantiateModule", ["module"], |record: Record, context: &mut Context| {
        record.0.link(context)
    });
    exports.function("evaluateModule", ["module", "realm", "options"], evaluate);
    exports.function("moduleStatus", ["module"], status);
    exports.function("moduleNamespace", ["module"], |record: Record, context: &mut Context| {
        record.0.namespace(context)
    });
    exports.function("hasTopLevelAwait", ["module"], |record: Record| record.0.has_top_level_await());
    exports.function(
        "setModuleExport",
        ["module", "name", "value"],
        |record: Record, name: JsString, value: JsValue| record.0.set_export(&name, value),
    );
}

fn compile(
    code: String,
    origin: Origin,
    sandbox: Option<Sandbox>,
    context: &mut Context,
) -> JsResult<JsObject> {
    let module = in_realm(sandbox.map(|sandbox| sandbox.realm), context, |context| {
        host::compile_module(&*code, &origin.engine, context)
            .map_err(|error| origin.syntax_error(error, &code, context))
    })?;
    Ok(new_object(None, Record(module), context))
}

fn create_synthetic(
    names: Vec<JsString>,
    evaluate: Function,
    sandbox: Option<Sandbox>,
    context: &mut Context,
) -> JsObject {
    let steps = SyntheticModuleInitializer::new(
        |_, evaluate, context| evaluate.call(&JsValue::undefined(), &[], context).map(drop),
        evaluate.0,
    );
    let module = Module::synthetic(&names, steps, None, sandbox.map(|sandbox| sandbox.realm), context);
    new_object(None, Record(module), context)
}

/// Nothing if the module has finished, and otherwise a promise for that.
fn evaluate(
    record: Record,
    sandbox: Option<Sandbox>,
    options: JsObject,
    context: &mut Context,
) -> JsResult<Option<JsPromise>> {
    let finished =
        super::run::run(sandbox.as_ref(), &options, context, |context| record.0.evaluate(context))?;
    Ok(take_outcome(&finished, context).transpose()?.is_none().then_some(finished))
}

/// Node's word for the status, and the error if there is one.
fn status(record: Record, context: &mut Context) -> JsResult<(&'static str, JsValue)> {
    let word = match record.0.status() {
        ModuleStatus::Unlinked => "unlinked",

        ModuleStatus::Linked => "linked",
        ModuleStatus::Evaluating => "evaluating",
        ModuleStatus::EvaluatingAsync | ModuleStatus::Evaluated => "evaluated",
        ModuleStatus::Errored(error) => return Ok(("errored", error.into_opaque(context)?)),
    };
    Ok((word, JsValue::undefined()))
}
