use std::time::Duration;

use coiljs::{AbortSignal, Call, CallStream, Error, Function, Handle, Pending, Runtime};

use crate::app;

const GATE: &str = "
    const gate = Promise.withResolvers();
    let waiting = 0;
    export const pass = (n) => (waiting++, gate.promise.then(() => n * 2));
    export const open = () => (gate.resolve(), waiting);";

#[test]
fn twenty_thousand_calls_are_in_flight_at_once() {
    let handle = app(GATE).call_time_limit(Duration::from_secs(600)).spawn().unwrap();
    let calls: Vec<_> = (0..20_000).map(|n| handle.call::<u32>("app", "pass", (n,))).collect();
    assert_eq!(handle.call::<u32>("app", "open", ()).wait().unwrap(), 20_000);
    assert!(calls.into_iter().zip(0..).all(|(call, n)| call.wait().unwrap() == n * 2));
}

#[test]
fn a_call_ends_without_waiting_for_a_later_one() {
    let handle = app("export const nap = (ms) => sleep(ms, ms)").spawn().unwrap();
    let (short, _long) = (handle.call::<u32>("app", "nap", (20,)), handle.call::<u32>("app", "nap", (1e9,)));
    let tokio = tokio::runtime::Builder::new_current_thread().build().unwrap();
    assert_eq!(tokio.block_on(short).unwrap(), 20);
}

#[test]
fn calls_start_in_order_while_their_module_loads() {
    let handle =
        app("await sleep(20); const seen = []; export const add = (n) => seen.push(n)").spawn().unwrap();
    let calls: Vec<_> = (1..=600).map(|n| handle.call::<u32>("app", "add", (n,))).collect();
    assert!(calls.into_iter().zip(1..).all(|(call, n)| call.wait().unwrap() == n));
}

#[test]
fn each_failure_reaches_its_own_caller() {
    let script = "export const now = () => { throw new RangeError('now') };
        export const later = async () => { await sleep(1); throw Object.assign(new Error('later'), { code: 'E' }) };
        export const text = () => ({ then: (resolve) => resolve('text') });";
    let handle = app(script).source("broken", "throw new Error('at load')").spawn().unwrap();
    let failure = |module, export| handle.call::<u8>(module, export, ()).wait().unwrap_err();
    assert_eq!(failure("app", "now").to_string(), "RangeError: now");
    assert_eq!(failure("app", "later").exception().unwrap().code.as_deref(), Some("E"));
    assert_eq!(failure("app", "text").to_string(), r#"invalid type: string "text", expected u8"#);
    assert_eq!(failure("app", "absent").to_string(), "the export absent is not a function");
    assert_eq!(
        failure("./absent.js", "f").exception().unwrap().code.as_deref(),
        Some("ERR_MODULE_NOT_FOUND")
    );
    assert_eq!(failure("broken", "f").to_string(), "Error: at load");
    assert!(handle.end_reason().is_none());
}

#[test]
fn a_commonjs_export_is_called_as_a_method() {
    let script =
        "const api = { factor: 3, ['tri' + 'ple'](n) { return n * this.factor } }; module.exports = api";
    let handle =
        Runtime::builder().source("old", script).source("one", "module.exports = () => 1").spawn().unwrap();
    assert_eq!(handle.call::<u8>("old", "triple", (2,)).wait().unwrap(), 6);
    assert_eq!(handle.call::<u8>("one", "default", ()).wait().unwrap(), 1);
    assert_eq!(handle.call::<String>("node:path", "join", ["a", "b"]).wait().unwrap(), "a/b");
}

#[test]
fn each_call_has_an_async_context_of_its_own() {
    let script = "import { AsyncLocalStorage } from 'node:async_hooks';
        const storage = new AsyncLocalStorage();
        export async function own(n) {
          const before = storage.getStore();
          storage.enterWith(n);
          await sleep(5 - n);
          return [before, storage.getStore()];
        }";
    let handle = app(script).spawn().unwrap();
    let calls = [1, 2, 3].map(|n| handle.call::<(Option<u8>, u8)>("app", "own", (n,)));
    assert_eq!(calls.map(|call| call.wait().unwrap()), [(None, 1), (None, 2), (None, 3)]);
}

#[test]
fn a_signal_is_aborted_only_if_the_result_is_given_up() {
    let script = "const signals = [];
        export const hang = ({ signal }) => new Promise(() => signals.push(signal));
        export const quick = async (signal) => void signals.push(signal);
        export const reasons = () => signals.map((signal) => signal.reason?.name ?? 'none');";
    #[derive(serde::Serialize)]
    struct Options {
        signal: AbortSignal,
    }
    let handle = app(script).spawn().unwrap();
    let hang = || handle.call::<()>("app", "hang", (Options { signal: AbortSignal },));
    drop(hang());
    let (dropped, late, _kept) = (hang(), hang(), hang());
    handle.call::<()>("app", "quick", (AbortSignal,)).wait().unwrap();
    drop(dropped);
    assert!(matches!(late.time_limit(Duration::ZERO).wait(), Err(Error::TimeLimit)));
    let reasons: Vec<String> = handle.call("app", "reasons", ()).wait().unwrap();
    assert_eq!(reasons, ["AbortError", "AbortError", "TimeoutError", "none", "none"]);
}

#[test]
fn the_reason_for_an_end_reaches_calls_and_the_handle() {
    let script = "export const hang = () => new Promise(() => {});
        export const later = (code) => void setTimeout(() => eval(code), 1);";
    for (code, reason) in [
        ("throw new TypeError('late')", "uncaught TypeError: late"),
        ("throw { get message() { for (;;); } }", "uncaught [object Object]"),
        ("process.exit(3)", "the script exited with code 3"),
        ("for (const all = []; ; ) all.push(new Uint8Array(1e6))", "the memory limit was reached"),
    ] {
        let handle = app(script).memory_limit(32 << 20).spawn().unwrap();
        let hanging = handle.call::<()>("app", "hang", ());
        handle.call::<()>("app", "later", (code,)).wait().unwrap();
        assert_eq!(hanging.wait().unwrap_err().to_string(), reason);
        assert_eq!(handle.end_reason().unwrap().to_string(), reason);
        assert_eq!(handle.call::<()>("app", "hang", ()).wait().unwrap_err().to_string(), reason);
    }
    let handle = app(script).spawn().unwrap();
    let hanging = handle.call::<()>("app", "hang", ());
    handle.stop();
    assert!(matches!((hanging.wait(), handle.end_reason()), (Err(Error::Stopped), Some(Error::Stopped))));
}

#[test]
fn a_call_keeps_a_spawned_runtime_from_stopping() {
    let call = app("export const nap = () => sleep(10, 1)").spawn().unwrap().call::<u8>("app", "nap", ());
    assert_eq!(call.wait().unwrap(), 1);
}

#[test]
fn a_runtime_on_the_hosts_thread_serves_calls_as_it_turns() {
    let mut runtime = app("export const nap = () => sleep(1, 7)").build().unwrap();
    let handle = runtime.handle();
    let calls: Vec<_> = (0..1000).map(|_| handle.call::<u8>("app", "nap", ())).collect();
    runtime.run().unwrap();
    assert!(calls.into_iter().all(|call| call.wait().unwrap() == 7));
    assert!(matches!(handle.call::<u8>("app", "nap", ()).wait(), Err(Error::Unsettled)));

    let orphan = handle.call::<u8>("app", "nap", ());
    drop(runtime);
    assert!(matches!(orphan.wait(), Err(Error::Stopped)));
}

/// Hosts depend on these, so they are a part of the API.
const _: () = {
    const fn crosses_threads<T: Send + Sync + Unpin + std::fmt::Debug>() {}
    const fn survives_panics<T: std::panic::UnwindSafe + std::panic::RefUnwindSafe>() {}
    crosses_threads::<(Handle, Function, Pending<u8>, Call<u8>, CallStream<u8>, coiljs::Builder, Error)>();
    survives_panics::<(Handle, Pending<u8>)>();
};
