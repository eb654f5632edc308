//! Another thread can look at a running script, let it go on, or end it.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    thread,
    time::Duration,
};

use boa_engine::{Context, host};

use crate::{run, try_run};

#[test]
fn an_ended_script_cannot_go_on_and_the_context_can() {
    let guarded =
        |body| format!("try {{ {body} }} catch {{ survived = true }} finally {{ survived = true }}");
    for program in [
        guarded("for (;;);"),
        guarded("(function spin() { try { spin() } catch { spin() } })()"),
        guarded("[1].map(() => { do; while (true) })"),
        guarded("for (const _ of (function* () { try { for (;;); } finally { survived = true } })());"),
        guarded("/(a*)*b/.test('a'.repeat(64))"),
        format!("(async () => {{ {} }})()", guarded("for (;;) await 0")),
        format!("(async function* () {{ await 0; {} }})().next()", guarded("for (;;);")),
        "(function again() { Promise.resolve().then(again, () => survived = true) })()".to_owned(),
    ] {
        let context = &mut Context::default();
        run("var survived = false", context);
        context.set_interrupt_handler(|context| Err(context.terminate()));
        let handle = context.interrupt_handle().clone();
        let watchdog = thread::spawn(move || {
            thread::sleep(Duration::from_millis(10));
            handle.request();
        });

        assert!(try_run(&program, context).is_err_and(|error| error.is_termination()), "{program}");
        watchdog.join().unwrap();
        context.cancel_termination();
        assert_eq!(run("[1].map(() => survived)", context), "false", "{program}");
        assert_eq!(host::current_stack(context, 1), []);
    }
}

#[test]
fn a_handler_sees_the_stack_and_lets_the_script_go_on() {
    let context = &mut Context::default();
    let (deepest, calls) = (Rc::new(RefCell::new(Vec::new())), Cell::new(0));
    let seen = deepest.clone();
    context.set_interrupt_handler(move |context| {
        let stack =
            host::current_stack(context, 3).into_iter().map(|site| site.function_name.to_std_string_lossy());
        if calls.replace(calls.get() + 1) == 10 {
            seen.replace(stack.collect());
        } else {
            context.interrupt_handle().request();
        }
        Ok(())
    });
    context.interrupt_handle().request();

    let program = "function inner() { let i = 0; while (i < 50) i++; return i } (function outer() { return [1].map(inner) })()";
    assert_eq!(run(program, context), "50");
    assert_eq!(*deepest.borrow(), ["inner", "map", "outer"]);
}

#[test]
fn an_interrupted_loop_is_placed_on_its_own_line() {
    for endless in [
        "for (;;) { i++ }",
        "for (;; i++);",
        "for (; i >= 0;);",
        "while (true);",
        "do; while (true)",
        "for (const _ of new Uint8Array(99));",
        "for (const _ in new Uint8Array(99));",
    ] {
        let context = &mut Context::default();
        let (line, calls) = (Rc::new(Cell::new(0)), Cell::new(0));
        let seen = line.clone();
        context.set_interrupt_handler(move |context| {
            if calls.replace(calls.get() + 1) < 10 {
                context.interrupt_handle().request();
                return Ok(());
            }
            seen.set(host::current_stack(context, 3).iter().find(|site| !site.is_native).unwrap().line);
            Err(context.terminate())
        });
        context.interrupt_handle().request();

        try_run(&format!("(function () {{\nlet i = 0;\n{endless}\n}})()"), context).unwrap_err();
        assert_eq!(line.get(), 3, "{endless}");
    }
}
