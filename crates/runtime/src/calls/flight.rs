//! The runtime's half of each call.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use boa_engine::object::builtins::JsArray;
use coil_core::door;
use coil_core::halt::is_halted;
use coil_core::limits::Activity;
use coil_core::mutex::lock;
use coil_core::native::{Context, ContextExt, JsObject, JsResult, JsValue};
use coil_core::resource::Resource;
use coil_loop::Receiver;
use rustc_hash::FxHashMap;

use super::function::Kept;
use super::imports::{Imports, exported};
use super::link::{Arguments, CallId, Link, Message, Request, Target};
use super::signal::Controller;
use super::source::Source;
use super::ticket::Sink;
use crate::Error;
use crate::convert::{ConvertError, Converted};
use crate::objects::callable;
use crate::promises::{awaited, on_settled};

/// A burst of calls must not keep the timers and sockets of earlier ones waiting.
const MESSAGES_PER_TURN: usize = 256;

/// The calls that are in flight on one runtime.
#[derive(Default)]
pub(crate) struct Flights {
    /// Made on first use, since its channel would change the choices of a seeded program that has none.
    link: OnceCell<(Arc<Link>, Receiver<Context>)>,
    time_limit: Cell<Option<Duration>>,
    ending: OnceCell<Error>,
    open: RefCell<FxHashMap<CallId, Rc<Flight>>>,
}

struct Flight {
    id: CallId,
    is_stream: bool,
    sink: Box<dyn Sink>,
    activity: Arc<Activity>,
    /// Until it has begun.
    target: RefCell<Option<Target>>,
    controller: OnceCell<Controller>,
    source: OnceCell<Source>,
    /// These two remember a message that came before the call was ready for it.
    is_pulled: Cell<bool>,
    is_cancelled: Cell<bool>,
}

/// What a flight does with the value that it has waited for.
type Step = fn(&Flight, JsValue, &mut Context) -> Converted<()>;

impl Flights {
    pub(crate) fn link(context: &Context) -> Arc<Link> {
        let flights: &Rc<Self> = context.get_data().expect("a runtime has its flights from the start");
        let (link, _) = flights.link.get_or_init(|| {
            let (bell, receiver) = context.event_loop().channel(|(), context| Self::read_messages(context));
            let link = Link::new(bell, flights.time_limit.get(), context);
            flights.ending.get().inspect(|reason| link.end(reason.duplicate()));
            (Arc::new(link), receiver)
        });
        link.clone()
    }

    /// The limit of a call that is given none of its own.
    pub(crate) fn time_limit(&self) -> Option<Duration> {
        self.time_limit.get()
    }

    pub(crate) fn set_time_limit(&self, limit: Option<Duration>) {
        self.time_limit.set(limit);
        if let Some((link, _)) = self.link.get() {
            *lock(&link.time_limit) = limit;
        }
    }

    pub(crate) fn has_messages(&self) -> bool {
        self.link.get().is_some_and(|(link, _)| link.has_messages())
    }

    pub(crate) fn ending(&self) -> Option<Error> {
        self.ending.get().map(Error::duplicate)
    }

    /// Fails every call, now and from now on. The first reason stands.
    pub(crate) fn end_all(&self, reason: Error) {
        let reason = self.ending.get_or_init(|| reason);
        if let Some((link, _)) = self.link.get() {
            link.end(reason.duplicate());
        }
        drop(self.open.take());
    }

    fn read_messages(context: &mut Context) {
        let (flights, link) = (context.state::<Self>(), Self::link(context));
        for _ in 0..MESSAGES_PER_TURN {
            if context.event_loop().is_stopped() {
                break;
            }
            let Some(message) = link.receive() else { return };
            flights.read(message, context);
        }
        link.ring();
    }

    fn read(&self, message: Message, context: &mut Context) {
        match message {
            Message::Start(id, request) => {
                context.core().watch.is_shared.set(true);
                let flight = Rc::new(Flight::new(id, *request));
                self.open.borrow_mut().insert(id, flight.clone());
                flight.begin(context);
            }
            Message::Resume(id) => _ = self.get(id).inspect(|flight| flight.begin(context)),
            Message::Pull(id) => {
                if let Some(flight) = self.get(id) {
                    flight.is_pulled.set(true);
                    flight.enter(context, Flight::pull);
                }
            }
            Message::Cancel(id) => match self.get(id) {
                Some(flight) => flight.cancel(context),
                None => Imports::time_out(id, context),
            },
            Message::Unref(key) => Kept::unref(key, context),
            Message::Release(key) => Kept::release(key, context),
        }
    }

    fn get(&self, id: CallId) -> Option<Rc<Flight>> {
        self.open.borrow().get(&id).cloned()
    }

    fn remove(&self, id: CallId) -> Option<Rc<Flight>> {
        self.open.borrow_mut().remove(&id)
    }

    pub(super) fn end(&self, id: CallId, error: Option<Error>) {
        let Some(flight) = self.get(id) else { return };
        flight.sink.close(error);
        // One that ran out of time stays for the `Cancel` that aborts its signal.
        if !flight.activity.has_timed_out() {
            self.remove(id);
        }
    }

    pub(super) fn is_reload(&self, id: CallId) -> bool {
        self.get(id).is_some_and(|flight| matches!(*flight.target.borrow(), Some(Target::Reload(_))))
    }

    pub(super) fn end_reload(&self, id: CallId, failure: Option<Error>, context: &mut Context) {
        if let Some(flight) = self.get(id).filter(|_| failure.is_none()) {
            _ = flight.sink.put(JsValue::undefined(), context);
        }
        self.end(id, failure);
    }
}

impl Flight {
    fn new(id: CallId, Request { target, is_stream, sink, activity }: Request) -> Self {
        let (controller, source, is_pulled, is_cancelled) = Default::default();
        let target = RefCell::new(Some(target));
        Self { id, is_stream, sink, activity, target, controller, source, is_pulled, is_cancelled }
    }

    fn begin(&self, context: &mut Context) {
        if self.activity.is_overdue() {
            self.sink.close(Some(Error::TimeLimit));
            context.state::<Flights>().remove(self.id);
            return;
        }
        match self.target.take() {
            Some(Target::Export { module, export, args }) => {
                let Some(namespace) = Imports::get(&module, self.id, context) else {
                    self.target.replace(Some(Target::Export { module, export, args }));
                    return;
                };
                self.enter(context, |flight, context| {
                    let (function, this) = exported(namespace, &export, context)?;
                    flight.call(&function, &this, args, context)
                });
            }
            Some(Target::Function(kept, args)) => self.enter(context, |flight, context| {
                flight.call(
                    &callable(&kept.get(context)?, "the value")?,
                    &JsValue::undefined(),
                    args,
                    context,
                )
            }),
            Some(Target::Value { kept, early_errors }) => self.enter(context, |flight, context| {
                let list = early_errors.map(|list| list.get(context)).transpose()?;
                let list = list.and_then(|list| JsArray::from_object(list.as_object()?).ok());
                flight.read_from(Source::open_watched(&kept.get(context)?, list, context)?, context)
            }),
            Some(Target::Reload(module)) => {
                Imports::reload(&module, self.id, context);
                self.target.replace(Some(Target::Reload(module)));
                return;
            }
            None => return,
        }
        if self.is_cancelled.get() && context.state::<Flights>().get(self.id).is_some() {
            self.cancel(context);
        }
    }

    /// Goes through the door as this call. An error of `body` ends it.
    fn enter(&self, context: &mut Context, body: impl FnOnce(&Self, &mut Context) -> Converted<()>) {
        door::enter(&Resource::root("host"), context, |context| {
            self.activity.enter(context);
            if let Err(error) = body(self, context) {
                self.fail(error, context);
            }
            Ok(())
        });
    }

    fn fail(&self, error: ConvertError, context: &mut Context) {
        let error = error.into_public(context);
        // A strike has told the caller and sent a `Cancel`. The end of the runtime has its own reason.
        if !is_halted(context) && !context.is_terminating() {
            // An item that does not fit leaves the script with a stream that nobody reads.
            let is_given_up = matches!(error, Error::Conversion(_)) && self.source.get().is_some();
            context.state::<Flights>().end(self.id, Some(error));
            if is_given_up {
                _ = self.tell_script(false, context);
            }
        }
    }

    fn tell_script(&self, is_late: bool, context: &mut Context) -> JsResult<()> {
        if let Some(controller) = self.controller.get() {
            controller.abort(is_late, context)?;
        }
        if let Some(source) = self.source.get() {
            source.close(context);
        }
        Ok(())
    }

    fn call(
        &self,
        function: &JsObject,
        this: &JsValue,
        args: Arguments,
        context: &mut Context,
    ) -> Converted<()> {
        let (args, controller) = Controller::offered_to(context, args);
        controller.map(|controller| self.controller.set(controller));
        let result = function.call(this, &args?, context)?;
        if self.is_stream {
            self.after(result, Self::open, close_unwanted, context)
        } else {
            self.after(result, Self::finish, |_, _| {}, context)
        }
    }

    /// Takes `step` once `value` has settled, or gives it to `unwanted` if the call has ended by then.
    fn after(
        &self,
        value: JsValue,
        step: Step,
        unwanted: fn(&JsValue, &mut Context),
        context: &mut Context,
    ) -> Converted<()> {
        let Some(promise) = awaited(&value, context)? else { return step(self, value, context) };
        let id = self.id;
        let settled = move |outcome: JsResult<JsValue>, context: &mut Context| {
            let Some(flight) = context.state::<Flights>().get(id) else {
                outcome.iter().for_each(|value| unwanted(value, context));
                // What it leaves behind is no longer held to its limit.
                Activity::current(context).map(|activity| activity.finish());
                return;
            };
            if let Err(error) = outcome.map_err(ConvertError::from).and_then(|it| step(&flight, it, context))
            {
                flight.fail(error, context);
            }
        };
        Ok(on_settled(&promise, context, settled)?)
    }

    fn finish(&self, result: JsValue, context: &mut Context) -> Converted<()> {
        self.sink.put(result, context)?;
        context.state::<Flights>().end(self.id, None);
        Ok(())
    }

    fn open(&self, iterable: JsValue, context: &mut Context) -> Converted<()> {
        self.read_from(Source::open(&iterable, context)?, context)
    }

    fn read_from(&self, source: Source, context: &mut Context) -> Converted<()> {
        _ = self.source.set(source);
        self.activity.pause();
        if self.is_pulled.get() { self.pull(context) } else { Ok(()) }
    }

    fn pull(&self, context: &mut Context) -> Converted<()> {
        let Some(source) = self.source.get() else { return Ok(()) };
        self.is_pulled.set(false);
        self.after(source.next(context)?, Self::deliver, |_, _| {}, context)
    }

    fn deliver(&self, result: JsValue, context: &mut Context) -> Converted<()> {
        match Source::item(&result, context)? {
            Some(item) => self.sink.put(item, context)?,
            None => context.state::<Flights>().end(self.id, None),
        }
        Ok(())
    }

    fn cancel(&self, context: &mut Context) {
        let is_late = self.activity.has_timed_out();
        // A call that was dropped runs all the same, and then hears of that.
        if self.target.borrow().is_some() && !is_late {
            return self.is_cancelled.set(true);
        }
        if is_late {
            self.sink.close(Some(Error::TimeLimit));
        }
        context.state::<Flights>().remove(self.id);
        if self.controller.get().is_none() && self.source.get().is_none() {
            return;
        }
        self.activity.restart();
        door::enter(&Resource::root("host"), context, |context| {
            self.activity.enter(context);
            self.tell_script(is_late, context)
        });
        if self.source.get().is_some() {
            self.activity.finish();
        }
    }
}

fn close_unwanted(iterable: &JsValue, context: &mut Context) {
    if let Ok(source) = Source::open(iterable, context) {
        source.close(context);
    }
}
