use std::time::Duration;

use coiljs::{Error, Runtime};

use crate::runtime;

const ENDLESS: [&str; 6] = [
    "for (;;) try { for (;;); } catch {} finally { continue }",
    "(function spin() { Promise.resolve().then(spin) })()",
    "(async () => { for (;;) try { await 0 } catch {} })()",
    "/^(a+)+$/.test('a'.repeat(99) + '!')",
    "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)",
    "new Promise((resolve) => setTimeout(resolve, 1e9))",
];

fn host_is_unharmed() {
    assert_eq!(runtime().eval::<i32>("6 * 7").unwrap(), 42);
}

#[test]
fn the_run_limit_ends_anything_endless() {
    for script in ENDLESS {
        let mut runtime = Runtime::builder().time_limit(Duration::from_millis(50)).build().unwrap();
        assert!(matches!(runtime.eval::<()>(script), Err(Error::TimeLimit)), "{script}");
        assert!(matches!(runtime.eval::<i32>("1"), Err(Error::TimeLimit)));
    }
    host_is_unharmed();
}

#[test]
fn a_runtime_goes_on_after_the_limit_of_one_call() {
    let mut runtime = runtime();
    runtime.eval::<()>("var kept = 7").unwrap();
    for script in ENDLESS {
        runtime.set_call_time_limit(Some(Duration::from_millis(30)));
        assert!(matches!(runtime.eval::<()>(script), Err(Error::TimeLimit)), "{script}");
        runtime.set_call_time_limit(None);
        assert_eq!(runtime.eval::<i32>("Promise.resolve(kept)").unwrap(), 7);
    }
}

#[test]
fn the_memory_limit_counts_objects_strings_and_buffers() {
    for hoard in [
        "{ at: all.length }",
        "'x'.repeat(1e5).toUpperCase()",
        "Buffer.alloc(1e5)",
        "new Array(1e4).fill(0.5)",
    ] {
        let mut runtime = Runtime::builder().memory_limit(16 << 20).build().unwrap();
        let script = format!("for (const all = []; ; ) try {{ all.push({hoard}) }} catch {{}}");
        assert!(matches!(runtime.eval::<()>(&script), Err(Error::MemoryLimit)), "{hoard}");
    }
    host_is_unharmed();
}

#[test]
fn one_huge_allocation_is_refused() {
    let scripts = [
        "new ArrayBuffer(2 ** 31)",
        "new SharedArrayBuffer(2 ** 30)",
        "new ArrayBuffer(1, { maxByteLength: 2 ** 30 }).resize(2 ** 30)",
        "try { Buffer.alloc(2 ** 31) } catch {}",
        "'x'.repeat(2 ** 28).toUpperCase()",
        "Array(500).fill('x'.repeat(1e6)).join('')",
        "'x'.repeat(1e7).split('')",
        "1n << 2n ** 29n",
        "structuredClone(Array(500).fill('x'.repeat(1e6)))",
        "require('crypto').randomBytes(2 ** 29)",
        "require('crypto').hash('shake128', '', { outputLength: 2 ** 29 })",
        "require('fs/promises').readFile('/dev/zero').catch(() => {})",
    ];
    for script in scripts {
        let mut runtime = Runtime::builder().memory_limit(16 << 20).build().unwrap();
        assert!(matches!(runtime.eval::<()>(script), Err(Error::MemoryLimit)), "{script}");
    }
}

#[test]
fn garbage_and_a_neighbours_objects_do_not_count() {
    let (mut limited, mut neighbour) =
        (Runtime::builder().memory_limit(16 << 20).build().unwrap(), runtime());
    neighbour.eval::<()>("var all = Array.from({ length: 64 }, () => new Uint8Array(1 << 20))").unwrap();
    limited
        .eval::<()>("for (let i = 0; i < 200; i++) { const it = [new Uint8Array(1 << 20)]; it.push(it) }")
        .unwrap();
}

#[test]
fn a_call_that_ends_with_a_blocking_function_is_still_late() {
    let host = coiljs::Module::new().function("block", |()| {
        std::thread::sleep(Duration::from_millis(300));
        Ok(1)
    });
    let mut runtime =
        Runtime::builder().globals(host).call_time_limit(Duration::from_millis(30)).build().unwrap();
    assert!(matches!(runtime.eval::<u8>("block()"), Err(Error::TimeLimit)));
}
