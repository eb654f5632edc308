//! The network in memory. Under a seed or virtual time, a TCP connection to one of the runtime's own
//! listeners is a [`Wire`], since the kernel's TCP runs on real time.
//!
//! Each end still has a socket that is never connected. It reserves the port and keeps the options.

mod wire;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::rc::{Rc, Weak};

use coil_core::native::{Context, ContextExt};
use coil_loop::{Notifier, Ready};
use coil_sys::errno::Errno;

use crate::device::Device;
use crate::permitted::NetAddress;
pub(crate) use wire::Wire;

/// A listener as the runtime's own clients reach it. Those that still wait when it drops are reset.
pub(crate) struct Port {
    address: SocketAddr,
    is_v6_only: bool,
    waiting: RefCell<VecDeque<Wire>>,
    listener: Notifier<Context>,
}

/// In the order in which they began to listen.
#[derive(Default)]
struct Ports(RefCell<Vec<Weak<Port>>>);

impl Port {
    /// `None` in an ordinary run, and for a listener that is not TCP.
    pub(crate) fn open(device: &Device, context: &mut Context) -> Option<Rc<Self>> {
        context.core().simulated.as_ref()?;
        let address = device.socket().local_addr().ok()?.as_socket()?;
        let port = Rc::new(Self {
            address,
            is_v6_only: address.is_ipv6() && device.socket().only_v6().ok()?,
            waiting: RefCell::default(),
            listener: device.watcher.as_ref()?.notifier(),
        });
        let ports = context.state::<Ports>();
        let mut ports = ports.0.borrow_mut();
        ports.retain(|port| port.strong_count() > 0);
        ports.push(Rc::downgrade(&port));
        Some(port)
    }

    /// The runtime's own listener that a connection to `address` would reach.
    pub(crate) fn find(address: NetAddress, context: &mut Context) -> Option<Rc<Self>> {
        context.core().simulated.as_ref()?;
        let ports = context.state::<Ports>();
        let ports = ports.0.borrow();
        ports.iter().filter_map(Weak::upgrade).find(|port| port.serves(address))
    }

    fn serves(&self, address: NetAddress) -> bool {
        let (own, wanted) = (self.address.ip().to_canonical(), address.reached_ip());
        let takes_family =
            if own.is_ipv4() { wanted.is_ipv4() } else { wanted.is_ipv6() || !self.is_v6_only };
        self.address.port() == address.port()
            && (own == wanted || own.is_unspecified() && takes_family && address.is_on_this_machine())
    }

    /// Gives the client's end of a new connection from `device`, which is bound here if it was not.
    pub(crate) fn connect(&self, address: NetAddress, device: &Device) -> io::Result<Wire> {
        let bound = || device.socket().local_addr()?.as_socket().ok_or(io::Error::from(Errno::INVAL));
        let target = SocketAddr::new(address.reached_ip(), address.port());
        let usual_ip = match target.ip() {
            IpAddr::V4(ip) if ip.is_loopback() => Ipv4Addr::LOCALHOST.into(),
            ip => ip,
        };
        if bound()?.port() == 0 {
            address
                .bind_source(in_family_of(*address, SocketAddr::new(usual_ip, 0)).ip(), &device.socket())?;
        }
        let mut source = bound()?;
        if source.ip().is_unspecified() {
            source.set_ip(usual_ip);
        }
        let (client, server) = Wire::pair(
            [source, target].map(|end| in_family_of(*address, end)),
            [target, source].map(|end| in_family_of(self.address, end)),
        );
        self.waiting.borrow_mut().push_back(server);
        self.listener.notify(Ready::READABLE);
        Ok(client)
    }

    /// The server's end of the oldest connection that waits.
    pub(crate) fn accept(&self) -> Option<Wire> {
        self.waiting.borrow_mut().pop_front()
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        self.waiting.take().iter().for_each(Wire::reset);
    }
}

/// `address` as a socket of `family`'s kind reports it.
fn in_family_of(family: SocketAddr, address: SocketAddr) -> SocketAddr {
    let ip = match address.ip().to_canonical() {
        IpAddr::V4(ip) if family.is_ipv6() => IpAddr::V6(ip.to_ipv6_mapped()),
        ip => ip,
    };
    SocketAddr::new(ip, address.port())
}
