//! Turns a connection in memory into a real one, which another process can take over.

use std::io;
use std::rc::Rc;

use coil_core::native::Context;
use socket2::Socket;

use super::Stream;
use crate::device::{Device, Kind};
use crate::link::Linked;
use crate::permitted::connected_pair;

impl Stream {
    /// Both ends go on over the kernel's loopback, with other ports. Nothing in flight is lost.
    pub(super) fn leave_memory(self: &Rc<Self>, context: &Context) -> io::Result<()> {
        let moved = self.with_device(|device| {
            let wire = device?.wire.as_ref()?;
            Some(connected_pair(wire.local_address).and_then(|(client, server)| {
                let (own, peer) = if wire.is_accepted { (server, client) } else { (client, server) };
                wire.move_to(&own, peer).map(|peer| (own, peer))
            }))
        });
        let Some((own, peer)) = moved.transpose()? else { return Ok(()) };
        self.go_on_over(own, context)?;
        peer.map_or(Ok(()), |(stream, socket)| stream.go_on_over(socket, context))
    }

    fn go_on_over(self: &Rc<Self>, socket: Socket, context: &Context) -> io::Result<()> {
        socket.set_nonblocking(true)?;
        self.run_on(Device::new(socket.into(), Kind::Tcp, context), context)
    }
}
