//! A panic ends its own runtime alone.

use boa_engine::{NativeFunction, js_string};

use crate::{Error, Module, Runtime, Value};

fn with_flaw() -> Runtime {
    let host = Module::new()
        .function("read", |(_,): (Vec<i32>,)| Ok(()))
        .function_with("attempt", |scope, (work,): (Value,)| Ok(scope.call::<()>(&work, ()).is_ok()));
    let mut runtime = Runtime::builder().globals(host).build().unwrap();
    let flaw = NativeFunction::from_fn_ptr(|_, _, _| panic!("a flaw"));
    runtime.instance.context.register_global_callable(js_string!("flaw"), 0, flaw).unwrap();
    runtime
}

#[test]
fn a_panic_ends_its_own_runtime_wherever_it_happens() {
    let mut neighbour = Runtime::new().unwrap();
    for script in [
        "try { [1].map(() => new (class { field = flaw() })()) } catch {}",
        "process.on('uncaughtException', () => {}); new Promise(() => setTimeout(flaw, 1))",
        "(async () => { for await (const _ of (async function* () { yield flaw() })()); })()",
        "try { attempt(() => flaw()) } catch {}",
        "try { read(Object.defineProperty([], 0, { get: flaw })) } catch {}",
        "require('node:fs/promises').stat('.').then(flaw)",
        "require('node:vm').runInNewContext('flaw()', { flaw }, { timeout: 60000 })",
    ] {
        let mut runtime = with_flaw();
        for script in [script, "1"] {
            let result = runtime.eval::<()>(script);
            assert!(matches!(&result, Err(Error::Internal(why)) if why == "a flaw"), "{script}: {result:?}");
        }
        drop(runtime);
        assert_eq!(neighbour.eval::<i32>("Promise.resolve([1, 2].length)").unwrap(), 2);
    }
}
