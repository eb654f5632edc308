//! The calls on sockets that `std` and `socket2` lack, or have only on some systems.

pub use crate::os::sockets::{
    disconnect, receive, receive_from, receive_with_descriptors, send, set_source_membership_v6,
};
