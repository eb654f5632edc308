//! The API in `boa_engine::host`.

use std::path::Path;

use boa_engine::{
    Context, JsValue, Module,
    host::{self, ByteView, Kind, ModuleStatus, Origin},
    js_string,
};

use crate::{run, try_run};

#[test]
fn a_function_body_keeps_its_place_in_the_file() {
    let context = &mut Context::default();
    let origin = Origin { path: Some("shop.js".into()), line_offset: 10, ..Origin::default() };
    let function =
        host::compile_function("#!/bin/coil\n  cart.total()", &["cart"], &origin, context).unwrap();

    let error = function.call(&JsValue::undefined(), &[1.into()], context).unwrap_err();
    let site = &host::error_stack(&error.as_opaque().unwrap().as_object().unwrap())[0];
    assert_eq!((site.path.as_deref(), site.line, site.column), (Some(Path::new("shop.js")), 12, 8));
    assert_eq!(context.last_throw_site().unwrap().source_line, "  cart.total()");
}

#[test]
fn a_syntax_error_has_its_position() {
    let context = &mut Context::default();
    let mut error = |body| host::compile_function(body, &["cart"], &Origin::default(), context).unwrap_err();
    assert_eq!(error("1;\n }); (function () {").to_string(), "Unexpected token '}' at line 2, column 2");
    assert_eq!(error("f(").to_string(), "Unexpected end of input at line 1, column 3");
    assert_eq!(error("const cart = 1").message, "Identifier 'cart' has already been declared");
}

/// Two modules that import each other.
fn cycle(sources: [&str; 2], context: &mut Context) -> [Module; 2] {
    let [a, b] = sources.map(|source| host::compile_module(source, &Origin::default(), context).unwrap());
    for (from, to) in [(&a, &b), (&b, &a)] {
        from.requests().iter().for_each(|request| from.set_loaded(request, to));
    }
    [a, b]
}

#[test]
fn a_module_graph_runs_without_jobs() {
    let context = &mut Context::default();
    let [a, _] = cycle(
        [
            "import { f } from 'b'; export let n = 1; n = f()",
            "import { n } from 'a'; export const f = () => n + 1",
        ],
        context,
    );
    a.link(context).unwrap();
    a.evaluate(context).unwrap();
    assert!(matches!(a.status(), ModuleStatus::Evaluated));
    assert_eq!(a.namespace(context).get(js_string!("n"), context).unwrap(), 2.into());
}

#[test]
fn a_link_that_fails_in_a_cycle_is_an_error() {
    let context = &mut Context::default();
    let [a, _] = cycle(["import { gone } from 'b'", "import 'a'"], context);
    for _ in 0..2 {
        let message = a.link(context).unwrap_err().to_string();
        assert_eq!(message, "SyntaxError: The requested module 'b' does not provide an export named 'gone'");
    }
}

#[test]
fn a_module_may_end_without_a_semicolon() {
    let context = &mut Context::default();
    for source in ["export {}", "let a; export { a }", "export * from 'b'", "import 'b'", "export default 1"]
    {
        assert!(host::compile_module(source, &Origin::default(), context).is_ok(), "{source}");
    }
}

#[test]
fn a_module_can_be_ended_before_its_first_await() {
    let context = &mut Context::default();
    context.set_interrupt_handler(|context| Err(context.terminate()));
    let module = host::compile_module("for (;;); await 0", &Origin::default(), context).unwrap();
    module.link(context).unwrap();
    context.interrupt_handle().request();
    assert!(module.evaluate(context).is_err_and(|error| error.is_termination()));
}

#[test]
fn a_seed_fixes_the_random_numbers() {
    let draw = |seed| {
        let context = &mut Context::default();
        context.seed_random(seed);
        run("[Math.random(), Math.random()]", context)
    };
    assert_eq!(draw(1), draw(1));
    assert_ne!(draw(1), draw(2));
}

#[test]
fn a_sandbox_stands_behind_the_global_object() {
    let context = &mut Context::default();
    let sandbox = try_run("globalThis.sandbox = { given: 1 }", context).unwrap().as_object().unwrap();
    let realm = host::create_sandbox_realm(sandbox, context).unwrap();
    let outer = context.enter_realm(realm);
    assert_eq!(
        run("var made = given + 1; function read() { return given } read(); typeof sandbox", context),
        "undefined"
    );
    context.enter_realm(outer);
    assert_eq!(
        run("sandbox.given = 5; [sandbox.made, sandbox.read(), 'Array' in sandbox]", context),
        "2,5,false"
    );
}

#[test]
fn objects_show_what_they_hold() {
    let context = &mut Context::default();
    let mut object = |source| try_run(source, context).unwrap().as_object().unwrap();
    assert_eq!(host::kind(&object("Object.setPrototypeOf(new Map(), null)")), Kind::Map);
    assert_eq!(host::boxed_value(&object("Object(7)")), Some(7.into()));
    assert!(host::proxy_parts(&object("new Proxy([], {})")).unwrap().0.is_array());

    let iterator = object("const it = new Set([1, 2]).values(); it.next(); it");
    assert_eq!(host::iterator_entries(&iterator), Some((vec![2.into()], false)));

    let view = ByteView::of(&object("new Uint8Array(new SharedArrayBuffer(4), 1, 2)")).unwrap();
    view.write(|bytes| bytes.fill(9));
    assert_eq!(ByteView::of(&view.buffer()).unwrap().read(<[u8]>::to_vec), [0, 9, 9, 0]);
}
