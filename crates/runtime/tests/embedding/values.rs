use std::collections::BTreeMap;

use coiljs::{Buffer, Bytes, Error, Module, Value};
use serde::{Deserialize, Serialize};

use crate::{runtime, with_globals};

#[derive(Debug, Deserialize, PartialEq, Serialize)]
enum Shape {
    Point,
    Circle(f64),
    Line(i32, i32),
    Box { width: u8 },
}

#[derive(Debug, Deserialize, PartialEq, Serialize)]
struct Drawing {
    title: Option<String>,
    shapes: Vec<Shape>,
    layers: BTreeMap<u32, bool>,
    id: u64,
    image: Bytes,
}

#[test]
fn values_cross_in_both_directions() {
    let drawing = Drawing {
        title: Some("naïve 🎨".into()),
        shapes: vec![Shape::Point, Shape::Circle(2.0), Shape::Line(-1, 1), Shape::Box { width: 3 }],
        layers: [(7, true)].into(),
        id: u64::MAX,
        image: Bytes(vec![0, 255]),
    };
    let mut runtime = runtime();
    let describe: Value = runtime
        .eval("(it) => [typeof it.id, Buffer.isBuffer(it.image), JSON.stringify(it.shapes), it]")
        .unwrap();
    let (id, is_buffer, shapes, copy): (String, bool, String, Drawing) =
        runtime.call(&describe, (&drawing,)).unwrap();
    assert_eq!((&*id, is_buffer), ("bigint", true));
    assert_eq!(shapes, r#"["Point",{"Circle":2},{"Line":[-1,1]},{"Box":{"width":3}}]"#);
    assert_eq!(copy, drawing);
}

#[test]
fn a_handle_keeps_an_object_and_works_in_one_runtime_only() {
    let (mut first, mut second) = (runtime(), runtime());
    let counter: Value = first.eval("({ count: 0, add(step) { return this.count += step } })").unwrap();
    first.set(&counter, "count", 10).unwrap();
    assert_eq!(first.call_method::<i32>(&counter, "add", (5,)).unwrap(), 15);
    assert_eq!(first.get::<i32>(&counter, "count").unwrap(), 15);
    assert!(matches!(second.get::<i32>(&counter, "count"), Err(Error::Conversion(_))));
    assert!(serde_json::to_string(&counter).is_err());
}

#[test]
fn a_value_that_does_not_fit_is_an_error() {
    let mut runtime = runtime();
    assert!(matches!(runtime.eval::<u8>("256"), Err(Error::Conversion(_))));
    let cycle = runtime.eval::<serde_json::Value>("const cycle = {}; cycle.self = cycle");
    assert!(cycle.unwrap_err().to_string().contains("circular"));
    assert!(matches!(runtime.eval::<Vec<()>>("new Array(2 ** 32 - 1)"), Err(Error::Conversion(_))));
}

#[test]
fn an_error_carries_its_name_message_code_and_stack() {
    let mut runtime = runtime();
    let error =
        runtime.eval::<()>("function open() { require('fs').openSync('/no/such/file') } open()").unwrap_err();
    let Error::Thrown(exception) = error else { panic!("{error:?}") };
    assert_eq!((&*exception.name, exception.code.as_deref()), ("Error", Some("ENOENT")));
    assert_eq!(exception.message, "ENOENT: no such file or directory, open '/no/such/file'");
    assert!(exception.stack.unwrap().contains("at open ("));
    assert_eq!(runtime.eval::<()>("throw 42").unwrap_err().to_string(), "42");
    assert_eq!(runtime.eval::<()>("1 +").unwrap_err().exception().unwrap().name, "SyntaxError");
}

#[test]
fn a_conversion_error_names_the_path() {
    let mut runtime = with_globals(Module::new().function("draw", |(_, _): (u8, Vec<Shape>)| Ok(())));
    let error =
        runtime.eval::<BTreeMap<String, Vec<Shape>>>("({ 'a b': ['Point', { Box: { width: 'x' } }] })");
    assert_eq!(
        error.unwrap_err().to_string(),
        r#"invalid type: string "x", expected u8, at ["a b"][1].Box.width"#
    );
    let error = runtime.eval::<()>("draw(1, [{ Box: {} }])").unwrap_err();
    assert_eq!(error.to_string(), "TypeError: missing field `width`, at arguments[1][0].Box");

    let (global, foreign) = (runtime.global(), crate::runtime().global());
    let error = runtime.set(&global, "it", BTreeMap::from([("all", [foreign])])).unwrap_err();
    assert_eq!(error.to_string(), "the Value belongs to another runtime, at all[0]");
}

#[test]
fn to_json_is_used_once_and_not_for_bytes() {
    let script = "[new URL('file:///a'), new Date(0), { toJSON: () => ({ toJSON: undefined, n: 1 }) }, Buffer.from([7])]";
    let crossed = runtime().eval::<serde_json::Value>(script).unwrap().to_string();
    assert_eq!(crossed, r#"["file:///a","1970-01-01T00:00:00.000Z",{"toJSON":null,"n":1},[7]]"#);
    assert_eq!(runtime().eval::<Shape>("({ toJSON: () => 'Point' })").unwrap(), Shape::Point);
    assert_eq!(runtime().eval::<Shape>("({ Circle: { toJSON: () => 2 } })").unwrap(), Shape::Circle(2.0));
}

#[test]
fn a_thenable_is_awaited() {
    let mut runtime = runtime();
    assert_eq!(runtime.eval::<i32>("({ then: (resolve) => setTimeout(resolve, 1, 5) })").unwrap(), 5);
    assert!(matches!(runtime.eval::<i32>("({ then: (_, reject) => reject(1) })"), Err(Error::Thrown(_))));
}

#[test]
fn an_undefined_field_gets_its_default_if_it_has_one() {
    fn three() -> u8 {
        3
    }
    #[derive(Deserialize)]
    struct Options {
        #[serde(default = "three")]
        tries: u8,
        extra: Value,
    }
    #[derive(Debug, Deserialize, PartialEq)]
    #[serde(tag = "type")]
    enum Step {
        Retry {
            #[serde(default = "three")]
            tries: u8,
        },
    }
    let mut runtime = runtime();
    let options: Options = runtime.eval("({ tries: undefined, extra: undefined })").unwrap();
    assert_eq!((options.tries, runtime.resolve::<Option<u8>>(&options.extra).unwrap()), (3, None));
    assert_eq!(
        runtime.eval::<Step>("({ type: 'Retry', tries: undefined })").unwrap(),
        Step::Retry { tries: 3 }
    );
    assert!(runtime.eval::<Shape>("({ Box: { width: undefined } })").is_err());
}

#[test]
fn a_float_keeps_the_sign_of_zero() {
    let mut runtime = runtime();
    let echo: Value = runtime.eval("(zero) => [Object.is(zero, -0), zero, zero, zero]").unwrap();
    let (arrived, double, single, whole): (bool, f64, f32, u8) = runtime.call(&echo, (-0.0,)).unwrap();
    assert!(arrived && double.is_sign_negative() && single.is_sign_negative() && whole == 0);
}

#[test]
fn a_promise_that_is_kept_counts_as_handled() {
    let mut runtime = runtime();
    let kept: Value = runtime.eval("Promise.reject(new Error('kept'))").unwrap();
    let (inner,): (Value,) =
        runtime.eval("[new Promise((_, reject) => setTimeout(reject, 1, 'inner'))]").unwrap();
    runtime.run().unwrap();
    assert_eq!(runtime.resolve::<()>(&kept).unwrap_err().to_string(), "Error: kept");
    assert_eq!(runtime.resolve::<()>(&inner).unwrap_err().to_string(), "inner");
}

#[test]
fn a_panic_in_serde_code_is_an_error_and_the_runtime_goes_on() {
    struct Explosive;
    impl Serialize for Explosive {
        fn serialize<S: serde::Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
            std::panic::resume_unwind(Box::new("boom"))
        }
    }
    impl<'de> Deserialize<'de> for Explosive {
        fn deserialize<D: serde::Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
            std::panic::resume_unwind(Box::new("boom"))
        }
    }
    let host = Module::new()
        .function("give", |()| Ok([Explosive]))
        .blocking("giveLater", |()| Ok(Explosive))
        .function("take", |(_,): (Explosive,)| Ok(()));
    let mut runtime = with_globals(host);
    for call in ["give()", "await giveLater()", "take(1)"] {
        let script =
            format!("(async () => {{ try {{ {call} }} catch (error) {{ return error.message }} }})()");
        assert_eq!(runtime.eval::<String>(&script).unwrap(), "a serde implementation panicked: boom");
    }
    assert!(matches!(runtime.eval::<Explosive>("1"), Err(Error::Conversion(_))));
}

#[test]
fn a_buffer_moves_in_and_is_borrowed_out_in_place() {
    let mut runtime = runtime();
    let mut bytes = Vec::with_capacity(6000);
    bytes.resize(4096, 1_u8);
    let address = bytes.as_ptr();
    let (buffer, tail) =
        (Buffer::from(bytes), runtime.eval("(it) => (globalThis.kept = it).subarray(1)").unwrap());
    let view: Value = runtime.call(&tail, (&buffer,)).unwrap();
    let seen = runtime.with_bytes(&view, |bytes| {
        bytes[0] = 9;
        (bytes.as_ptr(), bytes.len())
    });
    assert_eq!(seen.unwrap(), (address.wrapping_add(1), 4095));
    assert_eq!(runtime.eval::<String>("kept.toString('hex', 0, 3)").unwrap(), "010901");
    assert!(runtime.call::<()>(&tail, (&buffer,)).unwrap_err().to_string().contains("has moved"));
    assert!(matches!(runtime.with_bytes(&tail, |_| ()), Err(Error::Conversion(_))));
    runtime.call::<()>(&tail, (Buffer::from(Vec::new()),)).unwrap();
}

#[test]
fn a_buffer_that_moved_in_counts_towards_the_memory_limit() {
    let host = Module::new().function("chunk", |()| Ok(Buffer::from(vec![0; 1 << 20])));
    let mut runtime = coiljs::Runtime::builder().globals(host).memory_limit(16 << 20).build().unwrap();
    runtime.eval::<()>("for (let n = 0; n < 100; n++) chunk()").unwrap();
    let hoard = runtime.eval::<()>("const all = []; for (let n = 0; n < 100; n++) all.push(chunk())");
    assert!(matches!(hoard, Err(Error::MemoryLimit)));
}

#[test]
fn a_proxy_crosses_in_the_shape_of_its_target() {
    let mut runtime = runtime();
    let script = "const get = (it, key) => typeof it[key] === 'function' ? it[key].bind(it) : it[key];
        const watched = (target) => new Proxy(target, { get });
        [watched(watched([1, 2])), watched(new Set([3])), watched(new Map([['k', 4]])), watched({ n: 5 })]";
    assert_eq!(
        runtime.eval::<serde_json::Value>(script).unwrap().to_string(),
        r#"[[1,2],[3],{"k":4},{"n":5}]"#
    );
    assert_eq!(
        runtime.eval::<(u8, Option<u8>)>("new Proxy([1], { get: (it, key) => it[key] && 7 })").unwrap(),
        (7, None)
    );
}

#[test]
fn a_boxed_primitive_crosses_as_its_value() {
    let boxed = runtime().eval::<(String, f64, bool, u8)>("['text', 1.5, true, 2n].map(Object)");
    assert_eq!(boxed.unwrap(), ("text".into(), 1.5, true, 2));
}
