//! Machine code does what the interpreter does.

use std::panic::{AssertUnwindSafe, catch_unwind};

use boa_engine::{Context, JsValue, NativeFunction, js_string};
use proptest::prelude::*;

use crate::{run, seeded};

/// With `None`, a context that interprets. With a few arrivals, caches are filled before a function is compiled.
fn context(patience: Option<u32>) -> Context {
    let mut context = Context::default();
    match patience {
        Some(count) => context.compile_after(count),
        None => context.turn_jit_off(),
    }
    context
}

fn assert_tiers_agree(source: &str) -> String {
    let interpreted = run(source, &mut context(None));
    for patience in [0, 3] {
        assert_eq!(run(source, &mut context(Some(patience))), interpreted, "after {patience}: {source}");
    }
    interpreted
}

const VALUES: &str = "
const values = [0, -0, 1, -1, 2, 31, 32, 0.5, NaN, Infinity, 2 ** 31 - 1, -(2 ** 31), 2 ** 31, 2 ** 32 + 1, 1e21, 65536,
  '', '1', 'a', 'ab'.slice(1), 'length', true, false, null, undefined, 2n, Symbol.iterator, Symbol('s'),
  [], [7, , 9], Object.freeze([1]), new Uint8Array(2), { a: 1 }, { b: 0, a: 2 }, { get a() { return 3 } }, () => 4];
const show = (x) => Object.is(x, -0) ? '-0' : typeof x + (Object(x) === x ? '' : String(x));
const attempt = (f, a, b) => { try { return show(f(a, b)) } catch (error) { return error.message } };";

#[test]
fn every_operator_agrees_on_every_kind_of_value() {
    let mut forms = Vec::new();
    for operator in "+ - * / % & | ^ << >> >>> < <= > >= == != === !==".split(' ') {
        for right in ["b", "0", "-1", "33", "2147483647", "'a'", "null", "undefined", "true"] {
            forms.push(format!(
                "return [a {operator} {right}, a {operator} {right} ? 1 : 2].map(show).join()"
            ));
        }
    }
    for name in "undefined object boolean number bigint string symbol function".split(' ') {
        forms.push(format!("if (typeof a === '{name}') return 1; return typeof b !== '{name}' ? 2 : 3"));
    }
    forms.extend(
        [
            "return show(a++) + show(--b) + show(a)",
            "return show(-a) + show(~b) + show(+a) + !b + `${a}`",
            "return a ?? b",
            "return show(a[b]) + show(a[0]) + show(a.a) + show(a.length)",
            "const copy = structuredCopy(a); copy[b] = 5; copy.a = b; return show(copy[b]) + show(copy.a)",
            "const [x, y] = a; for (const z of b) return z; return y",
            "switch (a) { case 0: case 1: return 1; case 2: return 2; case 3: return 3; default: return 4 }",
            "switch (a) { case -1: return 1; case 31: return 2; case 65536: return 3; case 900: return 4 }",
            "switch (a) { case 'a': return 1; case 'b': return 2; case '': return 3; case 'length': return 4 }",
        ]
        .map(String::from),
    );
    for form in forms {
        assert_tiers_agree(&format!(
            "{VALUES} const structuredCopy = (x) => Array.isArray(x) && !Object.isFrozen(x) ? x.slice() : x;
            function f(a, b) {{ 'use strict'; {form} }}
            values.flatMap((a) => values.map((b) => attempt(f, a, b))).join('\\n')"
        ));
    }
}

/// Statements that move counted values between registers, scopes, properties and frames.
fn statement() -> impl Strategy<Value = String> {
    let variable = || prop::sample::select(vec!["a", "b", "c", "captured"]);
    let simple = (0..22, variable(), variable(), variable()).prop_map(|(kind, x, y, z)| match kind {
        0 => format!("{x} = {y};"),
        1 => format!("{x} = i | 1;"),
        2 => format!("{x} = {{ p: {y}, q: [{z}] }};"),
        3 => format!("{x} = {y}?.p;"),
        4 => format!("{x} = first({y}, {z}, {{}});"),
        5 => format!("{x} = first();"),
        6 => format!("{x} = new Derived({y}).p;"),
        7 => format!("holder.p = {y}; {x} = holder.p;"),
        8 => format!("{x} = ((v) => () => v)({y})();"),
        9 => format!("{x} = first.call({z}, {y});"),
        10 => format!("{x} = first(...[{y}, {z}]);"),
        11 => format!("for (const v of [{y}, {z}]) {x} = v;"),
        12 => format!("for ({x} of twice({y}));"),
        13 => format!("try {{ fail({y}) }} catch (thrown) {{ {x} = thrown }}"),
        14 => format!("{x} = 's' + i;"),
        15 => format!("{x} = typeof {y} === 'number' ? {y} * 0.5 : 5n;"),
        16 => format!("list[i & 3] = {y}; {x} = list[1];"),
        17 => format!("{x} = [{y}].map((v) => [v])[0];"),
        18 => format!("{x} = first.bind(null, {y})({z});"),
        19 => format!("{x} = new Plain({y});"),
        20 => format!("[{x}, {y}] = [{y}, {z}];"),
        _ => format!("if (i % 5 === 4) return {x};"),
    });
    simple.prop_recursive(2, 8, 3, |inner| {
        (0..3, prop::collection::vec(inner, 1..4)).prop_map(|(kind, body)| match (kind, body.concat()) {
            (0, body) => format!("if (i & 1) {{ {body} }}"),
            (1, body) => format!("for (let turn = 0; turn < 2; turn++) {{ {body} }}"),
            (_, body) => format!("try {{ {body} }} finally {{ c = b }}"),
        })
    })
}

const CALLEES: &str = "
function first(x, y) { return x }
function fail(x) { throw x }
function* twice(x) { yield x; yield x }
function Plain(p) { this.p = p; return 1 }
class Base { #own; constructor(p) { this.#own = p } get p() { return this.#own } set p(p) { this.#own = p } }
class Derived extends Base { constructor(p) { super(p); this.q = p } }
const describe = (x) => Object(x) === x ? `{${describe(x.p)}}` : String(x);";

proptest! {
    #![proptest_config(seeded(150))]

    /// A count that is too high keeps memory, and one that is too low frees a value that is read later.
    #[test]
    fn counts_stay_exact(body in prop::collection::vec(statement(), 1..12)) {
        let source = format!(
            "{CALLEES}
            function f(i, a) {{
              let b = {{ p: i }}, c, captured = [], holder = new Base(), list = [0, 0];
              (() => captured)();
              {}
              return {{ p: [a, b, c, captured].map(describe).join() }};
            }}
            const many = (count) => Array.from({{ length: count }}, (_, i) => describe(f(i, {{ p: 'a' }}))).join();
            many(20)",
            body.concat()
        );
        assert_tiers_agree(&source);
        let context = &mut context(Some(3));
        run(&source, context);
        let mut bytes_after = |script| {
            run(script, context);
            context.collect_garbage();
            context.memory_usage().heap_bytes
        };
        let before = bytes_after("many(400), 0");
        prop_assert!(bytes_after("many(400), 0") < before + 2000, "{source}");
    }
}

#[test]
fn recursion_of_any_kind_reaches_the_same_depth() {
    for recurse in ["f()", "f.call()", "new f()", "({ get x() { return f() } }).x"] {
        let depth = assert_tiers_agree(&format!(
            "let depth = 0; function f() {{ depth++; {recurse} }}
            try {{ f() }} catch (error) {{ if (!(error instanceof RangeError)) throw error }} depth"
        ));
        assert!(depth.parse::<u32>().unwrap() > 5000, "{recurse}");
    }
}

#[test]
fn a_stack_has_the_same_frames() {
    let stack = assert_tiers_agree(
        "const inner = (i) => i < 9 ? i : null.x, holder = { get outer() { return [0].map(() => inner(turn)) } };
        let turn = 0;
        try { for (;; turn++) holder.outer } catch (error) { error.stack }",
    );
    assert!(stack.contains("at inner") && stack.contains("outer"), "{stack}");
}

#[test]
fn calls_in_progress_go_on_when_the_jit_is_turned_off() {
    let context = &mut context(Some(0));
    let stop = NativeFunction::from_fn_ptr(|_, _, context| {
        context.turn_jit_off();
        Ok(1.into())
    });
    context.register_global_callable(js_string!("stop"), 0, stop).unwrap();
    let source = "const sum = (n) => n ? n + [n - 1].map((m) => sum(m))[0] : stop(); sum(10) + sum(3)";
    assert_eq!(run(source, context), "63");
}

#[test]
fn a_panic_passes_through_machine_code() {
    let context = &mut context(Some(0));
    let explode = NativeFunction::from_fn_ptr(|_, _, _| std::panic::resume_unwind(Box::new(7)));
    context.register_global_callable(js_string!("explode"), 0, explode).unwrap();
    let source = "const f = (n) => n ? [n].map((n) => f(n - 1)) : ({ get x() { return explode() } }).x; f(5)";
    let outcome = catch_unwind(AssertUnwindSafe(|| context.eval(source).map(|_: JsValue| ())));
    assert_eq!(outcome.unwrap_err().downcast_ref(), Some(&7));
}

#[test]
fn the_code_of_a_dropped_function_is_freed() {
    let context = &mut context(Some(0));
    let mut bytes_after = |count: u32| {
        run(
            &format!("for (let i = 0; i < {count}; i++) new Function('a', `return a.b + ${{i}}`)({{}})"),
            context,
        );
        context.collect_garbage();
        context.machine_code_bytes()
    };
    let before = bytes_after(10);
    assert!(bytes_after(3000) < before + 2000);
}
