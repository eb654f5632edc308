//! Notices of changes to files, from inotify.

use std::ffi::{OsStr, OsString};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};

pub type WatchId = i32;

pub struct Change {
    pub watch: WatchId,
    /// The entry of a watched folder, or `None` for the watched thing itself.
    pub name: Option<OsString>,
    /// Whether a name appeared or went, as against a change of contents or attributes.
    pub is_rename: bool,
}

/// Its descriptor is readable while changes wait.
pub struct ChangeQueue(OwnedFd);

impl ChangeQueue {
    pub fn new() -> io::Result<Self> {
        Ok(Self(inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?))
    }

    pub fn add(&self, path: &Path) -> io::Result<WatchId> {
        let entries = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE;
        let itself = WatchFlags::DELETE_SELF | WatchFlags::MOVE_SELF;
        Ok(inotify::add_watch(&self.0, path, entries | itself | WatchFlags::ATTRIB | WatchFlags::MODIFY)?)
    }

    pub fn remove(&self, watch: WatchId) {
        // This fails only if the file is gone, which has ended the watch already.
        _ = inotify::remove_watch(&self.0, watch);
    }

    /// What one read gives. It is empty only if nothing waits.
    pub fn take_some(&self) -> Vec<Change> {
        let mut space = [MaybeUninit::uninit(); 16 * 1024];
        let mut reader = inotify::Reader::new(&self.0, &mut space);
        let mut changes = Vec::new();
        while let Ok(event) = reader.next() {
            changes.push(Change {
                watch: event.wd(),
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
