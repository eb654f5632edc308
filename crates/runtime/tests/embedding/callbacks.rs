//! Host functions that use the runtime.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use coiljs::{Error, Function, Module, Runtime, Value};

use crate::{app, with_globals};

fn applying() -> Module {
    Module::new()
        .function_with("apply", |scope, (work, n): (Value, i32)| Ok(scope.call::<i32>(&work, (n,))?))
        .function_with("swallow", |scope, (work,): (Value,)| Ok(scope.call::<()>(&work, ()).is_ok()))
}

#[test]
fn a_host_function_calls_back_at_once_and_passes_a_throw_on() {
    let mut runtime = with_globals(applying());
    assert_eq!(runtime.eval::<i32>("apply((n) => apply((m) => m + 1, n) * 2, 1)").unwrap(), 4);
    let script =
        "const mine = { any: 'value' }; try { apply(() => { throw mine }, 0) } catch (it) { it === mine }";
    assert!(runtime.eval::<bool>(script).unwrap());
    let endless = runtime.eval::<i32>("(function again(n) { return apply(again, n) })(0)").unwrap_err();
    assert_eq!(endless.exception().unwrap().name, "RangeError");
}

#[test]
fn a_host_function_cannot_swallow_a_limit_or_an_exit() {
    let mut runtime = with_globals(applying());
    runtime.set_call_time_limit(Some(Duration::from_millis(30)));
    let late = runtime.eval::<()>("swallow(() => { for (;;); }); globalThis.wentOn = true");
    runtime.set_call_time_limit(None);
    assert!(matches!(late, Err(Error::TimeLimit)) && runtime.eval::<bool>("!globalThis.wentOn").unwrap());
    assert!(matches!(runtime.eval::<()>("swallow(() => process.exit(4))"), Err(Error::Exit(4))));
}

#[test]
fn a_scope_reads_and_writes_objects_and_bytes() {
    let host = Module::new().function_with("stamp", |scope, (object, bytes): (Value, Value)| {
        let step: u8 = scope.get(&object, "step")?;
        scope.with_bytes(&bytes, |bytes| bytes.iter_mut().for_each(|byte| *byte += step))?;
        let copy: Vec<u8> = scope.convert(&bytes)?;
        scope.set(&object, "copy", copy)?;
        Ok(scope.call_method::<String>(&object, "show", ())?)
    });
    let script = "stamp({ step: 2, show() { return `${this.copy}` } }, new Uint8Array([1, 2]))";
    assert_eq!(with_globals(host).eval::<String>(script).unwrap(), "3,4");
}

#[test]
fn each_runtime_has_its_own_state() {
    let host = Module::new()
        .function_with("next", |scope, ()| {
            Ok(scope.state::<Cell<u32>>().map(|it| it.replace(it.get() + 1))?)
        })
        .future_with("peek", |scope, ()| {
            let count = scope.state::<Cell<u32>>();
            async move { Ok(count?.get()) }
        });
    let builder = Runtime::builder().globals(host).state(|| Cell::new(10_u32));
    let (mut first, mut second) = (builder.clone().build().unwrap(), builder.build().unwrap());
    assert_eq!(first.eval::<u32>("next(); next(); peek()").unwrap(), 12);
    assert_eq!(second.eval::<u32>("next()").unwrap(), 10);
    assert!(matches!(first.state::<String>(), Err(Error::InvalidOption(_))));
}

#[test]
fn a_kept_function_is_called_from_another_thread_and_holds_the_loop_meanwhile() {
    let host = Module::new().function("count", |(report,): (Function,)| {
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(20));
            let doubled: u8 = report.call((2,)).wait().unwrap();
            report.call::<()>((doubled,));
        });
        Ok(())
    });
    let script = "globalThis.seen = []; count(async (n) => (seen.push(n), console.log(n), n * 2))";
    let (folder, output) = (tempfile::tempdir().unwrap(), crate::Captured::default());
    let builder = Runtime::builder().globals(host).cwd(folder.path()).stdout(output.clone());
    let mut runtime = builder.clone().build().unwrap();
    runtime.eval::<()>(script).unwrap();
    runtime.run().unwrap();
    assert_eq!(runtime.eval::<Vec<u8>>("seen").unwrap(), [2, 4]);

    std::fs::write(folder.path().join("main.js"), script).unwrap();
    assert_eq!(builder.build().unwrap().run_file("main.js").unwrap(), 0);
    assert_eq!(output.text(), "2\n4\n2\n4\n");
}

#[test]
fn a_function_that_is_unreferenced_lets_the_loop_end() {
    type Listeners = RefCell<Vec<Function>>;
    let host = Module::new().function_with("listen", |scope, (listener,): (Function,)| {
        listener.unref();
        scope.state::<Listeners>()?.borrow_mut().push(listener);
        Ok(())
    });
    let mut runtime = Runtime::builder().globals(host).state(Listeners::default).build().unwrap();
    runtime.eval::<()>("listen((n) => n + 1)").unwrap();
    runtime.run().unwrap();
    let listener = runtime.state::<Listeners>().unwrap().borrow()[0].clone();
    let call = listener.call::<u8>((1,));
    runtime.run().unwrap();
    assert_eq!(call.wait().unwrap(), 2);
    assert!(runtime.eval::<()>("listen(1)").unwrap_err().to_string().contains("expected a function"));
    drop(runtime);
    assert!(matches!(listener.call::<u8>((1,)).wait(), Err(Error::Stopped)));
}

#[test]
fn a_function_goes_back_to_its_own_runtime_only() {
    let builder = app("export const adder = (a) => (b) => a + b; export const use = (add) => add(1)");
    let (home, other) = (builder.clone().spawn().unwrap(), builder.spawn().unwrap());
    let add: Function = home.call("app", "adder", (5,)).wait().unwrap();
    assert_eq!(home.call::<u8>("app", "use", (add.clone(),)).wait().unwrap(), 6);
    assert!(matches!(other.call::<u8>("app", "use", (add,)).wait(), Err(Error::Conversion(_))));
}
