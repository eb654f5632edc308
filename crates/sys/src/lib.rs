//! Every call that is particular to the operating system. It knows no JavaScript.
//!
//! Each public module is one subject. It holds the types that are the same on every system, and
//! lists what it takes from the private folder of the system in use. A port supplies those lists.

#[cfg(target_os = "linux")]
#[path = "linux/mod.rs"]
mod os;
#[cfg(not(target_os = "linux"))]
compile_error!("Coil runs only on Linux. A port adds a folder beside `linux` in the crate `coil-sys`.");

pub mod descriptors;
pub mod errno;
pub mod pages;
pub mod sockets;

#[cfg(feature = "full")]
pub mod beneath;
#[cfg(feature = "full")]
pub mod children;
#[cfg(feature = "full")]
pub mod clocks;
#[cfg(feature = "full")]
pub mod files;
#[cfg(feature = "full")]
pub mod interfaces;
#[cfg(feature = "full")]
pub mod machine;
#[cfg(feature = "full")]
pub mod process;
#[cfg(feature = "full")]
pub mod resolver;
#[cfg(feature = "full")]
pub mod signals;
#[cfg(feature = "full")]
pub mod terminal;
#[cfg(feature = "full")]
pub mod threads;
#[cfg(feature = "full")]
pub mod users;
