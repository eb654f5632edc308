//! The fast paths agree with the general forms, and step aside when a script changes what they assume.

use boa_engine::Context;

use crate::run;

fn check(cases: &[(&str, &str)]) {
    for (body, expected) in cases {
        assert_eq!(
            run(&format!("(function () {{ {body} }})()"), &mut Context::default()),
            *expected,
            "{body}"
        );
    }
}

/// A boxed operand takes the general form.
#[test]
fn operators_agree_on_plain_and_boxed_numbers() {
    let program = "
        const values = [0, -0, 1, -1, 2, 7, -7, 31, 33, 0.5, -1.5, 2 ** 31 - 1, -(2 ** 31) | 0, 2 ** 32 + 5, 1e20, NaN, Infinity];
        const wrong = [];
        for (const operator of '+ - * / % & | ^ << >> >>> < <= > >='.split(' ')) {
          const apply = new Function('a', 'b', `return a ${operator} b`);
          const branch = new Function('a', 'b', `if (a ${operator} b) return true; return false`);
          for (const a of values) for (const b of values) {
            const expected = apply(Object(a), Object(b));
            if (!Object.is(apply(a, b), expected) || branch(a, b) !== Boolean(expected)) wrong.push(`${a} ${operator} ${b}`);
          }
        }
        wrong.join()";
    assert_eq!(run(program, &mut Context::default()), "");
}

#[test]
fn an_operand_keeps_the_value_that_it_had_when_it_was_read() {
    check(&[
        ("let a = 1; return a + (a = 5)", "6"),
        ("let a = 1; a += a++; return a", "2"),
        ("let a = 1; return [a, a++, a].join() + ((x, y) => x + '' + y)(a, a = 7)", "1,1,227"),
        ("let o = { n: 1 }, p = o; o.n = (o = { n: 2 }, 3); return p.n + '' + o.n", "32"),
        ("let f = () => 1; return f(f = () => 2)", "1"),
        ("let a = 1; a = [a]; return a[0]", "1"),
        ("let a = 1; try { a = a + (() => { throw 0 })() } catch {} return a", "1"),
        ("let a = '5'; return typeof a++ + a", "number6"),
        ("let a = 1; return a < ([a] = [0], 2) && a", "0"),
        ("var undefined = 3; return undefined", "3"),
    ]);
}

#[test]
fn elements_respect_prototypes_and_attributes() {
    check(&[
        (
            "let got; Object.defineProperty(Array.prototype, 1, { set(v) { got = v } }); const a = [0]; a[1] = 9; return [got, a.length].join()",
            "9,1",
        ),
        ("const a = [0]; Object.defineProperty(a, 'length', { writable: false }); a[1] = 1; return a", "0"),
        ("const a = Object.preventExtensions([0]); a[1] = 1; a[0] = 2; return a", "2"),
        ("Array.prototype[1] = 'hole'; return [0, , 2][1]", "hole"),
        (
            "const a = new Uint8Array(2); a[0] = 257.9; a[1] = -1; a[2] = 1; return [a, a[2], a['0']]",
            "1,255,,1",
        ),
        ("const a = new Uint8Array(2); a.buffer.transfer(); a[0] = 1; return [a[0], a.length]", ",0"),
        ("return { 1: 'x' }['1']", "x"),
    ]);
}

#[test]
fn shortcuts_for_builtins_notice_changes() {
    check(&[
        ("class A { static [Symbol.hasInstance]() { return true } } return 1 instanceof A", "true"),
        ("function A() {} return new Proxy({}, { getPrototypeOf: () => A.prototype }) instanceof A", "true"),
        ("Array.prototype[1] = 'hole'; return ((...all) => all).apply(null, [0, , 2])", "0,hole,2"),
        ("return (function (a) { 'use strict'; return this + a }).call(1, 2)", "3"),
        (
            "String.prototype.x = 1; const f = () => 'a'.x; f(); delete String.prototype.x; return f()",
            "undefined",
        ),
        ("let x = 1; const f = () => { eval('var x = 2'); return () => x }; return f()()", "2"),
        ("let x = 1; const g = () => x; with ({ x: 2 }) return (() => x)() + g()", "3"),
    ]);
}
