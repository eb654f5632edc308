//! The methods that JavaScript sees on a `StreamHandle`.

use std::collections::VecDeque;
use std::io;
use std::os::fd::RawFd;
use std::rc::Rc;
use std::time::Duration;

use coil_core::codec::{self, Encoding};
use coil_core::native::{
    Class, CodedError, Context, ContextExt, Exports, Function, IntoError, JsResult, JsString, JsValue,
    OwnedBytes, with_bytes,
};
use coil_core::resource::{self, OpenResource, OwnedResource, Request, Resource};
use coil_sys::errno::Errno;
use socket2::{SockRef, TcpKeepalive};

use super::transport::{Bridge, Transport};
use super::{Stream, Written};
use crate::device::{Device, Kind, with_descriptor};
use crate::link::{self, Linked, READ_SIZE};
use crate::permitted::{ConnectPath, NetAddress};
use crate::{number_or_errno, status};

type This = Rc<Stream>;

pub(crate) fn define(exports: &mut Exports<'_>) {
    let class = link::define_common::<Stream>(exports.class("StreamHandle", ["kind"], create))
        .method("open", ["fd"], open)
        .method("bind", ["address", "port"], bind)
        .method("connect", ["address", "port", "callback"], connect)
        .method("connectPath", ["path", "callback"], connect_path)
        .method("abandonAttempt", [], |this: This| this.abandon_attempt())
        .method("readStart", [], |this: This| set_reading(&this, true))
        .method("readStop", [], |this: This| set_reading(&this, false))
        .method("setReadSize", ["size"], |this: This, size: usize| this.state().input.size_limit = Some(size))
        .method("unread", ["bytes"], |this: This, bytes: OwnedBytes| this.detach(&bytes.0))
        .method("write", ["data", "encoding"], write)
        .method("writev", ["parts"], write_parts)
        .method("shutdown", ["callback"], shut_down)
        .method("setBlocking", ["blocking"], set_blocking)
        .raw_method("setTimeout", 1, coil_core::brief!(this, ["msecs"], set_timeout))
        .method("beginTls", [], begin_tls)
        .method("asyncReset", [], |this: This, context: &mut Context| this.link.outermost().renew(context))
        .method("startHandshake", [], |this: This| {
            this.state().prompt_handshake();
            this.settle();
        })
        .method("releaseData", [], |this: This| this.open_gate())
        .method("acceptDescriptors", [], |this: This| {
            _ = this.state().input.descriptors.get_or_insert_default()
        })
        .method("takeDescriptor", [], take_descriptor)
        .method("writeWithDescriptor", ["data", "fd"], write_with_descriptor)
        .getter("bytesRead", |this: Rc<Stream>| this.state().input.total)
        .getter("bytesWritten", |this: Rc<Stream>| this.state().output.total)
        .getter("writeQueueSize", |this: Rc<Stream>| this.queued_bytes())
        .getter("reading", |this: Rc<Stream>| this.state().input.script_reads)
        .getter("kind", |this: Rc<Stream>| {
            this.with_device(|device| device.map_or(Kind::Tcp, |it| it.kind).name())
        });
    define_bridge(define_tcp_options(class));
}

fn create(kind: String, context: &mut Context) -> JsResult<This> {
    let kind = match &*kind {
        "tcp" => resource::Kind::TcpSocket,
        "pipe" => resource::Kind::Pipe,
        "tty" => resource::Kind::Terminal,
        "bridge" => resource::Kind::ScriptStream,
        _ => {
            return Err(
                CodedError::type_error("ERR_INVALID_ARG_VALUE", "Unknown kind of stream").into_error(context)
            );
        }
    };
    Ok(Stream::new(Resource::new(kind, context), context))
}

/// From now on the stream's events belong to its TLS layer.
fn begin_tls(this: This, context: &mut Context) {
    let resource = Resource::new(resource::Kind::Tls, context).announce(context);
    _ = this.link.layer.set(OpenResource::new(resource, context));
}

fn request(stream: &Stream, kind: resource::Kind, callback: Function, context: &mut Context) -> Request {
    Request::new(callback, stream.link.request(kind, context), context)
}

fn open(this: This, fd: RawFd, context: &mut Context) -> i32 {
    let is_stream = |kind| !matches!(kind, Kind::File | Kind::Udp);
    status(Device::open(fd, is_stream, context).and_then(|device| this.run_on(device, context)))
}

fn bind(this: This, ip: String, port: u16, context: &mut Context) -> JsResult<i32> {
    let address = NetAddress::check_source(&ip, port, context)?;
    Ok(status(address.and_then(|address| this.bind(address, context))))
}

fn connect(this: This, ip: String, port: u16, callback: Function, context: &mut Context) -> JsResult<i32> {
    let address = NetAddress::check(&ip, port, context)?;
    let request = request(&this, resource::Kind::TcpConnect, callback, context);
    Ok(status(address.and_then(|address| this.connect(address, request, context))))
}

fn connect_path(this: This, path: ConnectPath, callback: Function, context: &mut Context) -> i32 {
    status(this.connect_path(&path, request(&this, resource::Kind::PipeConnect, callback, context), context))
}

fn set_reading(stream: &Rc<Stream>, is_reading: bool) -> i32 {
    if is_reading && stream.is_closed() {
        return Errno::INVAL.negative();
    }
    if std::mem::replace(&mut stream.state().input.script_reads, is_reading) != is_reading {
        stream.settle();
    }
    0
}

/// 0 when all is written, 1 when `ondrain` follows, or a negative errno.
fn write_status(stream: &Stream, result: io::Result<Written>, context: &mut Context) -> i32 {
    stream.note_write(context);
    if matches!(result, Ok(Written::Queued)) {
        let write = stream.link.request(resource::Kind::Write, context).announce(context);
        stream.state().output.queued_write = Some(OpenResource::new(write, context));
    }
    number_or_errno(result.map(|written| (written == Written::Queued).into()))
}

/// Lends `use_it` the bytes of a view, or of a string in `encoding`.
fn with_chunk<T>(
    chunk: &JsValue,
    encoding: Option<&JsString>,
    context: &mut Context,
    use_it: impl FnOnce(&[u8]) -> T,
) -> JsResult<T> {
    let Some(text) = chunk.as_string() else { return with_bytes(chunk, "data", context, use_it) };
    Ok(use_it(&codec::encoded(&text, encoding.and_then(Encoding::from_name).unwrap_or_default())))
}

fn write(this: This, chunk: JsValue, encoding: Option<JsString>, context: &mut Context) -> JsResult<i32> {
    let result = with_chunk(&chunk, encoding.as_ref(), context, |bytes| this.write(&[bytes]))?;
    Ok(write_status(&this, result, context))
}

/// In `parts`, each chunk is followed by its encoding.
fn write_parts(this: This, parts: Vec<JsValue>, context: &mut Context) -> JsResult<i32> {
    let mut joined = Vec::new();
    for [chunk, encoding] in parts.as_chunks().0 {
        with_chunk(chunk, encoding.as_string().as_ref(), context, |bytes| joined.extend_from_slice(bytes))?;
    }
    Ok(write_status(&this, this.write(&[&joined]), context))
}

fn write_with_descriptor(this: This, bytes: OwnedBytes, fd: RawFd, context: &mut Context) -> i32 {
    let duplicate = with_descriptor(fd, context, |fd| fd.try_clone_to_owned());
    write_status(&this, duplicate.and_then(|fd| this.write_with_descriptor(&bytes.0, fd)), context)
}

fn take_descriptor(this: This, context: &mut Context) -> RawFd {
    let oldest = this.state().input.descriptors.as_mut().and_then(VecDeque::pop_front);
    oldest.map_or(-1, |fd| context.process().descriptors.insert(fd))
}

fn shut_down(this: This, callback: Function, context: &mut Context) -> i32 {
    status(this.shut_down(request(&this, resource::Kind::Shutdown, callback, context)))
}

fn set_blocking(this: This, is_blocking: JsValue) -> i32 {
    this.state().output.may_wait = is_blocking.to_boolean();
    0
}

fn set_timeout(this: This, ms: u32, context: &mut Context) {
    let timeout = (ms > 0 && !this.is_closed()).then(|| {
        let resource =
            Resource::new(resource::Kind::Timeout, context).labelled("socket.setTimeout").announce(context);
        OwnedResource::new(resource, context)
    });
    this.state().idle.resource = timeout;
    this.set_idle_timeout(ms.into());
}

/// Other kinds of stream have no such options, and ignore them.
fn tcp_option(stream: &Stream, apply: impl FnOnce(SockRef<'_>) -> io::Result<i32>) -> i32 {
    let is_tcp = stream.with_device(|device| device.is_some_and(|device| device.kind == Kind::Tcp));
    if is_tcp { number_or_errno(stream.with_socket(apply)) } else { 0 }
}

fn set_keep_alive(this: This, is_on: bool, idle_seconds: u32) -> i32 {
    tcp_option(&this, |socket| {
        socket.set_keepalive(is_on)?;
        if is_on && idle_seconds > 0 {
            let idle = Duration::from_secs(idle_seconds.into());
            socket.set_tcp_keepalive(
                &TcpKeepalive::new().with_time(idle).with_interval(Duration::from_secs(1)).with_retries(10),
            )?;
        }
        Ok(0)
    })
}

fn define_tcp_options(class: Class<'_>) -> Class<'_> {
    class
        .method("setNoDelay", ["enable"], |this: This, is_on: bool| {
            tcp_option(&this, |socket| socket.set_tcp_nodelay(is_on).map(|()| 0))
        })
        .method("setKeepAlive", ["enable", "initialDelay"], set_keep_alive)
        .method("resetOnClose", [], |this: This| {
            tcp_option(&this, |socket| socket.set_linger(Some(Duration::ZERO)).map(|()| 0))
        })
        .method("setTypeOfService", ["tos"], |this: This, tos: u32| {
            tcp_option(&this, |socket| {
                if socket.local_addr()?.is_ipv6() {
                    socket.set_tclass_v6(tos)
                } else {
                    socket.set_tos_v4(tos)
                }
                .map(|()| 0)
            })
        })
        .method("getTypeOfService", [], |this: This| {
            tcp_option(&this, |socket| {
                if socket.local_addr()?.is_ipv6() { socket.tclass_v6() } else { socket.tos_v4() }
                    .map(u32::cast_signed)
            })
        })
}

/// False asks the Duplex to pause until `oninputwanted`.
fn receive(this: This, bytes: OwnedBytes) -> bool {
    let has_room = change_bridge(&this, |bridge| {
        bridge.incoming.extend(bytes.0);
        bridge.is_paused |= bridge.incoming.len() >= READ_SIZE;
        !bridge.is_paused
    });
    has_room.unwrap_or(true)
}

fn change_bridge<T>(stream: &Rc<Stream>, change: impl FnOnce(&mut Bridge) -> T) -> Option<T> {
    let result = stream.state().transport.bridge().map(change);
    stream.state().input.may_have_more = true;
    stream.settle();
    result
}

/// For a stream over a JavaScript Duplex, which gets `onoutput(chunk)` and `onoutputend()`.
fn define_bridge(class: Class<'_>) {
    class
        .method("bridge", [], |this: This| this.state().transport = Transport::Bridge(Box::default()))
        .method("receive", ["chunk"], receive)
        .method("receiveEnd", [], |this: This| _ = change_bridge(&this, |bridge| bridge.has_ended = true))
        .method("outputDone", [], |this: This| _ = change_bridge(&this, |bridge| bridge.is_busy = false));
}
