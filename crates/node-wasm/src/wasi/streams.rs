//! Reading and writing, of files, pipes and sockets.

use std::fs::File;
use std::io::{self, Read, Write};
use std::mem::MaybeUninit;
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::rc::Rc;

use coil_core::mutex::lock;
use coil_core::native::ContextExt;
use coil_core::permission::Access;
use coil_core::process::Input;
use coil_sys::beneath;
use coil_sys::descriptors::{Awaited, await_any, readiness};
use socket2::SockRef;

use super::Call;
use super::abi::{Errno, FileKind, NONBLOCK, Outcome, modes, rights};
use super::descriptors::{Entry, Source};
use super::poll::{INPUT, ROOM, SLICE};

/// A pipe that has any room takes this much without waiting.
const PIPE_BYTES: usize = 4096;
const PEEK: u64 = 1;
const WAIT_FOR_ALL: u64 = 2;

impl Entry {
    fn may_wait(&self) -> bool {
        !matches!(self.kind, FileKind::Regular | FileKind::Directory) && self.flags.get() & NONBLOCK == 0
    }
}

impl Call<'_> {
    /// The file of `entry`, once a call on it would not wait. An interrupt ends this wait, as it would not that one.
    fn when_ready(&mut self, entry: &Entry, awaited: Awaited) -> Outcome<Rc<File>> {
        let file = entry.source.file(self.context)?;
        self.await_ready(entry, &file, awaited).map(|()| file)
    }

    fn await_ready(&mut self, entry: &Entry, file: &File, awaited: Awaited) -> Outcome {
        while entry.may_wait() && readiness(file.as_fd(), awaited)?.is_none() {
            await_any(&[(file.as_fd(), awaited)], Some(SLICE));
            self.context.poll_interrupt()?;
        }
        Ok(())
    }

    fn read_some(&mut self, entry: &Entry, buffer: &mut [u8]) -> Outcome<usize> {
        if let (Source::Scripts(0), Input::Captured(reader)) =
            (&entry.source, &self.context.settings().stdio.input)
        {
            return Ok(lock(reader).read(buffer)?);
        }
        if buffer.is_empty() { Ok(0) } else { Ok((&*self.when_ready(entry, INPUT)?).read(buffer)?) }
    }

    fn write_all(&mut self, entry: &Entry, bytes: &[u8]) -> Outcome<usize> {
        if let Some(stream) = entry.source.captured_stream(self.context) {
            return Ok(self.context.settings().stdio.write(stream, bytes).map(|()| bytes.len())?);
        }
        let (most, mut written) = (if entry.may_wait() { PIPE_BYTES } else { usize::MAX }, 0);
        let file = entry.source.file(self.context)?;
        while written < bytes.len() {
            self.await_ready(entry, &file, ROOM)?;
            let rest = &bytes[written..];
            match (&*file).write(&rest[..rest.len().min(most)]) {
                Ok(0) => break,
                Ok(len) => written += len,
                Err(error) if error.kind() == io::ErrorKind::WouldBlock && entry.may_wait() => {}
                Err(_) if written > 0 => break,
                Err(error) => return Err(error.into()),
            }
        }
        Ok(written)
    }

    /// Fills the `iovec`s at `parts` from `read`, and stores the count at `result`.
    fn read_with(
        &mut self,
        [parts, count, result]: [u64; 3],
        read: impl FnOnce(&mut Self, &mut [u8]) -> Outcome<usize>,
    ) -> Outcome {
        self.guest.locate(result, 4)?;
        let parts = self.guest.parts(parts, count)?;
        let mut buffer = vec![0; parts.total()];
        let len = read(self, &mut buffer)?;
        self.guest.scatter(&parts, &buffer[..len])?;
        self.guest.write_size(result, len)
    }

    fn write_with(
        &mut self,
        [parts, count, result]: [u64; 3],
        write: impl FnOnce(&mut Self, &[u8]) -> Outcome<usize>,
    ) -> Outcome {
        self.guest.locate(result, 4)?;
        let bytes = self.guest.gather(&self.guest.parts(parts, count)?)?;
        let len = write(self, &bytes)?;
        self.guest.write_size(result, len)
    }

    fn socket(&self, number: u64, rights: u64) -> Outcome<Rc<Entry>> {
        if self.entry(number, 0)?.kind == FileKind::Socket {
            self.entry(number, rights)
        } else {
            Err(Errno::NOTSOCK.into())
        }
    }
}

pub(super) fn read(call: &mut Call<'_>, [number, parts, count, result, ..]: [u64; 9]) -> Outcome {
    let entry = call.entry(number, rights::READ)?;
    call.read_with([parts, count, result], |call, buffer| call.read_some(&entry, buffer))
}

pub(super) fn write(call: &mut Call<'_>, [number, parts, count, result, ..]: [u64; 9]) -> Outcome {
    let entry = call.entry(number, rights::WRITE)?;
    call.write_with([parts, count, result], |call, bytes| call.write_all(&entry, bytes))
}

pub(super) fn pread(call: &mut Call<'_>, [number, parts, count, offset, result, ..]: [u64; 9]) -> Outcome {
    let file = call.file(number, rights::READ | rights::SEEK)?;
    call.read_with([parts, count, result], |_, buffer| Ok(file.read_at(buffer, offset)?))
}

pub(super) fn pwrite(call: &mut Call<'_>, [number, parts, count, offset, result, ..]: [u64; 9]) -> Outcome {
    let file = call.file(number, rights::WRITE | rights::SEEK)?;
    call.write_with([parts, count, result], |_, bytes| Ok(file.write_at(bytes, offset)?))
}

pub(super) fn accept(call: &mut Call<'_>, [number, flags, result, ..]: [u64; 9]) -> Outcome {
    let listener = call.socket(number, rights::ACCEPT)?;
    call.guest.locate(result, 4)?;
    // As for a script that listens on a descriptor.
    if !call.context.settings().permissions.allows(Access::Net, &call.context.process().cwd()) {
        return Err(Errno::NOTCAPABLE.into());
    }
    let listener = call.when_ready(&listener, INPUT)?;
    let connection = File::from(OwnedFd::from(SockRef::from(&*listener).accept()?.0));
    beneath::set_modes(connection.as_fd(), modes(flags & NONBLOCK))?;
    let entry = Entry::new(Source::Own(connection.into()), rights::OF_STREAM, 0, call.context)?;
    entry.flags.set(flags & NONBLOCK);
    call.guest.write_size(result, call.system.descriptors.borrow_mut().insert(entry))
}

pub(super) fn peek(file: &File, buffer: &mut [u8]) -> io::Result<usize> {
    // SAFETY: the types have one layout, and a socket writes only initialized bytes.
    SockRef::from(file).peek(unsafe { &mut *(std::ptr::from_mut(buffer) as *mut [MaybeUninit<u8>]) })
}

pub(super) fn recv(
    call: &mut Call<'_>,
    [number, parts, count, flags, result, result_flags, ..]: [u64; 9],
) -> Outcome {
    let entry = call.socket(number, rights::READ)?;
    call.guest.write(result_flags, &[0; 2])?;
    call.read_with([parts, count, result], |call, buffer| {
        if flags & PEEK != 0 {
            return Ok(peek(&*call.when_ready(&entry, INPUT)?, buffer)?);
        }
        let mut filled = 0;
        loop {
            let len = call.read_some(&entry, &mut buffer[filled..])?;
            filled += len;
            if len == 0 || flags & WAIT_FOR_ALL == 0 || !entry.may_wait() {
                return Ok(filled);
            }
        }
    })
}

pub(super) fn send(call: &mut Call<'_>, [number, parts, count, _, result, ..]: [u64; 9]) -> Outcome {
    let entry = call.socket(number, rights::WRITE)?;
    call.write_with([parts, count, result], |call, bytes| call.write_all(&entry, bytes))
}

pub(super) fn shutdown(call: &mut Call<'_>, [number, how, ..]: [u64; 9]) -> Outcome {
    let file = call.socket(number, rights::SHUTDOWN)?.source.file(call.context)?;
    let how = match how {
        1 => Shutdown::Read,
        2 => Shutdown::Write,
        3 => Shutdown::Both,
        _ => return Err(Errno::INVAL.into()),
    };
    Ok(SockRef::from(&*file).shutdown(how)?)
}
