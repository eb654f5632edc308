//! `native:dgram`: `UdpHandle`, a UDP socket on the loop. Its methods return 0 or a negative errno.

mod multicast;

use std::cell::{Cell, RefCell};
use std::io;
use std::os::fd::{AsFd, RawFd};
use std::rc::Rc;

use boa_gc::{Finalize, Trace};
use coil_core::native::{
    Context, Exports, Function, JsResult, JsValue, NativeValue, SysError, js_string, new_buffer, with_bytes,
};
use coil_core::resource::{self, OpenResource, Request, Resource};
use coil_loop::{Interest, Ready};
use coil_sys::errno::Errno;
use coil_sys::sockets;
use socket2::Domain;

use crate::address::describe;
use crate::device::{Device, Kind};
use crate::link::{self, Link, Linked, MAX_READS_PER_EVENT, with_read_buffer};
use crate::permitted::{NetAccess, NetAddress, send_to_peer};
use crate::{number_or_errno, status};

#[derive(Finalize, Trace)]
#[boa_gc(unsafe_no_drop)]
struct Udp {
    #[unsafe_ignore_trace]
    link: Link,
    /// Absent until the socket is bound.
    #[unsafe_ignore_trace]
    device: RefCell<Option<Device>>,
    #[unsafe_ignore_trace]
    is_v6: Cell<bool>,
    #[unsafe_ignore_trace]
    is_receiving: Cell<bool>,
    on_writable: RefCell<Option<Request>>,
}

impl NativeValue for Udp {
    fn resource(&self) -> Option<&OpenResource> {
        Some(&self.link.open)
    }
}

impl Linked for Udp {
    fn link(&self) -> &Link {
        &self.link
    }

    fn with_device<T>(&self, use_it: impl FnOnce(Option<&Device>) -> T) -> T {
        use_it(self.device.borrow().as_ref())
    }

    fn release(&self) {
        self.is_receiving.set(false);
        drop((self.device.take(), self.on_writable.take()));
    }
}

impl Udp {
    fn new(is_v6: Option<bool>, context: &mut Context) -> JsResult<Rc<Self>> {
        let link = Link::new(Resource::new(resource::Kind::Udp, context), context);
        let (is_v6, is_receiving) = (is_v6.unwrap_or_default().into(), false.into());
        Ok(Rc::new(Self {
            link,
            device: RefCell::default(),
            is_v6,
            is_receiving,
            on_writable: RefCell::default(),
        }))
    }

    /// An address of the other family is `EINVAL`.
    fn address(&self, address: io::Result<NetAddress>) -> io::Result<NetAddress> {
        let address = address?;
        if address.is_ipv6() == self.is_v6.get() { Ok(address) } else { Err(Errno::INVAL.into()) }
    }

    /// Makes the socket, unless there is one.
    fn create(&self, context: &Context) -> io::Result<()> {
        let mut device = self.device.borrow_mut();
        if device.is_none() {
            *device = Some(Device::create(
                if self.is_v6.get() { Domain::IPV6 } else { Domain::IPV4 },
                Kind::Udp,
                context,
            )?);
        }
        Ok(())
    }

    fn open(&self, fd: RawFd, context: &Context) -> io::Result<()> {
        let device = Device::open(fd, |kind| kind == Kind::Udp, context)?;
        self.is_v6.set(device.socket().local_addr()?.is_ipv6());
        self.device.replace(Some(device));
        Ok(())
    }

    fn start_receiving(self: &Rc<Self>) -> io::Result<()> {
        let mut device = self.device.borrow_mut();
        let device = device.as_mut().ok_or(Errno::BADF)?;
        match device.watcher {
            Some(_) => self.link.wake(device),
            None => link::watch(self, device, Interest::READABLE | Interest::WRITABLE, Self::on_ready)?,
        }
        self.set_receiving(true);
        Ok(())
    }

    fn set_receiving(&self, is_receiving: bool) {
        self.is_receiving.set(is_receiving);
        self.link.set_active(is_receiving);
    }

    fn on_ready(self: &Rc<Self>, ready: Ready, context: &mut Context) {
        if self.link.takes_turn(ready) && (ready.readable || !ready.writable) {
            with_read_buffer(context, |buffer, context| {
                if (0..MAX_READS_PER_EVENT)
                    .all(|_| self.is_receiving.get() && self.receive_one(buffer, context))
                {
                    self.with_device(|device| device.map(|device| self.link.wake(device)));
                }
            });
        }
        if ready.writable
            && let Some(request) = self.on_writable.take()
        {
            request.finish(&[], context);
        }
    }

    /// False if nothing was waiting.
    fn receive_one(&self, buffer: &mut [u8], context: &mut Context) -> bool {
        match self.with_socket(|socket| sockets::receive_from(socket.as_fd(), buffer)) {
            Ok((_, None)) => {}
            Ok((length, Some(sender))) => {
                self.link.emit(js_string!("onmessage"), context, |context| {
                    let (address, family) = describe(sender);
                    Ok(vec![
                        new_buffer(&buffer[..length], context)?.into(),
                        address.into(),
                        family.into(),
                        sender.port().into(),
                    ])
                });
            }
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => return false,
            Err(error) => self
                .link
                .emit(js_string!("onerror"), context, |_| Ok(vec![SysError::errno_of(&error).into()])),
        }
        true
    }
}

fn bind(
    this: Rc<Udp>,
    ip: String,
    port: u16,
    is_v6_only: bool,
    reuses_address: bool,
    reuses_port: bool,
    context: &mut Context,
) -> JsResult<i32> {
    let address = NetAddress::check_source(&ip, port, context)?;
    Ok(status(this.create(context).and_then(|()| {
        this.with_socket(|socket| {
            socket.set_reuse_address(reuses_address)?;
            socket.set_reuse_port(reuses_port)?;
            if is_v6_only {
                socket.set_only_v6(true)?;
            }
            this.address(address)?.bind(&socket)
        })
    })))
}

fn connect(this: Rc<Udp>, ip: String, port: u16, context: &mut Context) -> JsResult<i32> {
    let address = NetAddress::check(&ip, port, context)?;
    Ok(status(this.with_socket(|socket| this.address(address)?.connect(&socket))))
}

/// A connected socket gives no address. `EAGAIN` means that there is no room: see `whenWritable`.
fn send(
    this: Rc<Udp>,
    message: JsValue,
    ip: Option<String>,
    port: Option<u16>,
    context: &mut Context,
) -> JsResult<i32> {
    let access = NetAccess::check(context)?;
    let address = ip.zip(port).map(|(ip, port)| NetAddress::check(&ip, port, context)).transpose()?;
    with_bytes(&message, "message", context, |bytes| {
        status(this.with_socket(|socket| match address {
            Some(address) => this.address(address)?.send(&socket, bytes).map(drop),
            None => send_to_peer(&socket, bytes, access).map(drop),
        }))
    })
}

fn when_writable(this: Rc<Udp>, callback: Function, context: &mut Context) {
    let request = Request::holding(callback, this.link.request(resource::Kind::UdpSend, context), context);
    this.on_writable.replace(Some(request));
}

fn set_ttl(this: Rc<Udp>, ttl: i32) -> i32 {
    status(this.with_socket(|socket| match u8::try_from(ttl) {
        Ok(0) | Err(_) => Err(Errno::INVAL.into()),
        Ok(ttl) if this.is_v6.get() => socket.set_unicast_hops_v6(ttl.into()),
        Ok(ttl) => socket.set_ttl_v4(ttl.into()),
    }))
}

/// Sets the size unless it is 0, and returns the size that the socket then has.
fn buffer_size(this: Rc<Udp>, is_for_receiving: bool, size: u32) -> i32 {
    number_or_errno(this.with_socket(|socket| {
        let size = i32::try_from(size).or(Err(Errno::INVAL))? as usize;
        match (size, is_for_receiving) {
            (0, _) => {}
            (_, true) => socket.set_recv_buffer_size(size)?,
            (_, false) => socket.set_send_buffer_size(size)?,
        }
        Ok(if is_for_receiving { socket.recv_buffer_size() } else { socket.send_buffer_size() }? as i32)
    }))
}

/// The exports of `native:dgram`.
pub fn define(exports: &mut Exports<'_>) -> JsResult<()> {
    link::define_common::<Udp>(exports.class("UdpHandle", ["isV6"], Udp::new))
        .method("open", ["fd"], |this: Rc<Udp>, fd: RawFd, context: &mut Context| {
            status(this.open(fd, context))
        })
        .method("bind", ["address", "port", "ipv6Only", "reuseAddr", "reusePort"], bind)
        .method("connect", ["address", "port"], connect)
        .method("disconnect", [], |this: Rc<Udp>| {
            status(this.with_socket(|socket| sockets::disconnect(socket.as_fd())))
        })
        .method("send", ["message", "address", "port"], send)
        .method("whenWritable", ["callback"], when_writable)
        .method("recvStart", [], |this: Rc<Udp>| status(this.start_receiving()))
        .method("recvStop", [], |this: Rc<Udp>| this.set_receiving(false))
        .method("setBroadcast", ["flag"], |this: Rc<Udp>, is_on: bool| {
            status(this.with_socket(|socket| socket.set_broadcast(is_on)))
        })
        .method("setTTL", ["ttl"], set_ttl)
        .method("bufferSize", ["isForReceiving", "size"], buffer_size)
        .method("setMulticastTTL", ["ttl"], multicast::set_ttl)
        .method("setMulticastLoopback", ["flag"], multicast::set_loopback)
        .method("setMulticastInterface", ["interfaceAddress"], multicast::set_interface)
        .method(
            "setMembership",
            ["isJoining", "groupAddress", "interfaceAddress", "sourceAddress"],
            multicast::set_membership,
        )
        .getter("kind", |_: Rc<Udp>| Kind::Udp.name());
    Ok(())
}
