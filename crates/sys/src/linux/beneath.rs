//! Confined paths, on `openat2`. A kernel without that (before 5.6) refuses every one.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

use rustix::fs::{self, AtFlags, Dir, FallocateFlags, Mode, OFlags, ResolveFlags, Timespec, Timestamps};
use rustix::io::Errno;

use crate::beneath::{Modes, NewTime, Opening};

/// The kernel gives up on a `..` when anything on the machine is renamed meanwhile.
const MOST_TRIES: usize = 64;

#[derive(Debug)]
struct Escape;

impl std::fmt::Display for Escape {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("the path leads outside its folder")
    }
}

impl std::error::Error for Escape {}

/// Whether a call failed because its path led outside the folder.
pub fn is_escape(error: &io::Error) -> bool {
    error.get_ref().is_some_and(|inner| inner.is::<Escape>())
}

fn is_root(folder: BorrowedFd<'_>) -> io::Result<bool> {
    let (own, root) = (fs::fstat(folder)?, fs::stat("/")?);
    Ok((own.st_dev, own.st_ino) == (root.st_dev, root.st_ino))
}

fn resolve(folder: BorrowedFd<'_>, path: &Path, flags: OFlags, mode: u32) -> io::Result<OwnedFd> {
    let within = |scope: ResolveFlags| {
        let (flags, scope) = (flags | OFlags::CLOEXEC, scope | ResolveFlags::NO_MAGICLINKS);
        let tries =
            std::iter::repeat_with(|| fs::openat2(folder, path, flags, Mode::from_raw_mode(mode), scope));
        tries.take(MOST_TRIES).find(|it| !matches!(it, Err(Errno::AGAIN))).unwrap_or(Err(Errno::AGAIN))
    };
    match within(ResolveFlags::BENEATH) {
        // Nothing is outside the root, so there a link may be absolute.
        Err(Errno::XDEV) if is_root(folder)? => Ok(within(ResolveFlags::IN_ROOT)?),
        Err(Errno::XDEV) => Err(io::Error::other(Escape)),
        other => Ok(other?),
    }
}

/// The folder that holds the last name of `path`, and that name with any slashes that follow it.
fn parent<'a>(folder: BorrowedFd<'_>, path: &'a Path) -> io::Result<(OwnedFd, &'a OsStr)> {
    let open =
        |path: &[u8]| resolve(folder, OsStr::from_bytes(path).as_ref(), OFlags::PATH | OFlags::DIRECTORY, 0);
    let bytes = path.as_os_str().as_bytes();
    let end = bytes.iter().rposition(|&byte| byte != b'/').map_or(0, |last| last + 1);
    let start = bytes[..end].iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1);
    if matches!(&bytes[start..end], b"" | b"..") {
        return Ok((open(bytes)?, OsStr::new(".")));
    }
    Ok((open(if start == 0 { &b"."[..] } else { &bytes[..start] })?, OsStr::from_bytes(&bytes[start..])))
}

fn with_modes(mut flags: OFlags, modes: Modes) -> OFlags {
    flags.set(OFlags::APPEND, modes.appends);
    flags.set(OFlags::NONBLOCK, modes.is_nonblocking);
    flags
}

/// Opens a file or a folder.
pub fn open(folder: BorrowedFd<'_>, path: &Path, opening: Opening) -> io::Result<OwnedFd> {
    let mut flags = match (opening.reads, opening.writes) {
        (true, true) => OFlags::RDWR | OFlags::NOCTTY,
        (false, true) => OFlags::WRONLY | OFlags::NOCTTY,
        (true, false) => OFlags::RDONLY | OFlags::NOCTTY,
        (false, false) => OFlags::PATH,
    };
    flags.set(OFlags::CREATE, opening.creates.is_some());
    flags.set(OFlags::EXCL, opening.is_exclusive);
    flags.set(OFlags::TRUNC, opening.truncates);
    flags.set(OFlags::DIRECTORY, opening.is_folder);
    flags.set(OFlags::NOFOLLOW, !opening.follows_link);
    flags.set(OFlags::SYNC, opening.is_synchronous);
    resolve(folder, path, with_modes(flags, opening.modes), opening.creates.unwrap_or(0))
}

/// Makes a folder.
pub fn make_folder(folder: BorrowedFd<'_>, path: &Path, mode: u32) -> io::Result<()> {
    let (parent, name) = parent(folder, path)?;
    Ok(fs::mkdirat(parent, name, Mode::from_raw_mode(mode))?)
}

/// Removes an empty folder, or else anything but a folder.
pub fn remove(folder: BorrowedFd<'_>, path: &Path, is_folder: bool) -> io::Result<()> {
    let (parent, name) = parent(folder, path)?;
    Ok(fs::unlinkat(parent, name, if is_folder { AtFlags::REMOVEDIR } else { AtFlags::empty() })?)
}

/// Moves a name.
pub fn rename(from: (BorrowedFd<'_>, &Path), to: (BorrowedFd<'_>, &Path)) -> io::Result<()> {
    let (from, to) = (parent(from.0, from.1)?, parent(to.0, to.1)?);
    Ok(fs::renameat(from.0, from.1, to.0, to.1)?)
}

/// Gives a file another name. A link at the end of `from` is not followed.
pub fn link(from: (BorrowedFd<'_>, &Path), to: (BorrowedFd<'_>, &Path)) -> io::Result<()> {
    let (from, to) = (parent(from.0, from.1)?, parent(to.0, to.1)?);
    // After a slash the kernel would follow a link, to anywhere. Folders cannot be linked anyway.
    if from.1.as_bytes().ends_with(b"/") {
        return Err(Errno::PERM.into());
    }
    Ok(fs::linkat(from.0, from.1, to.0, to.1, AtFlags::empty())?)
}

/// Makes a link at `path` that leads to `target`.
pub fn symlink(target: &Path, folder: BorrowedFd<'_>, path: &Path) -> io::Result<()> {
    let (parent, name) = parent(folder, path)?;
    Ok(fs::symlinkat(target, parent, name)?)
}

/// Where a link leads.
pub fn read_link(folder: BorrowedFd<'_>, path: &Path) -> io::Result<OsString> {
    let link = resolve(folder, path, OFlags::PATH | OFlags::NOFOLLOW, 0)?;
    // With an empty path, this is the kernel's word for "not a link".
    let target =
        fs::readlinkat(link, "", Vec::new()).map_err(|it| if it == Errno::NOENT { Errno::INVAL } else { it });
    Ok(OsString::from_vec(target?.into_bytes()))
}

/// The names in a folder, without `.` and `..`.
pub fn entries(folder: BorrowedFd<'_>) -> io::Result<Vec<OsString>> {
    let mut names = Vec::new();
    for entry in Dir::new(resolve(folder, Path::new("."), OFlags::RDONLY | OFlags::DIRECTORY, 0)?)? {
        let name = entry?.file_name().to_bytes().to_vec();
        if !matches!(&name[..], b"." | b"..") {
            names.push(OsString::from_vec(name));
        }
    }
    Ok(names)
}

/// Sets the times of whatever `file` names, which may be a link.
pub fn set_times(file: BorrowedFd<'_>, accessed: NewTime, modified: NewTime) -> io::Result<()> {
    let time = |time| match time {
        NewTime::Unchanged => Ok(Timespec { tv_sec: 0, tv_nsec: fs::UTIME_OMIT }),
        NewTime::Now => Ok(Timespec { tv_sec: 0, tv_nsec: fs::UTIME_NOW }),
        NewTime::At(time) => Timespec::try_from(time).map_err(|_| Errno::INVAL),
    };
    let times = Timestamps { last_access: time(accessed)?, last_modification: time(modified)? };
    Ok(fs::utimensat(file, "", &times, AtFlags::EMPTY_PATH)?)
}

/// Changes them for all who share the open file.
pub fn set_modes(file: BorrowedFd<'_>, modes: Modes) -> io::Result<()> {
    Ok(fs::fcntl_setfl(file, with_modes(fs::fcntl_getfl(file)?, modes))?)
}

/// Takes room on the disk for a range of a file.
pub fn allocate(file: BorrowedFd<'_>, offset: u64, len: u64) -> io::Result<()> {
    Ok(fs::fallocate(file, FallocateFlags::empty(), offset, len)?)
}
