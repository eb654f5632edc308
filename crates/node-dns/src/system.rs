//! The system's resolver: `getaddrinfo` and `getnameinfo`. Both block, so they run on the pool.

use std::ffi::{CStr, CString, c_int};
use std::net::{IpAddr, SocketAddr};
use std::{io, ptr};

use socket2::SockAddr;

const MAX_HOST_BYTES: usize = 1025;
const MAX_SERVICE_BYTES: usize = 32;
const EAI_NODATA: i32 = -3007;

/// `dns.ADDRCONFIG`, `dns.ALL` and `dns.V4MAPPED`.
pub(super) const HINTS: [i32; 3] = [libc::AI_ADDRCONFIG, libc::AI_ALL, libc::AI_V4MAPPED];

/// Turns a status of the resolver into the negative errno that Node has for it.
fn check(status: c_int) -> Result<(), i32> {
    Err(match status {
        0 => return Ok(()),
        libc::EAI_AGAIN => -3001,
        libc::EAI_BADFLAGS => -3002,
        libc::EAI_FAIL => -3004,
        libc::EAI_FAMILY => -3005,
        libc::EAI_MEMORY => -3006,
        libc::EAI_NODATA => EAI_NODATA,
        libc::EAI_OVERFLOW => -3009,
        libc::EAI_SERVICE => -3010,
        libc::EAI_SOCKTYPE => -3011,
        libc::EAI_SYSTEM => {
            -io::Error::last_os_error().raw_os_error().filter(|&errno| errno != 0).unwrap_or(libc::EIO)
        }
        _ => -3008,
    })
}

fn address_in(entry: &libc::addrinfo) -> Option<IpAddr> {
    match entry.ai_family {
        libc::AF_INET => {
            // SAFETY: an entry of this family points at a `sockaddr_in`.
            let address = unsafe { entry.ai_addr.cast::<libc::sockaddr_in>().read_unaligned() };
            Some(address.sin_addr.s_addr.to_ne_bytes().into())
        }
        libc::AF_INET6 => {
            // SAFETY: an entry of this family points at a `sockaddr_in6`.
            let address = unsafe { entry.ai_addr.cast::<libc::sockaddr_in6>().read_unaligned() };
            Some(address.sin6_addr.s6_addr.into())
        }
        _ => None,
    }
}

/// The addresses of `host`, of which there is at least one. `family` is 4, 6, or 0 for both.
pub(super) fn addresses_of(host: &str, family: i32, flags: i32) -> Result<Vec<IpAddr>, i32> {
    let ascii = idna::domain_to_ascii(host).unwrap_or_else(|_| host.to_owned());
    let host = CString::new(ascii).ok().filter(|host| host.count_bytes() < 256).ok_or(-libc::EINVAL)?;
    // SAFETY: all zeros is a valid `addrinfo`, with no pointers set.
    let mut hints: libc::addrinfo = unsafe { std::mem::zeroed() };
    hints.ai_flags = flags;
    hints.ai_socktype = libc::SOCK_STREAM;
    hints.ai_family = match family {
        4 => libc::AF_INET,
        6 => libc::AF_INET6,
        _ => libc::AF_UNSPEC,
    };
    let mut list = ptr::null_mut();
    // SAFETY: `host` ends with a zero, and `hints` and `list` outlive the call.
    check(unsafe { libc::getaddrinfo(host.as_ptr(), ptr::null(), &hints, &mut list) })?;
    // SAFETY: each pointer is null or an entry of the list, which is not freed yet.
    let entry_at = |pointer: *mut libc::addrinfo| unsafe { pointer.as_ref() };
    let found: Vec<_> = std::iter::successors(entry_at(list), |entry| entry_at(entry.ai_next))
        .filter_map(address_in)
        .collect();
    // SAFETY: the list came from `getaddrinfo`, and nothing refers to it any more.
    unsafe { libc::freeaddrinfo(list) };
    if found.is_empty() { Err(EAI_NODATA) } else { Ok(found) }
}

/// The host name and the service name of `address`.
pub(super) fn names_of(address: SocketAddr) -> Result<[String; 2], i32> {
    let address = SockAddr::from(address);
    let (mut host, mut service) = ([0u8; MAX_HOST_BYTES], [0u8; MAX_SERVICE_BYTES]);
    // SAFETY: each pointer comes with the length of what it points at.
    check(unsafe {
        libc::getnameinfo(
            address.as_ptr().cast(),
            address.len(),
            host.as_mut_ptr().cast(),
            MAX_HOST_BYTES as _,
            service.as_mut_ptr().cast(),
            MAX_SERVICE_BYTES as _,
            libc::NI_NAMEREQD,
        )
    })?;
    let text =
        |bytes: &[u8]| CStr::from_bytes_until_nul(bytes).unwrap_or_default().to_string_lossy().into_owned();
    Ok([text(&host), text(&service)])
}
