//! The program's TCP connections, with a flow control that repeats.
//!
//! How much a full kernel buffer takes depends on how its pages happen to lie. So the buffers never
//! fill here: a writer is held back once its peer has [`WINDOW`] bytes to read.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::os::fd::AsFd;
use std::{io, mem};

use coil_sys::{descriptors, sockets};
use socket2::{SockAddr, Socket};

use crate::Ready;

/// Within Linux's default ceiling, so that it is the same on every machine. The kernel doubles it.
const BUFFER_BYTES: usize = 192 * 1024;
const WINDOW: usize = 128 * 1024;

struct Connection {
    socket: Socket,
    /// Its own port and its peer's, once it is connected.
    ports: OnceCell<(u16, u16)>,
    peer: OnceCell<u64>,
    /// The peer has no more than this left to read.
    most_unread: usize,
    /// The bytes received and whether they had ended, at its last readable event.
    reported_input: Option<(u64, bool)>,
    /// It is new, or the kernel has refused a write, as it may when the peer is outside the process.
    awaits_room: bool,
}

/// Turns off what TCP does by the clock. It must come before the handshake, so a listener passes it on.
pub(super) fn make_repeatable(socket: &Socket) -> io::Result<()> {
    socket.set_tcp_nodelay(true)?;
    // A buffer of no stated size grows with the measured rate.
    socket.set_send_buffer_size(BUFFER_BYTES)?;
    socket.set_recv_buffer_size(BUFFER_BYTES)?;
    sockets::stop_pacing(socket.as_fd())
}

fn port_of(address: io::Result<SockAddr>) -> Option<u16> {
    Some(address.ok()?.as_socket()?.port())
}

impl Connection {
    fn new(socket: Socket) -> Self {
        let (ports, peer) = Default::default();
        Self { socket, ports, peer, most_unread: 0, reported_input: None, awaits_room: true }
    }

    fn ports(&self) -> Option<(u16, u16)> {
        self.ports.get().copied().or_else(|| {
            let ports = (port_of(self.socket.local_addr())?, port_of(self.socket.peer_addr())?);
            Some(*self.ports.get_or_init(|| ports))
        })
    }

    fn has_filled_congestion_window(&self) -> bool {
        let progress = sockets::tcp_progress(self.socket.as_fd());
        progress.unacknowledged >= progress.congestion_window.max(1)
    }
}

/// Each is known by the origin of its events.
#[derive(Default)]
pub(super) struct Connections {
    open: BTreeMap<u64, Connection>,
    listeners: BTreeMap<u64, Socket>,
    held_back: BTreeSet<u64>,
    recent_writers: BTreeSet<u64>,
}

impl Connections {
    pub(super) fn add(&mut self, origin: u64, socket: Socket) -> io::Result<()> {
        make_repeatable(&socket)?;
        if sockets::is_listening(socket.as_fd())? {
            self.listeners.insert(origin, socket);
        } else {
            self.open.insert(origin, Connection::new(socket));
        }
        Ok(())
    }

    pub(super) fn remove(&mut self, origin: u64) -> Option<Socket> {
        self.held_back.remove(&origin);
        self.open.remove(&origin).map(|connection| connection.socket).or(self.listeners.remove(&origin))
    }

    /// Sends now the acknowledgement that the kernel would send on a timer.
    pub(super) fn acknowledge(&self, origin: u64) {
        self.open.get(&origin).inspect(|connection| _ = sockets::acknowledge_now(connection.socket.as_fd()));
    }

    /// Whether a kernel event says anything that the last one did not. A late acknowledgement
    /// causes one that does not.
    pub(super) fn is_news(&mut self, origin: u64, ready: Ready) -> bool {
        let Some(connection) = self.open.get_mut(&origin).filter(|it| it.ports().is_some()) else {
            return true;
        };
        let input =
            Some((sockets::tcp_progress(connection.socket.as_fd()).bytes_received, ready.read_closed));
        let has_new_input = ready.readable && mem::replace(&mut connection.reported_input, input) != input;
        let has_new_room = ready.writable && mem::take(&mut connection.awaits_room);
        has_new_input || has_new_room
    }

    pub(super) fn await_room(&mut self, origin: u64) {
        self.open.entry(origin).and_modify(|connection| connection.awaits_room = true);
    }

    pub(super) fn has_just_written(&self, origin: u64) -> bool {
        self.recent_writers.contains(&origin)
    }

    /// Whether a recent writer must hear from its peer before it sends more. Ten small writes are
    /// enough for that, and no call makes a peer with so little to read acknowledge it early.
    pub(super) fn awaits_acknowledgement(&mut self) -> bool {
        let is_stalled = |origin: &u64| {
            self.open.get(origin).is_some_and(Connection::has_filled_congestion_window)
                && self.unread_by_peer(*origin).is_some()
        };
        self.recent_writers = self.recent_writers.iter().copied().filter(is_stalled).collect();
        !self.recent_writers.is_empty()
    }

    /// Takes room for `wanted` bytes if that is sure to be there, which needs no look at the peer.
    pub(super) fn try_reserve(&mut self, origin: u64, wanted: usize) -> bool {
        let Some(connection) = self.open.get_mut(&origin) else { return true };
        let has_room = connection.most_unread + wanted <= WINDOW;
        connection.most_unread += if has_room { wanted } else { 0 };
        self.recent_writers.insert(origin);
        has_room
    }

    /// Takes what room there is. All that was sent must have arrived.
    pub(super) fn reserve(&mut self, origin: u64, wanted: usize) -> usize {
        let unread = self.unread_by_peer(origin);
        let granted = unread.map_or(wanted, |unread| wanted.min(WINDOW.saturating_sub(unread)));
        if let Some(connection) = self.open.get_mut(&origin) {
            connection.most_unread = unread.map_or(0, |unread| unread + granted);
            self.recent_writers.insert(origin);
        }
        if granted == 0 {
            self.held_back.insert(origin);
        }
        granted
    }

    /// The writers that were held back and may now go on.
    pub(super) fn release(&mut self) -> BTreeSet<u64> {
        let has_room = |origin: &u64| self.unread_by_peer(*origin).is_none_or(|unread| unread <= WINDOW / 2);
        let released;
        (released, self.held_back) = self.held_back.iter().copied().partition(has_room);
        released
    }

    /// `None` if the peer is outside the process or has closed, which leaves it to the kernel.
    fn unread_by_peer(&self, origin: u64) -> Option<usize> {
        let connection = self.open.get(&origin)?;
        let (own_port, peer_port) = connection.ports()?;
        let peer = connection.peer.get().or_else(|| {
            let (peer, _) = self.open.iter().find(|(_, it)| it.ports() == Some((peer_port, own_port)))?;
            Some(connection.peer.get_or_init(|| *peer))
        });
        match peer {
            Some(peer) => sockets::unread_bytes(self.open.get(peer)?.socket.as_fd()).ok(),
            None => self.has_yet_to_accept(peer_port).then_some(connection.most_unread),
        }
    }

    fn has_yet_to_accept(&self, port: u16) -> bool {
        self.listeners
            .values()
            .filter(|it| port_of(it.local_addr()) == Some(port))
            .any(|listener| descriptors::is_readable(listener.as_fd()).unwrap_or(false))
    }
}
