//! Network interfaces, from `getifaddrs`.

use std::collections::HashMap;
use std::io;
use std::net::IpAddr;

use nix::ifaddrs::{InterfaceAddress, getifaddrs};
use nix::net::if_::{InterfaceFlags, if_indextoname, if_nametoindex};
use nix::sys::socket::SockaddrStorage;

use crate::interfaces::Address;

/// 0 if there is no such interface.
pub fn interface_index(name: &str) -> u32 {
    if_nametoindex(name).unwrap_or(0)
}

/// `None` if there is no such interface.
pub fn interface_name(index: u32) -> Option<String> {
    // nix reports an unknown index as an empty name.
    if_indextoname(index).ok().filter(|name| !name.is_empty()).map(|name| name.to_string_lossy().into_owned())
}

fn ip_in(address: &SockaddrStorage) -> Option<IpAddr> {
    address.as_sockaddr_in().map(|it| it.ip().into()).or_else(|| Some(address.as_sockaddr_in6()?.ip().into()))
}

/// The addresses of the interfaces that are up.
pub fn addresses() -> io::Result<Vec<Address>> {
    let entries: Vec<_> = getifaddrs()?.collect();
    let macs: HashMap<_, _> = entries
        .iter()
        .filter_map(|entry| Some((&*entry.interface_name, entry.address?.as_link_addr()?.addr()?)))
        .collect();
    let describe = |entry: &InterfaceAddress| {
        // An alias, such as `eth0:1`, shares the hardware of its interface.
        let device = entry.interface_name.split(':').next()?;
        Some(Address {
            address: ip_in(&entry.address?)?,
            netmask: ip_in(&entry.netmask?)?,
            scope: entry.address?.as_sockaddr_in6().map_or(0, |it| it.scope_id()),
            interface: entry.interface_name.clone(),
            mac: macs.get(device).copied().unwrap_or_default(),
            is_loopback: entry.flags.contains(InterfaceFlags::IFF_LOOPBACK),
        })
    };
    let active = InterfaceFlags::IFF_UP | InterfaceFlags::IFF_RUNNING;
    Ok(entries.iter().filter(|entry| entry.flags.contains(active)).filter_map(describe).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_indexes_lead_to_each_other_or_to_nothing() {
        assert_eq!(interface_name(interface_index("lo")).as_deref(), Some("lo"));
        assert_eq!((interface_index("no such"), interface_index("l\0o")), (0, 0));
        assert_eq!(interface_name(u32::MAX), None);
    }
}
