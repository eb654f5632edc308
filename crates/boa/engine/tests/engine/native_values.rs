//! What the collector learns from a host's values, and what it tells the host.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use boa_engine::{Context, Finalize, JsData, JsObject, Trace};
use boa_gc::{Cause, ExternalBytes, Observer, force_collect};

use crate::{run, try_run};

const MEGABYTE: usize = 1 << 20;

#[derive(Default, Finalize, JsData, Trace)]
struct Payload {
    partner: RefCell<Option<JsObject>>,
    bytes: ExternalBytes,
    /// A clone tells whether the payload is still there.
    #[unsafe_ignore_trace]
    witness: Rc<()>,
}

fn object(context: &Context) -> JsObject<Payload> {
    JsObject::new(context.root_shape(), None, Payload::default())
}

#[test]
fn a_cycle_through_a_payload_is_freed() {
    let context = &Context::default();
    let object = object(context);
    let witness = object.borrow().data().witness.clone();
    object.borrow().data().partner.replace(Some(object.clone().upcast()));
    force_collect();
    assert_eq!(Rc::strong_count(&witness), 2);
    drop(object);
    force_collect();
    assert_eq!(Rc::strong_count(&witness), 1);
}

#[test]
fn a_cell_that_is_being_written_keeps_its_values() {
    let context = &Context::default();
    let (holder, held) = (object(context), object(context));
    let witness = held.borrow().data().witness.clone();
    let holder = holder.borrow();
    let mut partner = holder.data().partner.borrow_mut();
    *partner = Some(held.upcast());
    force_collect();
    assert_eq!(Rc::strong_count(&witness), 2);
}

#[test]
fn the_bytes_of_a_payload_count_as_they_change() {
    let context = &mut Context::default();
    let object = object(context);
    let before = boa_gc::allocated_bytes();
    for bytes in [MEGABYTE, 9 * MEGABYTE, 0] {
        object.borrow().data().bytes.set(bytes);
        assert_eq!(context.memory_usage().external_bytes, bytes);
        assert_eq!(boa_gc::allocated_bytes(), before + bytes);
    }
    object.borrow().data().bytes.set(9 * MEGABYTE);
    context.set_memory_limit(Some(8 * MEGABYTE));
    assert!(try_run("for (let i = 0; i < 9; i++);", context).is_err_and(|error| error.is_termination()));
}

#[test]
fn an_observer_hears_why_each_collection_ran_until_it_is_dropped() {
    let context = &mut Context::default();
    let last = Rc::new(Cell::new(None));
    let heard = last.clone();
    let observer = Observer::new(move |collection| heard.set(Some(collection.cause)));

    force_collect();
    assert_eq!(last.take(), Some(Cause::Request));
    run("for (let i = 0; i < 2e5; i++) { const o = {}; o.self = o }", context);
    assert_eq!(last.take(), Some(Cause::Growth));
    context.set_memory_limit(Some(1));
    assert!(try_run("for (;;);", context).is_err());
    assert_eq!(last.take(), Some(Cause::MemoryLimit));

    drop(observer);
    force_collect();
    assert_eq!(last.take(), None);
}
