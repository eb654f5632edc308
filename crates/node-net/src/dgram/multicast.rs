//! Multicast options. IPv4 names an interface by its address, and IPv6 by the zone of an address.

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::os::fd::AsFd;
use std::rc::Rc;

use coil_core::native::{Context, JsResult};
use coil_core::permission::{self, Access};
use coil_sys::network::set_source_membership_v6;
use rustix::io::Errno;
use socket2::SockRef;

use super::Udp;
use crate::address::socket_address;
use crate::link::Resource;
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

fn change_membership(
    socket: &SockRef<'_>,
    is_joining: bool,
    group: IpAddr,
    interface: Option<SocketAddr>,
    source: Option<IpAddr>,
) -> io::Result<()> {
    let (address, index) = match interface {
        None => (Ipv4Addr::UNSPECIFIED, 0),
        Some(SocketAddr::V4(interface)) if group.is_ipv4() => (*interface.ip(), 0),
        Some(SocketAddr::V6(interface)) if group.is_ipv6() => (Ipv4Addr::UNSPECIFIED, interface.scope_id()),
        Some(_) => return Err(Errno::INVAL.into()),
    };
    match (group, source, is_joining) {
        (IpAddr::V4(group), None, true) => socket.join_multicast_v4(&group, &address),
        (IpAddr::V4(group), None, false) => socket.leave_multicast_v4(&group, &address),
        (IpAddr::V4(group), Some(IpAddr::V4(source)), true) => socket.join_ssm_v4(&source, &group, &address),
        (IpAddr::V4(group), Some(IpAddr::V4(source)), false) => {
            socket.leave_ssm_v4(&source, &group, &address)
        }
        (IpAddr::V6(group), None, true) => socket.join_multicast_v6(&group, index),
        (IpAddr::V6(group), None, false) => socket.leave_multicast_v6(&group, index),
        (IpAddr::V6(_), Some(source @ IpAddr::V6(_)), _) => {
            set_source_membership_v6(socket.as_fd(), is_joining, [group, source], index)
        }
        _ => Err(Errno::INVAL.into()),
    }
}

pub(super) fn set_membership(
    this: Rc<Udp>,
    is_joining: bool,
    group: String,
    interface: Option<String>,
    source: Option<String>,
    context: &mut Context,
) -> JsResult<i32> {
    permission::require(Access::Net, context)?;
    let parse = |text: Option<String>| text.map(|text| socket_address(&text, 0)).transpose();
    let change = || {
        let (group, interface, source) = (socket_address(&group, 0)?.ip(), parse(interface)?, parse(source)?);
        this.create(context)?;
        this.with_socket(|socket| {
            change_membership(&socket, is_joining, group, interface, source.map(|it| it.ip()))
        })
    };
    Ok(status(change()))
}
