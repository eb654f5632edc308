//! The descriptor under a handle.

use std::io::{self, IsTerminal};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd, RawFd};

use coil_core::native::{Context, ContextExt, Descriptor};
use coil_core::process::Descriptors;
use coil_loop::Watcher;
use coil_sys::descriptors;
use coil_sys::errno::Errno;
use socket2::{Domain, SockAddr, SockRef, Socket, Type};

use crate::memory::Wire;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Kind {
    Tcp,
    Udp,
    UnixSocket,
    Pipe,
    Terminal,
    File,
}

impl Kind {
    fn of(fd: BorrowedFd<'_>) -> io::Result<Self> {
        Ok(match descriptors::kind(fd)? {
            descriptors::Kind::Pipe => Self::Pipe,
            descriptors::Kind::Socket => {
                let socket = SockRef::from(&fd);
                match (socket.local_addr()?.is_unix(), socket.r#type()?) {
                    (true, Type::STREAM) => Self::UnixSocket,
                    (false, Type::STREAM) => Self::Tcp,
                    (false, Type::DGRAM) => Self::Udp,
                    _ => return Err(Errno::INVAL.into()),
                }
            }
            _ if fd.is_terminal() => Self::Terminal,
            _ => Self::File,
        })
    }

    pub(crate) fn is_stream_socket(self) -> bool {
        matches!(self, Self::Tcp | Self::UnixSocket)
    }

    /// What JavaScript calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tcp => "tcp",
            Self::Udp => "udp",
            Self::UnixSocket | Self::Pipe => "pipe",
            Self::Terminal => "tty",
            Self::File => "file",
        }
    }
}

/// Lends `use_it` a descriptor that the script names: one in the runtime's table, or a standard stream.
pub(crate) fn with_descriptor<T>(
    number: RawFd,
    context: &Context,
    use_it: impl FnOnce(BorrowedFd<'_>) -> io::Result<T>,
) -> io::Result<T> {
    match context.settings().stdio.inherited(number) {
        Some(standard) => use_it(standard),
        None => use_it(context.process().descriptors.get(number).fd()?),
    }
}

pub(super) fn descriptor_kind(number: RawFd, context: &mut Context) -> &'static str {
    with_descriptor(number, context, Kind::of).map_or("invalid", Kind::name)
}

/// An open descriptor. It stays in the runtime's table, so that a script can hand it to `fs` or to a
/// child process by its number, and it closes when this drops.
pub struct Device {
    pub watcher: Option<Watcher<Context>>,
    pub kind: Kind,
    /// Others read and write it too, so its mode is not ours to change and it may block.
    pub is_shared: bool,
    pub number: RawFd,
    /// Carries the bytes in place of the descriptor, for a connection in memory.
    pub(crate) wire: Option<Box<Wire>>,
    descriptor: Descriptor,
    table: Descriptors,
}

impl Device {
    fn in_table(number: RawFd, kind: Kind, context: &Context) -> Self {
        let table = context.process().descriptors.clone();
        let descriptor = table.hold(number);
        Self { watcher: None, kind, is_shared: false, number, wire: None, descriptor, table }
    }

    pub fn new(fd: OwnedFd, kind: Kind, context: &Context) -> Self {
        Self::in_table(context.process().descriptors.insert(fd), kind, context)
    }

    /// A new socket that does not block.
    pub fn create(domain: Domain, kind: Kind, context: &Context) -> io::Result<Self> {
        let style = if kind == Kind::Udp { Type::DGRAM } else { Type::STREAM };
        let socket = Socket::new(domain, style, None)?;
        socket.set_nonblocking(true)?;
        Ok(Self::new(socket.into(), kind, context))
    }

    /// The server's end of a connection in memory.
    pub(crate) fn accepted(wire: Wire, context: &Context) -> io::Result<Self> {
        if let Some(socket) = wire.take_successor() {
            return Ok(Self::new(socket.into(), Kind::Tcp, context));
        }
        let mut device = Self::create(Domain::for_address(wire.local_address), Kind::Tcp, context)?;
        device.wire = Some(Box::new(wire));
        Ok(device)
    }

    /// Takes over the descriptor `number` if it is of a kind that `accepts`. A standard stream or a
    /// terminal is duplicated instead, and so outlives the handle.
    pub fn open(number: RawFd, accepts: fn(Kind) -> bool, context: &Context) -> io::Result<Self> {
        with_descriptor(number, context, |fd| {
            let kind = Some(Kind::of(fd)?).filter(|&kind| accepts(kind)).ok_or(Errno::INVAL)?;
            if number <= 2 || kind == Kind::Terminal {
                let mut device = Self::new(fd.try_clone_to_owned()?, kind, context);
                device.is_shared = true;
                return Ok(device);
            }
            descriptors::set_nonblocking(fd)?;
            Ok(Self::in_table(number, kind, context))
        })
    }

    pub fn socket(&self) -> SockRef<'_> {
        SockRef::from(self)
    }

    pub(crate) fn local_address(&self) -> io::Result<SockAddr> {
        self.wire.as_ref().map_or_else(|| self.socket().local_addr(), |wire| Ok(wire.local_address.into()))
    }

    pub(crate) fn peer_address(&self) -> io::Result<SockAddr> {
        self.wire.as_ref().map_or_else(|| self.socket().peer_addr(), |wire| Ok(wire.peer_address.into()))
    }

    /// Fails with the error that the socket has not yet reported, if it has one.
    pub(crate) fn take_error(&self) -> io::Result<()> {
        match &self.wire {
            Some(wire) => wire.take_error(),
            None => self.socket().take_error()?.map_or(Ok(()), Err),
        }
    }

    /// Ends the output.
    pub(crate) fn shut_down(&self) -> io::Result<()> {
        self.wire.as_ref().map_or_else(|| self.socket().shutdown(Shutdown::Write), |wire| wire.shut_down())
    }
}

impl AsFd for Device {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.descriptor.fd().expect("a device is made only from an open descriptor")
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        self.watcher = None;
        if let Some(wire) = self.wire.take()
            && self.socket().linger().is_ok_and(|time| time.is_some_and(|time| time.is_zero()))
        {
            wire.reset();
        }
        self.table.release(self.number);
    }
}
