//! Calls that take a descriptor of any kind.

use std::io::{self, IoSlice};
use std::os::fd::{BorrowedFd, RawFd};
use std::path::PathBuf;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::FileType;
use rustix::io::FdFlags;

use crate::descriptors::{Awaited, Kind, Ready};

/// Descriptor 0.
#[inline]
pub fn standard_input() -> BorrowedFd<'static> {
    rustix::stdio::stdin()
}

/// Descriptor 1.
#[inline]
pub fn standard_output() -> BorrowedFd<'static> {
    rustix::stdio::stdout()
}

/// Descriptor 2.
#[inline]
pub fn standard_error() -> BorrowedFd<'static> {
    rustix::stdio::stderr()
}

/// What `descriptor` has open.
#[inline]
pub fn kind(descriptor: BorrowedFd<'_>) -> io::Result<Kind> {
    Ok(match FileType::from_raw_mode(rustix::fs::fstat(descriptor)?.st_mode) {
        FileType::Fifo => Kind::Pipe,
        FileType::Socket => Kind::Socket,
        _ => Kind::Other,
    })
}

/// One read.
#[inline]
pub fn read(descriptor: BorrowedFd<'_>, buffer: &mut [u8]) -> io::Result<usize> {
    Ok(rustix::io::read(descriptor, buffer)?)
}

/// One write.
#[inline]
pub fn write(descriptor: BorrowedFd<'_>, bytes: &[u8]) -> io::Result<usize> {
    Ok(rustix::io::write(descriptor, bytes)?)
}

/// One write of several parts.
#[inline]
pub fn write_vectored(descriptor: BorrowedFd<'_>, parts: &[IoSlice<'_>]) -> io::Result<usize> {
    Ok(rustix::io::writev(descriptor, parts)?)
}

/// Makes reads and writes fail instead of waiting, for all who share the open file.
pub fn set_nonblocking(descriptor: BorrowedFd<'_>) -> io::Result<()> {
    Ok(rustix::io::ioctl_fionbio(descriptor, true)?)
}

/// Keeps `descriptor` from the programs that this process starts.
pub fn set_close_on_exec(descriptor: BorrowedFd<'_>) -> io::Result<()> {
    Ok(rustix::io::fcntl_setfd(descriptor, FdFlags::CLOEXEC)?)
}

/// Whether `number` is open and stays so on `exec`. Everything that Coil opens closes on `exec`, and
/// nothing that came through an `exec` does.
pub fn is_inherited(number: RawFd) -> bool {
    // The `fcntl` of nix and rustix takes only a descriptor that is known to be open.
    // SAFETY: `F_GETFD` only reads a flag, and fails cleanly on a number that is not open.
    let flags = unsafe { libc::fcntl(number, libc::F_GETFD) };
    flags >= 0 && flags & libc::FD_CLOEXEC == 0
}

/// Whether a read or an accept would return at once.
#[inline]
pub fn is_readable(descriptor: BorrowedFd<'_>) -> io::Result<bool> {
    Ok(poll(&mut [PollFd::new(&descriptor, PollFlags::IN)], Some(&Timespec::default()))? > 0)
}

/// Whether a write would return at once.
#[inline]
pub fn is_writable(descriptor: BorrowedFd<'_>) -> io::Result<bool> {
    Ok(poll(&mut [PollFd::new(&descriptor, PollFlags::OUT)], Some(&Timespec::default()))? > 0)
}

/// Sleeps until there is room to write. It may return early.
#[inline]
pub fn await_writable(descriptor: BorrowedFd<'_>) {
    _ = poll(&mut [PollFd::new(&descriptor, PollFlags::OUT)], None);
}

fn flags_for(awaited: &Awaited) -> PollFlags {
    let mut flags = PollFlags::empty();
    flags.set(PollFlags::IN, awaited.input);
    flags.set(PollFlags::OUT, awaited.room);
    flags
}

/// `None` if what is `awaited` has yet to happen.
pub fn readiness(descriptor: BorrowedFd<'_>, awaited: Awaited) -> io::Result<Option<Ready>> {
    let mut entries = [PollFd::new(&descriptor, flags_for(&awaited))];
    let count = rustix::io::retry_on_intr(|| poll(&mut entries, Some(&Timespec::default())))?;
    Ok((count > 0).then(|| Ready {
        is_hung_up: entries[0].revents().contains(PollFlags::HUP),
        unread: if awaited.input { rustix::io::ioctl_fionread(descriptor).unwrap_or(0) } else { 0 },
    }))
}

/// Sleeps until one of `descriptors` is ready, or for `timeout`. It may return early.
pub fn await_any(descriptors: &[(BorrowedFd<'_>, Awaited)], timeout: Option<Duration>) {
    let mut entries: Vec<_> =
        descriptors.iter().map(|(it, awaited)| PollFd::new(it, flags_for(awaited))).collect();
    _ = poll(&mut entries, timeout.and_then(|timeout| Timespec::try_from(timeout).ok()).as_ref());
}

/// The file that the descriptor `number` has open. A pipe or a socket has none.
pub fn path_of(number: RawFd) -> Option<PathBuf> {
    std::fs::read_link(format!("/proc/self/fd/{number}")).ok().filter(|path| path.is_absolute())
}
