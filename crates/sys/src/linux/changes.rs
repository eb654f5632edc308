//! Notices of changes to files, from inotify.

use std::ffi::OsStr;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};

use crate::files::Change;

/// Names a watch in its queue. All watches of one file have the same.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct WatchId(i32);

/// Its descriptor is readable while changes wait.
pub struct ChangeQueue(OwnedFd);

impl ChangeQueue {
    /// A queue that watches nothing yet.
    pub fn new() -> io::Result<Self> {
        Ok(Self(inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?))
    }

    /// Watches a file, or a folder and its entries.
    pub fn add(&self, path: &Path) -> io::Result<WatchId> {
        let entries = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE;
        let itself = WatchFlags::DELETE_SELF | WatchFlags::MOVE_SELF;
        Ok(WatchId(inotify::add_watch(
            &self.0,
            path,
            entries | itself | WatchFlags::ATTRIB | WatchFlags::MODIFY,
        )?))
    }

    /// Ends a watch.
    pub fn remove(&self, watch: WatchId) {
        // This fails only if the file is gone, which has ended the watch already.
        _ = inotify::remove_watch(&self.0, watch.0);
    }

    /// What one read gives. It is empty only if nothing waits.
    pub fn take_some(&self) -> Vec<Change> {
        let mut space = [MaybeUninit::uninit(); 16 * 1024];
        let mut reader = inotify::Reader::new(&self.0, &mut space);
        let mut changes = Vec::new();
        while let Ok(event) = reader.next() {
            changes.push(Change {
                watch: WatchId(event.wd()),
                name: event.file_name().map(|name| OsStr::from_bytes(name.to_bytes()).into()),
                is_rename: !(ReadFlags::ATTRIB | ReadFlags::MODIFY).contains(event.events()),
            });
            if reader.is_buffer_empty() {
                break;
            }
        }
        changes
    }
}

impl AsFd for ChangeQueue {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
