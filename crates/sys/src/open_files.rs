//! The names of open files.

use std::os::fd::{AsRawFd, BorrowedFd};
use std::path::PathBuf;

/// A symbolic link to the file that `descriptor` has open, wherever that file is by now.
pub fn link_to(descriptor: BorrowedFd<'_>) -> PathBuf {
    format!("/proc/self/fd/{}", descriptor.as_raw_fd()).into()
}
