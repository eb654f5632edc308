use std::collections::BTreeMap;

use coiljs::{Bytes, Error, Value};
use serde::{Deserialize, Serialize};

use crate::runtime;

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
