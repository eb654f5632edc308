//! Calls on paths that the kernel keeps beneath a folder, whatever links and `..` they have.
//!
//! A path that would lead outside fails with an error that [`is_escape`] knows.

use std::time::Duration;

pub use crate::os::beneath::{
    allocate, entries, is_escape, link, make_folder, open, read_link, remove, rename, set_modes, set_times,
    symlink,
};

/// How to open a path.
#[derive(Clone, Copy, Debug, Default)]
pub struct Opening {
    /// For reading. With neither this nor `writes`, the descriptor only names the file.
    pub reads: bool,
    /// For writing.
    pub writes: bool,
    /// The permissions of the file, if it is to be made when it is missing.
    pub creates: Option<u32>,
    /// Fail if it exists.
    pub is_exclusive: bool,
    /// Empty it.
    pub truncates: bool,
    /// Fail unless it is a folder.
    pub is_folder: bool,
    /// Follow a link at the end of the path.
    pub follows_link: bool,
    /// Each write reaches the disk before it returns.
    pub is_synchronous: bool,
    /// What can be changed later.
    pub modes: Modes,
}

/// How an open file is read and written.
#[derive(Clone, Copy, Debug, Default)]
pub struct Modes {
    /// Each write goes to the end.
    pub appends: bool,
    /// A call fails instead of waiting.
    pub is_nonblocking: bool,
}

/// What to make one of a file's times.
#[derive(Clone, Copy, Debug)]
pub enum NewTime {
    /// As it is.
    Unchanged,
    /// The present.
    Now,
    /// This long after 1970.
    At(Duration),
}
