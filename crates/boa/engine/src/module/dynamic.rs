//! `import()` and `import.meta`.

use super::{ImportAttribute, Module, ModuleRequest, Referrer};
use crate::{
    Context, JsArgs, JsExpect, JsObject, JsResult, JsValue, NativeFunction,
    builtins::Promise,
    job::NativeAsyncJob,
    js_error, js_string,
    object::builtins::{JsFunction, JsPromise},
    property::PropertyNameKind,
};

fn request(
    specifier: &JsValue,
    options: &JsValue,
    is_source: bool,
    context: &mut Context,
) -> JsResult<ModuleRequest> {
    let specifier = specifier.to_string(context)?;
    let with = match options.as_object() {
        Some(options) => options.get(js_string!("with"), context)?,
        None if options.is_undefined() => JsValue::undefined(),
        None => return Err(js_error!(TypeError: "The second argument of import() must be an object")),
    };
    let mut attributes = Vec::new();
    if !with.is_undefined() {
        let with = with.as_object().ok_or_else(|| js_error!(TypeError: "The 'options' must be an object"))?;
        for key in with.enumerable_own_property_names(PropertyNameKind::Key, context)? {
            let key = key.to_string(context)?;
            let value = with.get(key.clone(), context)?.as_string();
            let value =
                value.ok_or_else(|| js_error!(TypeError: "Import attribute value must be a string"))?;
            attributes.push(ImportAttribute(key, value));
        }
    }
    Ok(ModuleRequest::new(specifier, attributes, is_source))
}

/// An import that is under way, and the promise of the module's namespace.
#[derive(Clone, boa_gc::Trace, boa_gc::Finalize)]
struct Importing(Module, JsObject<Promise>);

type Step = fn(&Importing, &JsValue, &mut Context) -> JsResult<()>;

fn reject_on_error(result: JsResult<()>, promise: &JsObject<Promise>, context: &mut Context) -> JsResult<()> {
    result.or_else(|error| Promise::complete(promise, Err(error.into_opaque(context)?), context))
}

impl Importing {
    fn reaction(&self, step: Step, context: &Context) -> Option<JsFunction> {
        let body = move |_: &JsValue, args: &[JsValue], this: &Self, context: &mut Context| {
            let result = step(this, args.get_or_undefined(0), context);
            reject_on_error(result, &this.1, context).map(|()| JsValue::undefined())
        };
        Some(
            NativeFunction::from_copy_closure_with_captures(body, self.clone())
                .to_js_function(context.realm()),
        )
    }

    fn after(&self, promise: &JsObject<Promise>, step: Step, context: &mut Context) {
        let on_error = self.reaction(
            |this, reason, context| Promise::complete(&this.1, Err(reason.clone()), context),
            context,
        );
        Promise::perform_promise_then(promise, self.reaction(step, context), on_error, None, context);
    }

    fn load(&self, context: &mut Context) -> JsResult<()> {
        self.after(&*self.0.load(context)?, Self::run, context);
        Ok(())
    }

    fn run(&self, _: &JsValue, context: &mut Context) -> JsResult<()> {
        self.0.link(context)?;
        self.after(&*self.0.evaluate(context)?, Self::deliver, context);
        Ok(())
    }

    fn deliver(&self, _: &JsValue, context: &mut Context) -> JsResult<()> {
        Promise::complete(&self.1, Ok(self.0.namespace(context).into()), context)
    }
}

pub(crate) fn import(
    referrer: Referrer,
    specifier: &JsValue,
    options: &JsValue,
    is_source: bool,
    context: &mut Context,
) -> JsResult<JsObject> {
    let promise = Promise::create(None, context);
    let started = request(specifier, options, is_source, context).map(|request| {
        let (promise, asked) = (promise.clone(), request.clone());
        let job = NativeAsyncJob::load(referrer, request, context, move |loaded, context| {
            let loading = loaded.and_then(|module| {
                asked.check_answer(&module)?;
                match module.0.source_object.get().cloned() {
                    Some(object) => Promise::complete(&promise, Ok(object.into()), context),
                    None => Importing(module, promise.clone()).load(context),
                }
            });
            reject_on_error(loading, &promise, context)
        });
        context.enqueue_job(job.into());
    });
    reject_on_error(started, &promise, context).map(|()| promise.upcast())
}

pub(crate) fn meta(referrer: Option<&Referrer>, context: &mut Context) -> JsResult<JsObject> {
    let module = referrer
        .and_then(|referrer| if let Referrer::Module(module) = referrer { Some(module) } else { None });
    let module = module.js_expect("`import.meta` parses only in a module")?;
    if let Some(meta) = module.0.meta.get() {
        return Ok(meta.clone());
    }
    let meta = module.0.meta.get_or_init(JsObject::with_null_proto);
    context.module_loader().init_import_meta(meta, module, context);
    Ok(meta.clone())
}

impl Module {
    /// Loads, links and runs the module, in jobs. The promise is fulfilled with nothing when it has run.
    pub fn load_link_evaluate(&self, context: &mut Context) -> JsResult<JsPromise> {
        let body = |_: &JsValue, _: &[JsValue], module: &Self, context: &mut Context| {
            module.link(context)?;
            module.evaluate(context).map(JsValue::from)
        };
        let run = NativeFunction::from_copy_closure_with_captures(body, self.clone())
            .to_js_function(context.realm());
        self.load(context)?.then(Some(run), None, context)
    }
}
