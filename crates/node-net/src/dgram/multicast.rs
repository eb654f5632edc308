//! Multicast options. IPv4 names an interface by its address, and IPv6 by the zone of an address.

use std::net::SocketAddr;
use std::rc::Rc;

use coil_core::native::{Context, JsResult};
use coil_sys::errno::Errno;

use super::Udp;
use crate::address::socket_address;
use crate::link::Linked;
use crate::permitted::NetAddress;
use crate::status;

pub(super) fn set_ttl(this: Rc<Udp>, ttl: i32) -> i32 {
    status(this.with_socket(|socket| match ttl {
        // -1 asks for the system's default.
        -1..=255 if this.is_v6.get() => socket.set_multicast_hops_v6(ttl.cast_unsigned()),
        -1..=255 => socket.set_multicast_ttl_v4(ttl.cast_unsigned()),
        _ => Err(Errno::INVAL.into()),
    }))
}

pub(super) fn set_loopback(this: Rc<Udp>, is_on: bool) -> i32 {
    status(this.with_socket(|socket| {
        if this.is_v6.get() {
            socket.set_multicast_loop_v6(is_on)
        } else {
            socket.set_multicast_loop_v4(is_on)
        }
    }))
}

pub(super) fn set_interface(this: Rc<Udp>, interface: String) -> i32 {
    status(this.with_socket(|socket| match socket_address(&interface, 0)? {
        SocketAddr::V4(address) => socket.set_multicast_if_v4(address.ip()),
        SocketAddr::V6(address) => socket.set_multicast_if_v6(address.scope_id()),
    }))
}

pub(super) fn set_membership(
    this: Rc<Udp>,
    is_joining: bool,
    group: String,
    interface: Option<String>,
    source: Option<String>,
    context: &mut Context,
) -> JsResult<i32> {
    let group = NetAddress::check(&group, 0, context)?;
    let parse = |text: Option<String>| text.map(|text| socket_address(&text, 0)).transpose();
    let change = || {
        let (group, interface, source) = (group?, parse(interface)?, parse(source)?);
        this.create(context)?;
        this.with_socket(|socket| {
            group.set_membership(&socket, is_joining, interface, source.map(|it| it.ip()))
        })
    };
    Ok(status(change()))
}
