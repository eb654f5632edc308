//! Nothing that a script nests overflows the native stack, even on a small thread.

use std::thread;

use boa_engine::Context;

use crate::run;

fn on_a_small_thread(cases: &'static [(&str, &str)]) {
    let work = move || {
        for (body, expected) in cases {
            let program = format!(
                "const nest = (wrap, x) => {{ for (let i = 0; i < 1e5; i++) x = wrap(x); return x }};
                 try {{ {body}; 'done' }} catch (error) {{ error.name }}"
            );
            assert_eq!(run(&program, &mut Context::default()), *expected, "{body}");
        }
    };
    thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn recursion_is_a_range_error_after_nine_thousand_calls() {
    on_a_small_thread(&[
        ("(function down(n) { if (n) down(n - 1) })(9000)", "done"),
        ("let n = 9000; ({ get down() { return n-- && this.down } }).down", "done"),
        ("(function down() { [1].forEach(down) })()", "RangeError"),
        ("(function* down() { yield* down() })().next()", "RangeError"),
        ("class A { a = new A() } new A()", "RangeError"),
        ("const o = { toString: () => `${o}` }; `${o}`", "RangeError"),
        ("(function down() { eval('down()') })()", "RangeError"),
    ]);
}

#[test]
fn chains_of_objects_are_followed_and_freed() {
    on_a_small_thread(&[
        ("nest((x) => [x])", "done"),
        ("nest((x) => () => x)", "done"),
        ("nest(Object.create, null).missing", "done"),
        (
            "nest((x) => Function.prototype.bind.call(Object.defineProperty(x, 'name', { value: '' })), () => {})()",
            "done",
        ),
        ("nest((x) => new Proxy(x, {}), {}).missing", "RangeError"),
        ("Array.isArray(nest((x) => new Proxy(x, {}), []))", "done"),
        ("String(nest((x) => [x]))", "RangeError"),
        ("JSON.stringify(nest((x) => [x]))", "RangeError"),
        (
            "({}) instanceof nest((x) => Object.defineProperty(x.bind(), 'name', { value: '' }), function () {})",
            "RangeError",
        ),
    ]);
}

#[test]
fn deep_source_is_compiled_or_refused() {
    on_a_small_thread(&[
        ("eval('['.repeat(1000) + ']'.repeat(1000))", "done"),
        ("eval('1' + ' + nest'.repeat(20000))", "done"),
        ("eval('('.repeat(1e5))", "RangeError"),
        ("eval('{'.repeat(1e5))", "RangeError"),
        ("eval('!'.repeat(1e5) + 1)", "RangeError"),
        ("eval('new '.repeat(1e5))", "RangeError"),
        ("eval('x => '.repeat(1e5))", "RangeError"),
        ("eval('let ' + '['.repeat(1e5))", "RangeError"),
        ("eval('a' + '.b'.repeat(2e5))", "RangeError"),
        ("eval('a' + '()'.repeat(2e5))", "RangeError"),
        ("eval('nest' + ' && nest'.repeat(2e5))", "done"),
        ("new Function('function f() {'.repeat(1e5))", "RangeError"),
    ]);
}
