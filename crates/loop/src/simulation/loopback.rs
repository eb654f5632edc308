//! Takes real time out of loopback traffic.
//!
//! The kernel usually delivers a loopback packet inside the call that sends it, but a busy one
//! leaves it in a queue. A datagram to ourselves goes through that same queue, so once it is back,
//! so is everything that was sent before it. TCP also delays acknowledgements, so they are
//! asked for at once, and waited for where that does not help.

use std::io;
use std::net::{Ipv4Addr, UdpSocket};
use std::os::fd::{AsRawFd, BorrowedFd};
use std::time::Duration;

use mio::unix::SourceFd;
use mio::{Interest, Token};
use socket2::{SockRef, Socket, Type};

use super::connections::Connections;
use crate::poll::Source;
use crate::{Event, Ready};

/// A packet can cause another, and a TCP handshake is the longest such chain.
const LONGEST_CHAIN: usize = 3;
/// In case a firewall drops the datagram.
const PATIENCE: Duration = Duration::from_millis(100);
/// Bounds the wait for quiet, which a peer outside the process may never grant.
const MOST_ROUNDS: usize = 64;
/// Linux delays an acknowledgement by 200 ms at most.
const MOST_NAPS: usize = 250;
const NAP: Duration = Duration::from_millis(1);

pub(super) struct Loopback {
    echo: UdpSocket,
    /// Tells which connections have received something, without taking the news from the loop.
    arrivals: mio::Poll,
    arrived: mio::Events,
    connections: Connections,
}

/// Only an internet socket has such an address.
pub(super) fn is_internet_socket(descriptor: BorrowedFd<'_>) -> bool {
    SockRef::from(&descriptor).local_addr().is_ok_and(|address| address.as_socket().is_some())
}

impl Loopback {
    pub(super) fn open() -> io::Result<Self> {
        let echo = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        echo.connect(echo.local_addr()?)?;
        echo.set_read_timeout(Some(PATIENCE))?;
        let (arrivals, arrived) = (mio::Poll::new()?, mio::Events::with_capacity(256));
        Ok(Self { echo, arrivals, arrived, connections: Connections::default() })
    }

    pub(super) fn watch(&mut self, origin: u64, descriptor: BorrowedFd<'_>) -> io::Result<()> {
        let socket = Socket::from(descriptor.try_clone_to_owned()?);
        if socket.r#type()? != Type::STREAM {
            return Ok(());
        }
        let source = &mut SourceFd(&socket.as_raw_fd());
        self.arrivals.registry().register(source, Token(origin as usize), Interest::READABLE)?;
        self.connections.add(origin, socket)
    }

    pub(super) fn forget(&mut self, origin: u64) {
        if self.connections.has_just_written(origin) {
            _ = self.settle();
        }
        if let Some(socket) = self.connections.remove(origin) {
            _ = self.arrivals.registry().deregister(&mut SourceFd(&socket.as_raw_fd()));
        }
    }

    pub(super) fn write_size(&mut self, origin: u64, wanted: usize) -> usize {
        if self.connections.try_reserve(origin, wanted) {
            return wanted;
        }
        _ = self.settle();
        self.connections.reserve(origin, wanted)
    }

    pub(super) fn write_refused(&mut self, origin: u64) {
        self.connections.await_room(origin);
    }

    /// An event for each writer whose peer has made room.
    pub(super) fn room_made(&mut self) -> impl Iterator<Item = Event> {
        let writable = |watcher| Event(Source::Descriptor { watcher, ready: Ready::WRITABLE });
        self.connections.release().into_iter().map(writable)
    }

    /// Returns once all that was written has arrived.
    pub(super) fn settle(&mut self) -> io::Result<()> {
        for _ in 0..MOST_NAPS {
            self.deliver()?;
            if !self.connections.awaits_acknowledgement() {
                break;
            }
            std::thread::sleep(NAP);
        }
        Ok(())
    }

    /// Lets what was sent arrive and be acknowledged, which may send more.
    fn deliver(&mut self) -> io::Result<()> {
        for _ in 0..MOST_ROUNDS {
            for _ in 0..LONGEST_CHAIN {
                self.echo.send(&[0])?;
                self.echo.recv(&mut [0])?;
            }
            self.arrivals.poll(&mut self.arrived, Some(Duration::ZERO))?;
            if self.arrived.is_empty() {
                break;
            }
            self.arrived.iter().for_each(|it| self.connections.acknowledge(it.token().0 as u64));
        }
        Ok(())
    }

    pub(super) fn is_news(&mut self, origin: u64, ready: Ready) -> bool {
        self.connections.is_news(origin, ready)
    }
}
