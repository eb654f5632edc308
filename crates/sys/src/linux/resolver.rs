//! `getaddrinfo` and `getnameinfo`.

use std::io;
use std::net::{IpAddr, SocketAddr};

use dns_lookup::{AddrInfoHints, LookupError, getaddrinfo, getnameinfo};

use crate::errno::Errno;
use crate::resolver::Family;

const MAX_HOST_BYTES: usize = 255;
const NO_DATA: Errno = Errno(3007);

/// The flags of a lookup that Node calls `ADDRCONFIG`, `ALL` and `V4MAPPED`.
pub const HINTS: [i32; 3] = [libc::AI_ADDRCONFIG, libc::AI_ALL, libc::AI_V4MAPPED];

/// The number that Node has for a failure of the resolver.
fn errno_of(error: LookupError) -> Errno {
    match error.error_num() {
        libc::EAI_AGAIN => Errno(3001),
        libc::EAI_BADFLAGS => Errno(3002),
        libc::EAI_FAIL => Errno(3004),
        libc::EAI_FAMILY => Errno(3005),
        libc::EAI_MEMORY => Errno(3006),
        libc::EAI_NODATA => NO_DATA,
        libc::EAI_OVERFLOW => Errno(3009),
        libc::EAI_SERVICE => Errno(3010),
        libc::EAI_SOCKTYPE => Errno(3011),
        libc::EAI_SYSTEM => {
            Errno::from_io_error(&io::Error::from(error)).filter(|errno| errno.0 != 0).unwrap_or(Errno::IO)
        }
        _ => Errno(3008),
    }
}

/// The addresses of `host`, of which there is at least one. `flags` is a sum of [`HINTS`].
pub fn addresses_of(host: &str, family: Family, flags: i32) -> Result<Vec<IpAddr>, Errno> {
    if host.len() > MAX_HOST_BYTES || host.contains('\0') {
        return Err(Errno::INVAL);
    }
    let address = match family {
        Family::Both => libc::AF_UNSPEC,
        Family::V4 => libc::AF_INET,
        Family::V6 => libc::AF_INET6,
    };
    let hints = AddrInfoHints { flags, address, socktype: libc::SOCK_STREAM, protocol: 0 };
    let entries = getaddrinfo(Some(host), None, Some(hints)).map_err(errno_of)?;
    let found: Vec<_> = entries.flatten().map(|entry| entry.sockaddr.ip()).collect();
    if found.is_empty() { Err(NO_DATA) } else { Ok(found) }
}

/// The host name and the service name of `address`.
pub fn names_of(address: SocketAddr) -> Result<[String; 2], Errno> {
    getnameinfo(&address, libc::NI_NAMEREQD).map(Into::into).map_err(errno_of)
}
