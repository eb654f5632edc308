use std::time::Duration;

use coiljs::{AbortSignal, Bytes, CallStream, Error, Handle, Module};

use crate::app;

const SCRIPT: &str = "
    import { Readable } from 'node:stream';
    const events = [];
    export const log = async () => (await sleep(5), events.splice(0));
    export async function* count(signal) {
      signal?.addEventListener('abort', () => events.push('abort'));
      try {
        for (let n = 0; ; n++) yield events.push(`made ${n}`) && n;
      } finally {
        events.push('closed');
      }
    }
    export const silentNode = () => new Readable({ read() {}, destroy: () => events.push('closed') });
    export const silentWeb = async () => new ReadableStream({ cancel: () => events.push('closed') });
    export const run = (code) => eval(code);";

fn log(handle: &Handle) -> Vec<String> {
    handle.call("app", "log", ()).wait().unwrap()
}

#[test]
fn every_kind_of_source_gives_its_items() {
    let handle = app(SCRIPT).spawn().unwrap();
    for code in [
        "[1, 2]",
        "(async function* () { yield 1; await sleep(1); yield 2 })()",
        "sleep(1, Readable.from([1, 2]))",
        "ReadableStream.from([1, 2])",
    ] {
        let items: Result<Vec<u8>, _> = handle.stream("app", "run", (code,)).wait().collect();
        assert_eq!(items.unwrap(), [1, 2], "{code}");
    }
}

#[test]
fn an_item_is_made_only_on_demand_and_dropping_closes_the_source() {
    let handle = app(SCRIPT).spawn().unwrap();
    let mut numbers = handle.stream::<u32>("app", "count", (AbortSignal,)).wait();
    assert_eq!(numbers.by_ref().take(2).map(Result::unwrap).collect::<Vec<_>>(), [0, 1]);
    assert_eq!(log(&handle), ["made 0", "made 1"]);
    drop(numbers);
    assert_eq!(log(&handle), ["abort", "closed"]);
}

#[test]
fn a_stream_that_is_waiting_for_data_is_closed_too() {
    let handle = app(SCRIPT).spawn().unwrap();
    for export in ["silentNode", "silentWeb"] {
        drop(handle.stream::<Bytes>("app", export, ()));
        assert_eq!(log(&handle), ["closed"], "{export}");

        let silent = handle.stream::<Bytes>("app", export, ());
        assert!(log(&handle).is_empty());
        let items: Vec<_> = silent.time_limit(Duration::from_millis(200)).wait().collect();
        assert!(matches!(items[..], [Err(Error::TimeLimit)]));
        assert_eq!(log(&handle), ["closed"], "{export}");
    }
}

#[test]
fn the_time_between_items_does_not_count() {
    let handle = app(SCRIPT).spawn().unwrap();
    log(&handle);
    let mut numbers = handle.stream::<u32>("app", "count", ()).time_limit(Duration::from_millis(300)).wait();
    for expected in 0..2 {
        std::thread::sleep(Duration::from_millis(350));
        assert_eq!(numbers.next().unwrap().unwrap(), expected);
    }
}

#[test]
fn a_failure_is_the_last_item() {
    let handle = app(SCRIPT).spawn().unwrap();
    let outcome = |code: &'static str| {
        let items = handle.stream::<u8>("app", "run", (code,)).wait();
        items.map(|item| item.map_or_else(|error| error.to_string(), |n| n.to_string())).collect::<Vec<_>>()
    };
    assert_eq!(outcome("(async function* () { yield 1; throw new Error('no') })()"), ["1", "Error: no"]);
    assert_eq!(outcome("new Readable({ read() {} }).destroy(new Error('no'))"), ["Error: no"]);
    assert_eq!(outcome("5"), ["invalid type: expected an iterable or a stream"]);
    let mistyped = outcome("(function* () { try { yield -1 } finally { events.push('closed') } })()");
    assert_eq!(mistyped, ["invalid value: integer `-1`, expected u8"]);
    assert_eq!(log(&handle), ["closed"]);
    assert_eq!(
        outcome("(function* () { yield 1; process.exit(2) })()"),
        ["1", "the script exited with code 2"]
    );
}

#[test]
fn a_stream_can_be_part_of_a_result_or_an_argument() {
    #[derive(serde::Deserialize)]
    struct Reply {
        status: u16,
        body: CallStream<Bytes>,
    }
    let host = Module::new().future("sum", |(mut numbers,): (CallStream<u32>,)| async move {
        let mut sum = 0;
        while let Some(number) = numbers.next().await {
            sum += number?;
        }
        Ok(sum)
    });
    let handle = app(SCRIPT).globals(host).spawn().unwrap();
    let code = "({ status: 201, body: new Response('hello').body })";
    let Reply { status, body } = handle.call("app", "run", (code,)).wait().unwrap();
    assert_eq!((status, body.wait().flat_map(|chunk| chunk.unwrap().0).collect()), (201, b"hello".to_vec()));
    assert_eq!(handle.call::<u32>("app", "run", ("sum(Readable.from([1, 2, 3]))",)).wait().unwrap(), 6);
}

#[test]
fn an_error_that_is_emitted_before_the_first_item_is_asked_for_is_not_lost() {
    let handle = app(SCRIPT).spawn().unwrap();
    let code = "const it = silentNode(); process.nextTick(() => it.emit('error', new Error('no'))); it";
    let stream = handle.stream::<u8>("app", "run", (code,)).time_limit(Duration::from_secs(10));
    let items: Vec<_> = stream.wait().map(|item| item.unwrap_err().to_string()).collect();
    assert_eq!(items, ["Error: no"]);
    assert_eq!(log(&handle), ["closed"]);
}

#[test]
fn a_stream_within_a_result_may_fail_at_once_without_ending_the_runtime() {
    let handle = app(SCRIPT).spawn().unwrap();
    for fail in ["it.destroy(new Error('no'))", "process.nextTick(() => it.emit('error', new Error('no')))"] {
        let destroy = "(error, done) => { events.push('closed'); done(error) }";
        let code = format!("const it = new Readable({{ read() {{}}, destroy: {destroy} }}); {fail}; [it]");
        let (body,): (CallStream<u8>,) = handle.call("app", "run", (code,)).wait().unwrap();
        let items = body.time_limit(Duration::from_secs(10)).wait();
        assert_eq!(items.map(|item| item.unwrap_err().to_string()).collect::<Vec<_>>(), ["Error: no"]);
        assert_eq!(log(&handle), ["closed"], "{fail}");
    }
}
