//! Runs script files on the bare engine, with `print` and `console.log` and nothing else of Node's.

use std::{env, fs, process::ExitCode};

use boa_engine::host::{Origin, compile_script};
use boa_engine::{Context, JsResult, JsValue, NativeFunction, js_string};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn print(_: &JsValue, values: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = values.iter().map(|value| Ok(value.to_string(context)?.to_std_string_lossy()));
    println!("{}", text.collect::<JsResult<Vec<_>>>()?.join(" "));
    Ok(JsValue::undefined())
}

fn run() -> Result<(), Box<dyn std::error::Error>> {
    let context = &mut Context::default();
    context.register_global_callable(js_string!("print"), 0, NativeFunction::from_fn_ptr(print))?;
    context.eval("globalThis.console = { log: print }")?;
    for path in env::args_os().skip(1) {
        compile_script(fs::read_to_string(&path)?, &Origin::of_file(path), context)?.evaluate(context)?;
        context.run_jobs()?;
    }
    Ok(())
}

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("Uncaught {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
