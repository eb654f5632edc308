//! The sockets that queries share: one for each server and transport, open while a query waits on it.
//!
//! hickory's own client opens a socket for each query, and drops what a datagram holds past 512 bytes.

use std::collections::BTreeMap;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};

use coil_core::mutex::lock;
use coil_node_net::permitted::NetAddress;
use hickory_resolver::proto::op::Query;
use rustc_hash::FxHashMap;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, UdpSocket};
use tokio::sync::{mpsc, oneshot};
use tokio::task::AbortHandle;

use super::reply::Reply;

type Outbox = mpsc::UnboundedReceiver<Vec<u8>>;
/// A query's id, and a serial number, since ids are random and may coincide.
type Ticket = (u16, u64);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Route {
    pub(super) server: NetAddress,
    pub(super) local: Option<IpAddr>,
    pub(super) is_tcp: bool,
}

#[derive(Default)]
struct Waiters(Mutex<BTreeMap<Ticket, (Query, oneshot::Sender<Reply>)>>);

impl Waiters {
    /// A message that matches no query by both id and question is stray or forged, and is dropped.
    fn deliver(&self, message: &[u8], is_datagram: bool) {
        let Some(id) = message.first_chunk().copied().map(u16::from_be_bytes) else { return };
        let mut waiters = lock(&self.0);
        let found = waiters
            .range((id, 0)..=(id, u64::MAX))
            .find_map(|(ticket, (query, _))| Some((*ticket, Reply::read(message, query, is_datagram)?)));
        if let Some((ticket, reply)) = found
            && let Some((_, waiter)) = waiters.remove(&ticket)
        {
            _ = waiter.send(reply);
        }
    }
}

async fn carry_udp(route: Route, mut outbox: Outbox, waiters: &Waiters) -> io::Result<()> {
    let any =
        if route.server.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
    let socket = UdpSocket::bind((route.local.unwrap_or(any), 0)).await?;
    // Once connected, it hears from nobody else, and learns that the server's port is closed.
    socket.connect(*route.server).await?;
    let mut buffer = vec![0; u16::MAX.into()];
    loop {
        tokio::select! {
            length = socket.recv(&mut buffer) => waiters.deliver(&buffer[..length?], true),
            Some(message) = outbox.recv() => {
                socket.send(&message).await?;
            }
        }
    }
}

async fn carry_tcp(route: Route, mut outbox: Outbox, waiters: &Waiters) -> io::Result<()> {
    let socket = if route.server.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    if let Some(local) = route.local {
        socket.bind((local, 0).into())?;
    }
    socket.set_nodelay(true)?;
    let (mut reader, mut writer) = socket.connect(*route.server).await?.into_split();
    let write = async {
        while let Some(message) = outbox.recv().await {
            let length = u16::try_from(message.len()).map_err(io::Error::other)?;
            writer.write_all(&[&length.to_be_bytes(), &message[..]].concat()).await?;
        }
        Ok(())
    };
    let read = async {
        loop {
            let mut message = vec![0; reader.read_u16().await?.into()];
            reader.read_exact(&mut message).await?;
            waiters.deliver(&message, false);
        }
    };
    tokio::select! {
        outcome = write => outcome,
        outcome = read => outcome,
    }
}

/// One socket, which closes when this drops.
struct Link {
    outbox: mpsc::UnboundedSender<Vec<u8>>,
    waiters: Arc<Waiters>,
    task: AbortHandle,
}

impl Link {
    fn open(route: Route) -> Self {
        let (outbox, queued) = mpsc::unbounded_channel();
        let waiters = Arc::<Waiters>::default();
        let served = Arc::clone(&waiters);
        let task = tokio::spawn(async move {
            // Node has one code for every failure of a socket, so the error itself is of no use.
            _ = if route.is_tcp {
                carry_tcp(route, queued, &served).await
            } else {
                carry_udp(route, queued, &served).await
            };
            lock(&served.0).clear();
        });
        Self { outbox, waiters, task: task.abort_handle() }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.task.abort();
    }
}

#[derive(Default)]
pub(super) struct Sockets {
    links: Mutex<FxHashMap<Route, Weak<Link>>>,
    serial: AtomicU64,
}

impl Sockets {
    /// Starts to listen on `route` for the reply to `query`.
    pub(super) fn exchange(&self, route: Route, id: u16, query: &Query) -> Exchange {
        let mut links = lock(&self.links);
        let working = links.get(&route).and_then(Weak::upgrade).filter(|link| !link.outbox.is_closed());
        let link = working.unwrap_or_else(|| {
            let link = Arc::new(Link::open(route));
            links.retain(|_, link| link.strong_count() > 0);
            links.insert(route, Arc::downgrade(&link));
            link
        });
        let ticket = (id, self.serial.fetch_add(1, Ordering::Relaxed));
        let (waiter, reply) = oneshot::channel();
        lock(&link.waiters.0).insert(ticket, (query.clone(), waiter));
        Exchange { link, ticket, reply }
    }
}

/// One query's wait on one socket. It may outlast a try, so that a slow reply still counts.
pub(super) struct Exchange {
    link: Arc<Link>,
    ticket: Ticket,
    reply: oneshot::Receiver<Reply>,
}

impl Exchange {
    /// Sends `message` and waits. `None` if the socket fails. Once this has returned, the exchange is spent.
    pub(super) async fn ask(&mut self, message: &[u8]) -> Option<Reply> {
        // If the socket has failed, the wait below says so.
        _ = self.link.outbox.send(message.to_vec());
        (&mut self.reply).await.ok()
    }
}

impl Drop for Exchange {
    fn drop(&mut self) {
        lock(&self.link.waiters.0).remove(&self.ticket);
    }
}
