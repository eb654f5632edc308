//! The calls on files that `std` lacks, and notices of changes to files.

use std::ffi::OsString;

pub use crate::os::changes::{ChangeQueue, WatchId};
pub use crate::os::files::{
    OpenFlags, check_access, clone_contents, close, file_system, link_to, make_unique_folder, open,
    set_link_times, set_open_times, set_times,
};

/// The times of a file, in microseconds since 1970.
#[derive(Clone, Copy, Debug)]
pub struct Times {
    /// When it was last read.
    pub accessed: i64,
    /// When it was last written.
    pub modified: i64,
}

/// The type and the size of a file system.
#[derive(Clone, Copy, Debug)]
pub struct FileSystem {
    /// The system's number for the type.
    pub kind: u64,
    /// The best size for a transfer, in bytes.
    pub block_size: u64,
    /// The unit of the counts of blocks, in bytes.
    pub fragment_size: u64,
    /// All its blocks.
    pub blocks: u64,
    /// The blocks that are not in use.
    pub free_blocks: u64,
    /// The free blocks that an ordinary user may take.
    pub available_blocks: u64,
    /// How many files it can hold.
    pub files: u64,
    /// How many more files it can hold.
    pub free_files: u64,
}

/// A change to something that is watched.
pub struct Change {
    /// The watch that noticed it.
    pub watch: WatchId,
    /// The entry of a watched folder, or `None` for the watched thing itself.
    pub name: Option<OsString>,
    /// Whether a name appeared or went, as against a change of contents or attributes.
    pub is_rename: bool,
}
