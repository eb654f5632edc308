//! Serde has no channel for a foreign type. So the work of converting one waits here, while a token
//! goes through serde as the name of a unit struct.

use std::any::Any;
use std::cell::{Cell, RefCell};

use boa_engine::{Context, JsValue};
use serde::{Deserializer, Serializer, de, ser};

use super::Converted;

const TOKEN: &str = "$coiljs::Value";

type Make = Box<dyn FnOnce(&mut Context) -> Converted>;
type Take = Box<dyn FnOnce(JsValue, &mut Arrival<'_>) -> Converted<()>>;
pub(super) type Commit = Box<dyn FnOnce()>;

thread_local! {
    static TO_MAKE: Cell<Option<Make>> = const { Cell::new(None) };
    static TO_TAKE: Cell<Option<Take>> = const { Cell::new(None) };
    static TAKEN: Cell<Option<Box<dyn Any>>> = const { Cell::new(None) };
}

/// The conversion in which a value arrives.
pub(crate) struct Arrival<'a> {
    pub(crate) context: &'a mut Context,
    /// Whether a script is passing it to a host function.
    pub(crate) is_argument: bool,
    pub(super) commits: &'a RefCell<Vec<Commit>>,
}

impl Arrival<'_> {
    /// Puts off what the script could notice until the whole conversion has succeeded.
    pub(crate) fn on_success(&self, commit: impl FnOnce() + 'static) {
        self.commits.borrow_mut().push(Box::new(commit));
    }
}

fn foreign_format(type_name: &str) -> String {
    format!("a coiljs::{type_name} can only pass to and from its runtime")
}

/// Serialises as what `make` returns.
pub(crate) fn send<S: Serializer>(
    serializer: S,
    type_name: &str,
    make: impl FnOnce(&mut Context) -> Converted + 'static,
) -> Result<S::Ok, S::Error> {
    TO_MAKE.set(Some(Box::new(make)));
    let result = serializer.serialize_unit_struct(TOKEN);
    if TO_MAKE.take().is_some() { Err(ser::Error::custom(foreign_format(type_name))) } else { result }
}

/// Deserialises what `take` makes of the value as it is.
pub(crate) fn receive<'de, D: Deserializer<'de>, T: 'static>(
    deserializer: D,
    type_name: &str,
    take: fn(JsValue, &mut Arrival<'_>) -> Converted<T>,
) -> Result<T, D::Error> {
    TO_TAKE.set(Some(Box::new(move |value, arrival| {
        take(value, arrival).map(|taken| TAKEN.set(Some(Box::new(taken))))
    })));
    let result = deserializer.deserialize_unit_struct(TOKEN, de::IgnoredAny);
    TO_TAKE.take();
    let taken = TAKEN.take().and_then(|taken| taken.downcast().ok());
    result?;
    taken.map(|taken| *taken).ok_or_else(|| de::Error::custom(foreign_format(type_name)))
}

pub(super) fn departing(name: &str) -> Option<Make> {
    if name == TOKEN { TO_MAKE.take() } else { None }
}

pub(super) fn arriving(name: &str) -> Option<Take> {
    if name == TOKEN { TO_TAKE.take() } else { None }
}
