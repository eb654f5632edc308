//! `import` in code that `node:vm` compiled, which names its own importer.

use boa_engine::job::Progress;
use boa_engine::module::{ModuleNamespace, ModuleRequest, Referrer};
use boa_engine::{Finalize, JsData, Module, Trace};
use coil_core::door::settled;
use coil_core::native::{
    CodedError, Context, FromArg, Function, IntoError, IntoJs, JsObject, JsResult, JsString, JsValue,
    js_string, property,
};

/// The module behind a `vm.Module`.
#[derive(Finalize, JsData, Trace)]
#[boa_gc(unsafe_no_drop)]
pub struct Record(pub Module);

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

/// The specifier and the attributes.
pub fn describe(request: &ModuleRequest, context: &mut Context) -> JsResult<(JsString, JsObject)> {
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

/// Has the importer of a context, for an `import()` that comes from no script or module.
#[derive(Finalize, JsData, Trace)]
pub struct RealmOrigin(pub JsObject);

/// What `node:vm` said about the code that imports, or else about its context.
pub(crate) fn origin_of(referrer: &Referrer, context: &Context) -> Option<JsObject> {
    match referrer {
        Referrer::Unknown => {
            context.realm().host_defined().get::<RealmOrigin>().map(|origin| origin.0.clone())
        }
        _ => referrer.host_data().as_object(),
    }
}

/// Serves an `import()` through the importer in `origin`. `None` if it asks for the usual loader.
pub(crate) fn import_through(
    origin: &JsObject,
    request: &ModuleRequest,
    context: &mut Context,
) -> JsResult<Option<Progress<Module>>> {
    let Some(Function(importer)) = property(origin, "importer", context)? else { return Ok(None) };
    // An importer can only give a `vm.Module` or a namespace, and neither has a source.
    if request.is_source() {
        return Err(super::wasm::no_source(request.specifier().display_lossy()));
    }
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
