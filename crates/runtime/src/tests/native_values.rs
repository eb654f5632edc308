//! The collector sees into the Rust values behind objects.

use std::cell::RefCell;
use std::rc::Rc;

use boa_gc::{Finalize, Trace};
use coil_core::native::{JsObject, JsValue, NativeValue, instance, js_string};

use crate::{Error, Runtime};

#[derive(Default, Finalize, Trace)]
struct Holder(RefCell<Option<JsObject>>);

impl NativeValue for Holder {}

/// A value that refers to an object, which refers to the object that owns the value.
fn in_cycle(runtime: &mut Runtime) -> Rc<Holder> {
    let (context, holder) = (&mut runtime.instance.context, Rc::<Holder>::default());
    let held = JsObject::with_null_proto();
    held.set(js_string!("owner"), instance(holder.clone(), context), true, context).unwrap();
    holder.0.replace(Some(held));
    holder
}

#[test]
fn a_cycle_through_a_native_value_is_freed() {
    let mut runtime = Runtime::new().unwrap();
    let holder = Rc::downgrade(&in_cycle(&mut runtime));
    assert!(holder.upgrade().is_some());
    boa_gc::force_collect();
    assert!(holder.upgrade().is_none());
}

#[test]
fn a_value_that_rust_holds_keeps_what_it_refers_to() {
    let mut runtime = Runtime::new().unwrap();
    let holder = in_cycle(&mut runtime);
    boa_gc::force_collect();
    let held = holder.0.borrow().clone().unwrap();
    let owner: JsValue = held.get(js_string!("owner"), &mut runtime.instance.context).unwrap();
    assert!(Rc::ptr_eq(&coil_core::native::native::<Holder>(&owner).unwrap(), &holder));
}

#[test]
fn native_bytes_count_towards_the_memory_limit_while_they_are_held() {
    let script = |keep: &str| {
        format!(
            "const kept = [];
             for (let i = 0; i < 400; i++) {{ const it = require('node:perf_hooks').createHistogram(); {keep} }}"
        )
    };
    let run = |keep| Runtime::builder().memory_limit(32 << 20).build().unwrap().eval::<()>(&script(keep));
    assert!(run("").is_ok());
    assert!(matches!(run("kept.push(it);"), Err(Error::MemoryLimit)));
}
