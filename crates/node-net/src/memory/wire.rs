//! One end of a connection in memory. It ends and fails as a TCP socket does on Linux.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::io::{self, IoSlice, Read};
use std::net::{Shutdown, SocketAddr};
use std::os::fd::AsFd;
use std::rc::{Rc, Weak};

use coil_core::native::Context;
use coil_core::resource::Resource;
use coil_core::simulation;
use coil_loop::{Fault, Notifier, Ready, Simulation};
use coil_sys::errno::Errno;
use coil_sys::sockets;
use socket2::Socket;

use crate::Stream;

/// How much a writer may be ahead of its reader: a little less than Linux allows over loopback.
const WINDOW: usize = 2 << 20;
const HUNG_UP: Ready = Ready { readable: true, writable: true, read_closed: true };

/// The stream that an end belongs to, once it is connected or accepted.
struct Owner {
    stream: Weak<Stream>,
    notifier: Notifier<Context>,
    simulation: Rc<Simulation>,
}

#[derive(Default)]
struct End {
    incoming: RefCell<VecDeque<u8>>,
    /// The peer has sent all that it will.
    has_ended: Cell<bool>,
    is_closed: Cell<bool>,
    is_reset: Cell<bool>,
    /// A reset is reported as such only once.
    owes_error: Cell<bool>,
    awaits_room: Cell<bool>,
    owner: RefCell<Option<Owner>>,
    /// The socket that takes over, for an end that had no owner when the connection left memory.
    successor: Cell<Option<Socket>>,
}

impl End {
    fn notify(&self, ready: Ready) {
        if let Some(owner) = &*self.owner.borrow() {
            owner.notifier.notify(ready);
        }
    }

    fn reset(&self) {
        if !self.is_reset.replace(true) {
            self.owes_error.set(!self.has_ended.get());
            self.notify(HUNG_UP);
        }
    }

    fn stall(&self) {
        if let Some(owner) = &*self.owner.borrow() {
            owner.simulation.stall(owner.notifier.origin());
        }
    }

    /// Has `sender`, the peer's real socket, send what this end has yet to read.
    fn refill_through(&self, sender: &Socket) -> io::Result<()> {
        let mut unread = self.incoming.take();
        while !unread.is_empty() {
            let count = sockets::send(sender.as_fd(), &[IoSlice::new(unread.make_contiguous())], None)?;
            unread.drain(..count);
        }
        if self.has_ended.get() { sender.shutdown(Shutdown::Write) } else { Ok(()) }
    }
}

/// Dropping it closes it.
pub(crate) struct Wire {
    own: Rc<End>,
    peer: Rc<End>,
    pub(crate) local_address: SocketAddr,
    pub(crate) peer_address: SocketAddr,
    pub(crate) is_accepted: bool,
}

impl Wire {
    /// The client's end and the server's, each from its own address and its peer's as it sees them.
    pub(super) fn pair(client: [SocketAddr; 2], server: [SocketAddr; 2]) -> (Self, Self) {
        let (first, second) = (Rc::<End>::default(), Rc::<End>::default());
        let end = |own, peer, [local_address, peer_address]: [SocketAddr; 2], is_accepted| Self {
            own,
            peer,
            local_address,
            peer_address,
            is_accepted,
        };
        (end(first.clone(), second.clone(), client, false), end(second, first, server, true))
    }

    /// Gives the end to `stream`, and reports how it stands, as the kernel does for a new watcher.
    pub(crate) fn attach(
        &self,
        stream: &Rc<Stream>,
        notifier: Notifier<Context>,
        simulation: Rc<Simulation>,
    ) {
        let read_closed = self.own.has_ended.get() || self.own.is_reset.get();
        let readable = read_closed || !self.own.incoming.borrow().is_empty();
        notifier.notify(Ready { readable, writable: true, read_closed });
        self.own.owner.replace(Some(Owner { stream: Rc::downgrade(stream), notifier, simulation }));
    }

    pub(crate) fn read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut incoming = self.own.incoming.borrow_mut();
        if incoming.is_empty() {
            self.take_error()?;
            let is_over = self.own.has_ended.get() || self.own.is_reset.get();
            return if is_over { Ok(0) } else { Err(Errno::AGAIN.into()) };
        }
        // The queue is a ring, and a read that is short must mean that it is empty.
        let count = incoming.read(buffer)?;
        let count = count + incoming.read(&mut buffer[count..])?;
        if incoming.len() <= WINDOW / 2 && self.peer.awaits_room.take() {
            self.peer.notify(Ready::WRITABLE);
        }
        Ok(count)
    }

    pub(crate) fn write(&self, parts: &[IoSlice<'_>]) -> io::Result<usize> {
        self.take_error()?;
        if self.own.is_reset.get() || self.peer.has_ended.get() {
            return Err(Errno::PIPE.into());
        }
        if self.peer.is_closed.get() {
            // The writer learns only from the answer that nobody is there.
            self.own.reset();
            return Ok(parts.iter().map(|part| part.len()).sum());
        }
        let mut queue = self.peer.incoming.borrow_mut();
        let before = queue.len();
        if before >= WINDOW {
            self.own.awaits_room.set(true);
            return Err(Errno::AGAIN.into());
        }
        for part in parts {
            let room = WINDOW - queue.len();
            queue.extend(&part[..part.len().min(room)]);
        }
        // A reader that has been told once goes on until it finds the queue empty.
        if before == 0 {
            self.peer.notify(Ready::READABLE);
        }
        let count = queue.len() - before;
        if let Some(owner) = &*self.own.owner.borrow() {
            owner.simulation.move_bytes(count);
        }
        Ok(count)
    }

    /// Lets the seed break the connection, just before a write of `resource`.
    pub(crate) fn risk_fault(&self, resource: &Resource) {
        let choose =
            |owner: &Owner| simulation::fault(&[Fault::Reset, Fault::Stalled], resource, &owner.simulation);
        let fault = self.own.owner.borrow().as_ref().and_then(choose);
        match fault {
            Some(Fault::Stalled) => [&self.own, &self.peer].into_iter().for_each(|end| end.stall()),
            Some(_) => [&self.own, &self.peer].into_iter().for_each(|end| end.reset()),
            None => {}
        }
    }

    pub(crate) fn take_error(&self) -> io::Result<()> {
        if self.own.owes_error.take() { Err(Errno::CONNRESET.into()) } else { Ok(()) }
    }

    /// Ends the output.
    pub(crate) fn shut_down(&self) -> io::Result<()> {
        if self.own.is_reset.get() {
            return Err(Errno::NOTCONN.into());
        }
        if !self.peer.is_reset.get() && !self.peer.has_ended.replace(true) {
            self.peer.notify(Ready { read_closed: true, ..Ready::READABLE });
        }
        Ok(())
    }

    /// Makes the close that follows a reset.
    pub(crate) fn reset(&self) {
        self.peer.reset();
    }

    /// Moves what is in flight to the two ends of a real connection. Returns the peer's stream with its
    /// end, unless the peer has closed or is yet to be accepted.
    pub(crate) fn move_to(&self, own: &Socket, peer: Socket) -> io::Result<Option<(Rc<Stream>, Socket)>> {
        self.own.refill_through(&peer)?;
        self.peer.refill_through(own)?;
        if self.own.is_reset.get() {
            peer.set_linger(Some(std::time::Duration::ZERO))?;
        }
        let owner = self.peer.owner.take();
        self.own.owner.take();
        if owner.is_none() && !self.peer.is_closed.get() {
            self.peer.successor.set(Some(peer));
            return Ok(None);
        }
        Ok(owner.and_then(|owner| owner.stream.upgrade()).map(|stream| (stream, peer)))
    }

    /// The real socket to accept in place of this end, if the client's has left memory.
    pub(crate) fn take_successor(&self) -> Option<Socket> {
        self.own.successor.take()
    }
}

impl Drop for Wire {
    fn drop(&mut self) {
        self.own.is_closed.set(true);
        self.own.owner.take();
        if !self.own.incoming.take().is_empty() {
            self.reset();
        }
        _ = self.shut_down();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pair() -> (Wire, Wire) {
        let ends = ["127.0.0.1:1".parse().unwrap(); 2];
        Wire::pair(ends, ends)
    }

    fn write(wire: &Wire, bytes: &[u8]) -> Result<usize, io::ErrorKind> {
        wire.write(&[IoSlice::new(bytes)]).map_err(|error| error.kind())
    }

    fn read(wire: &Wire) -> Result<usize, io::ErrorKind> {
        wire.read(&mut [0; 8]).map_err(|error| error.kind())
    }

    #[test]
    fn a_writer_waits_for_room() {
        let (client, server) = pair();
        assert_eq!(write(&client, &vec![0; WINDOW + 1]), Ok(WINDOW));
        assert_eq!(write(&client, b"x"), Err(io::ErrorKind::WouldBlock));
        assert_eq!((read(&server), write(&client, &[0; 9])), (Ok(8), Ok(8)));
    }

    #[test]
    fn closing_with_bytes_unread_resets_after_what_was_sent() {
        let (client, server) = pair();
        assert_eq!((write(&client, b"ask"), write(&server, b"no")), (Ok(3), Ok(2)));
        drop(server);
        assert_eq!([(); 3].map(|()| read(&client)), [Ok(2), Err(io::ErrorKind::ConnectionReset), Ok(0)]);
    }

    #[test]
    fn only_the_second_write_to_a_closed_peer_fails() {
        let (client, server) = pair();
        drop(server);
        assert_eq!(read(&client), Ok(0));
        assert_eq!([(); 2].map(|()| write(&client, b"x")), [Ok(1), Err(io::ErrorKind::BrokenPipe)]);
    }
}
