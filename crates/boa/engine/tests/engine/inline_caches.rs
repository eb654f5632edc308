//! Random programs give the same results through inline caches as through `Reflect`, which has none.

use boa_engine::Context;
use proptest::prelude::*;

use crate::{run, seeded};

const PRELUDE: &str = "'use strict';
const log = [], base = {}, middle = Object.create(base);
const o = [base, middle, Object.create(middle), Object.create(middle), {}, [], new Uint8Array(1), globalThis];
const attempt = (step) => { try { log.push(String(step())) } catch (error) { log.push(error.name) } };
const look = () => {
  for (const x of o) for (const key in read) attempt(() => read[key](x));
  attempt(global);
};";

/// Each name has one place that reads it and one that assigns it, so those caches see every object.
const CACHED: &str = "
const read = { a: (x) => x.a, b: (x) => x.b, length: (x) => x.length, NaN: (x) => x.NaN };
const write = { a(x, v) { x.a = v }, b(x, v) { x.b = v }, length(x, v) { x.length = v }, NaN(x, v) { x.NaN = v } };
const global = () => a;";

const UNCACHED: &str = "
const read = {}, write = {};
for (const key of ['a', 'b', 'length', 'NaN']) {
  read[key] = (x) => Reflect.get(x, key);
  write[key] = (x, v) => { if (!Reflect.set(x, key, v)) throw new TypeError() };
}
const global = () => { if (Reflect.has(globalThis, 'a')) return Reflect.get(globalThis, 'a'); throw new ReferenceError() };";

fn step() -> impl Strategy<Value = String> {
    let key = prop::sample::select(vec!["a", "b", "length", "NaN"]);
    (0..14, 0..8, 0..8, key, 0..9).prop_map(|(kind, x, y, key, value)| {
        let define = |property: &str| {
            format!("Object.defineProperty(o[{x}], '{key}', {{ {property}, configurable: true }}) && 0")
        };
        let step = match kind {
            0..=2 => format!("write['{key}'](o[{x}], {value})"),
            3 => format!("delete o[{x}].{key}"),
            4 => define(&format!("value: {value}, writable: {}", y % 2 == 0)),
            5 => define(&format!("get: () => 'got {value}'")),
            6 => define("set(v) { log.push('set ' + v) }"),
            7 => define(&format!("get() {{ delete o[{x}].{key}; o[{y}].b = {value}; return 'once' }}")),
            8 => format!("Object.setPrototypeOf(o[{x}], o[{y}]) && 0"),
            9 => format!("(o[{x}] = Object.create(o[{y}])) && 0"),
            10 => format!(
                "(o[{x}] = new Proxy({{}}, {{ get: () => 'trap {value}', getPrototypeOf: () => null }})) && 0"
            ),
            11 => format!("(o[{x}] = {{ b: {value}, a: {y} }}) && 0"),
            12 => format!("{x} < 7 && o[{x}] !== globalThis && Object.preventExtensions(o[{x}]) && 0"),
            _ => format!("Reflect.ownKeys(o[{x}]).filter((key) => key in read)"),
        };
        format!("attempt(() => {step}); look();")
    })
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn caches_change_no_result(steps in prop::collection::vec(step(), 1..60)) {
        let [cached, plain] = [CACHED, UNCACHED].map(|access| {
            run(&format!("{PRELUDE}{access}\n{}\nlog.join()", steps.join("\n")), &mut Context::default())
        });
        prop_assert_eq!(cached, plain);
    }

    /// A `Map` keeps the same order as an object's keys, and shares no code with shapes.
    #[test]
    fn objects_keep_keys_and_values_as_a_map_does(steps in prop::collection::vec((0..4, 0..200), 1..600)) {
        let program = format!("
            const object = {{}}, map = new Map();
            for (const [kind, n] of {:?}) {{
              const key = 'k' + n % (n % 2 ? 200 : 12);
              if (kind === 0) {{ delete object[key]; map.delete(key); continue; }}
              const how = kind === 1 ? {{ get: () => n }} : {{ value: n, writable: true }};
              Object.defineProperty(object, key, {{ ...how, enumerable: true, configurable: true }});
              map.set(key, n);
            }}
            String(Object.entries(object)) === String([...map])",
            steps.iter().map(|&(kind, n)| [kind, n]).collect::<Vec<_>>());
        prop_assert_eq!(run(&program, &mut Context::default()), "true");
    }
}
