//! Follows each request to a server through the async context, and notes what it waits for.
//!
//! Awaits are followed exactly. A callback of a shared socket runs in the context that opened the socket, so it is
//! taken to serve the request that wrote to the socket.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use boa_engine::Context;
use coil_diagnostics::{Place, Recorder, Request, Site, Source, WaitKey};
use slab::Slab;

use super::Probe;
use super::sampler::Sampler;
use crate::context::ContextExt;
use crate::limits::{enter_exchange, exchange_in};
use crate::resource::{AsyncId, Resource};

/// A request with no answer after this long counts as slow, though it has not ended.
const OVERDUE: Duration = Duration::from_secs(1);
/// How many requests may be known to wait for one socket.
const MAX_ASKERS: usize = 1024;

/// One request and its response. Contexts may outlive it, so it is emptied at its end.
pub(crate) struct Exchange {
    request: RefCell<Option<Box<Request>>>,
    /// The last stretch that carried it on.
    stretch: Cell<u64>,
    slot: usize,
}

impl Exchange {
    fn is_live(&self) -> bool {
        self.request.borrow().is_some()
    }

    fn with<T>(&self, change: impl FnOnce(&mut Request) -> T) -> Option<T> {
        self.request.borrow_mut().as_deref_mut().map(change)
    }
}

/// The requests of one runtime.
pub(super) struct Requests {
    recorder: Arc<Recorder>,
    live: RefCell<Slab<Rc<Exchange>>>,
    /// The number of the running callback, and its kind.
    stretch: Cell<(u64, &'static str)>,
    /// How many requests it has carried on.
    served: Cell<u32>,
    /// The program's function that it last worked for.
    on_behalf_of: RefCell<Option<Arc<Place>>>,
    /// The request in whose context the callback's resource was made.
    inherited: RefCell<Option<Rc<Exchange>>>,
    reply: RefCell<Option<Reply>>,
}

/// Bytes from a peer that are being delivered.
struct Reply {
    peer: Rc<Peer>,
    asker: Option<Rc<Exchange>>,
}

impl Requests {
    pub(super) fn new(recorder: Arc<Recorder>) -> Rc<Self> {
        let (live, stretch, served, on_behalf_of, inherited, reply) = Default::default();
        Rc::new(Self { recorder, live, stretch, served, on_behalf_of, inherited, reply })
    }

    fn stretch(&self) -> u64 {
        self.stretch.get().0
    }

    pub(super) fn callback_started(&self, resource: &Resource) {
        self.stretch.set((self.stretch() + 1, resource.label()));
        let reply = self.reply.borrow();
        self.on_behalf_of.replace(reply.as_ref().and_then(|reply| reply.peer.last_place.borrow().clone()));
        let inherited = exchange_in(&resource.frame());
        if let Some(exchange) = &inherited {
            self.end_wait(exchange, WaitKey::Resource(resource.id()), || None);
        }
        self.inherited.replace(inherited);
    }

    /// How many requests the callback carried on.
    pub(super) fn callback_ended(&self) -> u32 {
        self.served.take()
    }

    pub(super) fn on_behalf_of(&self) -> Option<Arc<Place>> {
        self.on_behalf_of.borrow().clone()
    }

    fn count(&self, exchange: &Exchange) {
        if exchange.stretch.replace(self.stretch()) != self.stretch() {
            self.served.set(self.served.get() + 1);
        }
    }

    fn source(&self) -> Source {
        let reply = self.reply.borrow();
        reply
            .as_ref()
            .map_or(Source::Callback(self.stretch.get().1), |reply| Source::Peer(reply.peer.address.clone()))
    }

    fn end_wait(&self, exchange: &Exchange, key: WaitKey, awaiter: impl FnOnce() -> Option<Arc<Place>>) {
        let waiter =
            exchange.with(|request| request.end_wait(key, self.stretch(), || self.source(), awaiter));
        if let Some(waiter) = waiter.flatten() {
            self.count(exchange);
            if waiter.is_own() {
                self.on_behalf_of.replace(Some(waiter));
            }
        }
    }

    /// The request that the running code works for.
    fn current(&self, context: &Context) -> Option<Rc<Exchange>> {
        let own = exchange_in(context.async_context());
        let is_inherited = own.as_ref().map(Rc::as_ptr) == self.inherited.borrow().as_ref().map(Rc::as_ptr);
        let asker = self.reply.borrow().as_ref().and_then(|reply| reply.asker.clone());
        asker.filter(|_| is_inherited).or(own).filter(|exchange| exchange.is_live())
    }

    /// A resource is made at `site`. With an `id`, its first callback ends a wait.
    pub(super) fn resource_made(&self, id: Option<AsyncId>, site: &Site, context: &Context) {
        let (Some(exchange), Some(site)) = (exchange_in(context.async_context()), site) else { return };
        exchange.with(|request| match id {
            Some(id) => request.begin_wait(WaitKey::Resource(id), site.lead().clone(), self.stretch()),
            None => request.reached(site.lead()),
        });
        // A driver may write from a tick, when the caller is no longer on the stack.
        if let Some(asker) = self.current(context).filter(|asker| !Rc::ptr_eq(asker, &exchange)) {
            asker.with(|request| request.reached(site.lead()));
        }
    }

    pub(super) fn suspended(&self, call: usize, sampler: &Sampler, context: &Context) {
        if let Some(exchange) = exchange_in(context.async_context()).filter(|exchange| exchange.is_live())
            && let Some(place) = sampler.top(context).filter(|place| place.is_users())
        {
            exchange.with(|request| request.begin_wait(WaitKey::Await(call), place, self.stretch()));
        }
    }

    pub(super) fn resumed(&self, call: usize, sampler: &Sampler, context: &Context) {
        if let Some(exchange) = exchange_in(context.async_context()) {
            self.end_wait(&exchange, WaitKey::Await(call), || sampler.own_awaiter(context));
        }
    }

    /// The requests that have long been without an answer, as if they ended now.
    pub(super) fn unanswered(&self) -> Vec<Request> {
        let overdue = |request: &mut Request| {
            (!request.is_answered() && request.age() >= OVERDUE).then(|| request.clone())
        };
        let mut requests: Vec<_> =
            self.live.borrow().iter().filter_map(|(_, it)| it.with(overdue).flatten()).collect();
        requests.iter_mut().for_each(Request::give_up);
        requests
    }

    fn take(&self, exchange: &Exchange) -> Option<Box<Request>> {
        let request = exchange.request.take()?;
        self.live.borrow_mut().try_remove(exchange.slot);
        Some(request)
    }
}

fn probe_of_requests(context: &Context) -> Option<(&Probe, &Rc<Requests>)> {
    let probe = context.core().probe.get()?;
    Some((probe, probe.requests.as_ref()?))
}

/// The requests on one connection to a server, whose responses go out in order.
pub struct Connection {
    requests: Rc<Requests>,
    exchanges: RefCell<VecDeque<Rc<Exchange>>>,
}

impl Connection {
    /// `None` unless a report is being made.
    pub fn watch(context: &Context) -> Option<Rc<Self>> {
        probe_of_requests(context)
            .map(|(_, requests)| Rc::new(Self { requests: requests.clone(), exchanges: RefCell::default() }))
    }

    /// The head of a request has come.
    pub fn request_began(&self, method: &str, target: &[u8]) {
        let request =
            RefCell::new(Some(Box::new(Request::new(method, target, self.requests.recorder.moment()))));
        let mut live = self.requests.live.borrow_mut();
        let exchange = Rc::new(Exchange { request, stretch: Cell::new(0), slot: live.vacant_key() });
        live.insert(exchange.clone());
        self.requests.count(&exchange);
        self.exchanges.borrow_mut().push_back(exchange);
    }

    /// Makes the running code, and all that it starts, part of the latest request.
    pub fn enter(&self, context: &mut Context) {
        let latest = self.exchanges.borrow().back().cloned();
        if let Some(exchange) = latest {
            enter_exchange(exchange, context);
        }
    }

    /// All of the latest request has come.
    pub fn body_ended(&self) {
        let exchanges = self.exchanges.borrow();
        if let Some(exchange) =
            exchanges.back().filter(|exchange| exchange.stretch.get() != self.requests.stretch())
        {
            exchange.with(|request| request.body_ended(self.requests.recorder.moment()));
        }
    }

    /// The latest request has taken the connection out of HTTP, and gets no response.
    pub fn upgraded(&self) {
        if let Some(exchange) = self.exchanges.borrow_mut().pop_back() {
            self.requests.take(&exchange);
        }
    }

    /// Bytes of the oldest response are written.
    pub fn answer_began(&self) {
        if let Some(exchange) = self.exchanges.borrow().front() {
            exchange.with(|request| request.answer_began(|| self.requests.recorder.moment()));
        }
    }

    /// The oldest response is complete.
    pub fn answer_ended(&self) {
        if let Some(request) = self.exchanges.borrow_mut().pop_front().and_then(|it| self.requests.take(&it))
        {
            self.requests.recorder.request_ended(&request);
        }
    }

    /// The connection is gone. A request that got nothing counts, since its client may have tired of waiting.
    pub fn close(&self) {
        for mut request in self.exchanges.take().iter().filter_map(|exchange| self.requests.take(exchange)) {
            if !request.is_answered() {
                request.give_up();
                self.requests.recorder.request_ended(&request);
            }
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.close();
    }
}

/// The other end of a socket that the program opened. Whatever its protocol, a write asks and a read answers.
pub struct Peer {
    requests: Rc<Requests>,
    address: Arc<str>,
    askers: RefCell<Vec<Rc<Exchange>>>,
    /// The program's function that last wrote.
    last_place: RefCell<Option<Arc<Place>>>,
}

impl Peer {
    /// `None` unless a report is being made.
    pub fn watch(address: &str, context: &Context) -> Option<Rc<Self>> {
        let (requests, (askers, last_place)) = (probe_of_requests(context)?.1.clone(), Default::default());
        Some(Rc::new(Self { requests, address: address.into(), askers, last_place }))
    }

    fn key(&self) -> WaitKey {
        WaitKey::Socket(std::ptr::from_ref(self).addr())
    }

    /// The running code writes to it.
    pub fn ask(&self, context: &Context) {
        let Some((probe, requests)) = probe_of_requests(context) else { return };
        let asker = requests.current(context);
        let on_stack =
            probe.origin(context).map(|origin| origin.lead().clone()).filter(|place| place.is_own());
        let place = on_stack.or_else(|| asker.as_ref()?.with(|request| request.last_place().cloned())?);
        self.last_place.replace(place.clone());
        let mut askers = self.askers.borrow_mut();
        if let (Some(asker), Some(place)) = (asker, place)
            && askers.len() < MAX_ASKERS
        {
            asker.with(|request| request.begin_wait(self.key(), place, requests.stretch()));
            askers.push(asker);
        }
    }

    /// Runs `deliver`, which hands the program bytes from it.
    pub fn answer(self: &Rc<Self>, deliver: impl FnOnce()) {
        let (askers, next_stretch) = (self.askers.take(), self.requests.stretch() + 1);
        for asker in &askers {
            asker.with(|request| {
                request.end_wait(self.key(), next_stretch, || Source::Peer(self.address.clone()), || None)
            });
        }
        let outer =
            self.requests.reply.replace(Some(Reply { peer: self.clone(), asker: askers.into_iter().next() }));
        deliver();
        self.requests.reply.replace(outer);
    }
}
