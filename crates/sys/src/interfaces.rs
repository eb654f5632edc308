//! The addresses of the network interfaces on Linux.

use std::collections::HashMap;
use std::ffi::CStr;
use std::io;
use std::net::{IpAddr, Ipv4Addr};

const ACTIVE: u32 = (libc::IFF_UP | libc::IFF_RUNNING) as u32;

pub struct Address {
    pub interface: String,
    pub address: IpAddr,
    pub netmask: IpAddr,
    /// Zero for IPv4.
    pub scope: u32,
    pub mac: [u8; 6],
    pub is_loopback: bool,
}

impl Address {
    pub fn prefix_length(&self) -> u32 {
        match self.netmask {
            IpAddr::V4(mask) => mask.to_bits().leading_ones(),
            IpAddr::V6(mask) => mask.to_bits().leading_ones(),
        }
    }
}

enum Endpoint {
    Internet(IpAddr, u32),
    Hardware([u8; 6]),
}

/// # Safety
///
/// `address` is null, or points to a socket address of the family that it names.
unsafe fn read_endpoint(address: *const libc::sockaddr) -> Option<Endpoint> {
    // SAFETY: the family says which structure is there.
    unsafe {
        Some(match i32::from(address.as_ref()?.sa_family) {
            libc::AF_INET => {
                let bits = address.cast::<libc::sockaddr_in>().read_unaligned().sin_addr.s_addr;
                Endpoint::Internet(Ipv4Addr::from(bits.to_ne_bytes()).into(), 0)
            }
            libc::AF_INET6 => {
                let address = address.cast::<libc::sockaddr_in6>().read_unaligned();
                Endpoint::Internet(address.sin6_addr.s6_addr.into(), address.sin6_scope_id)
            }
            libc::AF_PACKET => Endpoint::Hardware(
                *address.cast::<libc::sockaddr_ll>().read_unaligned().sll_addr.first_chunk()?,
            ),
            _ => return None,
        })
    }
}

/// The addresses of the interfaces that are up.
pub fn addresses() -> io::Result<Vec<Address>> {
    let mut list = std::ptr::null_mut();
    // SAFETY: the pointer is valid for writing.
    if unsafe { libc::getifaddrs(&raw mut list) } != 0 {
        return Err(io::Error::last_os_error());
    }
    let mut found = Vec::new();
    let mut macs = HashMap::new();
    let mut next = list;
    // SAFETY: each link is null or an entry of the list, which lives until it is freed below.
    while let Some(entry) = unsafe { next.as_ref() } {
        next = entry.ifa_next;
        // SAFETY: an entry has a terminated name, and addresses that are null or complete.
        let (name, address, netmask) = unsafe {
            (CStr::from_ptr(entry.ifa_name), read_endpoint(entry.ifa_addr), read_endpoint(entry.ifa_netmask))
        };
        let interface = name.to_string_lossy().into_owned();
        match (address, netmask) {
            (Some(Endpoint::Hardware(mac)), _) => _ = macs.insert(interface, mac),
            (Some(Endpoint::Internet(address, scope)), Some(Endpoint::Internet(netmask, _)))
                if entry.ifa_flags & ACTIVE == ACTIVE =>
            {
                let is_loopback = entry.ifa_flags & libc::IFF_LOOPBACK as u32 != 0;
                found.push(Address { interface, address, netmask, scope, mac: [0; 6], is_loopback });
            }
            _ => {}
        }
    }
    // SAFETY: the list came from `getifaddrs`, and nothing refers to it any more.
    unsafe { libc::freeifaddrs(list) };
    for address in &mut found {
        // An alias, such as `eth0:1`, shares the hardware of its interface.
        let device = address.interface.split(':').next().unwrap_or_default();
        address.mac = macs.get(device).copied().unwrap_or_default();
    }
    Ok(found)
}
