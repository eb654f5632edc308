//! Calls on files and folders.

use std::io;
use std::ops::BitOr;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::fs::{Access, AtFlags, CWD, Mode, OFlags, Timespec, Timestamps};

use crate::files::{FileSystem, Times};

/// How to open a file. Join flags with `|`.
#[derive(Clone, Copy, Debug)]
pub struct OpenFlags(OFlags);

impl OpenFlags {
    /// For reading only, which is the absence of any flag.
    pub const READ: Self = Self(OFlags::RDONLY);
    /// For writing only.
    pub const WRITE: Self = Self(OFlags::WRONLY);
    /// For reading and writing.
    pub const READ_WRITE: Self = Self(OFlags::RDWR);
    /// Every write goes to the end.
    pub const APPEND: Self = Self(OFlags::APPEND);
    /// Makes the file if it is missing.
    pub const CREATE: Self = Self(OFlags::CREATE);
    /// With `CREATE`, fails if the name is taken.
    pub const EXCLUSIVE: Self = Self(OFlags::EXCL);
    /// A write returns only once it is on the device.
    pub const SYNC: Self = Self(OFlags::SYNC);
    /// Empties the file.
    pub const TRUNCATE: Self = Self(OFlags::TRUNC);

    /// From a sum of the system's `O_` constants.
    pub fn from_bits(bits: i32) -> Self {
        Self(OFlags::from_bits_retain(bits as _))
    }

    /// Whether the file could then be read.
    pub fn may_read(self) -> bool {
        self.0 & OFlags::RWMODE != OFlags::WRONLY
    }

    /// Whether the file could be made or changed, by the open itself or afterwards.
    pub fn may_write(self) -> bool {
        self.0.intersects(OFlags::RWMODE | OFlags::CREATE | OFlags::TRUNC | OFlags::APPEND)
    }

    /// Whether a symbolic link at the end of the path is followed.
    pub fn follows_link(self) -> bool {
        !self.0.contains(OFlags::NOFOLLOW) && !self.0.contains(OFlags::CREATE | OFlags::EXCL)
    }
}

impl BitOr for OpenFlags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Opens `path`, to be closed on `exec`. A new file gets the permission bits `mode`.
#[inline]
pub fn open(path: &Path, flags: OpenFlags, mode: u32) -> io::Result<OwnedFd> {
    let mode = Mode::from_bits_truncate(mode);
    Ok(rustix::io::retry_on_intr(|| rustix::fs::open(path, flags.0 | OFlags::CLOEXEC, mode))?)
}

/// Unlike a drop, this reports a write that the file system could not finish.
#[inline]
pub fn close(descriptor: OwnedFd) -> io::Result<()> {
    match nix::unistd::close(descriptor) {
        // Linux has closed it all the same.
        Err(nix::Error::EINTR) => Ok(()),
        closed => Ok(closed?),
    }
}

/// Fails unless the real user has `rights`: a sum of 4 to read, 2 to write and 1 to run.
#[inline]
pub fn check_access(path: &Path, rights: u32) -> io::Result<()> {
    Ok(rustix::fs::access(path, Access::from_bits_retain(rights as _))?)
}

fn timestamps(times: Times) -> Timestamps {
    let split = |microseconds: i64| Timespec {
        tv_sec: microseconds.div_euclid(1_000_000),
        tv_nsec: microseconds.rem_euclid(1_000_000) * 1000,
    };
    Timestamps { last_access: split(times.accessed), last_modification: split(times.modified) }
}

/// Sets the times of the file that `path` leads to.
pub fn set_times(path: &Path, times: Times) -> io::Result<()> {
    Ok(rustix::fs::utimensat(CWD, path, &timestamps(times), AtFlags::empty())?)
}

/// As [`set_times`], without following a link at the end of the path.
pub fn set_link_times(path: &Path, times: Times) -> io::Result<()> {
    Ok(rustix::fs::utimensat(CWD, path, &timestamps(times), AtFlags::SYMLINK_NOFOLLOW)?)
}

/// Sets the times of an open file.
pub fn set_open_times(file: BorrowedFd<'_>, times: Times) -> io::Result<()> {
    Ok(rustix::fs::futimens(file, &timestamps(times))?)
}

/// Makes `target` share the blocks of `source`, where the file system can.
pub fn clone_contents(source: BorrowedFd<'_>, target: BorrowedFd<'_>) -> io::Result<()> {
    Ok(rustix::fs::ioctl_ficlone(target, source)?)
}

/// Makes a folder named as `template`, with random characters for the `XXXXXX` at its end.
pub fn make_unique_folder(template: &Path) -> io::Result<PathBuf> {
    Ok(nix::unistd::mkdtemp(template)?)
}

/// The file system that holds `path`.
pub fn file_system(path: &Path) -> io::Result<FileSystem> {
    let found = rustix::fs::statfs(path)?;
    Ok(FileSystem {
        kind: found.f_type as u64,
        block_size: found.f_bsize as u64,
        fragment_size: found.f_frsize as u64,
        blocks: found.f_blocks,
        free_blocks: found.f_bfree,
        available_blocks: found.f_bavail,
        files: found.f_files,
        free_files: found.f_ffree,
    })
}

/// A symbolic link to the file that `descriptor` has open, wherever that file is by now.
pub fn link_to(descriptor: BorrowedFd<'_>) -> PathBuf {
    format!("/proc/self/fd/{}", descriptor.as_raw_fd()).into()
}
