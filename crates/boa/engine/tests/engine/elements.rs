//! Arrays agree with a map from indices to values, however their elements are stored.

use std::collections::BTreeMap;

use boa_engine::Context;
use proptest::prelude::*;

use crate::{run, seeded};

#[derive(Debug, Clone)]
enum Step {
    Set(u32, u32),
    Delete(u32),
    SetLength(u32),
    /// Stores a range from its end to its start.
    BackFill(u32, u32),
    Push(u32),
    Pop,
    Shift(u32),
    Unshift(u32),
    Splice(u32, u32, u32),
    Reverse,
    Slice(u32),
    Name,
}

#[derive(Default)]
struct Model {
    elements: BTreeMap<u32, u32>,
    length: u32,
}

impl Model {
    fn set(&mut self, index: u32, value: u32) {
        self.elements.insert(index, value);
        self.length = self.length.max(index + 1);
    }

    /// Puts the numbers below `added` in place of up to `removed` elements.
    fn splice(&mut self, start: u32, removed: u32, added: u32) {
        let start = start.min(self.length);
        let end = start + removed.min(self.length - start);
        let after = self.elements.split_off(&start).split_off(&end);
        self.elements.extend((0..added).map(|item| (start + item, item)));
        self.elements.extend(after.into_iter().map(|(index, value)| (index - end + start + added, value)));
        self.length = self.length - end + start + added;
    }

    /// Takes the step, and returns the script that does the same to `a`.
    fn apply(&mut self, step: &Step) -> String {
        let items = |count: u32| (0..count).map(|item| format!("{item},")).collect::<String>();
        match *step {
            Step::Set(index, value) => {
                self.set(index, value);
                format!("a[{index}] = {value}")
            }
            Step::Delete(index) => {
                self.elements.remove(&index);
                format!("delete a[{index}]")
            }
            Step::SetLength(length) => {
                self.elements.split_off(&length);
                self.length = length;
                format!("a.length = {length}")
            }
            Step::BackFill(start, count) => {
                (start..start + count).for_each(|index| self.set(index, index));
                format!("for (let i = {start} + {count}; i-- > {start};) a[i] = i")
            }
            Step::Push(count) => {
                self.splice(self.length, 0, count);
                format!("a.push({})", items(count))
            }
            Step::Pop => {
                self.splice(self.length.saturating_sub(1), 1, 0);
                "a.pop()".into()
            }
            Step::Shift(count) => {
                self.splice(0, count, 0);
                format!("for (let i = 0; i < {count}; i++) a.shift()")
            }
            Step::Unshift(count) => {
                self.splice(0, 0, count);
                format!("a.unshift({})", items(count))
            }
            Step::Splice(start, removed, added) => {
                self.splice(start, removed, added);
                format!("a.splice({start}, {removed}, {})", items(added))
            }
            Step::Reverse => {
                self.elements =
                    self.elements.iter().map(|(index, value)| (self.length - 1 - index, *value)).collect();
                "a.reverse()".into()
            }
            Step::Slice(start) => {
                self.splice(0, start, 0);
                format!("a = [].concat(a.slice({start}))")
            }
            Step::Name => "a['name' + a.length] = 'x'".into(),
        }
    }

    fn describe(&self) -> String {
        let entries: Vec<_> = self.elements.iter().map(|(index, value)| format!("{index},{value}")).collect();
        format!("{}:{}", self.length, entries.join(","))
    }
}

/// Values are objects too, so that one that is dropped twice or never stored shows.
const DESCRIBE: &str = "a.forEach((value, index) => { a[index] = new Number(value) });
a.length + ':' + Object.entries(a).filter(([, value]) => value !== 'x')";

fn step() -> impl Strategy<Value = Step> {
    let index = || prop_oneof![6 => 0..24_u32, 1 => 0..200_u32, 1 => 1000..2500_u32];
    prop_oneof![
        3 => (index(), 0..100_u32).prop_map(|(index, value)| Step::Set(index, value)),
        2 => index().prop_map(Step::Delete),
        2 => index().prop_map(Step::SetLength),
        1 => (index(), 0..600_u32).prop_map(|(start, count)| Step::BackFill(start, count)),
        2 => (0..4_u32).prop_map(Step::Push),
        1 => Just(Step::Pop),
        2 => (0..4_u32).prop_map(Step::Shift),
        2 => (0..6_u32).prop_map(Step::Unshift),
        3 => (index(), index(), 0..6_u32).prop_map(|(start, removed, added)| Step::Splice(start, removed, added)),
        1 => Just(Step::Reverse),
        1 => (0..4_u32).prop_map(Step::Slice),
        1 => Just(Step::Name),
    ]
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn an_array_agrees_with_the_model(steps in prop::collection::vec(step(), 1..40)) {
        let (context, mut model) = (&mut Context::default(), Model::default());
        run("var a = []", context);
        for step in &steps {
            let script = model.apply(step);
            prop_assert_eq!(run(&format!("{script}; {DESCRIBE}"), context), model.describe(), "after {}", script);
        }
    }
}

#[test]
fn a_hole_shows_an_element_that_a_prototype_gains_later() {
    let script = "const a = [0, , 2], read = (i) => a[i], log = [read(1), a.indexOf('p')];
        Object.prototype[1] = 'p';
        const after = [read(1), a.indexOf('p'), a.slice().hasOwnProperty(1)];
        Object.defineProperty(Array.prototype, 3, { set(value) { Object.prototype[1] = value } });
        a.push('set');
        `${log},${after} ${read(1)} ${a.hasOwnProperty(3)}`";
    assert_eq!(run(script, &mut Context::default()), ",-1,p,1,true set false");
}

#[test]
fn a_permanent_element_stops_the_length_from_shrinking() {
    let script = "const sealed = Object.seal([1, 2, , ,]), sparse = [1, 2, 3], frozen = Object.freeze([1]);
        Object.defineProperty(sparse, 1, { configurable: false });
        sealed.length = sparse.length = frozen.length = 0;
        sealed[0] = frozen[0] = sealed[5] = 9;
        JSON.stringify([sealed, sparse, frozen, Object.isSealed(sealed), Object.isFrozen(sealed)])";
    assert_eq!(run(script, &mut Context::default()), "[[9,2],[1,2],[1],true,false]");
}

#[test]
fn an_object_whose_integer_keys_come_and_go_stays_small() {
    let context = &mut Context::default();
    run(
        "var pending = {}, id = 0, churn = () => { for (let i = 0; i < 1e5; i++) { pending[id] = 1; delete pending[id++ - 4] } }",
        context,
    );
    let before = boa_engine::gc::allocated_bytes();
    assert_eq!(run("churn(); Object.keys(pending)", context), "99996,99997,99998,99999");
    assert!(boa_engine::gc::allocated_bytes() < before + 100_000);
}
