//! A profiler hears of native calls and awaits, and reads stacks as numbers.

use std::{cell::RefCell, rc::Rc};

use boa_engine::{
    Context, JsValue, NativeFunction,
    host::{Interests, Observer, StackReader},
    js_string,
    object::FunctionObjectBuilder,
};

use crate::run;

#[derive(Default)]
struct Notes {
    reader: StackReader,
    names: Vec<String>,
    events: Vec<String>,
}

struct Noting(Rc<RefCell<Notes>>);

impl Noting {
    fn note(&self, event: &str, context: &Context) {
        let (notes, mut stack) = (&mut *self.0.borrow_mut(), Vec::new());
        notes.reader.read(context, 2, &mut stack);
        let places = notes.reader.take_new_places();
        notes.names.extend(places.iter().map(|place| place.site.function_name.to_std_string_lossy()));
        let names: Vec<_> = stack.iter().map(|&number| &*notes.names[number as usize]).collect();
        notes.events.push(format!("{event} {}", names.join("<")));
    }
}

impl Observer for Noting {
    fn offer_sample(&self, context: &Context) {
        self.note("sample", context);
    }

    fn closure_started(&self, context: &Context) {
        self.note("start", context);
    }

    fn closure_ended(&self) {
        self.0.borrow_mut().events.push("end".into());
    }

    fn suspended(&self, _: usize, context: &Context) {
        self.note("suspend", context);
    }

    fn resumed(&self, _: usize, context: &Context) {
        self.note("resume", context);
    }
}

#[test]
fn a_request_during_a_native_call_is_offered_with_that_call_on_the_stack() {
    let (context, notes) = (&mut Context::default(), Rc::<RefCell<Notes>>::default());
    let body = NativeFunction::from_copy_closure(|_, _, context| {
        context.interrupt_handle().request();
        Ok(JsValue::undefined())
    });
    let hash = FunctionObjectBuilder::new(context.realm(), body).name("hash").build();
    context.global_object().set(js_string!("hash"), hash, true, context).unwrap();
    context.set_observer(Noting(notes.clone()), Interests { closures: true, awaits: true });
    run("async function login() { await 0; hash() } function route() { login() } route()", context);
    let expected = ["suspend login<route", "resume login", "start hash<login", "sample hash<login", "end"];
    assert_eq!(notes.borrow().events[..5], expected);
}
