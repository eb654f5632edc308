//! What a script may reach on the network, and the calls that reach it.
//!
//! A value of one of these types can be had only by passing the permission check, and the functions
//! that bind, listen, connect, send, join and resolve take nothing else, so a binding cannot forget
//! the check. `clippy.toml` refuses the unchecked calls elsewhere.

#![allow(clippy::disallowed_methods)]

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, TcpStream, UdpSocket};
use std::ops::Deref;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use coil_core::native::{Context, ContextExt, FromArg, JsResult, JsValue, PathArg};
use coil_core::permission::{self, Access, Endpoint};
use coil_sys::errno::Errno;
use coil_sys::sockets::set_source_membership_v6;
use socket2::{SockAddr, Socket};

use crate::address::socket_address;

/// Proof that the script may use some of the network.
#[derive(Clone, Copy, Debug)]
pub struct NetAccess(());

impl NetAccess {
    /// Throws unless the script may reach some host.
    pub fn check(context: &mut Context) -> JsResult<Self> {
        permission::require(Access::SomeHost, context).map(|()| Self(()))
    }

    /// Throws unless the script may reach every host. It is for a socket whose address is not checked.
    pub(crate) fn check_all(context: &mut Context) -> JsResult<Self> {
        permission::require(Access::Net, context).map(|()| Self(()))
    }
}

/// A host that the script may look up: a name, or the text of an IP address.
#[derive(Clone, Debug)]
pub struct NetHost(String);

impl NetHost {
    /// The host as the script wrote it.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// For a lookup of the names of this IP address. `EINVAL` if it is none.
    pub fn with_service(&self, port: u16) -> io::Result<SocketAddr> {
        socket_address(&self.0, port)
    }

    /// A server that may be asked about this host: one that is granted, or one of the system's.
    pub fn name_server(
        &self,
        server: SocketAddr,
        is_system_server: impl FnOnce() -> bool,
        context: &mut Context,
    ) -> JsResult<NetAddress> {
        NetAddress::destination(server, context)
            .or_else(|denial| is_system_server().then_some(NetAddress(server)).ok_or(denial))
    }
}

impl FromArg for NetHost {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        let host = String::from_arg(value, name, context)?;
        permission::require(Access::Host(&host), context).map(|()| Self(host))
    }
}

/// An IP address and port that the script may bind, connect or send to.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct NetAddress(SocketAddr);

impl Deref for NetAddress {
    type Target = SocketAddr;

    fn deref(&self) -> &SocketAddr {
        &self.0
    }
}

impl NetAddress {
    /// Throws unless the script may connect or send to this address. It is `EINVAL` if `ip` is no IP address.
    pub(crate) fn check(ip: &str, port: u16, context: &mut Context) -> JsResult<io::Result<Self>> {
        match socket_address(ip, port) {
            Ok(address) => Self::destination(address, context).map(Ok),
            Err(error) => NetAccess::check(context).map(|_| Err(error)),
        }
    }

    /// As [`check`](Self::check), for an address to listen on.
    pub(crate) fn check_local(ip: &str, port: u16, context: &mut Context) -> JsResult<io::Result<Self>> {
        match socket_address(ip, port) {
            Ok(address) => Self::granted(address, address.ip(), context).map(Ok),
            Err(error) => NetAccess::check(context).map(|_| Err(error)),
        }
    }

    /// As [`check`](Self::check), for the local end of a client. A port that the system picks needs no grant.
    pub(crate) fn check_source(ip: &str, port: u16, context: &mut Context) -> JsResult<io::Result<Self>> {
        match port {
            0 => NetAccess::check(context).map(|_| socket_address(ip, port).map(Self)),
            _ => Self::check_local(ip, port, context),
        }
    }

    fn destination(address: SocketAddr, context: &mut Context) -> JsResult<Self> {
        Self::granted(address, Self(address).reached_ip(), context)
    }

    /// What is sent to the unspecified address reaches the loopback interface.
    pub(crate) fn reached_ip(self) -> IpAddr {
        match self.ip().to_canonical() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
            ip => ip,
        }
    }

    /// Only such an address can be bound.
    pub(crate) fn is_on_this_machine(self) -> bool {
        let ip = self.reached_ip();
        ip.is_loopback() || !ip.is_multicast() && UdpSocket::bind((ip, 0)).is_ok()
    }

    /// Gives a client of this address a port on `ip`, as connecting would.
    pub(crate) fn bind_source(self, ip: IpAddr, socket: &Socket) -> io::Result<()> {
        let mut source = self.0;
        source.set_ip(ip);
        source.set_port(0);
        socket.bind(&source.into())
    }

    fn granted(address: SocketAddr, judged_as: IpAddr, context: &mut Context) -> JsResult<Self> {
        let endpoint = Endpoint { host: judged_as.into(), port: Some(address.port()) };
        permission::require(Access::Endpoint(&endpoint), context).map(|()| Self(address))
    }

    pub(crate) fn bind(self, socket: &Socket) -> io::Result<()> {
        socket.bind(&self.0.into())
    }

    pub(crate) fn connect(self, socket: &Socket) -> io::Result<()> {
        socket.connect(&self.0.into())
    }

    pub(crate) fn send(self, socket: &Socket, datagram: &[u8]) -> io::Result<usize> {
        socket.send_to(datagram, &self.0.into())
    }

    /// Joins or leaves the multicast group at this address.
    pub(crate) fn set_membership(
        self,
        socket: &Socket,
        is_joining: bool,
        interface: Option<SocketAddr>,
        source: Option<IpAddr>,
    ) -> io::Result<()> {
        let group = self.ip();
        let (address, index) = match interface {
            None => (Ipv4Addr::UNSPECIFIED, 0),
            Some(SocketAddr::V4(interface)) if group.is_ipv4() => (*interface.ip(), 0),
            Some(SocketAddr::V6(interface)) if group.is_ipv6() => {
                (Ipv4Addr::UNSPECIFIED, interface.scope_id())
            }
            Some(_) => return Err(Errno::INVAL.into()),
        };
        match (group, source, is_joining) {
            (IpAddr::V4(group), None, true) => socket.join_multicast_v4(&group, &address),
            (IpAddr::V4(group), None, false) => socket.leave_multicast_v4(&group, &address),
            (IpAddr::V4(group), Some(IpAddr::V4(source)), true) => {
                socket.join_ssm_v4(&source, &group, &address)
            }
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
}

/// Listens on a socket however it was bound. The system binds one that is not.
pub(crate) fn listen(socket: &Socket, backlog: i32, _: NetAccess) -> io::Result<()> {
    socket.listen(backlog)
}

/// Both ends of a new connection over loopback, in the family of `like`. They reach only each other.
pub(crate) fn connected_pair(like: SocketAddr) -> io::Result<(Socket, Socket)> {
    let is_v4 = like.ip().to_canonical().is_ipv4();
    let ip = if is_v4 { IpAddr::V4(Ipv4Addr::LOCALHOST) } else { IpAddr::V6(Ipv6Addr::LOCALHOST) };
    let listener = TcpListener::bind((ip, 0))?;
    let client = TcpStream::connect(listener.local_addr()?)?;
    loop {
        let (server, from) = listener.accept()?;
        if from == client.local_addr()? {
            return Ok((client.into(), server.into()));
        }
    }
}

/// Sends on a connected socket, which may have come from another process.
pub(crate) fn send_to_peer(socket: &Socket, datagram: &[u8], _: NetAccess) -> io::Result<usize> {
    socket.send(datagram)
}

/// The name of a Unix socket.
struct UnixName {
    given: String,
    /// A name that starts with a zero is abstract, and has none.
    file: Option<PathBuf>,
}

impl UnixName {
    /// Throws unless the script may use all of the network, and has `access` to the socket's file.
    fn check(given: String, access: fn(&Path) -> Access<'_>, context: &mut Context) -> JsResult<Self> {
        NetAccess::check_all(context)?;
        if given.starts_with('\0') {
            return Ok(Self { given, file: None });
        }
        // An address has room for only about 100 bytes, so a path stays relative where it can.
        let file = PathBuf::from(&given);
        let file = if context.process().is_real { file } else { PathArg::new(file, context).to_path_buf() };
        let absolute = std::path::absolute(&file).unwrap_or_else(|_| "/".into());
        permission::require_for(access(&absolute), given.as_ref(), context)?;
        Ok(Self { given, file: Some(file) })
    }

    fn address(&self) -> io::Result<SockAddr> {
        match &self.file {
            Some(_) if self.given.contains('\0') => Err(Errno::INVAL.into()),
            Some(file) => SockAddr::unix(file),
            None => SockAddr::unix(&self.given),
        }
    }
}

/// A Unix socket that the script may connect to. The system too asks for the right to write its file.
pub(crate) struct ConnectPath(UnixName);

impl FromArg for ConnectPath {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        UnixName::check(String::from_arg(value, name, context)?, |file| Access::Write(file), context)
            .map(Self)
    }
}

impl ConnectPath {
    pub(crate) fn name(&self) -> &str {
        &self.0.given
    }

    /// Fails if the path does not fit in an address.
    pub(crate) fn validate(&self) -> io::Result<()> {
        self.0.address().map(drop)
    }

    pub(crate) fn connect(&self, socket: &Socket) -> io::Result<()> {
        socket.connect(&self.0.address()?)
    }
}

/// A Unix socket that the script may make. Binding does not follow a link at the end of the path.
pub(crate) struct BindPath(UnixName);

impl FromArg for BindPath {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        UnixName::check(String::from_arg(value, name, context)?, |file| Access::WriteLink(file), context)
            .map(Self)
    }
}

impl BindPath {
    pub(crate) fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    pub(crate) fn bind(&self, socket: &Socket) -> io::Result<()> {
        socket.bind(&self.0.address()?)
    }
}
