use coiljs::{Bytes, HostError, Module, Runtime};

use crate::{Captured, code_of};

fn with_host(host: Module) -> Runtime {
    Runtime::builder().module("host", host).build().unwrap()
}

#[test]
fn each_kind_of_function_answers() {
    let elsewhere = Runtime::builder().spawn().unwrap();
    let host = Module::new()
        .value("limits", [1, 2])
        .function("join", |(a, b): (String, Option<String>)| Ok(a + &b.unwrap_or("!".into())))
        .blocking("reverse", |(Bytes(bytes),)| Ok(Bytes(bytes.into_iter().rev().collect())))
        .future("ask", move |(code,): (String,)| {
            let answer = elsewhere.post(move |runtime| runtime.eval::<i32>(&code));
            async { Ok(answer.await?) }
        });
    let script = "import('host').then(async ({ limits, join, reverse, ask }) =>
        [limits[1], join('a'), await reverse(Buffer.from('abc')), await ask('6 * 7')].join())";
    assert_eq!(with_host(host).eval::<String>(script).unwrap(), "2,a!,cba,42");
}

#[test]
fn failures_and_panics_become_errors() {
    fn explode((): ()) -> Result<(), HostError> {
        std::panic::resume_unwind(Box::new("boom"))
    }
    let host = Module::new()
        .function("parse", |(text,): (String,)| Ok(text.parse::<i32>()?))
        .function("now", explode)
        .blocking("pooled", explode)
        .future("later", |()| async { explode(()) });
    let mut runtime = with_host(host);
    let mut failure =
        |call: &str| runtime.eval::<()>(&format!("require('host').{call}")).unwrap_err().to_string();
    assert_eq!(failure("parse('x')"), "Error: invalid digit found in string");
    assert!(failure("parse(1)").starts_with("TypeError: invalid type"));
    for call in ["now()", "pooled()", "later()"] {
        assert_eq!(failure(call), "Error: a host function panicked: boom");
    }
}

#[test]
fn a_completion_keeps_the_async_context() {
    let mut runtime = with_host(Module::new().future("wait", |()| async { Ok(()) }));
    let script = "const storage = new (require('async_hooks').AsyncLocalStorage)();
        storage.run('mine', () => require('host').wait().then(() => storage.getStore()))";
    assert_eq!(runtime.eval::<String>(script).unwrap(), "mine");
}

#[test]
fn the_host_supplies_sources_and_globals_and_hides_modules() {
    let mut runtime = Runtime::builder()
        .source("half", "module.exports = (n) => n / 2")
        .source("plugin", "import half from 'half'; export const run = () => half(answer)")
        .globals(Module::new().value("answer", 42))
        .node_modules(["path"])
        .build()
        .unwrap();
    let plugin = runtime.import("plugin").unwrap();
    assert_eq!(runtime.call_method::<i32>(&plugin, "run", ()).unwrap(), 21);
    assert!(runtime.require("node:path/posix").is_ok());
    for attempt in ["require('fs')", "import('node:fs')", "process.getBuiltinModule('fs')"] {
        assert_eq!(code_of(runtime.eval::<()>(attempt)), "ERR_UNKNOWN_BUILTIN_MODULE", "{attempt}");
    }
}

#[test]
fn a_host_call_is_a_resource_that_hooks_see_begin_and_end() {
    let module = Module::new()
        .blocking("slow", |(): ()| Ok::<_, HostError>(1))
        .future("later", |(): ()| async { Ok::<_, HostError>(2) });
    let mut runtime = Runtime::builder().module("host", module).build().unwrap();
    let script = "(async () => {
        const [ids, events] = [[], []];
        require('node:async_hooks').createHook({
            init: (id, type) => type === 'HOSTCALL' && ids.push(id),
            before: (id) => ids.includes(id) && events.push('before'),
            destroy: (id) => ids.includes(id) && events.push('destroy'),
        }).enable();
        const calls = [require('host').slow(), require('host').later()];
        const open = process.getActiveResourcesInfo();
        await Promise.all(calls);
        await new Promise(setImmediate);
        return [...open, ...events.sort()];
    })()";
    let seen: Vec<String> = runtime.eval(script).unwrap();
    assert_eq!(seen, ["HostTask", "HostTask", "before", "before", "destroy", "destroy"]);
}

#[test]
fn a_name_that_is_no_node_module_gets_a_warning() {
    let errors = Captured::default();
    let names = ["node:path", "path/posix", "fss", "timers/promises"];
    Runtime::builder().node_modules(names).stderr(errors.clone()).build().unwrap();
    assert_eq!(
        errors.text(),
        "Warning: 'fss' in Builder::node_modules has no effect: there is no such module\n\
         Warning: 'timers/promises' in Builder::node_modules has no effect: it comes only with 'timers'\n"
    );
}

#[test]
fn debug_output_leaves_the_environment_out() {
    let builder = Runtime::builder().env([("TOKEN", "secret")]).module("host", Module::new().value("one", 1));
    let text = format!("{builder:?} {:?}", builder.clone().build().unwrap());
    assert!(text.contains(r#"("host", Module(["one"]))"#) && !text.contains("secret"), "{text}");
}

#[cfg(feature = "tokio")]
#[test]
fn a_future_uses_the_tokio_in_which_the_runtime_was_made() {
    let tokio = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
    let host = Module::new().future("nap", |(n,): (u32,)| async move {
        tokio::time::sleep(std::time::Duration::from_millis(1)).await;
        Ok(tokio::spawn(async move { n }).await?)
    });
    // More naps than one tokio task may take without yielding.
    let script = "export const naps = async () => (await Promise.all([...Array(200).keys()].map((n) => nap(n)))).at(-1)";
    let builder = Runtime::builder().globals(host).source("app", script);
    tokio.block_on(async {
        assert_eq!(builder.clone().spawn().unwrap().call::<u32>("app", "naps", ()).await.unwrap(), 199);
        let mut here = builder.clone().build().unwrap();
        assert_eq!(here.eval::<u32>("require('app').naps()").unwrap(), 199);
    });
    let named = builder.tokio(tokio.handle().clone()).spawn().unwrap();
    assert_eq!(named.call::<u32>("app", "naps", ()).wait().unwrap(), 199);
}
