//! The sockets that queries use. hickory's own UDP sockets are unconnected, so they never hear that
//! a server's port is closed, and wait out every timeout.

use std::io;
use std::net::SocketAddr;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use hickory_resolver::net::runtime::{DnsUdpSocket, RuntimeProvider, TokioRuntimeProvider as Tokio};
use tokio::net::UdpSocket;

type Pending<'a, T> = Pin<Box<dyn Future<Output = io::Result<T>> + Send + 'a>>;

#[derive(Clone, Default)]
pub(super) struct Sockets(Tokio);

impl RuntimeProvider for Sockets {
    type Handle = <Tokio as RuntimeProvider>::Handle;
    type Timer = <Tokio as RuntimeProvider>::Timer;
    type Tcp = <Tokio as RuntimeProvider>::Tcp;
    type Udp = ConnectedUdp;

    fn create_handle(&self) -> Self::Handle {
        self.0.create_handle()
    }

    fn connect_tcp(
        &self,
        server: SocketAddr,
        local: Option<SocketAddr>,
        timeout: Option<Duration>,
    ) -> Pending<'static, Self::Tcp> {
        self.0.connect_tcp(server, local, timeout)
    }

    fn bind_udp(&self, local: SocketAddr, server: SocketAddr) -> Pending<'static, Self::Udp> {
        Box::pin(async move {
            let socket = UdpSocket::bind(local).await?;
            socket.connect(server).await?;
            Ok(ConnectedUdp(socket))
        })
    }
}

pub(super) struct ConnectedUdp(UdpSocket);

impl DnsUdpSocket for ConnectedUdp {
    type Time = <Tokio as RuntimeProvider>::Timer;

    fn poll_recv_from(
        &self,
        context: &mut Context<'_>,
        buffer: &mut [u8],
    ) -> Poll<io::Result<(usize, SocketAddr)>> {
        DnsUdpSocket::poll_recv_from(&self.0, context, buffer)
    }

    /// Unlike polling, this form also wakes for an error.
    fn recv_from<'this, 'buffer, 'future>(
        &'this self,
        buffer: &'buffer mut [u8],
    ) -> Pending<'future, (usize, SocketAddr)>
    where
        'this: 'future,
        'buffer: 'future,
    {
        Box::pin(self.0.recv_from(buffer))
    }

    fn poll_send_to(
        &self,
        context: &mut Context<'_>,
        bytes: &[u8],
        _: SocketAddr,
    ) -> Poll<io::Result<usize>> {
        self.0.poll_send(context, bytes)
    }
}
