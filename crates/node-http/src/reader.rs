//! A parser that reports to a JavaScript object, its sink. `http/parser.js` describes the sink.
//!
//! Bytes come from JavaScript, or straight from a socket's handle once the reader consumes it.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use boa_gc::{Finalize, Trace};
use coil_core::diagnostics::Connection;
use coil_core::door;
use coil_core::native::{
    Context, ContextExt, JsObject, JsResult, JsString, JsValue, NativeValue, js_string, new_buffer,
    with_bytes,
};
use coil_core::resource::{self, OwnedResource, Resource};
use coil_http::{Event, Input, Kind, Options, ParseError, Parser};
use coil_node_net::{Consumer, Stream};

use super::text;

// What the sink may answer to a head.
const SKIP_BODY: i32 = 1;
const LEAVE_HTTP: i32 = 2;

/// A read with more events than this is the socket's last in its turn of the loop. A read of tiny chunks or
/// of pipelined requests can hold thousands, and timers and other sockets must not wait for many such reads.
const MAX_EVENTS_PER_TURN: usize = 256;

#[derive(Finalize, Trace)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Reader {
    #[unsafe_ignore_trace]
    parser: RefCell<Parser>,
    /// The socket whose bytes come here directly.
    #[unsafe_ignore_trace]
    stream: RefCell<Weak<Stream>>,
    /// Bytes that arrived while others were being parsed, or that a throw left unparsed.
    #[unsafe_ignore_trace]
    backlog: RefCell<Option<Vec<u8>>>,
    #[unsafe_ignore_trace]
    is_busy: Cell<bool>,
    #[unsafe_ignore_trace]
    is_paused: Cell<bool>,
    #[unsafe_ignore_trace]
    is_closed: Cell<bool>,
    /// When the message in progress began. A new connection counts as the start of its first message.
    #[unsafe_ignore_trace]
    began_ms: Cell<Option<u64>>,
    /// `None` once the reader is closed.
    resource: RefCell<Option<OwnedResource>>,
    /// Present in a server's reader while a report is being made.
    #[unsafe_ignore_trace]
    watched: Option<Rc<Connection>>,
}

impl NativeValue for Reader {}

/// One read's bytes on their way through the parser.
struct Packet<'a> {
    bytes: &'a [u8],
    input: Input<'a>,
    events: usize,
    is_spent: bool,
}

impl<'a> Packet<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, input: Input::new(bytes), events: 0, is_spent: false }
    }
}

impl Reader {
    /// Reports events until the packet is spent, or up to a piece of a body, after which Node runs ticks.
    fn advance(&self, sink: &JsObject, packet: &mut Packet<'_>, context: &mut Context) -> JsResult<()> {
        while !self.is_closed.get() {
            let step = self.parser.borrow_mut().next(&mut packet.input);
            packet.events += 1;
            match step {
                Ok(Some(Event::Head)) => self.report_head(sink, context)?,
                Ok(Some(Event::End)) => self.report_end(sink, context)?,
                Ok(Some(Event::Body(piece))) => {
                    let chunk = new_buffer(piece, context)?;
                    return self.notify(sink, js_string!("onBody"), &[chunk.into()], context).map(drop);
                }
                Ok(None) => return self.run_dry(sink, packet, context),
                Err(error) => {
                    packet.is_spent = true;
                    return self.report_fault(sink, error, packet, context);
                }
            }
        }
        packet.is_spent = true;
        Ok(())
    }

    fn report_fault(
        &self,
        sink: &JsObject,
        error: ParseError,
        packet: &Packet<'_>,
        context: &mut Context,
    ) -> JsResult<()> {
        let (code, reason) = (JsString::from(error.kind.code()), JsString::from(error.reason));
        let bytes = new_buffer(packet.bytes, context)?;
        let args = [code.into(), reason.into(), packet.input.position().into(), bytes.into()];
        self.notify(sink, js_string!("onFault"), &args, context).map(drop)
    }

    fn run_dry(&self, sink: &JsObject, packet: &mut Packet<'_>, context: &mut Context) -> JsResult<()> {
        packet.is_spent = true;
        if self.parser.borrow().is_upgraded() {
            let rest = new_buffer(packet.input.rest(), context)?;
            self.notify(sink, js_string!("onUpgrade"), &[rest.into()], context)?;
        } else if self.began_ms.get().is_none() && self.parser.borrow().is_in_message() {
            self.began_ms.set(Some(context.event_loop().now_ms()));
        }
        Ok(())
    }

    fn describe_head(&self) -> [JsValue; 5] {
        let parser = self.parser.borrow();
        let head = parser.head();
        let traits = [head.keep_alive, head.upgrade, head.has_host, head.has_expectation, head.declares_body];
        let traits = traits.iter().rev().fold(0, |bits, &is_set| bits << 1 | i32::from(is_set));
        let (first, second) = match parser.kind() {
            Kind::Request => (JsString::from(head.method.name()).into(), &head.target),
            Kind::Response => (head.status.into(), &head.reason),
        };
        let lines = text::from_bytes(parser.fields().as_bytes());
        let version = head.version.major * 10 + head.version.minor;
        [traits.into(), lines.into(), first, text::from_bytes(second).into(), version.into()]
    }

    fn report_head(&self, sink: &JsObject, context: &mut Context) -> JsResult<()> {
        let args = self.describe_head();
        if let Some(connection) = &self.watched {
            let parser = self.parser.borrow();
            connection.request_began(parser.head().method.name(), &parser.head().target);
        }
        // The connection stays with HTTP unless the sink says otherwise, even if the sink throws.
        self.parser.borrow_mut().set_upgrade(false);
        let answer = self.notify(sink, js_string!("onHead"), &args, context)?.as_i32();
        if let Some(answer @ (SKIP_BODY | LEAVE_HTTP)) = answer {
            let mut parser = self.parser.borrow_mut();
            parser.skip_body();
            parser.set_upgrade(answer == LEAVE_HTTP);
            self.watched.iter().filter(|_| answer == LEAVE_HTTP).for_each(|connection| connection.upgraded());
        }
        Ok(())
    }

    fn report_end(&self, sink: &JsObject, context: &mut Context) -> JsResult<()> {
        self.began_ms.set(None);
        if let Some(connection) = &self.watched {
            connection.body_ended();
        }
        let trailers = match self.parser.borrow().fields().as_bytes() {
            [] => JsValue::undefined(),
            lines => text::from_bytes(lines).into(),
        };
        self.notify(sink, js_string!("onEnd"), &[trailers], context).map(drop)
    }

    fn parse_backlog(&self, sink: &JsObject, context: &mut Context) -> JsResult<()> {
        while let Some(bytes) = self.backlog.take() {
            let mut packet = Packet::new(&bytes);
            while !packet.is_spent {
                if let Err(error) = self.advance(sink, &mut packet, context) {
                    if !packet.is_spent {
                        let later = self.backlog.take().unwrap_or_default();
                        self.backlog.replace(Some([packet.input.rest(), &later].concat()));
                    }
                    return Err(error);
                }
            }
        }
        Ok(())
    }

    /// Stops reading until the end of this turn of the loop.
    fn yield_turn(self: Rc<Self>, context: &Context) {
        let Some(stream) = self.stream() else { return };
        stream.pause();
        context.event_loop().on_close(move |_| {
            if !self.is_paused.get() {
                resume(self);
            }
        });
    }

    fn resource(&self) -> Option<Resource> {
        self.resource.borrow().as_deref().cloned()
    }

    /// Calls the sink's `method` as the parser's resource, unless the door has entered that already.
    fn notify(
        &self,
        sink: &JsObject,
        method: JsString,
        args: &[JsValue],
        context: &mut Context,
    ) -> JsResult<JsValue> {
        let Some(function) = sink.get(method, context)?.as_callable() else {
            return Ok(JsValue::undefined());
        };
        if let Some(connection) = &self.watched {
            connection.enter(context);
        }
        let call = |context: &mut Context| function.call(&sink.clone().into(), args, context);
        let running = context.resources().current_ids().0;
        let unentered =
            self.resource.borrow().as_deref().filter(|resource| resource.id() != running).cloned();
        match unentered {
            Some(resource) => resource.scope(context, call),
            None => call(context),
        }
    }

    fn stream(&self) -> Option<Rc<Stream>> {
        self.stream.borrow().upgrade()
    }
}

/// Holds the sink for as long as the socket holds this, so the reader itself keeps no object alive.
struct Attachment {
    reader: Rc<Reader>,
    sink: JsObject,
    resource: Resource,
}

impl Consumer for Attachment {
    fn on_data(self: Rc<Self>, bytes: &[u8], context: &mut Context) {
        let Self { reader, sink, resource } = &*self;
        let mut packet = Packet::new(bytes);
        reader.is_busy.set(true);
        // A throw that is handled loses no request: parsing goes on at the next event.
        let mut is_running = true;
        while is_running && !packet.is_spent {
            is_running = false;
            door::enter(resource, context, |context| {
                is_running = true;
                reader.advance(sink, &mut packet, context)
            });
        }
        if reader.backlog.borrow().is_some() {
            door::enter(resource, context, |context| reader.parse_backlog(sink, context));
        }
        reader.is_busy.set(false);
        if packet.events > MAX_EVENTS_PER_TURN {
            reader.clone().yield_turn(context);
        }
    }
}

/// Hooks are shown `subject`, the socket or the request. A server's parser is triggered by its `handle`.
pub(super) fn create(
    is_response: bool,
    max_size: f64,
    max_count: f64,
    lenient: bool,
    subject: JsValue,
    handle: JsValue,
    context: &mut Context,
) -> Rc<Reader> {
    let (kind, resource_kind, property) = if is_response {
        (Kind::Response, resource::Kind::HttpClientParser, "req")
    } else {
        (Kind::Request, resource::Kind::HttpServerParser, "socket")
    };
    let mut resource = Resource::new(resource_kind, context);
    let watched = if is_response { None } else { Connection::watch(context) };
    if let Some(stream) = Stream::from_js(&handle) {
        resource = resource.triggered_by(stream.async_id());
        watched.iter().for_each(|connection| stream.note_serving(connection.clone()));
    }
    let resource = resource.announce_with(context, |_| [(property, subject)]);
    let options = Options { max_head_size: max_size as usize, max_fields: max_count as usize, lenient };
    Rc::new(Reader {
        parser: RefCell::new(Parser::new(kind, options)),
        stream: RefCell::default(),
        backlog: RefCell::default(),
        is_busy: Cell::new(false),
        is_paused: Cell::new(false),
        is_closed: Cell::new(false),
        began_ms: Cell::new(Some(context.event_loop().now_ms())),
        resource: RefCell::new(Some(OwnedResource::new(resource, context))),
        watched,
    })
}

/// Parses `bytes`, after any that an earlier throw left.
pub(super) fn execute(
    reader: Rc<Reader>,
    sink: JsObject,
    bytes: JsValue,
    context: &mut Context,
) -> JsResult<()> {
    with_bytes(&bytes, "bytes", context, |bytes| {
        if !bytes.is_empty() {
            reader.backlog.borrow_mut().get_or_insert_default().extend_from_slice(bytes);
        }
    })?;
    if reader.is_busy.replace(true) {
        return Ok(());
    }
    let result = reader.parse_backlog(&sink, context);
    reader.is_busy.set(false);
    result
}

/// Takes the end of the input, and tells whether it came at a place where it may.
pub(super) fn finish(reader: Rc<Reader>, sink: JsObject, context: &mut Context) -> JsResult<bool> {
    if reader.is_closed.get() {
        return Ok(true);
    }
    let step = reader.parser.borrow_mut().finish();
    match step {
        Ok(None) => Ok(true),
        Ok(Some(_)) => reader.report_end(&sink, context).map(|()| true),
        Err(error) => reader.report_fault(&sink, error, &Packet::new(&[]), context).map(|()| false),
    }
}

/// Takes bytes straight from `handle`, if it is one of ours.
pub(super) fn consume(reader: Rc<Reader>, sink: JsObject, handle: JsValue) {
    if let Some(stream) = Stream::from_js(&handle) {
        reader.stream.replace(Rc::downgrade(&stream));
        let Some(resource) = reader.resource() else { return };
        stream.attach(Rc::new(Attachment { reader, sink, resource }));
    }
}

pub(super) fn pause(reader: Rc<Reader>) {
    reader.is_paused.set(true);
    if let Some(stream) = reader.stream() {
        stream.pause();
    }
}

pub(super) fn resume(reader: Rc<Reader>) {
    reader.is_paused.set(false);
    if let Some(stream) = reader.stream() {
        stream.resume();
    }
}

/// Undoes [`consume`].
pub(super) fn release(reader: Rc<Reader>) {
    if let Some(stream) = reader.stream.take().upgrade() {
        stream.detach(&[]);
    }
}

/// Stops for good, even in the middle of a packet.
pub(super) fn close(reader: Rc<Reader>) {
    reader.is_closed.set(true);
    reader.resource.take();
    reader.watched.iter().for_each(|connection| connection.close());
    release(reader);
}

/// Tells diagnostics that the oldest response is complete.
pub(super) fn note_answered(reader: Rc<Reader>) {
    reader.watched.iter().for_each(|connection| connection.answer_ended());
}

/// The milliseconds since the message in progress began, or -1 between messages.
pub(super) fn message_age(reader: Rc<Reader>, context: &mut Context) -> f64 {
    match reader.began_ms.get() {
        Some(began) => context.event_loop().now_ms().saturating_sub(began) as f64,
        None if reader.parser.borrow().is_in_message() => 0.0,
        None => -1.0,
    }
}
