//! Makes loopback traffic arrive before the loop looks for it.
//!
//! The kernel usually delivers a loopback packet inside the call that sends it, but a busy one
//! leaves it in a queue. A datagram to ourselves goes through that same queue, so once it is back,
//! so is everything that was sent before it.

use std::cell::OnceCell;
use std::io;
use std::net::{Ipv4Addr, TcpStream, UdpSocket};
use std::os::fd::BorrowedFd;
use std::time::Duration;

/// A packet can cause another, and a TCP handshake is the longest such chain.
const LONGEST_CHAIN: usize = 3;
/// In case a firewall drops the datagram.
const PATIENCE: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct Loopback {
    /// Opened with the program's first socket.
    echo: OnceCell<io::Result<UdpSocket>>,
}

fn open_echo() -> io::Result<UdpSocket> {
    let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
    socket.connect(socket.local_addr()?)?;
    socket.set_read_timeout(Some(PATIENCE))?;
    Ok(socket)
}

impl Loopback {
    pub(super) fn watch(&self, descriptor: BorrowedFd<'_>) {
        let Ok(socket) = descriptor.try_clone_to_owned().map(TcpStream::from) else { return };
        // Only an internet socket has such an address.
        if socket.local_addr().is_ok() {
            // Nagle's algorithm holds bytes back on the kernel's own timer. UDP has none, and refuses.
            _ = socket.set_nodelay(true);
            self.echo.get_or_init(open_echo);
        }
    }

    pub(super) fn settle(&self) {
        if let Some(Ok(echo)) = self.echo.get() {
            _ = (0..LONGEST_CHAIN)
                .try_for_each(|_| echo.send(&[0]).and_then(|_| echo.recv(&mut [0])).map(drop));
        }
    }
}
