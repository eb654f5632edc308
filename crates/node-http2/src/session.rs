//! A connection on a socket: it reads as the socket's consumer, writes in batches, and reports to its sink.
//!
//! The sink is called only from the loop, and never while the protocol is borrowed.

use std::cell::{Cell, RefCell};
use std::io::ErrorKind;
use std::rc::{Rc, Weak};

use coil_core::door;
use coil_core::memory::Charge;
use coil_core::native::{
    Context, ContextExt, IntoJs, JsObject, JsResult, JsString, JsValue, SysError, buffer_of, invoke,
    js_string, new_buffer,
};
use coil_core::resource::{Kind, OwnedResource, Resource};
use coil_node_net::{Consumer, Stream, Written};
use rustc_hash::FxHashMap;

use crate::incoming::{self, text};
use crate::outgoing::Rules;
use crate::protocol::{BATCH_SIZE, Event, Protocol};
use crate::watched::Requests;

/// A read with more frames than this is the socket's last in its turn of the loop.
const MAX_FRAMES_PER_TURN: usize = 256;
const MAX_BATCHES_PER_TURN: usize = 8;
/// A peer that does not read is not read from, once this many frames or bytes wait for it.
const MAX_WAITING_FRAMES: usize = 2048;
const MAX_WAITING_BYTES: usize = 1 << 20;

/// What a session has until it is destroyed.
struct Live {
    protocol: Protocol,
    sink: JsObject,
    resource: OwnedResource,
    /// Those of the streams that the script has heard of, until they close.
    stream_resources: FxHashMap<i32, OwnedResource>,
    charge: Charge,
}

#[derive(Clone, Copy, PartialEq)]
enum Outlet {
    Open,
    /// The socket holds bytes that the kernel has not taken.
    Full,
    /// A write has failed. Reading will tell the script why.
    Broken,
}

pub(crate) struct Session {
    live: RefCell<Option<Live>>,
    socket: Weak<Stream>,
    pub(crate) rules: Rules,
    pub(crate) requests: RefCell<Requests>,
    outlet: Cell<Outlet>,
    /// A flush is running, or is sure to come.
    is_flush_due: Cell<bool>,
    /// Frames may have been queued since the last batch.
    has_frames: Cell<bool>,
    is_yielding: Cell<bool>,
    is_paused: Cell<bool>,
    /// The sink wants `onFlushed`.
    pub(crate) reports_flush: Cell<bool>,
}

coil_core::plain_native_value!(Session);

impl Session {
    pub(crate) fn start(
        protocol: Protocol,
        rules: Rules,
        socket: &Rc<Stream>,
        sink: JsObject,
        context: &mut Context,
    ) -> Rc<Self> {
        let resource =
            Resource::new(Kind::Http2Session, context).triggered_by(socket.async_id()).announce(context);
        let (resource, charge) = (OwnedResource::new(resource, context), Charge::empty(context));
        let session = Rc::new(Self {
            live: Some(Live { protocol, sink, resource, stream_resources: FxHashMap::default(), charge })
                .into(),
            socket: Rc::downgrade(socket),
            rules,
            requests: RefCell::default(),
            outlet: Cell::new(Outlet::Open),
            is_flush_due: Cell::new(false),
            has_frames: Cell::new(false),
            is_yielding: Cell::new(false),
            is_paused: Cell::new(false),
            reports_flush: Cell::new(false),
        });
        socket.attach(session.clone());
        session
    }

    /// `None` once the session is destroyed.
    pub(crate) fn with<T>(&self, use_it: impl FnOnce(&mut Protocol) -> T) -> Option<T> {
        self.live.borrow_mut().as_mut().map(|live| use_it(&mut live.protocol))
    }

    /// As [`with`](Self::with), for a call that may queue frames. They leave together, when the script has
    /// finished with this phase of the loop.
    pub(crate) fn send<T>(
        self: &Rc<Self>,
        context: &Context,
        queue: impl FnOnce(&mut Protocol) -> T,
    ) -> Option<T> {
        self.has_frames.set(true);
        if !self.is_flush_due.replace(true) {
            let session = self.clone();
            context.event_loop().defer(move |context| session.flush(context));
        }
        self.with(queue)
    }

    /// Makes the resource of a stream, in the present async context.
    pub(crate) fn track(&self, id: i32, context: &mut Context) {
        let resource =
            OwnedResource::new(Resource::new(Kind::Http2Stream, context).announce(context), context);
        if let Some(live) = &mut *self.live.borrow_mut() {
            live.stream_resources.insert(id, resource);
        }
    }

    /// Says goodbye, gives the socket back, and lets go of every JavaScript value.
    pub(crate) fn destroy(&self, code: u32) {
        let Some(mut live) = self.live.take() else { return };
        self.requests.take();
        if let Some(socket) = self.socket.upgrade() {
            // The peer may have gone already.
            _ = socket.write(&[&live.protocol.terminate(code)]);
            socket.detach(&[]);
        }
    }

    /// Writes a batch and reports it. Tells whether there is more to send, such as trailers that the report caused.
    fn write_batch(&self, socket: &Rc<Stream>, context: &mut Context) -> bool {
        self.has_frames.set(false);
        let batch = self.with(Protocol::take_output).unwrap_or_default();
        if !batch.is_empty() {
            let written = socket.write(&[&batch]);
            self.outlet.set(match written {
                Ok(Written::All) => Outlet::Open,
                Ok(Written::Queued) => Outlet::Full,
                Err(_) => Outlet::Broken,
            });
            // Only the first call after a reset hears of it, so reading will find a plain end.
            if let Some(reset) = written.err().filter(|error| error.kind() == ErrorKind::ConnectionReset) {
                self.call(0, js_string!("onReset"), context, |_| Ok([SysError::errno_of(&reset).into()]));
            }
        }
        if self.outlet.get() == Outlet::Open {
            self.report_sent(context);
        }
        batch.len() >= BATCH_SIZE || self.has_frames.get()
    }

    fn flush(self: &Rc<Self>, context: &mut Context) {
        let Some(socket) = self.socket.upgrade() else { return };
        let is_open = || self.outlet.get() == Outlet::Open;
        self.is_flush_due.set(true);
        let has_more = (0..MAX_BATCHES_PER_TURN).all(|_| is_open() && self.write_batch(&socket, context));
        self.is_flush_due.set(false);
        if has_more {
            self.send(context, |_| ());
        } else if is_open() && self.reports_flush.take() {
            self.call(0, js_string!("onFlushed"), context, |_| Ok([]));
        }
        if let Some(live) = &mut *self.live.borrow_mut() {
            live.charge.set(live.protocol.driver.handler.memory() + live.protocol.output_size());
        }
        self.pace_reading();
    }

    fn pace_reading(&self) {
        let Some((is_backed_up, socket)) = self
            .with(|protocol| {
                protocol.driver.session().outbound_queue_size() > MAX_WAITING_FRAMES
                    || protocol.output_size() > MAX_WAITING_BYTES
            })
            .zip(self.socket.upgrade())
        else {
            return;
        };
        let pauses = self.is_yielding.get() || (is_backed_up && self.outlet.get() == Outlet::Full);
        if self.is_paused.replace(pauses) != pauses {
            if pauses { socket.pause() } else { socket.resume() }
        }
    }

    /// Stops reading until the end of this turn of the loop.
    fn yield_turn(self: &Rc<Self>, context: &Context) {
        self.is_yielding.set(true);
        let session = self.clone();
        context.event_loop().on_close(move |_| {
            session.is_yielding.set(false);
            session.pace_reading();
        });
    }

    /// Calls the sink's `method` through the door, as stream `id` or, for 0, as the session.
    /// A stream that the script has never heard of stays unknown to it.
    fn call<const N: usize>(
        &self,
        id: i32,
        method: JsString,
        context: &mut Context,
        args: impl FnOnce(&mut Context) -> JsResult<[JsValue; N]>,
    ) {
        let target = self.live.borrow().as_ref().and_then(|live| {
            let resource = if id == 0 { &live.resource } else { live.stream_resources.get(&id)? };
            Some((Resource::clone(resource), live.sink.clone()))
        });
        if let Some((resource, sink)) = target {
            door::enter(&resource, context, |context| invoke(&sink, method, &args(context)?, context));
        }
    }

    fn report_sent(&self, context: &mut Context) {
        self.with(Protocol::release_sent_events);
        self.report_events(context);
    }

    fn report_events(&self, context: &mut Context) {
        while let Some(event) = self.with(Protocol::next_event).flatten() {
            self.report(event, context);
        }
    }

    fn report(&self, event: Event, context: &mut Context) {
        match event {
            Event::Headers { id, flags, fields, starts_stream } => {
                let (target, method) =
                    if starts_stream { (0, js_string!("onStream")) } else { (id, js_string!("onHeaders")) };
                if !starts_stream {
                    // On a server these are trailers.
                    self.requests.borrow().body_ended(id);
                }
                self.call(target, method, context, |context| {
                    if starts_stream {
                        self.requests.borrow_mut().began(id, &fields, context);
                        self.track(id, context);
                    }
                    let [headers, raw] = incoming::describe(&fields, &self.rules.sensitive_key, context)?;
                    Ok([id.into(), headers, flags.into(), raw])
                });
            }
            Event::Data { id, bytes } => self.call(id, js_string!("onData"), context, |context| {
                Ok([id.into(), buffer_of(bytes, context)?.into()])
            }),
            Event::End { id } => {
                self.requests.borrow().body_ended(id);
                self.call(id, js_string!("onEnd"), context, |_| Ok([id.into()]));
            }
            Event::Written { id } => self.call(id, js_string!("onWritten"), context, |_| Ok([id.into()])),
            Event::WantsTrailers { id } => {
                self.call(id, js_string!("onWantsTrailers"), context, |_| Ok([id.into()]))
            }
            Event::Closed { id, code, was_written } => {
                self.requests.borrow_mut().closed(id, code);
                self.call(id, js_string!("onClosed"), context, |_| {
                    Ok([id.into(), code.into(), was_written.into()])
                });
                let ended =
                    self.live.borrow_mut().as_mut().and_then(|live| live.stream_resources.remove(&id));
                drop(ended);
            }
            Event::NotSent { id, kind, code } => {
                self.call(0, js_string!("onNotSent"), context, |_| Ok([id.into(), kind.into(), code.into()]));
            }
            Event::Settings(entries) => {
                self.call(0, js_string!("onSettings"), context, |context| Ok([entries.into_js(context)?]));
            }
            Event::SettingsAck => self.call(0, js_string!("onSettingsAck"), context, |_| Ok([])),
            Event::Ping { payload, is_ack } => {
                let method = if is_ack { js_string!("onPingAck") } else { js_string!("onPing") };
                self.call(0, method, context, |context| Ok([new_buffer(&payload, context)?.into()]));
            }
            Event::Goaway { code, last_id, data } => {
                self.call(0, js_string!("onGoaway"), context, |context| {
                    let data = (!data.is_empty()).then(|| new_buffer(&data, context)).transpose()?;
                    Ok([code.into(), last_id.into(), data.into_js(context)?])
                })
            }
            Event::Alternative { id, origin, value } => {
                self.call(0, js_string!("onAlternative"), context, |_| {
                    Ok([text(&value).into(), text(&origin).into(), id.into()])
                })
            }
            Event::Origins(origins) => self.call(0, js_string!("onOrigins"), context, |context| {
                Ok([origins.iter().map(|origin| text(origin)).collect::<Vec<_>>().into_js(context)?])
            }),
            Event::Fault { error, has_too_many_invalid_frames } => {
                self.call(0, js_string!("onFault"), context, |_| {
                    Ok([error.into(), has_too_many_invalid_frames.into()])
                });
            }
        }
    }
}

impl Consumer for Session {
    fn on_data(self: Rc<Self>, mut bytes: &[u8], context: &mut Context) {
        // The answers to all the requests of one read leave in one write, below.
        self.is_flush_due.set(true);
        let mut frames = 0;
        while !bytes.is_empty() {
            bytes = self.with(|protocol| protocol.receive(bytes)).unwrap_or_default();
            self.report_events(context);
            frames += 1;
        }
        if frames > MAX_FRAMES_PER_TURN {
            self.yield_turn(context);
        }
        self.flush(context);
    }

    fn on_drain(self: Rc<Self>, context: &mut Context) {
        self.outlet.set(Outlet::Open);
        // First, or a socket that is always full again would keep these from the script.
        self.is_flush_due.set(true);
        self.report_sent(context);
        self.flush(context);
    }
}
