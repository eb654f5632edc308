//! The records behind `vm.SourceTextModule` and `vm.SyntheticModule`, and `import()` in code that `vm` compiled.


use boa_engine::host::{self, ModuleStatus};
use boa_engine::job::Progress;
use boa_engine::module::{ModuleNamespace, ModuleRequest, SyntheticModuleInitializer};
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Finalize, JsData, Module, Trace};

use super::{Origin, Sandbox, in_realm};
use crate::binding::{
    CodedError, Context, Exports, FromArg, Function, IntoError, IntoJs, JsObject, JsResult, JsString,
    JsValue, js_string, new_object, property,
};
use crate::door::rejections::take_outcome;
use crate::door::settled;

#[derive(Finalize, JsData, Trace)]
#[boa_gc(unsafe_no_drop)]
struct Record(Module);

/// A record, or the namespace of any module.
impl FromArg for Record {
    fn from_arg(value: &JsValue, _: &str, context: &mut Context) -> JsResult<Self> {
        let module = value.as_object().and_then(|object| {
            let own = object.downcast_ref::<Self>().map(|record| record.0.clone());
            own.or_else(|| Some(object.downcast_ref::<ModuleNamespace>()?.module().clone()))
        });
        let refusal =
            || CodedError::new("ERR_VM_MODULE_NOT_MODULE", "Provided module is not an instance of Module");
        module.map(Self).ok_or_else(|| refusal().into_error(context))
    }
}

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.function("compileModule", ["code", "origin", "realm"], compile);
    exports.function("createSyntheticModule", ["names", "evaluate", "realm"], create_synthetic);
    exports.function("moduleRequests", ["module"], |record: Record, context: &mut Context| {
        record.0.requests().iter().map(|request| describe(request, context)).collect::<JsResult<Vec<_>>>()
    });
    exports.function(
        "setDependencies",
        ["module", "modules"],
        |record: Record, dependencies: Vec<Record>| {
            let requests = record.0.requests().into_iter();
            requests
                .zip(dependencies)
                .for_each(|(request, dependency)| record.0.set_loaded(request, &dependency.0));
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
        |record: Record, name: JsString, value: JsValue| record.0.set_synthetic_export(&name, value),
    );
}

fn compile(
    code: String,
    origin: Origin,
    sandbox: Option<Sandbox>,
    context: &mut Context,
) -> JsResult<JsObject> {
    let module = in_realm(sandbox.map(|sandbox| sandbox.realm), context, |context| {
        host::compile_module(&code, &origin.engine, context)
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
    let steps = SyntheticModuleInitializer::from_copy_closure_with_captures(
        |_, evaluate, context| evaluate.call(&JsValue::undefined(), &[], context).map(drop),
        evaluate.0,
    );
    let module = Module::synthetic(&names, steps, None, sandbox.map(|sandbox| sandbox.realm), context);
    new_object(None, Record(module), context)
}

/// The specifier and the attributes.
fn describe(request: &ModuleRequest, context: &mut Context) -> JsResult<(JsString, JsObject)> {
    let attributes = JsObject::with_null_proto();
    for attribute in request.attributes() {
        attributes.create_data_property_or_throw(
            attribute.key().clone(),
            attribute.value().clone(),
            context,
        )?;
    }
    Ok((request.specifier().clone(), attributes))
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
        ModuleStatus::Linking => "linking",
        ModuleStatus::Linked => "linked",
        ModuleStatus::Evaluating => "evaluating",
        ModuleStatus::EvaluatingAsync | ModuleStatus::Evaluated => "evaluated",
        ModuleStatus::Errored(error) => return Ok(("errored", error.into_opaque(context)?)),
    };
    Ok((word, JsValue::undefined()))
}

/// Serves an `import()` through the importer in `origin`. `None` if it asks for the usual loader.
pub(crate) fn import_through(
    origin: &JsObject,
    request: &ModuleRequest,
    context: &mut Context,
) -> JsResult<Option<Progress<Module>>> {
    let Some(Function(importer)) = property(origin, "importer", context)? else { return Ok(None) };
    let (specifier, attributes) = describe(request, context)?;
    let imported =
        importer.call(&JsValue::undefined(), &[specifier.into(), attributes.into_js(context)?], context)?;
    settled(imported, context)?
        .map(context, |record, context| Ok(Record::from_arg(&record, "module", context)?.0))
        .map(Some)
}

/// Lets a `vm.SourceTextModule` fill its own `import.meta`.
pub(crate) fn fill_import_meta(origin: &JsObject, meta: &JsObject, context: &mut Context) -> JsResult<()> {
    let fill = origin.get(js_string!("fillImportMeta"), context)?.as_callable();
    fill.map_or(Ok(()), |fill| fill.call(&JsValue::undefined(), &[meta.clone().into()], context).map(drop))
}
