//! Tests of Coil's changes to the engine, through its public API.

mod elements;
mod host;
mod inline_caches;
mod interpreter;
mod interrupts;
mod jit;
mod library;
mod memory;
mod native_stack;
mod native_values;
mod observer;
mod shapes;
mod weak;

use boa_engine::{Context, JsResult, JsValue};

fn try_run(source: &str, context: &mut Context) -> JsResult<JsValue> {
    let value = context.eval(source)?;
    context.run_jobs().map(|()| value)
}

/// The script's value as text.
fn run(source: &str, context: &mut Context) -> String {
    let value = try_run(source, context).unwrap_or_else(|error| panic!("{error}\nin: {source}"));
    value.to_string(context).unwrap().to_std_string_lossy()
}

/// The same cases on every run.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(0xC011);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
