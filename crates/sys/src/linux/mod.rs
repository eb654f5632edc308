//! The calls of Linux.

/// Pairs each of the C library's constants with its name.
macro_rules! named {
    ($($name:ident)*) => { &[$((stringify!($name), libc::$name)),*] };
}

pub(crate) mod descriptors;
pub(crate) mod errno;
pub(crate) mod pages;
pub(crate) mod sockets;

#[cfg(feature = "full")]
pub(crate) mod beneath;
#[cfg(feature = "full")]
pub(crate) mod cgroup;
#[cfg(feature = "full")]
pub(crate) mod changes;
#[cfg(feature = "full")]
pub(crate) mod clocks;
#[cfg(feature = "full")]
pub(crate) mod disposition;
#[cfg(feature = "full")]
pub(crate) mod files;
#[cfg(feature = "full")]
pub(crate) mod interfaces;
#[cfg(feature = "full")]
pub(crate) mod machine;
#[cfg(feature = "full")]
pub(crate) mod program;
#[cfg(feature = "full")]
pub(crate) mod resolver;
#[cfg(feature = "full")]
pub(crate) mod signals;
#[cfg(feature = "full")]
pub(crate) mod spawn;
#[cfg(feature = "full")]
pub(crate) mod startup;
#[cfg(feature = "full")]
pub(crate) mod terminal;
#[cfg(feature = "full")]
pub(crate) mod threads;
#[cfg(feature = "full")]
pub(crate) mod usage;
#[cfg(feature = "full")]
pub(crate) mod users;
