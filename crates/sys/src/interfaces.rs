//! Network interfaces.

use std::net::IpAddr;

pub use crate::os::interfaces::{addresses, interface_index, interface_name};

/// One address of an interface.
pub struct Address {
    /// The interface's name.
    pub interface: String,
    /// The address itself.
    pub address: IpAddr,
    /// The mask of its network.
    pub netmask: IpAddr,
    /// Zero for IPv4.
    pub scope: u32,
    /// The hardware's address, or zeros.
    pub mac: [u8; 6],
    /// Whether the interface reaches only this machine.
    pub is_loopback: bool,
}

impl Address {
    /// How many leading bits name the network.
    pub fn prefix_length(&self) -> u32 {
        match self.netmask {
            IpAddr::V4(mask) => mask.to_bits().leading_ones(),
            IpAddr::V6(mask) => mask.to_bits().leading_ones(),
        }
    }
}
