//! Runs test262 files for `cargo xtask test262`: a path on each line of standard input, and `pass`
//! or `fail` with a reason on each line of standard output.

use std::cell::RefCell;
use std::collections::HashMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{env, fs, io};

use boa_engine::builtins::promise::PromiseState;
use boa_engine::host::{Origin, compile_module, compile_script};
use boa_engine::job::Progress;
use boa_engine::module::{ModuleLoader, ModuleRequest, Referrer};
use boa_engine::object::ObjectInitializer;
use boa_engine::object::builtins::JsArrayBuffer;
use boa_engine::property::Attribute;
use boa_engine::{Context, JsArgs, JsError, JsResult, JsValue, Module, NativeFunction, js_error, js_string};

thread_local! {
    /// What the running test last printed. An asynchronous test reports its end that way.
    static PRINTED: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Loads the modules beside a test.
struct Fixtures {
    folder: PathBuf,
    /// By path and `type`.
    modules: RefCell<HashMap<(PathBuf, Option<String>), Module>>,
}

impl ModuleLoader for Fixtures {
    fn load_imported_module(
        self: Rc<Self>,
        _: Referrer,
        request: ModuleRequest,
        context: &mut Context,
    ) -> JsResult<Progress<Module>> {
        let kind = request.attributes().iter().find(|attribute| *attribute.key() == "type");
        let key = (
            self.folder.join(request.specifier().to_std_string_lossy()),
            kind.map(|kind| kind.value().to_std_string_lossy()),
        );
        if let Some(known) = self.modules.borrow().get(&key) {
            return Ok(Progress::Ready(known.clone()));
        }
        let source = fs::read_to_string(&key.0).map_err(|error| js_error!(TypeError: "{}", error))?;
        let module = match key.1.as_deref() {
            None => compile_module(source, &Origin::of_file(&key.0), context)?,
            Some("json") => {
                let parse = context.intrinsics().objects().json().get(js_string!("parse"), context)?;
                let value = parse.to_object(context)?.call(
                    &JsValue::undefined(),
                    &[js_string!(source).into()],
                    context,
                )?;
                Module::from_value_as_default(value, context)
            }
            Some(other) => return Err(js_error!(TypeError: "There are no modules of type {}", other)),
        };
        self.modules.borrow_mut().insert(key, module.clone());
        Ok(Progress::Ready(module))
    }
}

struct Test {
    path: PathBuf,
    source: String,
}

impl Test {
    /// The words of a list or scalar in the test's front matter.
    fn field(&self, name: &str) -> Vec<&str> {
        let front = self
            .source
            .split_once("/*---")
            .and_then(|(_, rest)| rest.split_once("---*/"))
            .unwrap_or_default()
            .0;
        let mut lines = front.split(['\n', '\r']).map(str::trim).skip_while(|line| !line.starts_with(name));
        let inline = lines.next().map_or("", |line| &line[name.len()..]);
        let listed = lines.map_while(|line| line.strip_prefix("- ")).filter(|_| inline.is_empty());
        inline.split([' ', ',', '[', ']']).filter(|word| !word.is_empty()).chain(listed).collect()
    }

    fn has_flag(&self, flag: &str) -> bool {
        self.field("flags:").contains(&flag)
    }

    fn check(&self, harness: &Path) -> Result<(), Box<dyn Error>> {
        let is_unchanged = self.has_flag("raw") || self.has_flag("module") || self.has_flag("noStrict");
        if !self.has_flag("onlyStrict") {
            self.check_as(&self.source, harness)?;
        }
        if is_unchanged { Ok(()) } else { self.check_as(&format!("'use strict';\n{}", self.source), harness) }
    }

    fn check_as(&self, source: &str, harness: &Path) -> Result<(), Box<dyn Error>> {
        let loader = Rc::new(Fixtures { folder: self.path.with_file_name(""), modules: RefCell::default() });
        let context = &mut Context::builder()
            .module_loader(loader.clone())
            .can_block(!self.has_flag("CanBlockIsFalse"))
            .build()?;
        install_host(context)?;
        if !self.has_flag("raw") {
            let done = self.has_flag("async").then_some("doneprintHandle.js");
            for name in ["assert.js", "sta.js"].into_iter().chain(done).chain(self.field("includes:")) {
                context.eval(&fs::read_to_string(harness.join(name))?)?;
            }
        }

        PRINTED.take();
        let outcome = self.run(source, &loader, context);
        let outcome = outcome.map_err(|(is_early, error)| (is_early, describe(error, context)));
        let expected =
            self.source.contains("negative:").then(|| self.field("type:").first().copied()).flatten();
        match (outcome, expected) {
            (Err((is_early, error)), Some(kind))
                if error.starts_with(kind) && is_early == (self.field("phase:") == ["parse"]) =>
            {
                Ok(())
            }
            (Err((_, error)), _) => Err(error.into()),
            (Ok(()), Some(kind)) => Err(format!("no {kind} was thrown").into()),
            (Ok(()), None) => match PRINTED.take() {
                printed if self.has_flag("async") && printed != "Test262:AsyncTestComplete" => {
                    Err(format!("did not complete: {printed}").into())
                }
                _ => Ok(()),
            },
        }
    }

    /// An error comes with whether it arose in parsing.
    fn run(&self, source: &str, loader: &Fixtures, context: &mut Context) -> Result<(), (bool, JsError)> {
        let (early, late) = (|error| (true, JsError::from(error)), |error| (false, error));
        let origin = &Origin::of_file(&self.path);
        if !self.has_flag("module") {
            compile_script(source, origin, context).map_err(early)?.evaluate(context).map_err(late)?;
            return context.run_jobs().map_err(late);
        }
        let module = compile_module(source, origin, context).map_err(early)?;
        loader.modules.borrow_mut().insert((self.path.clone(), None), module.clone());
        let evaluated = module.load_link_evaluate(context).map_err(late)?;
        context.run_jobs().map_err(late)?;
        match evaluated.state() {
            PromiseState::Rejected(error) => Err(late(JsError::from_opaque(error))),
            _ => Ok(()),
        }
    }
}

fn describe(error: JsError, context: &mut Context) -> String {
    let text = error.into_opaque(context).and_then(|value| value.to_string(context));
    text.map_or_else(|error| error.to_string(), |text| text.to_std_string_escaped())
}

/// Defines `print` and `$262` in the current realm, and gives the latter.
fn install_host(context: &mut Context) -> JsResult<JsValue> {
    let function = NativeFunction::from_fn_ptr;
    let print = function(|_, args, context| {
        PRINTED.set(args.get_or_undefined(0).to_string(context)?.to_std_string_escaped());
        Ok(JsValue::undefined())
    });
    let create_realm = function(|_, _, context| {
        let realm = context.create_realm()?;
        let outer = context.enter_realm(realm);
        let host = install_host(context);
        context.enter_realm(outer);
        host
    });
    let detach = function(|_, args, context| {
        let buffer = JsArrayBuffer::from_object(args.get_or_undefined(0).to_object(context)?)?;
        if buffer.data().is_some() {
            buffer.detach(&JsValue::undefined())?;
        }
        Ok(JsValue::null())
    });
    let eval_script = function(|_, args, context| {
        let source = args.get_or_undefined(0).to_string(context)?.to_std_string_escaped();
        context.eval(&source)
    });

    context.register_global_callable(js_string!("print"), 1, print)?;
    let global = context.global_object();
    let host = ObjectInitializer::new(context)
        .function(create_realm, js_string!("createRealm"), 0)
        .function(detach, js_string!("detachArrayBuffer"), 1)
        .function(eval_script, js_string!("evalScript"), 1)
        .property(js_string!("global"), global, Attribute::all())
        .build();
    context.register_global_property(
        js_string!("$262"),
        host.clone(),
        Attribute::WRITABLE | Attribute::CONFIGURABLE,
    )?;
    Ok(host.into())
}

fn main() -> Result<(), Box<dyn Error>> {
    let harness = PathBuf::from(env::args_os().nth(1).ok_or("usage: test262_host HARNESS_DIRECTORY")?);
    for path in io::stdin().lines() {
        let path = PathBuf::from(path?);
        match (Test { source: fs::read_to_string(&path)?, path }).check(&harness) {
            Ok(()) => println!("pass"),
            Err(reason) => println!("fail {}", reason.to_string().replace(['\n', '\r', '\t'], " ")),
        }
    }
    Ok(())
}
