//! The calls on sockets that `std` and `socket2` lack, or have only on some systems.

pub use crate::os::sockets::{
    acknowledge_now, disconnect, is_listening, receive, receive_from, receive_with_descriptors, send,
    set_source_membership_v6, stop_pacing, tcp_progress, unread_bytes,
};

/// The kernel's account of a TCP connection.
#[derive(Clone, Copy, Debug)]
pub struct TcpProgress {
    /// All the bytes that have arrived.
    pub bytes_received: u64,
    /// The segments that are sent and not yet acknowledged.
    pub unacknowledged: u32,
    /// How many segments may be unacknowledged at once.
    pub congestion_window: u32,
}
