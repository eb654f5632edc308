//! Garbage does not pile up, and a limit holds one context to its own memory.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use boa_engine::Context;

use crate::{run, try_run};

const MEGABYTE: usize = 1 << 20;

fn live_bytes(context: &Context) -> usize {
    boa_gc::force_collect();
    let usage = context.memory_usage();
    usage.heap_bytes + usage.external_bytes
}

#[test]
fn repeated_work_leaves_memory_flat() {
    for body in [
        "try { [1].map(() => { throw new Error('no') }) } catch {}",
        "JSON.parse(`{\"key${i}\": ${i}}`)",
        "Object.create({ i }).x = 1",
        "const o = { buffer: new ArrayBuffer(9999) }; o.self = o",
        "cache.set({}, [i])",
    ] {
        let context = &mut Context::default();
        run(
            &format!(
                "const cache = new WeakMap(); function work() {{ for (let i = 0; i < 20000; i++) {{ {body} }} }}"
            ),
            context,
        );
        let before = live_bytes(context);
        run("work()", context);
        assert!(boa_gc::allocated_bytes() < 16 * MEGABYTE, "{body}");
        assert!(live_bytes(context) < before + 2 * MEGABYTE, "{body}");
    }
}

#[test]
fn a_limit_counts_objects_elements_strings_and_buffers() {
    for body in [
        "kept = { kept }",
        "kept.push(1.5)",
        "kept.push('x'.repeat(9999) + i)",
        "kept.push(new ArrayBuffer(9999))",
        "text += 'some more text'",
        "map.set(i, i)",
    ] {
        let context = &mut Context::default();
        context.set_memory_limit(Some(3 * MEGABYTE));
        let program = format!(
            "let kept = [], text = '', map = new Map(); for (let i = 0; i < 1e6; i++) try {{ {body} }} catch {{}}"
        );
        assert!(try_run(&program, context).is_err_and(|error| error.is_termination()), "{body}");
        assert!(context.is_out_of_memory());
    }
}

#[test]
fn a_refused_allocation_ends_a_script_that_catches_the_error() {
    let context = &mut Context::default();
    context.set_memory_limit(Some(8 * MEGABYTE));
    let _entered = context.enter_memory();
    let program =
        "for (let i = 0; i < 9; i++); try { new ArrayBuffer(1e9) } catch {} for (let i = 0; i < 9; i++);";
    assert!(try_run(program, context).is_err_and(|error| error.is_termination()));
}

#[test]
fn a_limit_that_is_far_off_does_not_slow_the_polls() {
    let context = &mut Context::default();
    context.set_memory_limit(Some(64 * MEGABYTE));
    context.poll_interrupt().unwrap();
    assert!(!context.interrupt_handle().is_requested());
}

#[test]
fn a_limit_ignores_garbage_and_other_contexts() {
    let (limited, other) = (&mut Context::default(), &mut Context::default());
    limited.set_memory_limit(Some(4 * MEGABYTE));
    run("var kept = Array.from({ length: 200 }, () => new ArrayBuffer(99999)); 0", other);
    assert_eq!(run("for (let i = 0; i < 2e5; i++) { const o = {}; o.self = o } 'done'", limited), "done");
    assert!(live_bytes(other) > 16 * MEGABYTE);
}

#[test]
fn contexts_can_share_a_limit() {
    let used = Arc::new(AtomicUsize::new(0));
    let [mut first, mut second] = [(); 2].map(|()| Context::default());
    first.share_memory_limit(16 * MEGABYTE, used.clone());
    second.share_memory_limit(16 * MEGABYTE, used.clone());

    let program = "var kept = []; for (let i = 0; i < 110; i++) kept.push(new ArrayBuffer(1e5))";
    assert!(try_run(program, &mut first).is_ok());
    assert!(try_run(program, &mut second).is_err_and(|error| error.is_termination()));
    drop((first, second));
    assert_eq!(used.load(Ordering::Relaxed), 0);
}

#[test]
fn dropping_a_context_frees_its_values() {
    let cycle = || {
        run(
            "class A { #x = this } globalThis.all = [new A(), new WeakMap([[A, A]]), (async () => { await new Promise(() => {}) })()]; 0",
            &mut Context::default(),
        );
        boa_gc::force_collect();
        boa_gc::allocated_bytes()
    };
    assert_eq!(cycle(), cycle());
}
