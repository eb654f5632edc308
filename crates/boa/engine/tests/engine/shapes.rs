//! Objects agree with lists of properties, whatever their shapes and the caches remember.

use boa_engine::Context;
use proptest::prelude::*;

use crate::{run, seeded};

const OBJECTS: usize = 6;
const KEYS: [&str; 3] = ["a", "b", "c"];

/// Each key has one place that reads it and one that assigns it, so those caches see every object.
const PRELUDE: &str = "var o = Array.from({ length: 6 }, () => ({}));
var read = { a: (x) => x.a, b: (x) => x.b, c: (x) => x.c };
var write = { a(x, v) { x.a = v }, b(x, v) { x.b = v }, c(x, v) { x.c = v } };
var look = () => o.map((x) => {
  const listed = [];
  for (const key in x) if (key in read) listed.push(key);
  return ['a', 'b', 'c'].map((key) => `${read[key](x)} ${x[key]} ${key in x} ${{ ...x }[key]};`).join('') + listed;
}).join('|');";

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    Writable,
    ReadOnly,
    Getter,
}

#[derive(Debug, Clone, Copy)]
enum Step {
    Assign(&'static str, u8),
    Define(&'static str, Kind, u8),
    Delete(&'static str),
    /// A prototype always comes earlier in the list, so there is no cycle.
    Inherit(usize),
    PreventExtensions,
    /// Adds and removes so many other keys that the slots are packed.
    Churn,
}

#[derive(Default, Clone)]
struct Object {
    properties: Vec<(&'static str, Kind, u8)>,
    prototype: Option<usize>,
    is_closed: bool,
}

struct Model(Vec<Object>);

impl Model {
    fn chain(&self, object: usize) -> impl Iterator<Item = &(&'static str, Kind, u8)> {
        std::iter::successors(Some(object), |link| self.0[*link].prototype)
            .flat_map(|link| &self.0[link].properties)
    }

    fn define(&mut self, object: usize, property: (&'static str, Kind, u8)) {
        let Object { properties, is_closed, .. } = &mut self.0[object];
        match properties.iter_mut().find(|old| old.0 == property.0) {
            Some(old) => *old = property,
            None => properties.extend((!*is_closed).then_some(property)),
        }
    }

    /// Takes the step, and returns the script that does the same to `x`.
    fn apply(&mut self, object: usize, step: Step) -> String {
        match step {
            Step::Assign(key, value) => {
                if self
                    .chain(object)
                    .find(|found| found.0 == key)
                    .is_none_or(|found| found.1 == Kind::Writable)
                {
                    self.define(object, (key, Kind::Writable, value));
                }
                format!("write.{key}(x, {value})")
            }
            Step::Define(key, kind, value) => {
                self.define(object, (key, kind, value));
                let how = match kind {
                    Kind::Getter => format!("get: () => {value}"),
                    _ => format!("value: {value}, writable: {}", kind == Kind::Writable),
                };
                format!(
                    "Reflect.defineProperty(x, '{key}', {{ {how}, enumerable: true, configurable: true }})"
                )
            }
            Step::Delete(key) => {
                self.0[object].properties.retain(|property| property.0 != key);
                format!("delete x.{key}")
            }
            Step::Inherit(other) => {
                let prototype = (other < object).then_some(other);
                if !self.0[object].is_closed {
                    self.0[object].prototype = prototype;
                }
                format!(
                    "Reflect.setPrototypeOf(x, {})",
                    prototype.map_or("null".into(), |other| format!("o[{other}]"))
                )
            }
            Step::PreventExtensions => {
                self.0[object].is_closed = true;
                "Object.preventExtensions(x)".into()
            }
            Step::Churn => {
                "for (let i = 0; i < 40; i++) x['k' + i] = i; for (let i = 0; i < 40; i++) delete x['k' + i]"
                    .into()
            }
        }
    }

    fn look(&self, object: usize) -> String {
        let text = |found: Option<&(_, _, u8)>| found.map_or("undefined".into(), |found| found.2.to_string());
        let reads = KEYS.map(|key| {
            let found = self.chain(object).find(|found| found.0 == key);
            let own = self.0[object].properties.iter().find(|found| found.0 == key);
            format!("{0} {0} {1} {2};", text(found), found.is_some(), text(own))
        });
        let mut listed = Vec::new();
        for (key, ..) in self.chain(object) {
            listed.extend((!listed.contains(key)).then_some(*key));
        }
        reads.concat() + &listed.join(",")
    }
}

fn step() -> impl Strategy<Value = Step> {
    let key = || prop::sample::select(&KEYS[..]);
    let kind = prop::sample::select(&[Kind::Writable, Kind::ReadOnly, Kind::Getter][..]);
    prop_oneof![
        12 => (key(), any::<u8>()).prop_map(|(key, value)| Step::Assign(key, value)),
        6 => (key(), kind, any::<u8>()).prop_map(|(key, kind, value)| Step::Define(key, kind, value)),
        8 => key().prop_map(Step::Delete),
        6 => (0..OBJECTS).prop_map(Step::Inherit),
        1 => Just(Step::PreventExtensions),
        1 => Just(Step::Churn),
    ]
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn objects_agree_with_the_model(steps in prop::collection::vec((0..OBJECTS, step()), 1..60)) {
        let (context, mut model) = (&mut Context::default(), Model(vec![Object::default(); OBJECTS]));
        run(PRELUDE, context);
        for (turn, (object, step)) in steps.into_iter().enumerate() {
            let script = format!("var x = o[{object}]; {}; look()", model.apply(object, step));
            let expected: Vec<_> = (0..OBJECTS).map(|object| model.look(object)).collect();
            prop_assert_eq!(run(&script, context), expected.join("|"), "after {}", script);
            if turn % 16 == 15 {
                boa_engine::gc::force_collect();
            }
        }
    }
}

#[test]
fn deferred_properties_of_a_function_act_as_if_they_were_always_there() {
    let script = "'use strict';
        const make = () => function f(a, b) {}, [added, frozen, replaced, deleted, base] = Array.from({ length: 5 }, make);
        added.x = 1;
        Object.freeze(frozen);
        replaced.prototype = 7;
        delete deleted.name;
        Object.defineProperty(deleted, 'length', { enumerable: true });
        JSON.stringify([
          Reflect.ownKeys(added), added.prototype === added.prototype, Reflect.ownKeys(added),
          frozen.prototype.constructor === frozen, Object.isFrozen(frozen), Reflect.set(frozen, 'prototype', 1),
          Object.getOwnPropertyDescriptor(replaced, 'prototype'), deleted.name, { ...deleted },
          Object.create(base).prototype === base.prototype, Object.create(base).name,
        ])";
    let expected = r#"[["length","name","prototype","x"],true,["length","name","prototype","x"],true,true,false,{"value":7,"writable":true,"enumerable":false,"configurable":false},"",{"length":2},true,"f"]"#;
    assert_eq!(run(script, &mut Context::default()), expected);
}

#[test]
fn private_fields_are_not_listed_copied_inherited_frozen_or_trapped() {
    let script = "class Stamp extends function (object) { return object } {
          #mark = 1;
          static has = (object) => #mark in object;
          static bump = (object) => ++object.#mark;
        }
        const frozen = new Stamp(Object.freeze({ a: 1 })), plain = new Stamp({ a: 1 });
        const proxy = new Stamp(new Proxy({}, new Proxy({}, { get() { throw 'trapped' } })));
        [Stamp.bump(frozen), Object.isFrozen(frozen), Stamp.bump(Object.freeze(plain)), Stamp.bump(proxy),
         Reflect.ownKeys(plain), Stamp.has({ ...new Stamp({ a: 1 }) }), Stamp.has(Object.create(plain))]";
    assert_eq!(run(script, &mut Context::default()), "2,true,2,2,a,false,false");
}

#[test]
fn a_map_of_many_keys_keeps_them_all() {
    let script = "const map = { 7: 'element' }, count = 70000;
        for (let i = 0; i < count; i++) map['k' + i] = i;
        for (let i = 0; i < count; i++) if (i % 1000) delete map['k' + i];
        [Object.keys(map).length, map.k69000, map.k1, map[7]]";
    assert_eq!(run(script, &mut Context::default()), "71,69000,,element");
}
