//! The system's resolver, for hosts that passed the permission check. It blocks, so it runs on the pool.

#![allow(clippy::disallowed_methods)]

use std::net::IpAddr;

use coil_node_net::permitted::NetHost;
use coil_sys::errno::Errno;
use coil_sys::resolver::{self, Family};

/// The addresses of `host`, of which there is at least one. `family` is 4, 6, or 0 for both.
pub(super) fn addresses_of(host: &NetHost, family: i32, flags: i32) -> Result<Vec<IpAddr>, Errno> {
    let ascii = idna::domain_to_ascii(host.as_str()).unwrap_or_else(|_| host.as_str().to_owned());
    let family = match family {
        4 => Family::V4,
        6 => Family::V6,
        _ => Family::Both,
    };
    resolver::addresses_of(&ascii, family, flags)
}

/// The host name and the service name of an address.
pub(super) fn names_of(ip: &NetHost, port: u16) -> Result<[String; 2], Errno> {
    resolver::names_of(ip.with_service(port).or(Err(Errno::INVAL))?)
}
