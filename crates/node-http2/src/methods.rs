//! The methods that JavaScript sees on a `Session`. Those that can fail give a negative number of nghttp2's.

use std::rc::Rc;

use coil_core::codec::Encoding;
use coil_core::native::{
    CodedError, Context, Exports, FromArg, IntoError, JsObject, JsResult, JsString, JsValue, OwnedBytes,
    View, invalid_arg_type, property,
};
use coil_node_net::Stream;
use libnghttp2_sys::{NGHTTP2_ERR_INVALID_ARGUMENT, NGHTTP2_ERR_SESSION_CLOSING};

use crate::nghttp2::{LibraryError, Options};
use crate::outgoing::{Purpose, Rules};
use crate::protocol::{Chunk, Limits, Padding, Protocol};
use crate::session::Session;

const MEGABYTE: f64 = 1e6;
const DEFAULT_WEIGHT: i32 = 16;
const DEFAULT_RESET_BURST: u32 = 1000;
const DEFAULT_RESET_RATE: u32 = 33;

type This = Rc<Session>;

pub(crate) fn define(exports: &mut Exports<'_>) {
    exports.function("checkRequest", ["headers", "options", "sensitiveKey"], check_request);
    exports
        .class("Session", ["handle", "sink", "isServer", "options", "sensitiveKey"], create)
        .method("request", ["headers", "hasBody"], request)
        .method("promise", ["id", "headers"], promise)
        .method("respond", ["id", "headers", "hasBody"], respond)
        .method("inform", ["id", "headers"], inform)
        .method("sendTrailers", ["id", "headers"], send_trailers)
        .method("expectTrailers", ["id"], |this: This, id: i32| this.with(|it| it.expect_trailers(id)))
        .method("write", ["id", "chunk", "encoding"], write)
        .method("writeLast", ["id", "chunk"], write_last)
        .method("end", ["id"], |this: This, id: i32, context: &mut Context| {
            this.send(context, |it| it.end(id))
        })
        .method("reset", ["id", "code"], |this: This, id: i32, code: u32, context: &mut Context| {
            this.send(context, |it| it.reset(id, code))
        })
        .method("consume", ["id", "size"], |this: This, id: i32, size: usize, context: &mut Context| {
            this.send(context, |it| it.driver.session().consume_stream(id, size))
        })
        .method("settings", ["entries"], |this: This, entries: Vec<u32>, context: &mut Context| {
            submit(&this, context, |it| it.driver.submit_settings(entries.as_chunks().0))
        })
        .method("ping", ["payload"], |this: This, payload: OwnedBytes, context: &mut Context| {
            let payload = <[u8; 8]>::try_from(payload.0).map_err(|_| NGHTTP2_ERR_INVALID_ARGUMENT);
            submit(&this, context, |it| it.driver.submit_ping(&payload?))
        })
        .method("goaway", ["code", "lastStreamID", "opaqueData"], goaway)
        .method("altsvc", ["id", "origin", "alt"], alternative)
        .method("origins", ["origins"], |this: This, origins: Vec<String>, context: &mut Context| {
            submit(&this, context, |it| it.driver.submit_origins(&origins))
        })
        .method("setNextStreamId", ["id"], |this: This, id: i32| {
            this.with(|it| it.driver.session().set_next_stream_id(id))
        })
        .method("setWindowSize", ["windowSize"], |this: This, size: i32, context: &mut Context| {
            this.send(context, |it| it.driver.session().set_local_window_size(0, 0, size))
        })
        .method("awaitFlush", [], |this: This, context: &mut Context| {
            this.send(context, |_| this.reports_flush.set(true))
        })
        .method("destroy", ["code"], |this: This, code: u32| this.destroy(code))
        .method("setting", ["id", "isLocal"], |this: This, id: u32, is_local: bool| {
            this.with(|it| it.driver.session().setting(id, is_local))
        })
        .method("unsentBytes", ["id"], |this: This, id: i32| {
            this.with(|it| it.driver.handler.unsent_bytes_of(id))
        })
        .method("frameCounts", [], |this: This| {
            this.with(|it| (it.driver.handler.frames_received, it.driver.handler.frames_sent))
        })
        .method("state", [], state)
        .method("streamState", ["id"], stream_state);
}

/// As on Node, an option that is not a number is left at its default.
fn number(options: &JsObject, name: &str, context: &mut Context) -> JsResult<Option<f64>> {
    Ok(property::<JsValue>(options, name, context)?.as_number())
}

fn library_options(is_server: bool, options: &JsObject, context: &mut Context) -> JsResult<Options> {
    let allows_outer_whitespace = is_off(options, "strictFieldWhitespaceValidation", context)?;
    let mut count = |name| JsResult::Ok(number(options, name, context)?.map(|number| number as u32));
    let (burst, rate) = (count("streamResetBurst")?, count("streamResetRate")?);
    let reset_limit =
        (burst.unwrap_or(DEFAULT_RESET_BURST).max(1), rate.unwrap_or(DEFAULT_RESET_RATE).max(1));
    Ok(Options {
        is_server,
        max_deflate_table_size: count("maxDeflateDynamicTableSize")?,
        max_reserved_streams: count("maxReservedRemoteStreams")?,
        max_send_block_length: count("maxSendHeaderBlockLength")?,
        max_settings: count("maxSettings")?.map(|count| count.max(1)),
        peer_max_streams: count("peerMaxConcurrentStreams")?,
        reset_limit: Some(reset_limit),
        allows_outer_whitespace,
    })
}

fn is_off(options: &JsObject, name: &str, context: &mut Context) -> JsResult<bool> {
    Ok(property::<JsValue>(options, name, context)?.as_boolean() == Some(false))
}

fn limits(is_server: bool, options: &JsObject, context: &mut Context) -> JsResult<Limits> {
    let mut read = |name, default| JsResult::Ok(number(options, name, context)?.unwrap_or(default));
    // Room for the pseudo-headers of a request, or of a response.
    let min_pairs = if is_server { 4 } else { 1 };
    Ok(Limits {
        memory: (read("maxSessionMemory", 10.0)?.max(1.0) * MEGABYTE) as usize,
        header_pairs: (read("maxHeaderListPairs", 128.0)? as usize).max(min_pairs),
        invalid_frames: read("maxSessionInvalidFrames", 1000.0)? as usize,
        rejected_streams: read("maxSessionRejectedStreams", 100.0)? as usize,
        padding: match read("paddingStrategy", 0.0)? as u32 {
            1 => Padding::Aligned,
            2 => Padding::Max,
            _ => Padding::None,
        },
    })
}

fn rules(options: &JsObject, key: &JsValue, context: &mut Context) -> JsResult<Rules> {
    let sensitive_key =
        key.as_symbol().ok_or_else(|| invalid_arg_type("sensitiveKey", &["symbol"], key, context))?;
    Ok(Rules { sensitive_key, refuses_repeats: !is_off(options, "strictSingleValueFields", context)? })
}

/// Throws what `request` would, for a client that has not connected yet.
fn check_request(headers: JsObject, options: JsObject, key: JsValue, context: &mut Context) -> JsResult<()> {
    rules(&options, &key, context)?.pack(&headers, Purpose::Request, context).map(drop)
}

fn create(
    socket: Rc<Stream>,
    sink: JsObject,
    is_server: bool,
    options: JsObject,
    sensitive_key: JsValue,
    context: &mut Context,
) -> JsResult<This> {
    let rules = rules(&options, &sensitive_key, context)?;
    let protocol =
        Protocol::new(&library_options(is_server, &options, context)?, limits(is_server, &options, context)?)
            .ok_or_else(|| CodedError::new("ERR_HTTP2_NO_MEM", "Out of memory").into_error(context))?;
    Ok(Session::start(protocol, rules, &socket, sink, context))
}

fn submit(
    this: &This,
    context: &Context,
    queue: impl FnOnce(&mut Protocol) -> Result<i32, LibraryError>,
) -> i32 {
    this.send(context, queue).unwrap_or(Err(NGHTTP2_ERR_SESSION_CLOSING)).unwrap_or_else(|error| error)
}

fn tracked(this: &This, id: i32, context: &mut Context) -> i32 {
    if id > 0 {
        this.track(id, context);
    }
    id
}

fn request(this: This, headers: JsObject, has_body: bool, context: &mut Context) -> JsResult<i32> {
    let fields = this.rules.pack(&headers, Purpose::Request, context)?;
    Ok(tracked(&this, submit(&this, context, |it| it.request(&fields, has_body)), context))
}

fn promise(this: This, parent: i32, headers: JsObject, context: &mut Context) -> JsResult<i32> {
    let fields = this.rules.pack(&headers, Purpose::Request, context)?;
    Ok(tracked(&this, submit(&this, context, |it| it.promise(parent, &fields)), context))
}

fn respond(this: This, id: i32, headers: JsObject, has_body: bool, context: &mut Context) -> JsResult<i32> {
    let fields = this.rules.pack(&headers, Purpose::Response, context)?;
    this.requests.borrow_mut().answer_began(id);
    Ok(submit(&this, context, |it| it.respond(id, &fields, has_body)))
}

fn inform(this: This, id: i32, headers: JsObject, context: &mut Context) -> JsResult<i32> {
    let fields = this.rules.pack(&headers, Purpose::Response, context)?;
    Ok(submit(&this, context, |it| it.driver.submit_headers(id, &fields)))
}

fn send_trailers(this: This, id: i32, headers: JsObject, context: &mut Context) -> JsResult<i32> {
    let fields = this.rules.pack(&headers, Purpose::Trailers, context)?;
    Ok(submit(&this, context, |it| it.driver.submit_trailers(id, &fields)))
}

fn chunk_of(value: &JsValue, encoding: Option<JsString>, context: &mut Context) -> JsResult<Chunk> {
    match value.as_string() {
        Some(text) => {
            Ok(Chunk::of_text(text, encoding.as_ref().and_then(Encoding::from_name).unwrap_or_default()))
        }
        None => View::from_arg(value, "chunk", context).map(Chunk::View),
    }
}

fn write_last(this: This, id: i32, chunk: JsValue, context: &mut Context) -> JsResult<()> {
    let chunk = chunk_of(&chunk, None, context)?;
    this.send(context, |it| it.write_last(id, chunk));
    Ok(())
}

/// Tells whether the write has to be waited for.
fn write(
    this: This,
    id: i32,
    chunk: JsValue,
    encoding: Option<JsString>,
    context: &mut Context,
) -> JsResult<bool> {
    let chunk = chunk_of(&chunk, encoding, context)?;
    Ok(this.send(context, |it| it.write(id, chunk)).unwrap_or(true))
}

fn goaway(this: This, code: u32, last_id: i32, data: Option<OwnedBytes>, context: &mut Context) -> i32 {
    submit(&this, context, |it| it.goaway(code, last_id, &data.unwrap_or_default().0))
}

fn alternative(this: This, id: i32, origin: OwnedBytes, value: OwnedBytes, context: &mut Context) -> i32 {
    submit(&this, context, |it| it.driver.submit_alternative(id, &origin.0, &value.0))
}

fn record<const N: usize>(
    figures: Option<[(&str, JsValue); N]>,
    context: &mut Context,
) -> JsResult<JsObject> {
    coil_core::native::object(figures.into_iter().flatten(), context)
}

fn state(this: This, context: &mut Context) -> JsResult<JsObject> {
    let figures = this.with(|it| {
        let session = it.driver.session();
        [
            ("effectiveLocalWindowSize", session.effective_local_window_size().into()),
            ("effectiveRecvDataLength", session.effective_received_length().into()),
            ("nextStreamID", session.next_stream_id().into()),
            ("localWindowSize", session.local_window_size().into()),
            ("lastProcStreamID", session.last_processed_stream_id().into()),
            ("remoteWindowSize", session.remote_window_size().into()),
            ("outboundQueueSize", session.outbound_queue_size().into()),
            ("deflateDynamicTableSize", session.deflate_table_size().into()),
            ("inflateDynamicTableSize", session.inflate_table_size().into()),
        ]
    });
    record(figures, context)
}

fn stream_state(this: This, id: i32, context: &mut Context) -> JsResult<JsObject> {
    let figures = this.with(|it| {
        let session = it.driver.session();
        [
            ("state", session.stream_state(id).into()),
            // RFC 9113 has no priorities, so every stream has the default ones.
            ("weight", DEFAULT_WEIGHT.into()),
            ("sumDependencyWeight", 0.into()),
            ("localClose", session.stream_local_close(id).max(0).into()),
            ("remoteClose", session.stream_remote_close(id).max(0).into()),
            ("localWindowSize", session.stream_local_window_size(id).max(0).into()),
        ]
    });
    record(figures, context)
}
