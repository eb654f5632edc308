//! Reading, writing and waiting on a descriptor of any kind.

pub use crate::os::descriptors::{
    await_any, await_writable, is_inherited, is_readable, is_writable, kind, read, readiness,
    set_close_on_exec, set_nonblocking, standard_error, standard_input, standard_output, write,
    write_vectored,
};

/// What a descriptor has open.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Kind {
    /// A pipe, with or without a name.
    Pipe,
    /// A socket of any family.
    Socket,
    /// A file, a folder or a device, which may be a terminal.
    Other,
}

/// What to wait for on a descriptor.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Awaited {
    /// Something to read.
    pub input: bool,
    /// Room to write.
    pub room: bool,
}

/// The state of a descriptor on which a call would not wait.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Ready {
    /// The other end has gone.
    pub is_hung_up: bool,
    /// How many bytes there are to read, where the system knows.
    pub unread: u64,
}
