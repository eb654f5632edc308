//! Calls on sockets.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::net::{IpAddr, SocketAddr};
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};

use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags,
};
use socket2::SockAddr;

/// The kernel closes any that come with one message beyond this number.
const MAX_DESCRIPTORS_IN_MESSAGE: usize = 64;

/// Sends without waiting, whatever the socket's mode, and never raises `SIGPIPE` in the host.
#[inline]
pub fn send(
    socket: BorrowedFd<'_>,
    parts: &[IoSlice<'_>],
    attached: Option<BorrowedFd<'_>>,
) -> io::Result<usize> {
    let flags = SendFlags::DONTWAIT | SendFlags::NOSIGNAL;
    if let ([only], None) = (parts, attached) {
        return Ok(rustix::net::send(socket, only, flags)?);
    }
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if attached.is_some() {
        control.push(SendAncillaryMessage::ScmRights(attached.as_slice()));
    }
    Ok(rustix::net::sendmsg(socket, parts, &mut control, flags)?)
}

/// Receives without waiting, whatever the socket's mode.
#[inline]
pub fn receive(socket: BorrowedFd<'_>, buffer: &mut [u8]) -> io::Result<usize> {
    Ok(rustix::net::recv(socket, buffer, RecvFlags::DONTWAIT)?.0)
}

/// As [`receive`], and adds the descriptors that came with the bytes to `attached`.
#[inline]
pub fn receive_with_descriptors(
    socket: BorrowedFd<'_>,
    buffer: &mut [u8],
    attached: &mut impl Extend<OwnedFd>,
) -> io::Result<usize> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS_IN_MESSAGE))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let flags = RecvFlags::DONTWAIT | RecvFlags::CMSG_CLOEXEC;
    let received = rustix::net::recvmsg(socket, &mut [IoSliceMut::new(buffer)], &mut control, flags)?;
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(descriptors) = message {
            attached.extend(descriptors);
        }
    }
    Ok(received.bytes)
}

/// As [`receive`], for one datagram, with its sender if that is an IP address.
#[inline]
pub fn receive_from(socket: BorrowedFd<'_>, buffer: &mut [u8]) -> io::Result<(usize, Option<SocketAddr>)> {
    let (length, _, sender) = rustix::net::recvfrom(socket, buffer, RecvFlags::DONTWAIT)?;
    Ok((length, sender.and_then(|sender| sender.try_into().ok())))
}

/// Makes a datagram socket forget its peer.
pub fn disconnect(socket: BorrowedFd<'_>) -> io::Result<()> {
    Ok(rustix::net::connect_unspec(socket)?)
}

/// Joins or leaves an IPv6 multicast group for one source.
pub fn set_source_membership_v6(
    socket: BorrowedFd<'_>,
    is_joining: bool,
    [group, source]: [IpAddr; 2],
    interface: u32,
) -> io::Result<()> {
    #[repr(C)]
    struct Request(u32, socket2::SockAddrStorage, socket2::SockAddrStorage);

    let storage = |ip| SockAddr::from(SocketAddr::new(ip, 0)).as_storage();
    let request = Request(interface, storage(group), storage(source));
    let option = if is_joining { libc::MCAST_JOIN_SOURCE_GROUP } else { libc::MCAST_LEAVE_SOURCE_GROUP };
    let (pointer, size) = ((&raw const request).cast(), size_of::<Request>() as libc::socklen_t);
    // rustix and socket2 have this option only for IPv4, and nix not at all.
    // SAFETY: `Request` has the layout of `group_source_req`, and comes with its size.
    match unsafe { libc::setsockopt(socket.as_raw_fd(), libc::IPPROTO_IPV6, option, pointer, size) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
