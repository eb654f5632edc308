//! A benchmark: what a call costs with and without a time limit, and with many in flight.

use std::time::{Duration, Instant};

use coiljs::{Error, Runtime, Value};

const ROUNDS: u32 = 20;
const CALLS_PER_ROUND: u32 = 2000;
const IN_FLIGHT: u32 = 20_000;
const LIMIT: Duration = Duration::from_secs(60);

const SCRIPT: &str = "
    const gate = Promise.withResolvers();
    export const add = (a, b) => a + b;
    export const pass = (n) => gate.promise.then(() => n);
    export const open = () => gate.resolve();
";

fn time_each(mut call: impl FnMut() -> Result<u32, Error>) -> Result<Duration, Error> {
    let start = Instant::now();
    (0..CALLS_PER_ROUND).try_for_each(|_| call().map(drop))?;
    Ok(start.elapsed() / CALLS_PER_ROUND)
}

/// Prints the best round of each. They take turns, so that both see the same machine.
fn compare(name: &str, mut round: impl FnMut(usize) -> Result<Duration, Error>) -> Result<(), Error> {
    let mut best = [Duration::MAX; 2];
    for index in (0..ROUNDS).flat_map(|_| 0..2) {
        best[index] = best[index].min(round(index)?);
    }
    let [free, limited] = best;
    println!("{name}: {free:?}, and {limited:?} with a limit ({:.2} times)", limited.div_duration_f64(free));
    Ok(())
}

fn main() -> Result<(), Error> {
    let free = Runtime::builder().source("app", SCRIPT);
    let limited = free.clone().call_time_limit(LIMIT);

    let mut runtimes = Vec::new();
    for builder in [&free, &limited] {
        let mut runtime = builder.clone().build()?;
        let add: Value = runtime.eval("require('app').add")?;
        runtimes.push((runtime, add));
    }
    compare("Runtime::call", |index| {
        let (runtime, add) = &mut runtimes[index];
        time_each(|| runtime.call(add, (1, 2)))
    })?;

    let handles = [free.spawn()?, limited.spawn()?];
    compare("Handle::call", |index| time_each(|| handles[index].call("app", "add", (1, 2)).wait()))?;

    let start = Instant::now();
    let calls: Vec<_> = (0..IN_FLIGHT).map(|n| handles[1].call::<u32>("app", "pass", (n,))).collect();
    handles[1].call::<()>("app", "open", ()).wait()?;
    calls.into_iter().try_for_each(|call| call.wait().map(drop))?;
    println!("{IN_FLIGHT} limited calls, all in flight at once: {:?}", start.elapsed());
    Ok(())
}
