//! The system's resolver of host names. Its calls block.

pub use crate::os::resolver::{HINTS, addresses_of, names_of};

/// The kind of address that a lookup asks for.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Family {
    /// IPv4 and IPv6.
    Both,
    /// Only IPv4.
    V4,
    /// Only IPv6.
    V6,
}
