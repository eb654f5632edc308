//! The weak builtins. The expected values are Node's.

use boa_engine::{Context, JsValue, NativeFunction, js_string};

use crate::run;

/// A context with `gc()`, which also ends the job as far as a `WeakRef` can tell.
fn collecting() -> Context {
    let mut context = Context::default();
    let collect = NativeFunction::from_fn_ptr(|_, _, context| {
        context.clear_kept_objects();
        boa_gc::force_collect();
        Ok(JsValue::undefined())
    });
    context.register_global_callable(js_string!("gc"), 0, collect).unwrap();
    context
}

#[test]
fn a_registry_reports_the_dead_targets_that_are_still_registered() {
    let context = &mut collecting();
    let program = "var cleaned = [], kept = {}, token = Symbol(), late = {};
        var registry = new FinalizationRegistry((held) => cleaned.push(held));
        (() => {
          registry.register({}, 'plain');
          registry.register(kept, 'kept');
          registry.register({}, 'cancelled', token);
          registry.register({}, 'cancelled too', token);
          registry.register({}, 'cancelled after its death', late);
          const cycle = {};
          registry.register(cycle.self = cycle, 'own token', cycle);
        })();
        var results = [registry.unregister(token), registry.unregister(token)];
        gc();
        results.push(registry.unregister(late));
        results";
    assert_eq!(run(program, context), "true,false,true");
    assert_eq!(run("cleaned.sort()", context), "own token,plain");
}

#[test]
fn a_value_lives_only_while_both_its_map_and_its_key_do() {
    let program = "var map = new WeakMap(), key = {}, symbol = Symbol();
        function watch(map, key) { const value = { map, key }; map.set(key, value); return new WeakRef(value) }
        var values = [watch(map, key), watch(map, symbol), watch(map, {}), watch(new WeakMap(), key)]; 0";
    let context = &mut collecting();
    // The script's temporaries may hold on until it ends.
    run(program, context);
    assert_eq!(
        run("gc(); values.map((value) => value.deref() !== undefined)", context),
        "true,true,false,false"
    );
}

#[test]
fn errors_read_as_in_node() {
    let context = &mut Context::default();
    run("var registry = new FinalizationRegistry(() => {}), object = {}", context);
    for (code, message) in [
        ("WeakMap()", "Constructor WeakMap requires 'new'"),
        ("new WeakRef(Symbol.for('a'))", "WeakRef: invalid target"),
        ("WeakSet.prototype.has.call(1)", "Method WeakSet.prototype.has called on incompatible receiver 1"),
        ("new WeakMap().set(1)", "Invalid value used as weak map key"),
        ("new FinalizationRegistry(1)", "FinalizationRegistry: cleanup must be callable"),
        ("registry.register(object, 1, 1)", "Invalid unregisterToken ('1')"),
        (
            "WeakSet.prototype.add = 1; new WeakSet([])",
            "'1' returned for property 'add' of object '#<WeakSet>' is not a function",
        ),
    ] {
        assert_eq!(run(&format!("try {{ {code} }} catch (error) {{ error.message }}"), context), message);
    }
}
