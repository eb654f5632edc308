//! Opening, closing, flushing, truncating and copying files.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use coil_core::native::*;
use coil_core::permission::Access;
use coil_core::resource::Kind;
use coil_sys::errno::Errno;
use coil_sys::files::{OpenFlags, clone_contents, close, open};

use super::arguments::{Mode, ThreeBits, open_flags};
use super::with_file;

const COPY_EXCLUSIVE: u32 = 1;
const COPY_TRY_CLONE: u32 = 2;
const COPY_MUST_CLONE: u32 = 4;

pub(super) fn define(exports: &mut Exports<'_>) {
    exports.operation(Kind::File, "fs.open", 3, |args, context| {
        let [path, flags, mode] = [0, 1, 2].map(|index| args.get_or_undefined(index));
        let request = OpenRequest::new(path, flags, mode, context)?;
        Ok(pooled(move || request.open()))
    });
    exports.operation(Kind::File, "fs.close", 1, |args, context| {
        Descriptor::from_arg(args.get_or_undefined(0), "fd", context)?;
        let descriptor =
            context.process().descriptors.remove(args.get_or_undefined(0).as_i32().unwrap_or(0)).into_owned();
        Ok(pooled(move || descriptor.and_then(close).syscall("close")))
    });
    exports.job(Kind::File, "fs.fsync", ["fd"], |file: Descriptor| {
        with_file(&file, File::sync_all).syscall("fsync")
    });
    exports.job(Kind::File, "fs.fdatasync", ["fd"], |file: Descriptor| {
        with_file(&file, File::sync_data).syscall("fdatasync")
    });
    exports.job(Kind::File, "fs.ftruncate", ["fd", "len"], ftruncate);
    exports.job(Kind::File, "fs.truncate", ["path", "len"], truncate);
    exports.job(Kind::File, "fs.copyFile", ["src", "dest", "mode"], copy_file);
}

/// The arguments of `open`, with the permissions checked that its flags call for.
pub(super) struct OpenRequest {
    path: PathArg,
    flags: OpenFlags,
    mode: Mode,
}

impl OpenRequest {
    pub(super) fn new(
        path: &JsValue,
        flags: &JsValue,
        mode: &JsValue,
        context: &mut Context,
    ) -> JsResult<Self> {
        let (path, flags) = (PathArg::from_arg(path, "path", context)?, open_flags(flags, context)?);
        let follows_link = flags.follows_link();
        if flags.may_read() {
            path.require(if follows_link { Access::Read } else { Access::ReadLink }, context)?;
        }
        if flags.may_write() {
            path.require(if follows_link { Access::Write } else { Access::WriteLink }, context)?;
        }
        Ok(Self { path, flags, mode: Mode::for_creation(mode, 0o666, context)? })
    }

    pub(super) fn open(&self) -> SysResult<OwnedFd> {
        open(&self.path, self.flags, self.mode.0).syscall("open").path(&self.path)
    }
}

/// Zero when it is left out or negative.
struct Length(u64);

impl FromArg for Length {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        Ok(Self(if value.is_undefined() { 0 } else { i64::from_arg(value, name, context)?.max(0) as u64 }))
    }
}

fn ftruncate(descriptor: Descriptor, length: Length) -> SysResult<()> {
    with_file(&descriptor, |file| file.set_len(length.0)).syscall("ftruncate")
}

fn truncate(path: WritePath, length: Length) -> SysResult<()> {
    File::from(open(&path, OpenFlags::READ_WRITE, 0).syscall("open").path(&path)?)
        .set_len(length.0)
        .syscall("ftruncate")
}

fn copy_file(from: ReadPath, to: WritePath, mode: ThreeBits) -> SysResult<()> {
    copy(&from, &to, mode.0).syscall("copyfile").paths(&from, &to)
}

fn copy(from: &Path, to: &Path, mode: u32) -> io::Result<()> {
    let mut source = File::open(from)?;
    let original = source.metadata()?;
    if original.is_dir() {
        return Err(Errno::ISDIR.into());
    }
    let flags = OpenFlags::WRITE | OpenFlags::CREATE;
    let flags = if mode & COPY_EXCLUSIVE == 0 { flags } else { flags | OpenFlags::EXCLUSIVE };
    let mut target = File::from(open(to, flags, original.mode())?);
    let existing = target.metadata()?;
    if (existing.dev(), existing.ino()) == (original.dev(), original.ino()) {
        return Ok(());
    }
    if !existing.is_file() {
        return io::copy(&mut source, &mut target).map(drop);
    }
    let mut fill = || {
        target.set_len(0)?;
        target.set_permissions(original.permissions())?;
        match (mode & (COPY_TRY_CLONE | COPY_MUST_CLONE) != 0)
            .then(|| clone_contents(source.as_fd(), target.as_fd()))
        {
            Some(cloned) if cloned.is_ok() || mode & COPY_MUST_CLONE != 0 => cloned,
            _ => io::copy(&mut source, &mut target).map(drop),
        }
    };
    // Half a copy must not pass for a whole one. A link to it is not ours to remove.
    fill().inspect_err(|_| _ = to.canonicalize().and_then(std::fs::remove_file))
}
